//! Renaming a definition with everything that names it.
//!
//! Invariant: each occurrence of the old name is renamed, known to mean something else, or listed as left.

mod accessors;
mod family;
mod left;
mod rules;
mod scripts;
mod shapes;
mod spelling;
mod subject;
mod verify;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::family::Part;
pub use self::left::Left;
pub(super) use self::left::{Leftover, as_edited, is_for_people, leftovers};
pub(super) use self::rules::fixed_by;
pub use self::subject::{Subject, are_one, stand_ins, subject_at};
use super::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Refusal, Result};
use crate::db::{self, DefRef, File, Resolver, modules};
use crate::syntax::Kind;
use crate::syntax::model::{FILE, Flags};
use crate::syntax::rules::{Locals, Modules};
use crate::text::{self, Span, Text};
use crate::workspace::Snapshot;

/// Replacements being gathered, in no order yet.
pub(super) type EditsByPath<'a> = BTreeMap<&'a RelPath, (File, Vec<(Span, String)>)>;

pub struct FileEdits {
    pub file: File,
    pub path: RelPath,
    pub text: Arc<Text>,
    /// In order, and apart.
    pub edits: Vec<(Span, String)>,
}

impl FileEdits {
    pub fn new_text(&self) -> String {
        let mut text = String::with_capacity(self.text.len());
        let copied = self.edits.iter().fold(0, |copied, (span, new)| {
            text.extend([&self.text[copied..span.start as usize], new]);
            span.end as usize
        });
        text + &self.text[copied..]
    }
}

pub struct Renaming {
    pub files: Vec<FileEdits>,
    /// Files that are named for the symbol.
    pub moves: Vec<(RelPath, RelPath)>,
    pub left: Vec<Left>,
    /// The addresses of the other symbols that change with it.
    pub also: Vec<String>,
    /// How many files that hold values of its type were not looked at.
    pub unfollowed: usize,
    new: String,
    /// Where the renamed definition will stand, if the new name is already in use somewhere and so needs `verify`.
    anchor: Option<(RelPath, u32)>,
    /// The edits of strings in `__all__`, which are no uses.
    exported: Vec<(File, Span)>,
}

