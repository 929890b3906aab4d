//! Which definition a name stands for, and how far it can be seen.

use super::family::{self, Family};
use crate::analysis::navigation::{self, Confidence, Target};
use crate::analysis::symbols;
use crate::base::refusal::{Code, Result};
use crate::db::{self, DefRef, File, SymbolRef, modules};
use crate::syntax::Kind;
use crate::syntax::model::{FILE, Flags, Sort};
use crate::syntax::rules::Modules;
use crate::text::{Span, words};
use crate::workspace::Snapshot;

/// What a name at some place would rename.
pub struct Subject {
    /// The name at that place.
    pub span: Span,
    pub name: String,
    pub(in crate::analysis) def: DefRef,
    pub(super) home: File,
    pub(super) system: Modules,
    /// Set where no other file can see the name: the part of `home` that can.
    pub(super) reach: Option<Span>,
}

pub fn subject_at(snapshot: &Snapshot, file: File, offset: u32) -> Result<Subject> {
    let (db, view, facts, text) = (snapshot.db(), snapshot.view(), snapshot.facts(file), snapshot.text(file));
    let (language, system) = db::language(db, view, file).zip(modules::system_of(db, view, file)).ok_or_else(|| {
        Code::BadArgument.because("replace the text with `all`; names are not followed in this language")
    })?;
    let offset = words::past_sigil(&text, offset);
    let spans = facts.places.iter().skip(1).map(|place| place.name).chain(facts.uses.iter().map(|used| used.span));
    let span = spans
        .filter(|span| span.start <= offset && offset <= span.end)
        .min_by_key(|it| (it.start == it.end, it.end == offset, it.end - it.start));
    let span = span.ok_or_else(|| Code::NoMatch.because("point at a name; there is none here"))?;
    let name = text.slice(span).trim_matches(['"', '\'']);
    let defined_at = |file: File, span: Span, is_import: bool| {
        let facts = snapshot.facts(file);
        let is_it = |&(id, def): &(u32, &crate::syntax::model::Def)| {
            facts.places[id as usize].name == span && !def.is(Kind::Impl) && (def.sort == Sort::Import) == is_import
        };
        // Of a shorthand's two definitions, the variable is the one that is written there. A parameter that declares a
        // field stands for that.
        facts
            .model
            .defs()
            .skip(1)
            .filter(is_it)
            .min_by_key(|(_, def)| (def.sort == Sort::Parameter, def.is(Kind::Field)))
            .map(|(id, _)| DefRef::new(file, id))
    };
    let is_used_here = facts.uses.iter().any(|used| used.span == span);
    let target = navigation::definitions_at(db, view, file, span.start)
        .into_iter()
        .find(|it| it.confidence > Confidence::Possible);
    let meant = || target.and_then(|target| defined_at(target.file, target.span, false));
    let def = if is_used_here {
        meant().or_else(|| defined_at(file, span, false))
    } else {
        defined_at(file, span, false).or_else(meant)
    };
    let (def, home) = def.and_then(|def| Some((def, def.file()?))).ok_or_else(|| match target {
        Some(_) => Code::BadArgument.because(format!("move the file instead; `{name}` is a module")),
        None => Code::OutOfScope
            .because(format!("rename it where it is defined; no definition of `{name}` is known in the workspace")),
    })?;
    let model = &snapshot.facts(home).model;
    let (found, whole) = (model.def(def.id), Span { start: 0, end: text.len() as u32 });
    let takes_keywords =
        found.sort == Sort::Parameter && (system == Modules::Python || language.rules().named_arguments);
    let is_member = model.members_named(found.parent, name).contains(&def.id);
    let is_alias = || facts.model.defs().any(|(id, it)| it.sort == Sort::Import && facts.model.def_name(id) == name);
    if model.def_name(def.id) != name && language.rules().implicit_members && !is_alias() {
        let own = model.def_name(def.id);
        return Err(Code::BadArgument.because(format!("rename it where it is defined; `{name}` stands for `{own}`")));
    }
    // If it is local and takes `self`, a macro writes it into some `impl`.
    let is_method_of_macro = found.sort.is_callable() && found.flags.has(Flags::RECEIVER) && system == Modules::Cargo;
    let (home, reach) = if model.def_name(def.id) != name {
        // An alias. One that this file alone makes and sees is renamed here alone.
        let is_own = |&id: &u32| {
            let is_imported = facts
                .uses
                .iter()
                .any(|it| it.span == facts.places[id as usize].name && facts.model.last_name(it.expr) == Some(name));
            let is_exported = facts.model.def(id).flags.has(Flags::EXPORT_ONLY | Flags::PUBLIC);
            !is_imported && (!is_exported || system == Modules::Python)
        };
        (file, facts.model.members_named(FILE, name).iter().all(is_own).then_some(whole))
    } else if found.flags.has(Flags::LOCAL)
        && !takes_keywords
        && !is_member
        && !is_method_of_macro
        && model.defs().all(|(id, _)| id == def.id || snapshot.facts(home).places[id as usize].name != span)
    {
        (home, Some(snapshot.facts(home).places[def.id as usize].reach))
    } else {
        (home, None)
    };
    Ok(Subject { span, name: name.to_owned(), def, home, system, reach })
}

