//! The declarations that share a function's signature, and the places that may call it.

use crate::analysis::navigation::{self, Confidence, Reference, Role, Target};
use crate::analysis::rename::{self, Leftover, Subject};
use crate::base::refusal::{Code, Result};
use crate::db::{self, DefRef, Entity, File, Resolver};
use crate::syntax::Kind;
use crate::syntax::model::{FILE, Flags, Sort};
use crate::text::Span;
use crate::workspace::Snapshot;

/// A name that means the function.
pub struct Site {
    pub file: File,
    pub span: Span,
    pub role: Role,
    /// The overloads that it may mean instead.
    pub rivals: Vec<DefRef>,
}

#[derive(Default)]
pub struct Uses {
    /// The one that was asked for comes first.
    pub declarations: Vec<DefRef>,
    /// The overloads that keep their parameters.
    pub rivals: Vec<DefRef>,
    pub sites: Vec<Site>,
    pub left: Vec<Leftover>,
    pub unfollowed: usize,
    /// The interfaces that a lambda can implement, which no search finds.
    pub functional: Vec<String>,
}

impl Uses {
    pub fn doubt(&mut self, snapshot: &Snapshot, file: File, span: Span) {
        self.left.push((snapshot.path(file).clone(), snapshot.text(file), span, "possible"));
    }

    pub fn add(&mut self, reference: &Reference, is_guess: bool) {
        let rivals = if is_guess { self.rivals.clone() } else { Vec::new() };
        self.sites.push(Site { file: reference.file, span: reference.span, role: reference.role, rivals });
    }

    /// A CommonJS module can call what it defines as `exports.name`, which is not resolved.
    fn add_own_exports(&mut self, snapshot: &Snapshot, file: File, name: Span) {
        let text = snapshot.text(file);
        let is_export = |span: Span| text[..span.start as usize].ends_with("exports.");
        if is_export(name) {
            let uses = snapshot.facts(file).uses.iter();
            let uses =
                uses.filter(|it| it.span != name && is_export(it.span) && text.slice(it.span) == text.slice(name));
            self.sites.extend(uses.map(|it| Site { file, span: it.span, role: it.role, rivals: Vec::new() }));
        }
    }

    /// Adds the calls for which another overload was only guessed.
    pub fn add_guesses(&mut self, snapshot: &Snapshot) {
        for rival in self.rivals.clone() {
            let guesses = references(snapshot, rival).into_iter();
            guesses
                .filter(|it| it.confidence == Confidence::Likely && it.through.is_none())
                .for_each(|it| self.add(&it, true));
        }
    }
}

pub fn references(snapshot: &Snapshot, def: DefRef) -> Vec<Reference> {
    let target = Target::of_def(snapshot.db(), snapshot.view(), def, Confidence::Exact);
    target.map_or_else(Vec::new, |target| navigation::references(snapshot.db(), snapshot.view(), target))
}

