//! Writing the parameter into each declaration.

use super::dialect::Dialect;
use super::signature::{Passing, Signature};
use super::{Planner, dialect_of, no_function};
use crate::analysis::{hierarchy, rename, symbols};
use crate::base::refusal::{Code, Result};
use crate::db::{DefRef, File, Resolver};
use crate::syntax::Kind;
use crate::syntax::lists::List;
use crate::syntax::model::{Def, Flags, Sort};
use crate::text::Span;

impl Planner<'_> {
    /// `None` stands for a part of the declaration that hides its parameters, such as a named type.
    fn lists_of(&mut self, declaration: DefRef, file: File) -> Vec<Option<List>> {
        let facts = self.snapshot.facts(file);
        let (def, name) = (facts.model.def(declaration.id), facts.places[declaration.id as usize].name);
        let Some(lists) = self.lists(file).filter(|_| !def.is(Kind::Macro) && !def.flags.has(Flags::GETTER)) else {
            return vec![None];
        };
        let own = def.sort.is_callable().then(|| lists.after(name, true)).flatten();
        let found = if own.is_none() && self.dialect == Dialect::Script { lists.of_variable(name) } else { vec![own] };
        if found.is_empty() { vec![None] } else { found }
    }

    /// Extends every declaration, and returns their addresses.
    pub(super) fn declare(&mut self, name: &str) -> Result<(Passing, Vec<String>)> {
        let (snapshot, dialect) = (self.snapshot, self.dialect);
        let (mut shared, mut addresses, mut seen) = (None::<Passing>, Vec::new(), Vec::new());
        for (declaration, file) in self.uses.declarations.clone().into_iter().filter_map(|it| Some((it, it.file()?))) {
            let (facts, text) = (snapshot.facts(file), snapshot.text(file));
            let place = facts.places[declaration.id as usize];
            let refusal = |step: &str, reason: &str| {
                Code::Conflict
                    .because(format!("{step}; `{name}` at {} {reason}", rename::place_of(snapshot, declaration)))
            };
            if dialect_of(snapshot, file).is_some_and(|it| it != dialect) {
                return Err(refusal("use `old` and `new`", "has to change too, and is in another language"));
            }
            for list in self.lists_of(declaration, file) {
                let Some(list) = list else {
                    self.uses.doubt(snapshot, file, place.name);
                    continue;
                };
                let inside = || facts.model.defs().map(|(id, def)| (id, def, facts.places[id as usize].name));
                let receiver = inside().find(|(_, def, at)| def.flags.has(Flags::RECEIVER) && list.inside.covers(*at));
                let signature = Signature::new(dialect, &text, &list, receiver.map(|(.., at)| at));
                if let Some((step, reason)) = signature.obstacle(&self.new, self.is_keyword_only) {
                    return Err(refusal(step, &reason));
                }
                if let Some(rival) = self.rival_with(declaration, &signature) {
                    return Err(refusal("use the overload that is there", &format!("would be the same as at {rival}")));
                }
                let own = signature.passing();
                let passing = shared.get_or_insert(own);
                match own.position.cmp(&passing.position) {
                    _ if dialect == Dialect::Python => passing.needs_label |= own.position != passing.position,
                    _ if dialect == Dialect::Rust => {}
                    std::cmp::Ordering::Greater => {
                        return Err(refusal("name the declaration with the most parameters", "has more"));
                    }
                    std::cmp::Ordering::Less => {
                        self.uses.doubt(snapshot, file, place.name);
                        continue;
                    }
                    std::cmp::Ordering::Equal => {}
                }
                passing.needs_label |= own.needs_label || self.is_keyword_only;
                if seen.contains(&(file, list.inside)) {
                    continue;
                }
                seen.push((file, list.inside));
                let insertions =
                    signature.extended(&self.new, &self.spelling(declaration, file, &list), self.is_keyword_only);
                self.insert(file, insertions);
                let Some(id) = place.symbol else { continue };
                let address = symbols::address(snapshot.path(file), facts, id);
                addresses.extend((!addresses.contains(&address)).then_some(address));
                // A local of that name would hide the parameter, or collide with it.
                let is_local = |&(local, def, at): &(u32, &Def, Span)| {
                    def.flags.has(Flags::LOCAL)
                        && def.sort != Sort::Item(Kind::Field)
                        && facts.symbol(id).span.covers(at)
                        && !self.new.name.is_empty()
                        && facts.model.def_name(local).trim_start_matches('$') == self.new.name
                };
                if let Some((.., at)) = inside().find(is_local) {
                    self.uses.doubt(snapshot, file, at);
                }
            }
            if shared.is_none() {
                break;
            }
        }
        shared.map(|passing| (passing, addresses)).ok_or_else(|| no_function(self.function))
    }

    /// Some declarations must leave a default to another.
    fn spelling(&self, declaration: DefRef, file: File, list: &List) -> String {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let mut resolver = Resolver::at(db, view, file, &self.snapshot.facts(file).model);
        let is_bodiless = |resolver: &Resolver, it: DefRef| resolver.def(it).flags.has(Flags::DECLARATION);
        let has_prototype = |resolver: &Resolver| {
            let is_prototype = |&it: &DefRef| is_bodiless(resolver, it) && resolver.is_same_thing(it, declaration);
            !is_bodiless(resolver, declaration) && self.uses.declarations.iter().any(is_prototype)
        };
        match self.dialect {
            Dialect::Script if list.is_of_type || is_bodiless(&resolver, declaration) => self.new.as_optional(),
            Dialect::C if has_prototype(&resolver) => self.new.head.to_owned(),
            Dialect::Kotlin if !hierarchy::overridden(db, view, &mut resolver, declaration).is_empty() => {
                self.new.head.to_owned()
            }
            _ => self.new.text.to_owned(),
        }
    }

    /// The place of an overload beside `declaration` that has the types which that would get.
    fn rival_with(&mut self, declaration: DefRef, signature: &Signature) -> Option<String> {
        let (snapshot, file) = (self.snapshot, declaration.file()?);
        let (model, text) = (&snapshot.facts(file).model, snapshot.text(file));
        let wanted: Vec<String> = signature.parameters.iter().chain([&self.new]).map(|it| it.ty.to_owned()).collect();
        let mut beside = self.uses.rivals.clone();
        beside.retain(|it| it.unit == declaration.unit && model.def(it.id).parent == model.def(declaration.id).parent);
        let same = beside.into_iter().find(|&rival| {
            self.lists_of(rival, file).iter().flatten().any(|list| {
                Signature::new(self.dialect, &text, list, None)
                    .parameters
                    .iter()
                    .map(|it| it.ty)
                    .eq(wanted.iter().map(String::as_str))
            })
        });
        same.map(|rival| rename::place_of(snapshot, rival))
    }
}
