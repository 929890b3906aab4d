//! The meaning of a file, free of positions: its definitions, and the expressions that give them types.
//!
//! Invariant: whatever another file can reach comes first in every table. `Model::interface` cuts the rest off, an id
//! means the same in both, and typing in a body yields an equal interface.

use std::ops::{BitOr, BitOrAssign, Range};

use serde::{Deserialize, Serialize};

use super::Kind;

pub type DefId = u32;
pub type ExprId = u32;
pub type NameId = u32;
/// A run of ids in `Model::lists`. Zero is the empty list.
pub type List = u32;

/// The file itself, named for its declared package if it has one.
pub const FILE: DefId = 0;
/// The id of `Expr::Unknown`, which also stands for "none".
pub const UNKNOWN: ExprId = 0;
/// The name under which a container lists its wildcard imports.
pub const WILDCARD: &str = "*";
/// The name under which a CommonJS module lists the value that it exports as a whole.
pub const WHOLE_EXPORT: &str = "module.exports";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub(super) text: String,
    pub(super) name_ends: Vec<u32>,
    pub(super) defs: Vec<Def>,
    pub(super) exprs: Vec<Expr>,
    /// Each list is its length, then its items.
    pub(super) lists: Vec<u32>,
    /// How many names, definitions, expressions and list cells belong to the interface.
    pub(super) shared: [u32; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Def {
    /// Empty for a closure or a type without a name.
    pub name: NameId,
    pub sort: Sort,
    pub spaces: Spaces,
    pub flags: Flags,
    /// The nearest module, type or `impl` around it.
    pub parent: DefId,
    /// Where the search for a bare name goes on: `parent`, or a function in between that has a receiver.
    /// From a wildcard import in a block, it goes on at the one before.
    pub around: DefId,
    /// The type that a function adds itself to, or whose members a closure sees.
    pub receiver: ExprId,
    /// The declared type; a function's result; what an alias stands for; the type that an `impl` extends.
    pub ty: ExprId,
    /// What it is bound to, or what a function returns. Recorded only where no type is declared.
    /// A parameter that callers know by a label has that here, as `Expr::Labelled`.
    pub value: ExprId,
    /// Sorted by name, then by position.
    pub members: List,
    pub parameters: List,
    pub generics: List,
    /// Supertypes, or the bounds of a type parameter.
    pub supers: List,
    /// The names of the macros in whose arguments it stands.
    pub gates: List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    Item(Kind),
    Parameter,
    TypeParameter,
    Import,
}

/// Types and values share one language: a type expression denotes the values that have the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Unknown,
    /// `null`, `None`: it adds nothing to a union.
    Nothing,
    /// A name that no local binds.
    Name {
        name: NameId,
        within: DefId,
        space: Spaces,
    },
    /// A local, a closure or a type without a name.
    Def(DefId),
    Member {
        of: ExprId,
        name: NameId,
        space: Spaces,
    },
    /// The key of a literal: a field of `of`, or else the expression `otherwise`.
    Key {
        of: ExprId,
        name: NameId,
        otherwise: ExprId,
    },
    /// The name of an argument.
    Keyword {
        callee: ExprId,
        name: NameId,
    },
    /// An argument with its name, where that helps to choose an overload.
    Labelled {
        name: NameId,
        value: ExprId,
    },
    Module {
        path: NameId,
        within: DefId,
    },
    This(DefId),
    Super(DefId),
    Call {
        callee: ExprId,
        arguments: List,
    },
    New {
        ty: ExprId,
        arguments: List,
    },
    Apply {
        of: ExprId,
        arguments: List,
    },
    Index {
        of: ExprId,
        arguments: List,
    },
    /// A type of the language itself, such as that of a literal.
    Builtin {
        name: NameId,
        arguments: List,
    },
    Step {
        of: ExprId,
        step: Step,
    },
    Either(List),
    Tuple(List),
    /// `of`, where a test has shown it to be a `ty`.
    Narrowed {
        of: ExprId,
        ty: ExprId,
    },
    /// As the `ty` of `Narrowed`: the field `name` is, or is not, `value`.
    Tagged {
        name: NameId,
        value: ExprId,
        is_equal: bool,
    },
    /// What the pattern `variant(…)` takes from `of` at `index`.
    Payload {
        variant: ExprId,
        of: ExprId,
        index: u16,
    },
}