/// With `force`, a name that outside code has fixed is changed all the same.
pub fn plan(snapshot: &Snapshot, subject: &Subject, new: &str, force: bool) -> Result<Renaming> {
    let old = subject.name.as_str();
    if new == old {
        return Err(Code::BadArgument.because(format!("pass another name; it is called `{old}` already")));
    }
    let is_reserved =
        db::language(snapshot.db(), snapshot.view(), subject.home).is_some_and(|it| rules::is_reserved(new, it));
    let def = Resolver::at(snapshot.db(), snapshot.view(), subject.home, &snapshot.facts(subject.home).model)
        .def(subject.def);
    let is_identifier = || !is_reserved && rules::is_identifier(new, subject.system, subject.is_member(snapshot));
    if !scripts::can_be_named(def, subject.system, old, new).unwrap_or_else(is_identifier) {
        return Err(Code::BadArgument
            .because(format!("pass a name alone; `{}` is not an identifier here", text::prefix(new, 80))));
    }
    let family = subject.family(snapshot, true);
    let named = |def: &&DefRef| {
        def.file().is_some_and(|file| snapshot.facts(file).model.def_name(def.id) == old && def.id != FILE)
    };
    let members: Vec<DefRef> = family.members.iter().filter(named).copied().collect();
    for &member in &members {
        if let Some(reason) = fixed_by(snapshot, member).filter(|_| !force) {
            let place = place_of(snapshot, member);
            return Err(Code::Conflict.because(format!("keep the name, or pass `force`; `{old}` at {place} {reason}")));
        }
        if let Some(rival) = rival_of(snapshot, member, new) {
            return Err(collision(new, &place_of(snapshot, rival)));
        }
    }
    let fixed = family
        .outside
        .fixed
        .first()
        .map(|&(file, span)| (file, span, "is shared with a type from outside the workspace"));
    let fixed = fixed.or_else(|| {
        spelling::as_key(snapshot, subject, &family).map(|(file, span)| (file, span, "may be named by the string"))
    });
    if let Some((file, span, reason)) = fixed.filter(|_| !force) {
        let (path, line) = (snapshot.path(file), snapshot.text(file).line_of(span.start));
        return Err(
            Code::Conflict.because(format!("keep the name, or pass `force`; `{old}` {reason} at {path}:{line}"))
        );
    }

    let mut edits: EditsByPath = BTreeMap::new();
    for &(file, span, part) in &family.sites {
        edits.entry(snapshot.path(file)).or_insert((file, Vec::new())).1.push(spelled(
            &snapshot.text(file),
            span,
            part,
            new,
        ));
    }
    let home = snapshot.path(subject.home);
    let hides = subject.system == Modules::Go && !new.starts_with(char::is_uppercase);
    if let Some(user) = edits.keys().find(|path| hides && path.parent() != home.parent()) {
        return Err(
            Code::Conflict.because(format!("start the name with a capital; {user} uses it from another package"))
        );
    }
    if let Some(reason) = rules::cannot_serve(snapshot, subject, &family, new).filter(|_| !force) {
        return Err(Code::Conflict.because(reason));
    }
    for (file, at) in members.iter().flat_map(|&member| spelling::unnamed_values(snapshot, member)) {
        let insertion = (Span { start: at, end: at }, format!("{new} = "));
        edits.entry(snapshot.path(file)).or_insert((file, Vec::new())).1.push(insertion);
    }
    let (mut left, mut exported) = (Vec::new(), Vec::new());
    for (path, text, span, kind) in leftovers(snapshot, subject, &family) {
        match edits.get_mut(&path) {
            Some((file, edits)) if is_in_export_list(snapshot, *file, span, &members) => {
                edits.push((span, new.to_owned()));
                exported.push((*file, span));
            }
            _ => left.push(Left::at(path, &text, span, kind)),
        }
    }
    Left::sort(&mut left);
    let files = edits.into_iter().map(|(path, (file, mut edits))| {
        edits.sort();
        FileEdits { file, path: path.clone(), text: snapshot.text(file), edits }
    });
    let files: Vec<FileEdits> = files.collect();
    let also = members.iter().filter(|&&member| member != subject.def).filter_map(|member| {
        let (file, facts) = member.file().map(|file| (file, snapshot.facts(file)))?;
        let id = facts.places[member.id as usize].symbol.filter(|&id| facts.symbol(id).kind != Kind::Constructor)?;
        Some(symbols::address(snapshot.path(file), facts, id))
    });
    let is_in_use = !db::files_mentioning(snapshot.db(), snapshot.view(), new.to_owned()).is_empty();
    let anchor = is_in_use.then(|| verify::anchor(snapshot, &members, &files, new)).flatten();
    let moves = members.iter().flat_map(|&member| moves(snapshot, member, old, new)).collect();
    Ok(Renaming {
        moves,
        left,
        also: also.collect(),
        unfollowed: family.outside.unfollowed,
        files,
        new: new.to_owned(),
        anchor,
        exported,
    })
}

fn collision(new: &str, place: &str) -> Refusal {
    Code::Conflict.because(format!("choose another name; `{new}` collides with the one at {place}"))
}

pub(super) fn place_of(snapshot: &Snapshot, def: DefRef) -> String {
    def.file().map_or_else(String::new, |file| {
        let line = snapshot.text(file).line_of(snapshot.facts(file).places[def.id as usize].name.start);
        format!("{}:{line}", snapshot.path(file))
    })
}

