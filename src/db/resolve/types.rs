//! What the resolver computes with.

use std::rc::Rc;

use crate::db::File;
use crate::syntax::Language;
use crate::syntax::model::{DefId, FILE};
use crate::syntax::rules::Modules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    File(File),
    Prelude(Language),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefRef {
    pub unit: Unit,
    pub id: DefId,
}

impl DefRef {
    pub fn new(file: File, id: DefId) -> DefRef {
        DefRef { unit: Unit::File(file), id }
    }

    pub fn file(self) -> Option<File> {
        if let Unit::File(file) = self.unit { Some(file) } else { None }
    }

    /// Another definition of the same file.
    pub fn with(self, id: DefId) -> DefRef {
        DefRef { id, ..self }
    }

    pub(super) fn root(unit: Unit) -> DefRef {
        DefRef { unit, id: FILE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Def(DefRef),
    Package(Modules, File),
}

/// Ordered so that combining two keeps the one that claims less.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miss {
    #[default]
    None,
    Outside,
    /// A module of the workspace should have the name, and has not.
    Missing,
    /// Probably outside, as is the result of an outside function.
    Foreign,
    Unknown,
}

pub(super) type Types<'db> = Rc<[Ty<'db>]>;

/// What type parameters stand for. A class is a parameter too: the type of its `self`.
pub(super) type Env<'db> = Vec<(DefRef, Ty<'db>)>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ty<'db> {
    Unknown,
    /// Unknown, but made by outside code.
    Foreign,
    Nothing,
    /// A module, type or function that an import or the language supplies.
    OutsidePath(&'db str),
    /// A value of an outside type.
    Outside(&'db str, Types<'db>),
    /// A module, a type, or a value of that type.
    Named(DefRef, Types<'db>),
    Package(Modules, File),
    /// Its overloads.
    Function(Rc<[Hit<'db>]>),
    Tuple(Types<'db>),
    Either(Types<'db>),
    Parameter(DefRef),
    /// An object of a class, without the members of that class itself.
    Super(DefRef),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hit<'db> {
    pub def: DefRef,
    pub env: Env<'db>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Found<'db> {
    pub hits: Vec<Hit<'db>>,
    pub package: Option<(Modules, File)>,
    pub miss: Miss,
    /// The name of the outside module or type that it is.
    pub outside_path: Option<&'db str>,
}

impl<'db> Found<'db> {
    pub fn def(def: DefRef) -> Found<'db> {
        Found { hits: vec![Hit { def, env: Env::new() }], ..Found::default() }
    }

    pub fn miss(miss: Miss) -> Found<'db> {
        Found { miss, ..Found::default() }
    }

    pub fn outside(name: &'db str) -> Found<'db> {
        Found { outside_path: Some(name), ..Found::miss(Miss::Outside) }
    }

    pub fn is_found(&self) -> bool {
        !self.hits.is_empty() || self.package.is_some()
    }

    /// Found, or known to be bound to something that cannot be seen.
    pub fn is_settled(&self) -> bool {
        self.is_found() || self.miss != Miss::None
    }

    pub fn add(&mut self, other: Found<'db>) {
        for hit in other.hits {
            if self.hits.len() < MAX_HITS && !self.hits.iter().any(|known| known.def == hit.def) {
                self.hits.push(hit);
            }
        }
        self.package = self.package.or(other.package);
        self.outside_path = self.outside_path.or(other.outside_path);
        self.miss = self.miss.max(other.miss);
    }
}

/// Types that grow beyond this many parts are cut off, as recursive generics would grow for ever.
const MAX_PARTS: usize = 64;
const MAX_CHOICES: usize = 32;
const MAX_HITS: usize = 128;

impl<'db> Ty<'db> {
    pub fn named(def: DefRef) -> Ty<'db> {
        Ty::Named(def, Rc::default())
    }

    pub fn either(choices: impl IntoIterator<Item = Ty<'db>>) -> Ty<'db> {
        let mut distinct: Vec<Ty> = Vec::new();
        for choice in choices {
            for part in choice.choices() {
                if *part != Ty::Nothing && !distinct.contains(part) {
                    distinct.push(if distinct.len() < MAX_CHOICES { part.clone() } else { Ty::Unknown });
                }
            }
        }
        if distinct.len() > 1 { Ty::Either(distinct.into()) } else { distinct.pop().unwrap_or(Ty::Nothing) }
    }

    pub fn choices(&self) -> &[Ty<'db>] {
        if let Ty::Either(choices) = self { choices } else { std::slice::from_ref(self) }
    }

    pub fn is_vague(&self) -> bool {
        matches!(self, Ty::Unknown | Ty::Foreign | Ty::Nothing)
    }

    pub fn arguments(&self) -> &[Ty<'db>] {
        match self {
            Ty::Outside(_, items) | Ty::Named(_, items) | Ty::Tuple(items) => items,
            _ => &[],
        }
    }

    /// As the type of a value, an outside name is no longer a path.
    pub fn into_value(self) -> Ty<'db> {
        match self {
            Ty::OutsidePath(name) => Ty::Outside(name, Rc::default()),
            Ty::Either(choices) => Ty::either(choices.iter().cloned().map(Ty::into_value)),
            other => other,
        }
    }

    /// Unknown if it has too many parts, which keeps every walk over a type short.
    pub fn bounded(self) -> Ty<'db> {
        if self.fits(&mut { 8 * MAX_PARTS }) { self } else { Ty::Unknown }
    }

    fn fits(&self, room: &mut usize) -> bool {
        let Some(left) = room.checked_sub(1) else { return false };
        *room = left;
        match self {
            Ty::Function(hits) => hits.iter().take(1).flat_map(|hit| &hit.env).all(|(_, ty)| ty.fits(room)),
            Ty::Either(choices) => choices.iter().all(|choice| choice.fits(room)),
            other => other.arguments().iter().all(|argument| argument.fits(room)),
        }
    }

    pub fn has_parameters(&self) -> bool {
        match self {
            Ty::Parameter(_) | Ty::Function(_) => true,
            Ty::Either(choices) => choices.iter().any(Ty::has_parameters),
            other => other.arguments().iter().any(Ty::has_parameters),
        }
    }

    pub fn substitute(&self, env: &[(DefRef, Ty<'db>)]) -> Ty<'db> {
        if env.is_empty() { self.clone() } else { self.substitute_within(env, &mut { MAX_PARTS }) }
    }

    fn substitute_within(&self, env: &[(DefRef, Ty<'db>)], room: &mut usize) -> Ty<'db> {
        let Some(left) = room.checked_sub(1) else { return Ty::Unknown };
        *room = left;
        let mut all = |items: &Types<'db>| items.iter().map(|it| it.substitute_within(env, room)).collect::<Types>();
        match self {
            Ty::Parameter(parameter) => match env.iter().find(|(key, _)| key == parameter) {
                Some((_, ty)) => ty.substitute_within(&[], room),
                None => self.clone(),
            },
            Ty::Outside(name, items) => Ty::Outside(name, all(items)),
            Ty::Named(def, items) if !items.is_empty() || env.is_empty() => Ty::Named(*def, all(items)),
            Ty::Tuple(items) => Ty::Tuple(all(items)),
            Ty::Either(items) => Ty::either(all(items).iter().cloned()),
            Ty::Function(hits) if !env.is_empty() => Ty::Function(hits.iter().map(|hit| hit.within(env)).collect()),
            other => other.clone(),
        }
    }
}

impl<'db> Hit<'db> {
    /// With the parameters that it leaves open taken from `outer`.
    pub fn within(&self, outer: &[(DefRef, Ty<'db>)]) -> Hit<'db> {
        let bound = |ty: &Ty<'db>| if matches!(ty, Ty::Function(_)) { ty.clone() } else { ty.substitute(outer) };
        let mut env: Env = self.env.iter().map(|(key, ty)| (*key, bound(ty))).collect();
        env.extend(outer.iter().filter(|(key, _)| !self.env.iter().any(|(own, _)| own == key)).cloned());
        Hit { def: self.def, env }
    }
}
