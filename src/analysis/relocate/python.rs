//! Python's imports: dotted, relative, and of a module from its package.

use super::{Move, literals, parts, stem, way};
use crate::base::path::RelPath;
use crate::db::File;
use crate::db::modules::{self, Located};
use crate::text::{Span, words};

/// The names on the way from the root to a module.
fn module_parts(path: &RelPath) -> Vec<&str> {
    let mut names = parts(path);
    names.pop();
    names.extend(Some(stem(path)).filter(|&stem| stem != "__init__"));
    names
}

fn relative(from: &RelPath, module: &[&str]) -> Option<String> {
    let folder = modules::folder_of(from);
    let (up, down) = way(&parts(&folder), module);
    // Dots cannot climb out of the outermost package.
    (down.len() < module.len()).then(|| ".".repeat(up + 1) + &down.join("."))
}

impl Move<'_> {
    /// How `file`, in its new place, names `module`. `written` named the module or package `old`.
    fn python_name(&self, file: File, written: &str, old: &[&str], module: &[&str]) -> String {
        let root = match written.starts_with('.') {
            true => self.outside_packages(old).unwrap_or(0),
            false => old.len().saturating_sub(written.split('.').count()),
        };
        let climbs_out = |name: &String| {
            module_depth(self.path_after(file)) < root + name.bytes().take_while(|&it| it == b'.').count()
        };
        let dotted = written
            .starts_with('.')
            .then(|| relative(self.path_after(file), module))
            .flatten()
            .filter(|it| !climbs_out(it));
        dotted.unwrap_or_else(|| module.strip_prefix(&old[..root]).unwrap_or(module).join("."))
    }

    pub(super) fn python(&mut self) {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let (old, new) = (module_parts(self.from), module_parts(self.to));
        let (Some((&old_name, old_package)), Some((&new_name, new_package))) = (old.split_last(), new.split_last())
        else {
            return;
        };
        let uses = self.uses_as_module(old_name);
        for file in self.importers().into_iter().chain([self.file]) {
            let (facts, text) = (self.snapshot.facts(file), self.snapshot.text(file));
            let own_uses = || uses.iter().filter(move |(other, _)| *other == file).map(|&(_, span)| span);
            let in_code =
                || own_uses().filter(|span| !facts.imports.iter().any(|import| import.statement.covers(*span)));
            let is_bare = |span: &Span| !text[..span.start as usize].ends_with('.');
            // What a package imports, others import from it.
            let keeps_name =
                words::occurrences(&text, new_name).next().is_some() || stem(self.snapshot.path(file)) == "__init__";
            for import in &facts.imports {
                let (statement, written) = (text.slice(import.statement), import.module.as_str());
                let is_from = statement.starts_with("from");
                let keyword = if is_from { "from".len() } else { "import".len() };
                let is_whole =
                    |&at: &usize| !statement[..at].ends_with('.') && !statement[at + written.len()..].starts_with('.');
                let Some(at) = words::occurrences(statement, written).filter(|&at| at >= keyword).find(is_whole) else {
                    continue;
                };
                let span = Span::from(
                    import.statement.start as usize + at..import.statement.start as usize + at + written.len(),
                );
                let member = own_uses().find(|it| is_from && span.end < it.start && import.statement.covers(*it));
                if modules::locate(db, view, file, written.to_owned()) == Located::File(self.file) {
                    let name = self.python_name(file, written, &old, &new);
                    let binds = !is_from && !text[span.end as usize..].trim_start_matches(' ').starts_with("as ");
                    if binds && keeps_name && !written.contains('.') && new_name != old_name {
                        self.replace(file, span, format!("{name} as {written}"));
                        continue;
                    }
                    for used in in_code().filter(|used| binds && text[..used.end as usize].ends_with(written)) {
                        self.replace(file, Span { start: used.end - written.len() as u32, end: used.end }, &name);
                    }
                    self.replace(file, span, name);
                } else if let Some(member) = member {
                    let rest = &text[member.end as usize..import.statement.end as usize];
                    let alias = rest.trim_start().strip_prefix("as ").and_then(|after| words::words(after).next());
                    let end = alias
                        .and_then(|alias| words::occurrences(rest, alias).next().map(|at| at + alias.len()))
                        .unwrap_or(0);
                    let bound = alias.or((keeps_name && new_name != old_name).then_some(old_name));
                    let clause = bound.map_or(new_name.to_owned(), |bound| format!("{new_name} as {bound}"));
                    in_code()
                        .filter(|it| bound.is_none() && is_bare(it))
                        .for_each(|used| self.replace(file, used, new_name));
                    let package = self.python_name(file, written, old_package, new_package);
                    let line = if package.is_empty() {
                        format!("import {clause}")
                    } else {
                        format!("from {package} import {clause}")
                    };
                    let member = Span { start: member.start, end: member.end + end as u32 };
                    if package == written {
                        self.replace(file, member, clause);
                    } else if import.targets.len() == 1 {
                        self.replace(file, import.statement, line);
                    } else {
                        let (before, after) = (&text[..member.start as usize], &rest[end..]);
                        let gone = match after.trim_start().strip_prefix(',').map(str::trim_start) {
                            Some(next) if !next.starts_with(')') => {
                                before.len()..import.statement.end as usize - next.len()
                            }
                            _ => before.trim_end().trim_end_matches(',').len()..member.end as usize,
                        };
                        let margin = text.slice(Span {
                            start: text.line_start(text.line_of(span.start)),
                            end: import.statement.start,
                        });
                        let gap = if margin.trim().is_empty() { format!("\n{margin}") } else { "; ".into() };
                        self.replace(file, gone.into(), "");
                        self.insert(file, import.statement.start, &format!("{line}{gap}"));
                        self.rebase(file, span, written);
                    }
                } else {
                    self.rebase(file, span, written);
                }
            }
        }
        uses.into_iter().for_each(|(file, span)| self.through_package(file, span, &old, &new));
        self.dotted_strings();
    }

    /// `pkg.module`, where only `pkg` was imported.
    fn through_package(&mut self, file: File, name: Span, old: &[&str], new: &[&str]) {
        let (facts, text) = (self.snapshot.facts(file), self.snapshot.text(file));
        let is_imported = facts.imports.iter().any(|import| import.statement.covers(name));
        let is_selected = text[..name.start as usize].ends_with('.');
        if old == new || is_imported || !is_selected || self.is_edited(self.snapshot.path(file), name) {
            return;
        }
        let shared = old.len() - way(&old[..old.len() - 1], &new[..new.len() - 1]).0 - 1;
        // The last package that both have stays, and shows that the rest is a path.
        let spelled = |names: &[&str]| shared.checked_sub(1).map(|last| names[last..].join("."));
        let before = &text[..name.end as usize];
        let is_whole = |lead: &str| !lead.bytes().next_back().is_some_and(words::is_word_byte);
        match spelled(old).zip(spelled(new)).filter(|(old, _)| before.strip_suffix(old.as_str()).is_some_and(is_whole))
        {
            Some((old, new)) => self.replace(file, (before.len() - old.len()..before.len()).into(), new),
            None => self.doubt(file, name),
        }
    }

    /// The module's name from its outermost package, before and after the move, if those differ.
    pub(super) fn dotted_names(&self) -> Option<(String, String)> {
        let (old, new) = (module_parts(self.from), module_parts(self.to));
        let root = self.outside_packages(&old).unwrap_or(usize::from(old.len() > 1 && old[0] == "src"));
        let new = new.strip_prefix(&old[..root]).unwrap_or(&new[self.outside_packages(&new).unwrap_or(0)..]);
        Some((old[root..].join("."), new.join("."))).filter(|(old, new)| !old.is_empty() && old != new)
    }

    /// How many of the names are folders above the outermost package. `None` without a package.
    fn outside_packages(&self, names: &[&str]) -> Option<usize> {
        (0..names.len()).find(|&last| {
            let marker = RelPath::default().join(&format!("{}/__init__.py", names[..=last].join("/")));
            marker.is_some_and(|marker| self.snapshot.file(&marker).is_some())
        })
    }

    /// `patch("pkg.module.name")`.
    fn dotted_strings(&mut self) {
        let Some((old, new)) = self.dotted_names() else { return };
        let paths = self.mentioning().into_iter().filter(|path| path.has_extension(&["py"]));
        for file in paths.filter_map(|path| self.snapshot.file(path)) {
            let text = self.snapshot.text(file);
            // Another package of the same name may be nearer to this file.
            let located = modules::locate(self.snapshot.db(), self.snapshot.view(), file, old.clone());
            if located != Located::File(self.file) {
                continue;
            }
            for span in literals::loaded_by_python(&text) {
                // `patch("pkg.run")` means what the package calls `run`, which may be a function of that module.
                let is_imported = text[..span.start as usize - 1].trim_end().ends_with("import_module(");
                let rest = text.slice(span).strip_prefix(&old);
                // A package's modules do not move with its `__init__.py`.
                if rest.is_some_and(|it| it.is_empty() && is_imported || it.starts_with('.'))
                    && stem(self.from) != "__init__"
                {
                    self.replace(file, Span { end: span.start + old.len() as u32, ..span }, &new);
                }
            }
        }
    }

    /// Keeps a relative import of the moved file pointing where it did.
    fn rebase(&mut self, file: File, span: Span, written: &str) {
        let name = written.trim_start_matches('.');
        let (mut module, dots) = (parts(self.from), written.len() - name.len());
        if file != self.file || dots == 0 || dots > module.len() || self.from.parent() == self.to.parent() {
            return;
        }
        module.truncate(module.len() - dots);
        module.extend(name.split('.').filter(|part| !part.is_empty()));
        match self.python_name(file, written, &module, &module) {
            name if name.is_empty() => self.leave(file, span.start),
            name => self.replace(file, span, name),
        }
    }
}

fn module_depth(path: &RelPath) -> usize {
    path.matches('/').count()
}