pub fn of_function(snapshot: &Snapshot, subject: &Subject, force: bool) -> Result<Uses> {
    let (db, view, name) = (snapshot.db(), snapshot.view(), subject.name.as_str());
    let family = subject.family(snapshot, false);
    let mut uses = Uses { unfollowed: family.outside.unfollowed, ..Uses::default() };
    let mut names = Vec::new();
    for (member, file) in family.members.iter().filter_map(|&it| Some((it, it.file()?))) {
        let facts = snapshot.facts(file);
        let def = facts.model.def(member.id);
        if member.id == FILE || def.sort == Sort::Import || facts.model.def_name(member.id) != name {
            continue;
        }
        if let Some(reason) = rename::fixed_by(snapshot, member).filter(|_| !force) {
            let place = rename::place_of(snapshot, member);
            return Err(
                Code::Conflict.because(format!("keep the parameters, or pass `force`; `{name}` at {place} {reason}"))
            );
        }
        uses.declarations.push(member);
        names.push((file, facts.places[member.id as usize].name));
        if is_sole_abstract_method(snapshot, file, member) {
            uses.functional.push(facts.model.def_name(def.parent).to_owned());
            uses.doubt(snapshot, file, facts.places[def.parent as usize].name);
        }
        uses.add_own_exports(snapshot, file, facts.places[member.id as usize].name);
        // Only this search follows aliases.
        if !def.is(Kind::Method) {
            let aliases =
                references(snapshot, member).into_iter().filter(|it| snapshot.text(it.file).slice(it.span) != name);
            aliases.for_each(|it| uses.add(&it, it.confidence != Confidence::Exact));
        }
    }
    if let Some(&(file, span)) = family.outside.fixed.first().filter(|_| !force) {
        let (path, line) = (snapshot.path(file), snapshot.text(file).line_of(span.start));
        return Err(Code::Conflict.because(format!(
            "keep the parameters, or pass `force`; `{name}` is shared with a type from outside the workspace at {path}:{line}"
        )));
    }
    uses.rivals = rivals(snapshot, name, &uses.declarations);
    for &(file, span, _) in &family.sites {
        let facts = snapshot.facts(file);
        let started = &facts.uses[..facts.uses.partition_point(|it| it.span.start <= span.start)];
        let is_declared = names.iter().any(|&(home, name)| home == file && name.covers(span));
        let Some(used) = started.last().filter(|it| it.span.covers(span) && !is_declared) else { continue };
        let resolved = Resolver::at(db, view, file, &facts.model).resolve(used.expr);
        let names_rival =
            resolved.entities.iter().any(|it| matches!(it, Entity::Def(def) if uses.rivals.contains(def)));
        let rivals = if resolved.is_guess || names_rival { uses.rivals.clone() } else { Vec::new() };
        uses.sites.push(Site { file, span, role: used.role, rivals });
    }
    uses.add_guesses(snapshot);
    uses.left.extend(rename::leftovers(snapshot, subject, &family));
    Ok(uses)
}

fn is_sole_abstract_method(snapshot: &Snapshot, file: File, member: DefRef) -> bool {
    let (facts, path) = (snapshot.facts(file), snapshot.path(file));
    let (model, holder) = (&facts.model, facts.model.def(member.id).parent);
    let head = facts.places[holder as usize].symbol.map_or(Span::default(), |id| facts.symbol(id).signature);
    let takes_lambdas = path.has_extension(&["java"]) || snapshot.text(file).slice(head).contains("fun interface");
    let is_abstract = |&&id: &&u32| model.def(id).is(Kind::Method) && model.def(id).flags.has(Flags::DECLARATION);
    takes_lambdas
        && model.def(holder).is(Kind::Interface)
        && model.list(model.def(holder).members).iter().filter(is_abstract).eq([&member.id])
}

/// The namesakes among which a call has to choose.
fn rivals(snapshot: &Snapshot, name: &str, declarations: &[DefRef]) -> Vec<DefRef> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let mut resolver = Resolver::new(db, view);
    let Some(&first) = declarations.first().filter(|it| resolver.rules(it.unit).overloads) else { return Vec::new() };
    let holders_of = |resolver: &mut Resolver, def: DefRef| match resolver.owner(def) {
        Some(owner) if resolver.def(owner).sort.is_type() => resolver.layers(owner),
        _ => Vec::new(),
    };
    let own: Vec<Vec<DefRef>> = declarations.iter().map(|&it| holders_of(&mut resolver, it)).collect();
    let mut found = Vec::new();
    for &file in db::files_defining(db, view, name.to_owned()) {
        let model = resolver.model(db::Unit::File(file));
        for (id, _) in model.defs().filter(|&(id, def)| def.sort.is_callable() && model.def_name(id) == name) {
            let other = DefRef::new(file, id);
            let holders = holders_of(&mut resolver, other);
            let is_related = |own: &Vec<DefRef>| match (own.first(), holders.first()) {
                (Some(ours), Some(theirs)) => own.contains(theirs) || holders.contains(ours),
                (ours, theirs) => ours == theirs,
            };
            let is_akin = resolver.rules(other.unit).family() == resolver.rules(first.unit).family();
            found.extend((is_akin && !declarations.contains(&other) && own.iter().any(is_related)).then_some(other));
        }
    }
    found
}
