//! A file as a small program in one neutral language: names, calls, texts and bindings, and no arithmetic or conditions.
//!
//! That is enough to follow how an application builds its routers. A sketch is made on demand, and is no part of facts.

mod csharp;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod reader;
mod ruby;
mod rust;

use serde::{Deserialize, Serialize};

use super::Language;
use crate::text::Span;

/// What JavaScript's `module.exports` and `exports` are called.
pub const EXPORTS: &str = super::model::WHOLE_EXPORT;
/// The name to which a wildcard import is bound.
pub const EVERYTHING: &str = "*";
/// The field under which a literal of Go keeps its type.
pub const TYPE_FIELD: &str = "%type";
/// What follows a name of Rust that starts a path, and so means no function or variable.
pub const PATH_MARK: &str = "::";
pub const THIS: &str = "this";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub statements: Vec<Node>,
    /// Why some or all of the file is missing.
    pub flaw: Option<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// That of a name or a member ends where the name does.
    pub span: Span,
    pub form: Form,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    Text(String),
    Regex(String),
    Flag(bool),
    Name(String),
    Member(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    /// Also of a constructor.
    Call(Box<Node>, Vec<Argument>),
    Spread(Box<Node>),
    /// Texts or lists, end to end.
    Join(Vec<Node>),
    /// One of these, by a condition.
    Either(Vec<Node>),
    List(Vec<Node>),
    /// Keys and values. A spread stands as a key.
    Record(Vec<(Node, Node)>),
    Function(Box<Function>),
    Class(Box<Class>),
    Import(String),
    /// A value of which only the type is known.
    Typed(String),
    /// The target is a name, a member, or a list or record of targets.
    Bind {
        target: Box<Node>,
        value: Box<Node>,
        declares: bool,
    },
    Return(Box<Node>),
    Each {
        target: Box<Node>,
        of: Box<Node>,
        body: Box<Node>,
    },
    /// Has a scope, and the value of its last statement.
    Block(Vec<Node>),
    /// Parts that may or may not run.
    Branch(Vec<Node>),
    /// Anything else, with those of its parts that may have an effect.
    Other(Vec<Node>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Node,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// Empty for a closure.
    pub name: String,
    /// Its name, or else all of it.
    pub place: Span,
    pub span: Span,
    pub decorators: Vec<Node>,
    pub parameters: Vec<Parameter>,
    /// The first parameter takes the object.
    pub has_receiver: bool,
    pub is_public: bool,
    pub body: Node,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub target: Node,
    /// As written; empty if it is not.
    pub ty: String,
    pub default: Option<Node>,
}

/// Also a module or an `impl` of Rust.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub place: Span,
    pub decorators: Vec<Node>,
    pub bases: Vec<Node>,
    pub members: Vec<Node>,
    /// Its functions see its members by their bare names.
    pub is_scope: bool,
    pub is_abstract: bool,
}

impl Sketch {
    pub fn failed(reason: impl Into<String>) -> Sketch {
        Sketch { statements: Vec::new(), flaw: Some(reason.into()) }
    }
}

impl Node {
    /// Visits this node and all within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            visit(node);
            match &node.form {
                Form::Member(inner, _) | Form::Spread(inner) | Form::Return(inner) => pending.push(inner),
                Form::Index(a, b) | Form::Bind { target: a, value: b, .. } | Form::Each { of: a, body: b, .. } => {
                    pending.extend([&**a, &**b]);
                }
                Form::Call(callee, arguments) => {
                    pending.extend(arguments.iter().map(|it| &it.value).chain([&**callee]))
                }
                Form::Join(parts)
                | Form::Either(parts)
                | Form::List(parts)
                | Form::Block(parts)
                | Form::Branch(parts)
                | Form::Other(parts) => pending.extend(parts),
                Form::Record(fields) => pending.extend(fields.iter().flat_map(|(key, value)| [key, value])),
                Form::Function(function) => pending.extend(function.decorators.iter().chain([&function.body])),
                Form::Class(class) => pending.extend(&class.members),
                Form::Text(_) | Form::Regex(_) | Form::Flag(_) | Form::Name(_) | Form::Import(_) | Form::Typed(_) => {}
            }
        }
    }

    /// `c` in `a.b.c`.
    pub fn last_name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name) | Form::Member(_, name) => Some(name),
            _ => None,
        }
    }
}

/// Empty for a language that has no reader.
pub fn sketch(language: Language, text: &str, tree: &tree_sitter::Tree) -> Sketch {
    let dialect: reader::Dialect = match language.name() {
        "csharp" => csharp::read,
        "go" => go::read,
        "java" => jvm::read_java,
        "javascript" | "typescript" | "tsx" => javascript::read,
        "kotlin" => jvm::read_kotlin,
        "php" => php::read,
        "python" => python::read,
        "ruby" => ruby::read,
        "rust" => rust::read,
        _ => return Sketch::default(),
    };
    reader::Reader::new(text, dialect).file(tree.root_node())
}
