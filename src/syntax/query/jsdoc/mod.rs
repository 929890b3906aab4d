//! The tags of a JSDoc comment: what they describe, and the types and imports that they declare.

mod types;

use super::spelled::{Made, Reader, capture, part};
use super::{Capture, Describes, Part, Tag};
use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort};
use crate::text::Span;

const DECLARING_TAGS: [&str; 2] = ["typedef", "callback"];
/// These describe nothing that is followed, but a rename must reach their types.
const MENTIONING_TAGS: [&str; 5] = ["throws", "this", "satisfies", "yields", "enum"];

struct Comment<'a> {
    reader: Reader<'a>,
    span: Span,
    /// The `@typedef` or `@callback` that the following tags belong to, by its place in what is made.
    declared: Option<usize>,
    /// The last `@param`, by its place in what is made. Its object type follows it, once it has parts.
    parameter: Option<usize>,
}

pub(super) fn annotations(text: &str, span: Span) -> Made {
    let mut comment = Comment { reader: Reader::new(text, span), span, declared: None, parameter: None };
    let written = text.get(span.range()).unwrap_or_default();
    let starts_tag = |&at: &usize| written[..at].ends_with([' ', '\t', '*', '\n']);
    for at in written.match_indices('@').map(|(at, _)| at).filter(starts_tag) {
        if comment.reader.at <= span.start as usize + at {
            comment.reader.at = span.start as usize + at + 1;
            comment.tag();
        }
    }
    // Its `@template`s are local to it, unless they belong to a type that it declares.
    if written.contains("@template") && !DECLARING_TAGS.iter().any(|tag| written.contains(&format!("@{tag}"))) {
        comment.reader.made.push(vec![capture(Tag::Scope, span)]);
    }
    comment.reader.made.retain(|captures| !captures.is_empty());
    comment.reader.made
}

fn definition(kind: Kind, span: Span) -> Capture {
    capture(Tag::Definition(Sort::Item(kind)), span)
}

