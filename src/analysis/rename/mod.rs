//! Renaming a definition with everything that names it.
//!
//! Invariant: each occurrence of the old name is renamed, known to mean something else, or listed as left.

mod family;
mod rules;
mod scripts;
mod shapes;
mod spelling;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use self::family::{Family, Part};
pub(super) use self::rules::fixed_by;
use super::navigation::{self, Confidence, Meaning, Target};
use super::symbols;
use super::text_search::current_text;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Refusal, Result};
use crate::db::{self, DefRef, File, Resolver, SymbolRef, modules};
use crate::syntax::model::{FILE, Flags, Sort};
use crate::syntax::rules::{Locals, Modules};
use crate::syntax::{Kind, injections};
use crate::text::{self, Span, Text, words};
use crate::workspace::{Needle, Snapshot};

const MAX_LINE_BYTES: usize = 100;

/// What a name at some place would rename.
pub struct Subject {
    /// The name at that place.
    pub span: Span,
    pub name: String,
    pub(super) def: DefRef,
    home: File,
    system: Modules,
    /// Set where no other file can see the name: the part of `home` that can.
    reach: Option<Span>,
}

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

/// An occurrence of the old name that stays.
#[derive(Clone, Serialize)]
pub struct Left {
    pub path: RelPath,
    pub line: u32,
    /// `possible` for a use that may mean the symbol, and `mention` for a word in a string, a comment or other text.
    pub kind: &'static str,
    pub text: String,
}

