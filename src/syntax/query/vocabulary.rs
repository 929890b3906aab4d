//! The capture names of `facts.scm`. `docs/languages.md` explains each.

use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Definition(Sort),
    Expr(Op),
    /// Describes the other captures of its match.
    Part(Part),
    Is(Flags),
    Scope,
    Import,
    Package,
    Entry,
    Assignment,
    Return,
    Bound,
    Narrow,
    Test,
    When,
    Unless,
    Shim,
    Gate,
    Expansion,
    Qualified,
    Supertype,
    Wrapper,
    Terminator,
    Comment,
    Attribute,
    Outer,
    Section,
    Ignore,
    Inject,
    Spelled,
    Annotated,
    JsDoc,
    Formatted,
    /// One tag of an `Annotated` or `JsDoc` comment.
    Annotation(Describes),
    Skip,
    /// `@_name`, for predicates.
    Unused,
}

/// What a tag of a doc comment gives a type to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Describes {
    /// The variable that it names, or else the definition after the comment.
    Next,
    /// The variable after the comment, or the expression in parentheses.
    Value,
    Parameter,
    /// It only names a parameter, to describe a part of it.
    Part,
    Result,
    Base,
    /// It declares a type parameter instead.
    Generic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Name,
    TypeName,
    MacroName,
    TagName,
    Member,
    Path,
    Module,
    This,
    Super,
    Call,
    New,
    Apply,
    Index,
    Await,
    Try,
    Same,
    Cast,
    Either,
    Tuple,
    Values,
    List,
    Map,
    Record,
    Literal,
    Nothing,
    FunctionName,
    Pointee,
    Implied,
    Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Name,
    Type,
    Value,
    Elements,
    Keys,
    Entered,
    Body,
    Doc,
    Owner,
    Of,
    Item,
    Key,
    Target,
    Module,
    Path,
    Alias,
    Wildcard,
    Condition,
    Receiver,
}

impl Tag {
    pub fn named(name: &str) -> Option<Tag> {
        Some(match name.split_once('.') {
            Some(("definition", sort)) => Tag::Definition(sort_named(sort)?),
            Some(("expr", op)) => Tag::Expr(op_named(op)?),
            Some(("is", flag)) => Tag::Is(flag_named(flag)?),
            _ => match name {
                "scope" => Tag::Scope,
                "import" => Tag::Import,
                "package" => Tag::Package,
                "entry" => Tag::Entry,
                "assignment" => Tag::Assignment,
                "return" => Tag::Return,
                "bound" => Tag::Bound,
                "narrow" => Tag::Narrow,
                "test" => Tag::Test,
                "when" => Tag::When,
                "unless" => Tag::Unless,
                "shim" => Tag::Shim,
                "gate" => Tag::Gate,
                "expansion" => Tag::Expansion,
                "qualified" => Tag::Qualified,
                "supertype" => Tag::Supertype,
                "wrapper" => Tag::Wrapper,
                "terminator" => Tag::Terminator,
                "comment" => Tag::Comment,
                "attribute" => Tag::Attribute,
                "outer" => Tag::Outer,
                "section" => Tag::Section,
                "ignore" => Tag::Ignore,
                "inject" => Tag::Inject,
                "spelled" => Tag::Spelled,
                "annotated" => Tag::Annotated,
                "jsdoc" => Tag::JsDoc,
                "formatted" => Tag::Formatted,
                "skip" => Tag::Skip,
                _ if name.starts_with('_') => Tag::Unused,
                _ => Tag::Part(part_named(name)?),
            },
        })
    }
}

fn sort_named(name: &str) -> Option<Sort> {
    Some(Sort::Item(match name {
        "parameter" => return Some(Sort::Parameter),
        "type_parameter" => return Some(Sort::TypeParameter),
        "module" => Kind::Module,
        "class" => Kind::Class,
        "struct" => Kind::Struct,
        "enum" => Kind::Enum,
        "interface" => Kind::Interface,
        "impl" => Kind::Impl,
        "type" => Kind::TypeAlias,
        "function" => Kind::Function,
        "constructor" => Kind::Constructor,
        "macro" => Kind::Macro,
        "field" => Kind::Field,
        "variant" => Kind::Variant,
        "constant" => Kind::Constant,
        "variable" => Kind::Variable,
        "section" => Kind::Section,
        "key" => Kind::Key,
        _ => return None,
    }))
}

fn op_named(name: &str) -> Option<Op> {
    Some(match name {
        "name" => Op::Name,
        "type" => Op::TypeName,
        "macro" => Op::MacroName,
        "tag" => Op::TagName,
        "member" => Op::Member,
        "path" => Op::Path,
        "module" => Op::Module,
        "this" => Op::This,
        "super" => Op::Super,
        "call" => Op::Call,
        "new" => Op::New,
        "apply" => Op::Apply,
        "index" => Op::Index,
        "await" => Op::Await,
        "try" => Op::Try,
        "same" => Op::Same,
        "cast" => Op::Cast,
        "either" => Op::Either,
        "tuple" => Op::Tuple,
        "values" => Op::Values,
        "list" => Op::List,
        "map" => Op::Map,
        "record" => Op::Record,
        "literal" => Op::Literal,
        "nothing" => Op::Nothing,
        "pointee" => Op::Pointee,
        "implied" => Op::Implied,
        "key" => Op::Key,
        "function_name" => Op::FunctionName,
        _ => return None,
    })
}

fn flag_named(name: &str) -> Option<Flags> {
    Some(match name {
        "public" => Flags::PUBLIC,
        "restricted" => Flags::RESTRICTED,
        "private" => Flags::PRIVATE,
        "static" => Flags::STATIC,
        "getter" => Flags::GETTER,
        "test" => Flags::TEST,
        "declaration" => Flags::DECLARATION,
        "async" => Flags::ASYNC,
        "optional" => Flags::OPTIONAL,
        "variadic" => Flags::VARIADIC,
        "keyword" => Flags::KEYWORD,
        "local" => Flags::LOCAL,
        "mixin" => Flags::MIXIN,
        "setter" => Flags::SETTER,
        "export" => Flags::EXPORT_ONLY,
        "partial" => Flags::PARTIAL,
        "positional" => Flags::POSITIONAL,
        "template" => Flags::TEMPLATE,
        "receiver" => Flags::RECEIVER,
        _ => return None,
    })
}

fn part_named(name: &str) -> Option<Part> {
    Some(match name {
        "name" => Part::Name,
        "type" => Part::Type,
        "value" => Part::Value,
        "elements" => Part::Elements,
        "keys" => Part::Keys,
        "entered" => Part::Entered,
        "body" => Part::Body,
        "doc" => Part::Doc,
        "owner" => Part::Owner,
        "of" => Part::Of,
        "item" => Part::Item,
        "key" => Part::Key,
        "target" => Part::Target,
        "module" => Part::Module,
        "path" => Part::Path,
        "alias" => Part::Alias,
        "condition" => Part::Condition,
        "receiver" => Part::Receiver,
        "wildcard" => Part::Wildcard,
        _ => return None,
    })
}
