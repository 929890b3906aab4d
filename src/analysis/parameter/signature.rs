//! One list of parameters: whether another can follow them, and how callers then have to pass it.

use super::dialect::{Dialect, Parameter};
use super::layout::{self, Insertions};
use crate::syntax::lists::{Enclosure, List};
use crate::text::{Span, Text, words};

pub struct Signature<'a> {
    dialect: Dialect,
    text: &'a Text,
    list: &'a List,
    /// Without the receiver, C's `void` and Python's `/`.
    pub parameters: Vec<Parameter<'a>>,
    has_receiver: bool,
}

/// What calls have to know of the declarations.
#[derive(Clone, Copy)]
pub struct Passing {
    /// How many arguments come before the new one.
    pub position: usize,
    /// A call through the class passes the receiver too.
    pub may_pass_receiver: bool,
    pub needs_label: bool,
}

impl<'a> Signature<'a> {
    /// `receiver` is where the resolver found one.
    pub fn new(dialect: Dialect, text: &'a Text, list: &'a List, receiver: Option<Span>) -> Signature<'a> {
        let has_receiver = list.items.first().is_some_and(|&first| match dialect {
            Dialect::Python => receiver.is_some_and(|it| first.covers(it)) && !text.slice(first).starts_with('*'),
            Dialect::Script | Dialect::CSharp => words::words(text.slice(first)).next() == Some("this"),
            _ => false,
        });
        let written = list.items.iter().skip(usize::from(has_receiver)).map(|&item| text.slice(item));
        let parameters = written.filter(|&it| it != "/" && (dialect, it) != (Dialect::C, "void"));
        Signature {
            dialect,
            text,
            list,
            parameters: parameters.map(|it| dialect.parameter(it)).collect(),
            has_receiver,
        }
    }

    /// Whether a parameter that comes last can only be passed by name.
    fn has_star(&self) -> bool {
        self.dialect == Dialect::Python && self.parameters.iter().any(|it| it.is_variadic && !it.text.starts_with("**"))
    }

    pub fn passing(&self) -> Passing {
        let position = self.parameters.iter().filter(|it| !it.is_variadic).count();
        let may_pass_receiver = self.has_receiver && self.dialect != Dialect::Script;
        // With defaults, the number of arguments does not tell whether the receiver is among them.
        let is_unclear = may_pass_receiver && self.parameters.iter().any(Parameter::has_default);
        Passing { position, may_pass_receiver, needs_label: self.has_star() || is_unclear }
    }

    /// The next step and the reason, if `new` cannot come last.
    pub fn obstacle(&self, new: &Parameter, is_keyword_only: bool) -> Option<(&'static str, String)> {
        if !new.name.is_empty() && self.parameters.iter().any(|it| it.name == new.name || it.text == new.name) {
            return Some(("choose another name", format!("has a parameter `{}` already", new.name)));
        }
        let variadic = self.parameters.iter().find(|it| it.is_variadic);
        if let Some(last) = variadic.filter(|_| self.dialect != Dialect::Python || new.is_variadic) {
            return Some(("use `old` and `new`", format!("takes `{}`, which has to come last", last.text)));
        }
        let blocking = self.parameters.iter().find(|it| match self.dialect {
            Dialect::Python => it.has_default() && !self.has_star() && !is_keyword_only,
            Dialect::Script => it.is_marked_optional,
            Dialect::Kotlin => false,
            _ => it.has_default(),
        });
        let step = match self.dialect {
            Dialect::Python => "give the parameter a default, or write `*, ` before it",
            _ => "make the parameter optional",
        };
        blocking.filter(|_| !new.is_optional()).map(|it| (step, format!("takes the optional `{}`", it.text)))
    }

    /// `written` is `new` as this declaration may spell it.
    pub fn extended(&self, new: &Parameter, written: &str, is_keyword_only: bool) -> Insertions {
        let (text, list) = (self.text, self.list);
        match (self.dialect, &list.items[..]) {
            (Dialect::C, &[only]) if text.slice(only) == "void" => vec![(only, written.to_owned())],
            (Dialect::Python, _) if is_keyword_only && !self.has_star() => {
                layout::append_keyword(text, list, &format!("*, {written}"))
            }
            (Dialect::Python, _) => layout::append_keyword(text, list, written),
            // Either all parameters have names, or none.
            (Dialect::Go, _) => match self.parameters.last().map(|last| (last.name, new.name)) {
                Some(("", _)) => layout::append(text, list, new.ty),
                Some((_, "")) => layout::append(text, list, &format!("_ {written}")),
                _ => layout::append(text, list, written),
            },
            _ => layout::append(text, list, written),
        }
    }
}

impl Passing {
    /// `None` for a call in which the place of a last argument is not certain.
    pub fn extended(
        self,
        dialect: Dialect,
        text: &Text,
        list: &List,
        name: &str,
        argument: &str,
    ) -> Option<Insertions> {
        let given = || list.items.iter().map(|&item| text.slice(item));
        let is_spread = given().any(|it| dialect.is_spread(it));
        let is_conditional =
            dialect == Dialect::C && text.slice(list.inside).lines().any(|it| it.trim_start().starts_with('#'));
        if is_spread && dialect != Dialect::Python || is_conditional {
            return None;
        }
        let is_generator = list.enclosure == Enclosure::Shared;
        let count = if is_generator { 1 } else { list.items.len() };
        // Rust's commas cannot be counted in a macro, and none of its arguments can be left out.
        let is_full =
            dialect == Dialect::Rust || count == self.position || self.may_pass_receiver && count == self.position + 1;
        let is_positional = is_full && !is_spread && !self.needs_label && !given().any(|it| dialect.is_labelled(it));
        let written = if is_positional || dialect.is_labelled(argument) {
            argument.to_owned()
        } else {
            format!("{name}{}{argument}", dialect.label_mark().filter(|_| !name.is_empty())?)
        };
        let append = if dialect == Dialect::Python { layout::append_keyword } else { layout::append };
        Some(append(text, list, &written))
    }
}