impl Comment<'_> {
    fn make(&mut self, first: Capture, parts: &[(Part, Option<Span>)]) -> Span {
        let parts = parts.iter().filter_map(|&(kind, span)| Some(part(kind, span?)));
        self.reader.made.push(std::iter::once(first).chain(parts).collect());
        first.span
    }

    fn describe(&mut self, what: Describes, name: Option<Span>, ty: Option<Span>) {
        self.make(capture(Tag::Annotation(what), self.span), &[(Part::Name, name), (Part::Type, ty)]);
    }

    /// Passes over the stars of the margin too.
    fn blanks(&mut self) {
        loop {
            let passed = self.reader.skip(char::is_whitespace);
            let is_margin = self.reader.slice(passed).contains('\n') && !self.reader.rest().starts_with("*/");
            if !(is_margin && self.reader.eat("*")) {
                return;
            }
        }
    }

    /// Leaves the position alone if `token` is not next.
    fn eat(&mut self, token: &str) -> bool {
        let before = self.reader.at;
        self.blanks();
        let is_next = self.reader.eat(token);
        self.reader.at = if is_next { self.reader.at } else { before };
        is_next
    }

    fn name(&mut self) -> Option<Span> {
        self.blanks();
        Some(self.reader.skip(|it| it.is_alphanumeric() || "_$".contains(it))).filter(|name| name.start < name.end)
    }

    fn string(&mut self) -> Option<Span> {
        self.blanks();
        let (start, quote) = (self.reader.at, self.reader.rest().chars().next().filter(|it| "'\"`".contains(*it))?);
        self.reader.at += 1;
        self.reader.skip(|it| it != quote && it != '\n');
        self.reader.eat(quote.encode_utf8(&mut [0; 4])).then(|| self.reader.since(start))
    }

    fn tag(&mut self) {
        let start = self.reader.at;
        let tag = self.name().map_or("", |tag| self.reader.slice(tag));
        match tag {
            "param" | "arg" | "argument" | "property" | "prop" => self.variable(start - 1, tag.starts_with("prop")),
            "returns" | "return" => match (self.braced(), self.declared) {
                (Some(ty), Some(callback)) => self.reader.made[callback].push(part(Part::Type, ty)),
                (ty, _) => self.describe(Describes::Result, None, ty),
            },
            "type" | "extends" | "augments" | "implements" => {
                let ty = self.braced();
                self.describe(if tag == "type" { Describes::Value } else { Describes::Base }, None, ty);
            }
            "template" => self.templates(),
            "import" => drop(self.import()),
            _ if DECLARING_TAGS.contains(&tag) => drop(self.declaration(start, tag == "callback")),
            _ if MENTIONING_TAGS.contains(&tag) => drop(self.braced()),
            _ => {}
        }
    }

    /// `{Type}`. What cannot be read to its end is no type.
    fn braced(&mut self) -> Option<Span> {
        if !self.eat("{") {
            return None;
        }
        let (start, ty) = (self.reader.at, self.union(0));
        if self.eat("}") {
            return ty;
        }
        let mut depth = 1;
        let length = self.reader.text[start..].find(|it| {
            depth += i32::from(it == '{') - i32::from(it == '}');
            depth == 0 || it == '@'
        });
        let end = length.map_or(self.reader.text.len(), |length| start + length + usize::from(depth == 0));
        self.reader.at = self.reader.at.max(end);
        None
    }

    fn variable(&mut self, start: usize, is_property: bool) {
        let ty = self.braced();
        self.eat("[");
        let Some(name) = self.name() else { return };
        if self.reader.rest().starts_with(['.', '[']) {
            self.part_of(name, start, ty);
            return;
        }
        let sort = match self.declared {
            None if is_property => return,
            None => {
                self.parameter = Some(self.reader.made.len());
                self.describe(Describes::Parameter, Some(name), ty);
                return self.reader.made.push(Vec::new());
            }
            Some(declared) if is_property => {
                self.reader.made[declared][0].tag = Tag::Definition(Sort::Item(Kind::Interface));
                self.reader.made[declared].retain(|it| it.tag != Tag::Part(Part::Type));
                Sort::Item(Kind::Field)
            }
            Some(_) => Sort::Parameter,
        };
        self.make(
            capture(Tag::Definition(sort), self.reader.since(start)),
            &[(Part::Name, Some(name)), (Part::Type, ty)],
        );
    }

    /// `@param {number} options.size` gives the parameter an object type with that field.
    fn part_of(&mut self, parameter: Span, start: usize, ty: Option<Span>) -> Option<()> {
        let described = self.parameter.filter(|_| self.declared.is_none())?;
        self.describe(Describes::Part, Some(parameter), None);
        let name =
            self.reader.eat(".").then(|| self.name())?.filter(|_| !self.reader.rest().starts_with(['.', '[']))?;
        let field =
            self.make(definition(Kind::Field, self.reader.since(start)), &[(Part::Name, Some(name)), (Part::Type, ty)]);
        let made = &mut self.reader.made;
        let object = Span { start: made[described + 1].first().map_or(field.start - 1, |it| it.span.start), ..field };
        made[described + 1] = vec![definition(Kind::Struct, object)];
        made[described].retain(|it| it.tag != Tag::Part(Part::Type));
        made[described].push(part(Part::Type, object));
        Some(())
    }

    fn templates(&mut self) {
        let bound = self.braced();
        self.eat("[");
        while let Some(name) = self.name() {
            self.make(capture(Tag::Definition(Sort::TypeParameter), name), &[(Part::Name, Some(name))]);
            self.make(capture(Tag::Bound, name), &[(Part::Name, Some(name)), (Part::Type, bound)]);
            self.describe(Describes::Generic, Some(name), None);
            if !self.eat(",") {
                break;
            }
        }
    }

    /// `{ A, B as C } from "m"`, `* as A from "m"` or `A from "m"`.
    fn import(&mut self) -> Option<()> {
        let (is_list, mut names) = (self.eat("{"), Vec::new());
        let is_whole = !is_list && self.eat("*") && self.eat("as ");
        while let Some(name) = self.name() {
            let alias = if self.eat("as ") { self.name() } else { None };
            names.push(if is_list { (Some(name), alias) } else { (None, Some(name)) });
            if !self.eat(",") {
                break;
            }
        }
        self.eat("}");
        let module = self.eat("from").then(|| self.string())??;
        for (name, alias) in names {
            let import = capture(Tag::Import, name.or(alias)?);
            if is_list || is_whole {
                self.make(import, &[(Part::Module, Some(module)), (Part::Name, name), (Part::Alias, alias)]);
            } else {
                // The default export is read as `import("m").default` would be.
                self.make(capture(Tag::Import, module), &[(Part::Module, Some(module))]);
            }
        }
        Some(())
    }

    fn declaration(&mut self, start: usize, is_callback: bool) -> Option<()> {
        let (made_before, ty) = (self.reader.made.len(), self.braced());
        let name = self.name()?;
        // A plain `import("m").A` binds a name, as an import does.
        if let Some((module, imported)) = ty.and_then(|ty| self.imported(made_before, ty)) {
            self.reader.made.truncate(made_before);
            let parts = [(Part::Module, Some(module)), (Part::Name, imported), (Part::Alias, Some(name))];
            let import = self.make(capture(Tag::Import, self.reader.since(start)), &parts);
            self.make(capture(Tag::Is(Flags::PUBLIC), import), &[]);
            return Some(());
        }
        // The first takes in the `@template`s before it, and each ends where the next begins.
        let start = self.declared.map_or(self.span.start, |_| start as u32);
        if let Some(previous) = self.declared {
            self.reader.made[previous][0].span.end = start;
        }
        let span = Span { start, ..self.span };
        self.make(capture(Tag::Is(Flags::PUBLIC), span), &[]);
        if is_callback {
            self.make(
                definition(Kind::TypeAlias, span),
                &[(Part::Name, Some(name)), (Part::Type, Some(Span { start: name.end, ..span }))],
            );
        }
        self.declared = Some(self.reader.made.len());
        match is_callback {
            true => self.make(definition(Kind::Function, Span { start: name.end, ..span }), &[]),
            false => self.make(definition(Kind::TypeAlias, span), &[(Part::Name, Some(name)), (Part::Type, ty)]),
        };
        Some(())
    }

    /// The module and the name of a type that is nothing but `import("m")` or `import("m").A`.
    fn imported(&self, made_before: usize, ty: Span) -> Option<(Span, Option<Span>)> {
        let (made, written) = (&self.reader.made[made_before..], self.reader.slice(ty));
        let module = made.first().filter(|_| written.starts_with("import("))?[0].span;
        let rest = written.split_once(')')?.1;
        let name = rest.strip_prefix('.').filter(|name| name.chars().all(|it| it.is_alphanumeric() || it == '_'));
        let name = name.map(|name| Span { start: ty.end - name.len() as u32, ..ty });
        (rest.is_empty() || name.is_some()).then_some((module, name))
    }
}