fn spelled(text: &Text, span: Span, part: Part, new: &str) -> (Span, String) {
    // In Rust's `S { ref mut a }`, the modifiers go with the variable.
    let before = &text[..span.start as usize];
    let start = ["mut ", "ref "].iter().fold(before, |before, word| before.strip_suffix(word).unwrap_or(before)).len();
    let (old, modifiers, whole) = (text.slice(span), &before[start..], Span { start: start as u32, end: span.end });
    match part {
        Part::Whole => (span, new.to_owned()),
        Part::Key => (whole, format!("{new}: {modifiers}{old}")),
        Part::Value => (whole, format!("{old}: {modifiers}{new}")),
    }
}

/// A definition called `new` in the same scope.
fn rival_of(snapshot: &Snapshot, member: DefRef, new: &str) -> Option<DefRef> {
    let facts = snapshot.facts(member.file()?);
    let (model, rules) = (&facts.model, Resolver::new(snapshot.db(), snapshot.view()).rules(member.unit));
    let is_member = |id: u32| model.members_named(model.def(id).parent, model.def_name(id)).contains(&id);
    let (own, reach) = (model.def(member.id), facts.places[member.id as usize].reach);
    let is_rival = |&(id, other): &(u32, &crate::syntax::model::Def)| {
        let shares_scope = match (is_member(member.id), is_member(id)) {
            (true, true) => own.parent == other.parent,
            (false, false) => rules.locals != Locals::Shadowing && facts.places[id as usize].reach.end == reach.end,
            _ => false,
        };
        shares_scope && (own.spaces.meets(other.spaces) || rules.dynamic && !rules.declares_namespaces())
    };
    model.defs().skip(1).filter(|&(id, _)| model.def_name(id) == new).find(is_rival).map(|(id, _)| member.with(id))
}

/// Whether this is a string in the `__all__` of a module whose own name for the symbol changes.
fn is_in_export_list(snapshot: &Snapshot, file: File, span: Span, members: &[DefRef]) -> bool {
    let (facts, text) = (snapshot.facts(file), snapshot.text(file));
    facts.enclosing(span.start).is_some_and(|id| facts.symbol(id).name == "__all__")
        && text[..span.start as usize].ends_with(['"', '\''])
        && members.iter().any(|member| member.file() == Some(file) && facts.model.def(member.id).parent == FILE)
}

/// Java and PHP name a file for its class, and Rust a file and a folder for their module.
fn moves(snapshot: &Snapshot, member: DefRef, old: &str, new: &str) -> Vec<(RelPath, RelPath)> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let Some(file) = member.file() else { return Vec::new() };
    let (def, path) = (snapshot.facts(file).model.def(member.id), snapshot.path(file));
    let beside = |path: &RelPath, name: &str| modules::folder_of(path).join(name);
    let extension = path.file_name().strip_prefix(old).filter(|rest| [".java", ".php"].contains(rest));
    if let Some(extension) = extension.filter(|_| def.parent == FILE && def.sort.is_type()) {
        return Vec::from_iter(beside(path, &format!("{new}{extension}")).map(|to| (path.clone(), to)));
    }
    let is_rust_module = def.is(Kind::Module) && def.flags.has(Flags::DECLARATION) && path.extension() == Some("rs");
    let Some(body) = is_rust_module.then(|| modules::cargo::child(db, view, file, member.id)).flatten() else {
        return Vec::new();
    };
    let body = snapshot.path(body);
    let folder = if body.file_name() == "mod.rs" {
        body.parent()
    } else {
        beside(body, body.file_name().trim_end_matches(".rs"))
    };
    let Some(folder) = folder.filter(|folder| folder.file_name() == old) else { return Vec::new() };
    let own = Some(body).filter(|body| !body.is_within(&folder));
    let paths = own.into_iter().chain(db::paths_within(db, view, &folder));
    paths
        .filter_map(|path| Some((path.clone(), beside(&folder, &format!("{new}{}", &path[folder.len()..]))?)))
        .collect()
}