/// A way from one value to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    Await,
    Try,
    Element,
    Key,
    /// By a `with` statement.
    Enter,
    /// A place in a tuple, or else an element.
    Nth(u8),
    /// One of several results, where a single value is its own first.
    Pick(u8),
    /// From a call to the type that it expects of an argument.
    Argument(u8),
    /// From a function type to one of its parameters.
    Parameter(u8),
    /// From a function type to its result.
    Result,
    /// From a function type to its receiver.
    Receiver,
    /// Through a smart pointer or an iterator. A plain pointer is what it points to already.
    Pointee,
    /// From the result of a type guard to the type that it proves.
    Proved,
}

/// The namespaces that a definition is in, or that a use looks in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spaces(u8);

impl Spaces {
    pub const NONE: Spaces = Spaces(0);
    pub const VALUE: Spaces = Spaces(1);
    pub const CALL: Spaces = Spaces(2);
    pub const TYPE: Spaces = Spaces(4);
    pub const MACRO: Spaces = Spaces(8);
    pub const TAG: Spaces = Spaces(16);
    /// Names that are written with a mark of their own, as in `@size`.
    pub const SIGIL: Spaces = Spaces(32);
    pub const ORDINARY: Spaces = Spaces(7);
    pub const ALL: Spaces = Spaces(63);

