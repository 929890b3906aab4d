//! What is known about one file from its text alone.

use serde::{Deserialize, Serialize};

use super::model::{ExprId, Model};
use crate::text::Span;

/// An index into `Facts::symbols`, continued in `Facts::unlisted`.
pub type SymbolId = u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// The definitions of an outline, in the order of their starts, so a parent comes before its children.
    /// Locals and parameters are not among them.
    pub symbols: Vec<Symbol>,
    /// Fields that an assignment or a constructor's parameter makes. They lie inside a function, where an outline
    /// cannot hold them, and are found only by name. Their ids follow those of `symbols`.
    pub unlisted: Vec<Symbol>,
    pub imports: Vec<Import>,
    pub model: Model,
    /// Where each definition of the model stands.
    pub places: Vec<Place>,
    /// Sorted by position.
    pub uses: Vec<Use>,
    pub errors: Vec<SyntaxError>,
    /// Why the file could not be parsed at all, such as a limit of size or time.
    pub failure: Option<String>,
    /// What a bound kept out of `symbols`.
    pub left_out: Option<String>,
    /// The text is minified, or bears a generator's mark.
    pub is_generated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// The symbol whose text encloses this one.
    pub parent: Option<SymbolId>,
    /// The type of a member that is declared outside it, such as a Go method.
    pub owner: Option<String>,
    pub name_span: Span,
    /// The whole declaration: with decorators, attributes, `export` and a closing `;`, without comments before it.
    pub span: Span,
    /// The declaration up to its body or initial value, without decorators and attributes.
    pub signature: Span,
    /// The comments directly before it, or its docstring.
    pub doc: Option<Span>,
    pub visibility: Visibility,
    /// A prototype, an overload's signature or an abstract method: the code is elsewhere.
    pub is_declaration: bool,
    pub is_test: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    /// A block that adds members to a type and bears its name, such as Rust's `impl`. It defines no name itself.
    Impl,
    TypeAlias,
    Function,
    Method,
    Constructor,
    Macro,
    Field,
    Variant,
    Constant,
    Variable,
    /// A heading, with the text under it.
    Section,
    /// A key of a configuration, or an element of markup, with its value.
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    Public,
    /// Seen by its package, crate or subclasses.
    Restricted,
    Private,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The module as written, without quotes.
    pub module: String,
    /// The whole statement, which several imports may share. Empty for one in a comment.
    pub statement: Span,
    /// What it takes from there, or the module itself.
    pub targets: Vec<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: Span,
    /// Where a local can be seen; the extent of anything else.
    pub reach: Span,
    pub symbol: Option<SymbolId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub span: Span,
    pub expr: ExprId,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Call,
    Import,
    Type,
    Read,
    Write,
    Inherit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

impl Kind {
    /// Whether it is a part of a document, which no code can use.
    pub fn is_of_document(self) -> bool {
        matches!(self, Kind::Section | Kind::Key)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Kind::Function | Kind::Method | Kind::Constructor | Kind::Macro)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Kind::Class | Kind::Struct | Kind::Enum | Kind::Interface | Kind::TypeAlias)
    }
}

impl Facts {
    pub fn failed(reason: impl Into<String>) -> Facts {
        Facts { failure: Some(reason.into()), ..Facts::default() }
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        self.symbols.get(id as usize).unwrap_or_else(|| &self.unlisted[id as usize - self.symbols.len()])
    }

    /// The symbol, then those around it.
    pub fn ancestry(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> + '_ {
        std::iter::successors(Some(id), |&id| self.symbol(id).parent)
    }

    /// `Outer.Type.name`.
    pub fn qualified_name(&self, id: SymbolId) -> String {
        let mut parts = Vec::new();
        for symbol in self.ancestry(id).map(|id| self.symbol(id)) {
            parts.push(symbol.name.as_str());
            parts.extend(symbol.owner.as_deref());
        }
        parts.reverse();
        parts.join(".")
    }

    /// The innermost symbol whose declaration holds `offset`.
    pub fn enclosing(&self, offset: u32) -> Option<SymbolId> {
        let last_started = self.symbols.partition_point(|symbol| symbol.span.start <= offset).checked_sub(1)?;
        self.ancestry(last_started as SymbolId).find(|&id| self.symbol(id).span.contains(offset))
    }

    pub fn unlisted(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (self.symbols.len() as SymbolId..).zip(&self.unlisted)
    }

    pub fn is_listed(&self, id: SymbolId) -> bool {
        (id as usize) < self.symbols.len()
    }

    /// The symbols that define a name, which an `Impl` does not.
    pub fn definitions(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (0..).zip(&self.symbols).filter(|(_, symbol)| symbol.kind != Kind::Impl)
    }
}
