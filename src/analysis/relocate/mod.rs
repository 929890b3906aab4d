//! What must change in the code when a file moves: the imports of it, and its own relative ones.
//!
//! Invariant: an import keeps its manner where it can, be that relative, aliased or with an extension. Any other
//! text that names the old place is rewritten where its meaning is sure, and else listed.

mod java;
mod literals;
mod mentions;
mod paths;
mod php;
mod python;
mod rust;

use std::collections::{BTreeMap, BTreeSet};

use super::navigation;
use super::rename::{self, EditsByPath, FileEdits, Left, Leftover};
use crate::base::path::RelPath;
use crate::db::{self, DefRef, Entity, File, Resolver, modules};
use crate::syntax::model::FILE;
use crate::syntax::rules::Modules;
use crate::text::{Span, words};
use crate::workspace::Snapshot;

pub struct Relocation {
    pub files: Vec<FileEdits>,
    /// What is left for the caller to do.
    pub notes: Vec<String>,
    /// Under the paths that files have before the move.
    pub left: Vec<Left>,
}

struct Move<'a> {
    snapshot: &'a Snapshot,
    file: File,
    from: &'a RelPath,
    to: &'a RelPath,
    edits: EditsByPath<'a>,
    notes: Vec<String>,
    left: Vec<Leftover>,
    /// The lines that `notes` name.
    noted: Vec<(File, u32)>,
}

pub fn plan(snapshot: &Snapshot, file: File, to: &RelPath) -> Relocation {
    let mut work = Move {
        snapshot,
        file,
        from: snapshot.path(file),
        to,
        edits: BTreeMap::new(),
        notes: Vec::new(),
        left: Vec::new(),
        noted: Vec::new(),
    };
    match modules::system_of(snapshot.db(), snapshot.view(), file) {
        Some(Modules::Python) => work.python(),
        Some(Modules::Java) => work.java(),
        Some(Modules::Cargo) => work.rust(),
        Some(Modules::Go) => work.go(),
        Some(Modules::PHP) => work.php(),
        Some(Modules::RUBY | Modules::Lua | Modules::Shell) => work.point_out_loaders(),
        // A style sheet or a JSON file is imported by its path too.
        _ => work.by_path(),
    }
    work.included_by_rust();
    work.point_out_mentions();
    work.point_out_own_paths();
    let files = work.edits.into_iter().map(|(path, (file, mut edits))| {
        edits.sort();
        edits.dedup_by(|later, earlier| later == earlier || later.0.start < earlier.0.end);
        FileEdits { file, path: path.clone(), text: snapshot.text(file), edits }
    });
    let files: Vec<FileEdits> = files.collect();
    Relocation { left: rename::as_edited(work.left, &files), files, notes: work.notes }
}

fn stem(path: &RelPath) -> &str {
    let name = path.file_name();
    name.strip_suffix(".d.ts").or(name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(name)
}

fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

/// How far to go up from `folder`, and which names then lead down to `target`.
fn way<'a, 'b>(folder: &[&str], target: &'b [&'a str]) -> (usize, &'b [&'a str]) {
    let shared = folder.iter().zip(target).take_while(|(a, b)| a == b).count();
    (folder.len() - shared, &target[shared..])
}

impl<'a> Move<'a> {
    fn replace(&mut self, file: File, span: Span, new: impl Into<String>) {
        let new = new.into();
        if self.snapshot.text(file).slice(span) != new {
            self.edits.entry(self.snapshot.path(file)).or_insert((file, Vec::new())).1.push((span, new));
        }
    }

    fn insert(&mut self, file: File, at: u32, new: &str) {
        let new = if self.snapshot.text(file).contains("\r\n") { new.replace('\n', "\r\n") } else { new.to_owned() };
        self.replace(file, Span { start: at, end: at }, new);
    }

    fn leave(&mut self, file: File, at: u32) {
        let (path, text) = (self.snapshot.path(file), self.snapshot.text(file));
        let line = text.line_of(at);
        self.noted.push((file, line));
        self.notes.push(format!("not updated: {path}:{line} {}", crate::text::prefix(text.line(line).trim(), 100)));
    }

    fn doubt(&mut self, file: File, span: Span) {
        self.left.push((self.snapshot.path(file).clone(), self.snapshot.text(file), span, "possible"));
    }

    fn is_edited(&self, path: &RelPath, span: Span) -> bool {
        let mut edits = self.edits.get(path).into_iter().flat_map(|(_, edits)| edits);
        edits.any(|(edited, _)| edited.start < span.end && span.start < edited.end)
    }

    /// The last name by which code refers to the file. An index goes by that of its folder.
    fn short_name(&self) -> &'a str {
        let folder = self.from.rsplit('/').nth(1).filter(|_| matches!(stem(self.from), "index" | "__init__"));
        folder.unwrap_or(stem(self.from))
    }

    /// The files of code that hold its name, itself among them.
    fn mentioning(&self) -> BTreeSet<&'a RelPath> {
        let snapshot = self.snapshot;
        let words = [self.short_name(), stem(self.from)].map(words::longest).into_iter().filter(|it| !it.is_empty());
        let files = words.flat_map(|word| db::files_mentioning(snapshot.db(), snapshot.view(), word.to_owned()));
        files.map(|&file| snapshot.path(file)).chain([self.from]).collect()
    }

    fn importers(&self) -> Vec<File> {
        navigation::importers(self.snapshot.db(), self.snapshot.view(), self.file)
    }

    /// Where a file will be.
    fn path_after(&self, file: File) -> &'a RelPath {
        if file == self.file { self.to } else { self.snapshot.path(file) }
    }

    /// The places, in any file, where `name` means the moved file as a module.
    fn uses_as_module(&self, name: &str) -> Vec<(File, Span)> {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let (resolver, files) = (Resolver::new(db, view), db::files_mentioning(db, view, name.to_owned()));
        let body = |def: DefRef| resolver.module_body(def).unwrap_or(def);
        let is_it = |it: &Entity| matches!(it, Entity::Def(def) if body(*def) == DefRef::new(self.file, FILE));
        self.snapshot.prefetch(files);
        let in_file = |&file: &File| {
            let uses =
                db::uses_named(db, view, file, name.to_owned()).iter().filter(|(_, it)| it.entities.iter().any(is_it));
            uses.map(move |(index, _)| (file, self.snapshot.facts(file).uses[*index as usize].span))
        };
        files.iter().flat_map(in_file).collect()
    }
}