    pub fn meets(self, other: Spaces) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Spaces {
    type Output = Spaces;

    fn bitor(self, other: Spaces) -> Spaces {
        Spaces(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flags(u32);

impl Flags {
    pub const PUBLIC: Flags = Flags(1);
    pub const RESTRICTED: Flags = Flags(1 << 1);
    pub const PRIVATE: Flags = Flags(1 << 2);
    /// Bound in a function or a block.
    pub const LOCAL: Flags = Flags(1 << 3);
    pub const STATIC: Flags = Flags(1 << 4);
    /// A method that is read like a field.
    pub const GETTER: Flags = Flags(1 << 5);
    pub const TEST: Flags = Flags(1 << 6);
    pub const DECLARATION: Flags = Flags(1 << 7);
    pub const ASYNC: Flags = Flags(1 << 8);
    pub const OPTIONAL: Flags = Flags(1 << 9);
    pub const VARIADIC: Flags = Flags(1 << 10);
    /// Other files see the name, but its own does not.
    pub const EXPORT_ONLY: Flags = Flags(1 << 11);
    /// Left out of a usual build, so a namesake is preferred.
    pub const UNLIKELY: Flags = Flags(1 << 12);
    /// The parameter that takes the object, or a method that has one.
    pub const RECEIVER: Flags = Flags(1 << 13);
    /// A field that exists because something assigns to it.
    pub const ASSIGNED: Flags = Flags(1 << 14);
    /// In the `else` of a condition, so a namesake under none is preferred.
    pub const FALLBACK: Flags = Flags(1 << 15);
    /// A stand-in for what a system header declares where there is one.
    pub const SHIM: Flags = Flags(1 << 16);
    /// A macro that leaves its argument out of a usual build.
    pub const HIDING: Flags = Flags(1 << 17);
    /// A module whose members other types take in. On a supertype, that it comes before those written earlier.
    pub const MIXIN: Flags = Flags(1 << 22);
    /// A method that an assignment calls. Its symbol ends in `=`.
    pub const SETTER: Flags = Flags(1 << 23);
    /// A parameter that is passed by name, where others cannot be.
    pub const KEYWORD: Flags = Flags(1 << 24);
    /// One of several parts of a type, which may lie in other files.
    pub const PARTIAL: Flags = Flags(1 << 28);
    /// A field that is also a parameter of its type's constructor.
    pub const POSITIONAL: Flags = Flags(1 << 29);
    /// Its wrapper holds its type parameters, and so belongs to its scope. A variable with it is a type parameter.
    pub const TEMPLATE: Flags = Flags(1 << 30);

    /// Whether any of `other` is set.
    pub fn has(self, other: Flags) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

impl Sort {
    pub fn is_callable(self) -> bool {
        matches!(self, Sort::Item(kind) if kind.is_callable())
    }

    pub fn is_type(self) -> bool {
        matches!(self, Sort::Item(kind) if kind.is_type())
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Sort::Parameter | Sort::Item(Kind::Variable | Kind::Field | Kind::Constant))
    }

    /// Whether the definitions inside it are its members.
    pub fn is_container(self) -> bool {
        use Kind::*;
        matches!(self, Sort::Item(Module | Class | Struct | Enum | Interface | Impl | Variant))
    }
}

impl Def {
    /// What a file without facts consists of.
    pub(super) const EMPTY: Def = Def {
        name: 0,
        sort: Sort::Item(Kind::Module),
        spaces: Spaces::NONE,
        flags: Flags(0),
        parent: FILE,
        around: FILE,
        receiver: UNKNOWN,
        ty: UNKNOWN,
        value: UNKNOWN,
        members: 0,
        parameters: 0,
        generics: 0,
        supers: 0,
        gates: 0,
    };

    pub fn is(&self, kind: Kind) -> bool {
        self.sort == Sort::Item(kind)
    }
}

impl Model {
    pub fn name(&self, id: NameId) -> &str {
        &self.text[self.name_range(id)]
    }

    fn name_range(&self, id: NameId) -> Range<usize> {
        let Some(&end) = self.name_ends.get(id as usize) else { return 0..0 };
        id.checked_sub(1).map_or(0, |previous| self.name_ends[previous as usize] as usize)..end as usize
    }

    pub fn def(&self, id: DefId) -> &Def {
        self.defs.get(id as usize).unwrap_or(&Def::EMPTY)
    }

    pub fn def_name(&self, id: DefId) -> &str {
        self.name(self.def(id).name)
    }

    pub fn defs(&self) -> impl Iterator<Item = (DefId, &Def)> {
        (0..).zip(&self.defs)
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs.get(id as usize).copied().unwrap_or(Expr::Unknown)
    }

    pub fn list(&self, list: List) -> &[u32] {
        let start = list as usize + 1;
        self.lists.get(list as usize).map_or(&[], |&length| &self.lists[start..start + length as usize])
    }

    pub fn members_named(&self, container: DefId, name: &str) -> &[DefId] {
        let members = self.list(self.def(container).members);
        let (name, name_of) = (name.as_bytes(), |id| &self.text.as_bytes()[self.name_range(self.def(id).name)]);
        // Names mostly differ in their first bytes, where a loop is done before a call of `memcmp` has begun.
        let rest = &members[members.partition_point(|&member| name_of(member).iter().lt(name))..];
        &rest[..rest.iter().take_while(|&&member| name_of(member) == name).count()]
    }

    /// The last name in an expression: `C` in `a.b.C<T>`.
    pub fn last_name(&self, mut id: ExprId) -> Option<&str> {
        loop {
            id = match self.expr(id) {
                Expr::Name { name, .. }
                | Expr::Member { name, .. }
                | Expr::Key { name, .. }
                | Expr::Keyword { name, .. } => return Some(self.name(name)),
                Expr::Def(def) => return Some(self.def_name(def)),
                Expr::Apply { of, .. } | Expr::Index { of, .. } | Expr::Narrowed { of, .. } => of,
                Expr::Call { callee, .. } | Expr::New { ty: callee, .. } => callee,
                _ => return None,
            }
        }
    }

    /// Whether a member, or a call of one, is taken from `super`, and so means the base's and no override.
    pub fn is_on_super(&self, id: ExprId) -> bool {
        let member = if let Expr::Call { callee, .. } = self.expr(id) { callee } else { id };
        matches!(self.expr(member), Expr::Member { of, .. } if matches!(self.expr(of), Expr::Super(_)))
    }

    /// What other files can see.
    pub fn interface(&self) -> Model {
        let [names, defs, exprs, lists] = self.shared.map(|count| count as usize);
        let name_ends = self.name_ends[..names].to_vec();
        Model {
            text: self.text[..name_ends.last().map_or(0, |&end| end as usize)].to_owned(),
            name_ends,
            defs: self.defs[..defs].to_vec(),
            exprs: self.exprs[..exprs].to_vec(),
            lists: self.lists[..lists].to_vec(),
            shared: self.shared,
        }
    }
}
