//! Imports that are quoted paths: those of JavaScript, TypeScript, C, Zig and Go, and Rust's `include!`.

use super::{Move, literals, parts, stem, way};
use crate::analysis::navigation::{self, Role};
use crate::base::path::RelPath;
use crate::db::modules::{self, Located};
use crate::db::{self, File};
use crate::syntax::rules::Modules;
use crate::text::{Span, words};

fn relative(from: &RelPath, target: &str, with_dot: bool) -> String {
    let target = parts(target);
    let (up, down) = way(&parts(&modules::folder_of(from)), &target);
    let path = [vec![".."; up], down.to_vec()].concat().join("/");
    match up {
        0 if path.is_empty() => ".".into(),
        0 if with_dot => format!("./{path}"),
        _ => path,
    }
}

/// `path` in the manner of `written`, which named `old`: with its extension, that of the built file, or none.
fn in_manner(written: &str, old: &RelPath, path: &RelPath) -> String {
    let last = written.rsplit('/').next().unwrap_or(written);
    let bare = &path[..path.len() - path.file_name().len() + stem(path).len()];
    match last.strip_prefix(stem(old)) {
        _ if last == old.file_name() => path.to_string(),
        Some(extension) if extension.is_empty() || extension.starts_with('.') => format!("{bare}{extension}"),
        _ if stem(path) == "index" => modules::folder_of(path).to_string(),
        _ => bare.to_owned(),
    }
}

