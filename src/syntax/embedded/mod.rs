//! Code inside files of another language: components, pages and notebooks.
//!
//! Invariant: the script's grammar is shown a text as long as the file, in which every name stands where it does in the
//! file. So its facts need no translation, and an edit of a name needs no knowledge of what surrounds it.

mod canvas;
pub mod cells;
pub(super) mod markup;
pub mod notebook;

use super::extract::errors;
use super::model::{DefId, Expr, FILE, Flags, Model, Sort, UNKNOWN};
use super::{Facts, Kind, Language, Parsed, Symbol, SymbolId, SyntaxError, extract, macros, parse};
use crate::text::Span;

/// The code of a file, as its grammar is to see it.
#[derive(Debug, Default)]
pub struct Code {
    /// The grammar that the file asks for, if it does.
    language: Option<&'static str>,
    pub(super) text: String,
    /// Sorted, like the next two.
    scripts: Vec<Span>,
    /// The expressions of the template.
    expressions: Vec<Span>,
    /// Those that cannot be renamed in place, being an attribute's name as well or spelled in another way.
    indirect: Vec<Span>,
    /// The attributes by which a page loads other scripts.
    loads: Vec<Span>,
    /// The template sees the members of the object that describes the component.
    sees_members: bool,
    /// `$name` reads the store `name`.
    has_stores: bool,
}

#[derive(Debug)]
pub struct Script {
    pub(super) language: Language,
    pub(super) code: Code,
    pub(super) parsed: Parsed,
    /// Those of the scripts alone, as a template is read too roughly to be judged.
    errors: Vec<SyntaxError>,
}

impl Script {
    pub(super) fn parse(code: Code, usual: Language, give_up: &dyn Fn() -> bool) -> Option<Script> {
        let language = code.language.and_then(Language::called).unwrap_or(usual);
        let parsed = parse(language, &code.text, None, give_up)?;
        let mut errors = errors::collect(&parsed.tree, &code.text);
        if !errors.is_empty() && !code.expressions.is_empty() {
            let scripts = code.scripts_alone();
            errors = errors::collect(&parse(language, &scripts, None, give_up)?.tree, &scripts);
        }
        Some(Script { language, code, parsed, errors })
    }

    /// Where the file holds code, sorted.
    pub(super) fn spans(&self) -> Vec<Span> {
        let mut spans = [self.code.scripts.as_slice(), &self.code.expressions].concat();
        spans.sort();
        spans
    }

    pub(super) fn add_to(&self, host: Facts) -> Facts {
        let mut facts = extract(self.language, &self.code.text, &self.parsed);
        self.code.bind_template(&mut facts);
        for statement in facts.imports.iter_mut().map(|import| &mut import.statement) {
            *statement = self.code.loads.iter().copied().find(|load| statement.covers(*load)).unwrap_or(*statement);
        }
        facts.errors = [host.errors, self.errors.clone()].concat();
        if !host.symbols.is_empty() {
            add_symbols(&mut facts, host.symbols);
        }
        Facts { left_out: host.left_out, ..facts }
    }
}

/// A script's symbols keep their own names, so they do not become parts of the section that they stand in.
fn add_symbols(facts: &mut Facts, mut others: Vec<Symbol>) {
    let count = facts.symbols.len() as SymbolId;
    others.iter_mut().for_each(|symbol| symbol.parent = symbol.parent.map(|parent| parent + count));
    let mut symbols: Vec<_> = std::mem::take(&mut facts.symbols).into_iter().chain(others).enumerate().collect();
    symbols.sort_by_key(|(_, symbol)| symbol.span.start);
    let mut new_ids = vec![0; symbols.len()];
    symbols.iter().enumerate().for_each(|(new, (old, _))| new_ids[*old] = new as SymbolId);
    let renumbered = |id: Option<SymbolId>| id.map(|old| new_ids[old as usize]);
    facts.unlisted.iter_mut().for_each(|field| field.parent = renumbered(field.parent));
    facts.places.iter_mut().for_each(|place| place.symbol = renumbered(place.symbol));
    facts.symbols = symbols.into_iter().map(|(_, it)| Symbol { parent: renumbered(it.parent), ..it }).collect();
}

fn span_at(spans: &[Span], offset: u32) -> Option<Span> {
    spans.get(spans.partition_point(|span| span.end <= offset)).copied().filter(|span| span.contains(offset))
}

/// `None` for a file that embeds none.
pub fn code_of(language: Language, text: &str) -> Option<Code> {
    (language.row().script.as_ref()?.find)(text)
}

impl Code {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether all of `span` is as the file has it.
    pub(super) fn is_written(&self, span: Span) -> bool {
        let around = span_at(&self.scripts, span.start).or_else(|| span_at(&self.expressions, span.start));
        around.is_some_and(|around| around.covers(span)) && span_at(&self.indirect, span.start).is_none()
    }

    fn scripts_alone(&self) -> String {
        let starts = self.scripts.iter().map(|script| script.start).chain([self.text.len() as u32]);
        let ends = std::iter::once(0).chain(self.scripts.iter().map(|script| script.end));
        let between: Vec<Span> = ends.zip(starts).map(|(start, end)| Span { start, end }).collect();
        String::from_utf8(macros::blanked(&self.text, &between)).unwrap_or_default()
    }

    /// A name that the script does not bind may come from a mixin, a plugin or another script. It becomes a member of
    /// an unknown object, which makes it a `possible` use of its namesakes.
    fn bind_template(&self, facts: &mut Facts) {
        let model = &mut facts.model;
        let members = if self.sees_members { members_by_name(model) } else { Vec::new() };
        for used in &mut facts.uses {
            let Expr::Name { name, within, space } = model.expr(used.expr) else { continue };
            let top_level = |name: &str| model.members_named(FILE, name).first().copied();
            let store = model.name(name).strip_prefix('$').filter(|_| self.has_stores).and_then(top_level);
            let expr = if let Some(store) = store {
                used.span.start += 1;
                Expr::Name { name: model.def(store).name, within, space }
            } else if let Some(written) = span_at(&self.indirect, used.span.start) {
                used.span = written;
                Expr::Member { of: UNKNOWN, name, space }
            } else if span_at(&self.expressions, used.span.start).is_some() && top_level(model.name(name)).is_none() {
                let named = &members[members.partition_point(|&id| model.def(id).name < name)..];
                match named.iter().take(2).take_while(|&&id| model.def(id).name == name).count() {
                    1 => Expr::Def(named[0]),
                    _ => Expr::Member { of: UNKNOWN, name, space },
                }
            } else {
                continue;
            };
            used.expr = model.exprs.len() as u32;
            model.exprs.push(expr);
        }
    }
}

/// The members of the script's object literals and interfaces, such as methods and props, sorted by the ids of their names.
fn members_by_name(model: &Model) -> Vec<DefId> {
    let is_member = |&(_, def): &(DefId, &super::model::Def)| {
        let parent = model.def(def.parent);
        matches!(def.sort, Sort::Item(_))
            && !def.flags.has(Flags::LOCAL)
            && (parent.is(Kind::Struct) || parent.is(Kind::Interface))
    };
    let mut members: Vec<DefId> = model.defs().filter(is_member).map(|(id, _)| id).collect();
    members.sort_by_key(|&id| model.def(id).name);
    members
}