/// Where one stands, and its `kind`.
pub(super) type Leftover = (RelPath, Arc<Text>, Span, &'static str);

impl Left {
    pub(super) fn at(path: RelPath, text: &Text, span: Span, kind: &'static str) -> Left {
        let line = text.line_of(span.start);
        Left { path, line, kind, text: text::prefix(text.line(line).trim(), MAX_LINE_BYTES).to_owned() }
    }

    /// Possible uses come first, and a line stands once.
    pub(super) fn sort(left: &mut Vec<Left>) {
        left.sort_by(|a, b| (b.kind, &a.path, a.line).cmp(&(a.kind, &b.path, b.line)));
        left.dedup_by(|a, b| (a.kind, &a.path, a.line) == (b.kind, &b.path, b.line));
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
        // Of a shorthand's two definitions, the variable is the one that is written there.
        facts
            .model
            .defs()
            .skip(1)
            .filter(is_it)
            .min_by_key(|(_, def)| def.is(Kind::Field))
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
        && model.defs().all(|(id, _)| id == def.id || snapshot.facts(home).places[id as usize].name != span)
    {
        (home, Some(snapshot.facts(home).places[def.id as usize].reach))
    } else {
        (home, None)
    };
    Ok(Subject { span, name: name.to_owned(), def, home, system, reach })
}

impl Subject {
    pub(super) fn family(&self, snapshot: &Snapshot, joins_overloads: bool) -> Family {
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

    fn is_member(&self, snapshot: &Snapshot) -> bool {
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
    let mut left = Vec::new();
    for (path, text, span, kind) in leftovers(snapshot, subject, &family) {
        match edits.get_mut(&path) {
            Some((file, edits)) if is_in_export_list(snapshot, *file, span, &members) => {
                edits.push((span, new.to_owned()))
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
    let anchor = is_in_use.then(|| anchor(snapshot, &members, &files, new)).flatten();
    let moves = members.iter().flat_map(|&member| moves(snapshot, member, old, new)).collect();
    Ok(Renaming {
        moves,
        left,
        also: also.collect(),
        unfollowed: family.outside.unfollowed,
        files,
        new: new.to_owned(),
        anchor,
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

/// The occurrences of the old name that may matter and are not renamed.
pub(super) fn leftovers(snapshot: &Snapshot, subject: &Subject, family: &Family) -> Vec<Leftover> {
    let (db, view, name) = (snapshot.db(), snapshot.view(), subject.name.as_str());
    let mut possible = family.unknown.clone();
    if !subject.is_member(snapshot) {
        // Most forms of use cannot mean a function or a local, and the search for references knows which.
        let target = subject.def.file().map(|file| (file, snapshot.facts(file).places[subject.def.id as usize]));
        let target = target.map(|(file, place)| Target {
            file,
            span: place.name,
            symbol: place.symbol,
            confidence: Confidence::Exact,
        });
        let references: Vec<_> =
            target.into_iter().flat_map(|target| navigation::references(db, view, target)).collect();
        let spans: rustc_hash::FxHashSet<(File, Span)> = references.iter().map(|it| (it.file, it.span)).collect();
        possible.retain(|place| spans.contains(place));
    }
    possible.extend(family.outside.fixed.iter().chain(&family.outside.doubtful));
    possible.extend(family.members.iter().filter_map(|&member| rules::unmarked_override(snapshot, member)));
    let mut found: Vec<_> = possible
        .into_iter()
        .map(|(file, span)| (snapshot.path(file).clone(), snapshot.text(file), span, "possible"))
        .collect();
    let longest = words::words(name).max_by_key(|word| word.len());
    let texts: Vec<(RelPath, Arc<Text>)> = match subject.reach {
        Some(_) => vec![(snapshot.path(subject.home).clone(), snapshot.text(subject.home))],
        None => {
            (snapshot.text_candidates(&longest.map_or(Needle::Anything, |word| Needle::Word(word.into()))).into_iter())
                .filter_map(|(path, content)| Some((path, current_text(&content).ok()?)))
                .collect()
        }
    };
    for (path, text) in texts {
        let file = snapshot.file(&path);
        let starts = words::occurrences(&text, name).map(|start| start as u32).filter(|&start| {
            subject.reach.is_none_or(|reach| reach.contains(start))
                && file.is_none_or(|it| !family.understood.contains(&(it, start)))
        });
        found.extend(
            starts.map(|start| (path.clone(), text.clone(), Span { start, end: start + name.len() as u32 }, "mention")),
        );
    }
    found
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

/// The name of a renamed definition, in the new text.
fn anchor(snapshot: &Snapshot, members: &[DefRef], files: &[FileEdits], new: &str) -> Option<(RelPath, u32)> {
    let (file, start) = members
        .iter()
        .find_map(|it| it.file().map(|file| (file, snapshot.facts(file).places[it.id as usize].name.end)))?;
    let edited = files.iter().find(|edited| edited.file == file)?;
    let (own, written) = edited.edits.iter().rfind(|(span, _)| span.start < start)?;
    let earlier = edited.edits.iter().take_while(|(span, _)| span < own);
    let shift: i64 = earlier.map(|(span, new)| new.len() as i64 - i64::from(span.end - span.start)).sum();
    Some((edited.path.clone(), (i64::from(own.start) + shift) as u32 + written.rfind(new)? as u32))
}

impl Renaming {
    pub fn needs_verifying(&self) -> bool {
        self.anchor.is_some()
    }

    pub fn moved<'a>(&'a self, path: &'a RelPath) -> &'a RelPath {
        self.moves.iter().find(|(from, _)| from == path).map_or(path, |(_, to)| to)
    }

    /// Given the workspace after the rename, checks that the new name means the definition at the renamed places and
    /// no others. That finds every way to shadow a namesake, be shadowed by one, or come to override one.
    pub fn verify(&self, after: &Snapshot) -> Result<()> {
        let Some((file, offset)) =
            self.anchor.as_ref().and_then(|(path, at)| Some((after.file(self.moved(path))?, *at)))
        else {
            return Ok(());
        };
        let mut surplus: BTreeMap<(&RelPath, u32), i32> = BTreeMap::new();
        let family = subject_at(after, file, offset)?.family(after, true);
        for &(file, span, _) in &family.sites {
            *surplus.entry((after.path(file), after.text(file).line_of(span.start))).or_default() += 1;
        }
        for edited in &self.files {
            let code = edited.edits.iter().map(|(span, _)| span.start as usize);
            let is_exported =
                |&start: &usize| edited.path.has_extension(&["py"]) && edited.text[..start].ends_with(['"', '\'']);
            for start in code.filter(|start| !is_exported(start)) {
                *surplus.entry((self.moved(&edited.path), edited.text.line_of(start as u32))).or_default() -= 1;
            }
        }
        // In a macro that does not parse, a name of another length may be left without any meaning.
        let is_unread = |path: &RelPath, line: u32| {
            let Some(file) = after.file(path).filter(|_| path.has_extension(&["rs"])) else { return false };
            let (text, language) = (after.text(file), db::language(after.db(), after.view(), file));
            let macros = language.map(|it| injections::holding(it, &text, &self.new)).unwrap_or_default();
            let start = text.line_start(line);
            words::occurrences(text.line(line), &self.new).map(|at| start + at as u32).all(|at| {
                let uses = navigation::uses_in(after.db(), after.view(), file, Span { start: at, end: at + 1 });
                macros.iter().any(|it| it.has_error && it.span.contains(at))
                    && !uses.iter().any(|used| matches!(used.meaning, Meaning::Targets(_)))
            })
        };
        match surplus.into_iter().find(|&((path, line), count)| count > 0 || count < 0 && !is_unread(path, line)) {
            Some(((path, line), 1..)) => Err(collision(&self.new, &format!("{path}:{line}"))),
            Some(((path, line), _)) => Err(Code::Conflict
                .because(format!("choose another name; at {path}:{line}, `{}` would mean something else", self.new))),
            None => Ok(()),
        }
    }
}