impl Move<'_> {
    /// Each import's path, without its quotes, and what it names.
    fn quoted_imports(&self, file: File) -> Vec<(Span, String, Located)> {
        let text = self.snapshot.text(file);
        let uses = self.snapshot.facts(file).uses.iter().filter(|used| used.role == Role::Import);
        let quoted = uses
            .map(|used| used.span)
            .filter(|&span| span.end - span.start > 2 && text.slice(span).starts_with(['"', '\'', '`', '<']));
        let is_node = modules::system_of(self.snapshot.db(), self.snapshot.view(), file) == Some(Modules::Node);
        let loaded = if is_node { literals::loaded_by_script(&text) } else { Vec::new() };
        let describe = |span: Span| {
            let inner = Span { start: span.start + 1, end: span.end - 1 };
            let asked = text.slice(if text.slice(span).starts_with('<') { span } else { inner });
            (
                inner,
                text.slice(inner).to_owned(),
                modules::locate(self.snapshot.db(), self.snapshot.view(), file, asked.to_owned()),
            )
        };
        // Such a call may itself stand in a string or a comment.
        let folder = modules::folder_of(self.snapshot.path(file));
        let is_real = |(_, written, located): &(Span, String, Located)| {
            matches!(located, Located::File(_)) || folder.join(written).is_some_and(|it| self.exists(&it))
        };
        quoted.map(describe).chain(loaded.into_iter().map(describe).filter(is_real)).collect()
    }

    fn exists(&self, path: &RelPath) -> bool {
        self.snapshot.file(path).is_some() || self.snapshot.scope().absolute(path).is_file()
    }

    pub(super) fn by_path(&mut self) {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let is_node = |file: File| modules::system_of(db, view, file) == Some(Modules::Node);
        let is_by_path = |&file: &File| {
            matches!(modules::family_of(db, view, file), Some(Modules::Node | Modules::NATIVE | Modules::Zig))
        };
        let mut files = self.importers();
        if !is_by_path(&self.file) {
            files.extend(
                words::words(stem(self.from)).take(1).flat_map(|word| db::files_mentioning(db, view, word.to_owned())),
            );
        }
        let loads = |file: &File| is_node(*file) && !literals::loaded_by_script(&self.snapshot.text(*file)).is_empty();
        files.extend(self.mentioning().into_iter().filter_map(|path| self.snapshot.file(path)).filter(loads));
        let mut seen = rustc_hash::FxHashSet::from_iter([self.file]);
        files.retain(|&file| seen.insert(file));
        for file in files.into_iter().chain([self.file]).filter(is_by_path).collect::<Vec<_>>() {
            let (before, after) = (self.snapshot.path(file), self.path_after(file));
            for (span, written, located) in self.quoted_imports(file) {
                let (written, query) = written.split_at(written.find('?').unwrap_or(written.len()));
                let beside = modules::folder_of(before).join(written);
                let is_relative = match located {
                    Located::File(target) if !is_node(file) => beside.as_ref() == Some(self.snapshot.path(target)),
                    _ => matches!(written.split('/').next(), Some("." | "..")),
                };
                let new = if located == Located::File(self.file) {
                    let (old, new) = (in_manner(written, self.from, self.from), in_manner(written, self.from, self.to));
                    let aliased = (!is_relative).then(|| under_same_alias(written, &old, &new)).flatten();
                    // A package's own name says nothing of the file, whose place is in the manifest.
                    if !is_relative && written.rsplit('/').next() != old.rsplit('/').next() {
                        self.leave(file, span.start);
                        continue;
                    }
                    aliased.unwrap_or_else(|| relative(after, &new, is_node(file)))
                } else if let Some(beside) = beside.filter(|_| is_relative && before.parent() != after.parent()) {
                    relative(after, &beside, is_node(file))
                } else {
                    continue;
                };
                self.replace(file, span, new + query);
            }
        }
    }

    /// `include_str!` and its kin take a path from the folder of their file.
    pub(super) fn included_by_rust(&mut self) {
        for before in self.mentioning().into_iter().filter(|path| path.has_extension(&["rs"])) {
            let Some(file) = self.snapshot.file(before) else { continue };
            let (text, after) = (self.snapshot.text(file), self.path_after(file));
            for span in literals::included_by_rust(&text) {
                let target = modules::folder_of(before).join(text.slice(span));
                let Some(target) = target.filter(|it| self.exists(it)) else { continue };
                let new = if target == *self.from { self.to } else { &target };
                if *new != target || before.parent() != after.parent() {
                    self.replace(file, span, relative(after, new, text.slice(span).starts_with("./")));
                }
            }
        }
    }

    /// A script's search path is not known, so the statements that load the file are only pointed out.
    pub(super) fn point_out_loaders(&mut self) {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        for file in self.importers() {
            for import in navigation::imported_files(db, view, file) {
                let names_file = import.module.contains(stem(self.from)) || stem(self.from) == "init";
                if names_file && import.files.contains(&self.file) && import.statement != Span::default() {
                    self.leave(file, import.statement.start);
                }
            }
        }
    }

    /// Go imports folders, so they change only when the last file of a package leaves it.
    pub(super) fn go(&mut self) {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let (from, to) = (modules::folder_of(self.from), modules::folder_of(self.to));
        if from == to {
            return;
        }
        let package = |folder: &RelPath| {
            let mut files = modules::files_in(db, view, db.file(folder), Modules::Go).to_vec();
            files.retain(|&file| file != self.file && !self.snapshot.path(file).ends_with("_test.go"));
            files.first().map(|&file| self.snapshot.facts(file).model.def_name(0))
        };
        let (stays, joined) = (package(&from).is_some(), package(&to));
        let (own, text) = (self.snapshot.facts(self.file).model.def_name(0), self.snapshot.text(self.file));
        let clause = words::occurrences(&text, own).find(|&at| text[..at].trim_end().lines().last() == Some("package"));
        if let Some((start, joined)) = clause.zip(joined) {
            self.replace(self.file, (start..start + own.len()).into(), joined);
        }
        for file in if stays { Vec::new() } else { self.importers() } {
            for (span, written, located) in self.quoted_imports(file) {
                let module =
                    written.strip_suffix(from.as_str()).filter(|_| located == Located::Package(db.file(&from)));
                let Some(module) = module else { continue };
                self.replace(file, span, parts(&format!("{module}/{to}")).join("/"));
                // The code goes on using the old name.
                let has_alias = self.snapshot.text(file)[..span.start as usize - 1]
                    .lines()
                    .last()
                    .is_some_and(|it| !matches!(it.trim(), "" | "import"));
                if !has_alias && (joined.unwrap_or(own), to.file_name()) != (own, own) {
                    self.insert(file, span.start - 1, &format!("{own} "));
                }
            }
        }
    }
}

/// `@/lib/a` named `src/lib/a`, so `@` stands for `src`, and may lead to the new place too.
fn under_same_alias(written: &str, old: &str, new: &str) -> Option<String> {
    let (written, old, new) = (parts(written), parts(old), parts(new));
    let shared = written.iter().rev().zip(old.iter().rev()).take_while(|(a, b)| a == b).count();
    // The alias may be called like its folder, so as little is given up as will do.
    (1..=shared).find_map(|dropped| {
        let below = new.strip_prefix(&old[..old.len() - dropped])?;
        Some([&written[..written.len() - dropped], below].concat().join("/"))
    })
}