impl Subject {
    pub(in crate::analysis) fn family(&self, snapshot: &Snapshot, joins_overloads: bool) -> Family {
        let (db, view) = (snapshot.db(), snapshot.view());
        let mut files = vec![self.home];
        if self.reach.is_none() {
            let mentioning = db::files_mentioning(db, view, self.name.clone()).iter();
            files.extend(
                mentioning
                    .filter(|&&it| it != self.home && modules::family_of(db, view, it) == Some(self.system.family())),
            );
        }
        family::find(snapshot, self.def, &self.name, &files, joins_overloads)
    }

    pub(super) fn is_member(&self, snapshot: &Snapshot) -> bool {
        let Some(model) = self.def.file().map(|file| &snapshot.facts(file).model) else { return false };
        let def = model.def(self.def.id);
        !model.def(def.parent).is(Kind::Module) && model.members_named(def.parent, &self.name).contains(&self.def.id)
    }
}

/// The prototypes and overload signatures that declare nothing but `found`.
pub fn stand_ins(snapshot: &Snapshot, found: SymbolRef) -> Vec<SymbolRef> {
    let symbol = symbols::symbol(snapshot, found);
    let subject = (symbol.kind.is_callable() && !symbol.is_declaration)
        .then(|| subject_at(snapshot, found.file, symbol.name_span.start).ok());
    let name_of = |it: SymbolRef| snapshot.facts(it.file).qualified_name(it.id);
    let members = subject.flatten().map(|subject| subject.family(snapshot, false).members).unwrap_or_default();
    let mut others: Vec<SymbolRef> = (members.into_iter())
        .filter_map(|it| Target::of_def(snapshot.db(), snapshot.view(), it, Confidence::Exact)?.symbol_ref())
        .filter(|&it| it != found && symbols::symbol(snapshot, it).kind == symbol.kind && name_of(it) == name_of(found))
        .collect();
    // The version for another platform still needs them.
    if others.iter().any(|&it| !symbols::symbol(snapshot, it).is_declaration) {
        others.clear();
    }
    others
}

/// Whether renaming the first of `candidates` renames them all.
pub fn are_one(snapshot: &Snapshot, candidates: &[SymbolRef]) -> bool {
    let name_of = |it: &SymbolRef| symbols::symbol(snapshot, *it).name_span;
    let subject = candidates.first().and_then(|first| subject_at(snapshot, first.file, name_of(first).start).ok());
    let sites = subject.map(|subject| subject.family(snapshot, true).sites).unwrap_or_default();
    candidates.iter().all(|it| sites.iter().any(|&(file, span, _)| file == it.file && name_of(it).covers(span)))
}
