//! A Rust module under another name or parent: its `mod` line, the paths to it, and its own `super`.

use super::{Move, stem};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::db::modules::{self, cargo};
use crate::db::{self, File};
use crate::syntax::Kind;
use crate::text::{Span, words};

/// The folder in which a module's children lie, which ends in its name.
fn folder_of_children(path: &RelPath) -> RelPath {
    let folder = modules::folder_of(path);
    if matches!(stem(path), "mod" | "lib" | "main") { folder } else { folder.join(stem(path)).unwrap_or_default() }
}

impl Move<'_> {
    pub(super) fn rust(&mut self) {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let (old, new) = (folder_of_children(self.from), folder_of_children(self.to));
        let Some((parent, _)) = cargo::parent(db, view, self.file).filter(|_| old != new) else { return };
        let (old_name, new_name, facts) = (old.file_name(), new.file_name(), self.snapshot.facts(parent));
        let declares = |symbol: &&crate::syntax::Symbol| {
            symbol.kind == Kind::Module && symbol.is_declaration && symbol.name == old_name
        };
        let Some(declaration) = facts.symbols.iter().find(declares) else { return };
        if db::paths_within(db, view, &old).iter().any(|path| *path != self.from) {
            self.notes
                .push(format!("the files of its submodules are still in {old}; `rename` of the module moves them too"));
        }
        let uses = self.uses_as_module(old_name);
        if old.parent() == new.parent() {
            self.replace(parent, declaration.name_span, new_name);
            return uses.into_iter().for_each(|(file, span)| self.replace(file, span, new_name));
        }

        let root = cargo::root(db, view, self.file);
        let top = modules::folder_of(self.snapshot.path(root));
        let path_to = |folder: &RelPath| {
            format!("crate{}", format!("/{}", folder[top.len()..].trim_matches('/')).trim_end_matches('/'))
                .replace('/', "::")
        };
        let above = modules::folder_of(&new);
        let named = [format!("../{}.rs", above.file_name()), "mod.rs".into()];
        let owner = if above == top {
            Some(root)
        } else {
            named.iter().find_map(|name| self.snapshot.file(&above.join(name)?))
        };
        let Some(owner) = owner.filter(|_| new.is_within(&top) && old.is_within(&top)) else {
            self.notes.push(format!("no path was updated, since {above} is no module of this crate"));
            self.leave(parent, declaration.name_span.start);
            return uses.into_iter().for_each(|(file, span)| self.doubt(file, span));
        };
        let (text, whole) = (self.snapshot.text(parent), symbols::full_span(&self.snapshot.text(parent), declaration));
        let head = text.slice(Span { start: whole.start, end: declaration.name_span.start });
        // Its users are no longer all inside its parent.
        let head = if head.contains("pub") || owner == root {
            head.to_owned()
        } else {
            format!("{}pub(crate) mod ", head.trim_end().trim_end_matches("mod"))
        };
        self.replace(parent, Span { start: whole.start, end: text.line_start(text.line_of(whole.end) + 1) }, "");
        self.insert(owner, self.place_for_mod(owner), &format!("{}{new_name};\n", head.replace("\r\n", "\n")));

        for (file, span) in uses {
            let text = self.snapshot.text(file);
            let before =
                text[..span.start as usize].trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || it == ':');
            let first = text[before.len()..].split("::").next().unwrap_or_default();
            let imports = || self.snapshot.facts(file).imports.iter();
            let in_use = imports().find(|import| import.statement.covers(span));
            let is_in_list = in_use.is_some_and(|import| before[import.statement.start as usize..].contains('{'));
            let is_imported = in_use.is_none() && before.len() == span.start as usize && file != parent;
            let is_last = in_use.is_some() && text[span.end as usize..].starts_with(';');
            if is_imported {
                self.replace(file, span, new_name);
            } else if is_in_list || (is_last && file == owner) {
                self.leave(file, span.start);
            } else {
                let is_outside = cargo::root(db, view, file) != root && !matches!(first, "crate" | "super" | "self");
                let path = path_to(&new).replacen("crate", if is_outside { first } else { "crate" }, 1);
                self.replace(file, Span { start: before.len() as u32, end: span.end }, path);
            }
        }
        let (text, facts) = (self.snapshot.text(self.file), self.snapshot.facts(self.file));
        for at in words::occurrences(&text, "super").filter(|&at| !text[..at].ends_with("::")) {
            let is_nested = facts
                .enclosing(at as u32)
                .is_some_and(|id| facts.ancestry(id).any(|it| facts.symbol(it).kind == Kind::Module));
            let levels = text[at..].split("::").take_while(|&part| part == "super").count();
            let meant =
                std::iter::successors(Some(old.clone()), RelPath::parent).nth(levels).filter(|it| it.is_within(&top));
            if let Some(meant) = meant.filter(|_| !is_nested && levels > 0) {
                self.replace(self.file, (at..at + levels * "super::".len() - 2).into(), path_to(&meant));
            }
        }
    }

    /// Before the first `mod` line, else before the first item, which is after any inner attributes and docs.
    fn place_for_mod(&self, file: File) -> u32 {
        let (facts, text) = (self.snapshot.facts(file), self.snapshot.text(file));
        let is_mod = |symbol: &&crate::syntax::Symbol| {
            symbol.kind == Kind::Module && symbol.is_declaration && symbol.parent.is_none()
        };
        let first = facts.symbols.iter().find(is_mod).or(facts.symbols.first());
        first.map_or(text.len() as u32, |symbol| symbols::full_span(&text, symbol).start)
    }
}
