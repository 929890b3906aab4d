//! Which of the places that stay as they are the caller should see.

use super::dialect::Dialect;
use super::{Planner, accepts, dialect_of};
use crate::analysis::rename::Leftover;
use crate::base::path::RelPath;
use crate::db::{DefRef, File, modules};
use crate::text::Span;
use crate::workspace::Snapshot;

impl Planner<'_> {
    /// Whether a call's number of arguments shows that it means a namesake.
    fn cannot_call(&mut self, file: File, name: Span) -> bool {
        let is_exact = matches!(self.dialect, Dialect::Java | Dialect::Go)
            && dialect_of(self.snapshot, file) == Some(self.dialect);
        let is_named = self.function.rsplit('.').next() == Some(self.snapshot.text(file).slice(name));
        let Some(list) = (is_exact && is_named).then(|| self.lists(file)?.after(name, true)).flatten() else {
            return false;
        };
        // In Go, one argument can be several results, and the first can be the receiver.
        let count = list.items.len();
        let fits = |&own: &DefRef| match self.dialect {
            Dialect::Go => (count.saturating_sub(1)..=count).any(|it| accepts(self.snapshot, own, it)) || count == 1,
            _ => accepts(self.snapshot, own, count),
        };
        !self.uses.declarations.iter().any(fits)
    }

    /// Of the mentions, only those matter that read as a call or a quoted name, or that are code in a macro.
    pub(super) fn left(&mut self, home: File, has_argument: bool) -> Vec<Leftover> {
        let (snapshot, mut left) = (self.snapshot, Vec::new());
        let family_of = |file: File| modules::family_of(snapshot.db(), snapshot.view(), file);
        let is_harmless = !has_argument && self.new.is_optional();
        for (path, text, span, kind) in std::mem::take(&mut self.uses.left) {
            let (file, after) = (snapshot.file(&path), &text[span.end as usize..]);
            let akin = file.filter(|&it| family_of(it) == family_of(home));
            let is_unparsed = akin.is_some_and(|it| snapshot.facts(it).failure.is_some());
            let has_macros = matches!(self.dialect, Dialect::Rust | Dialect::C);
            let is_declared = akin.is_some_and(|it| snapshot.facts(it).places.iter().any(|place| place.name == span));
            let is_called = after.starts_with('(') || after.starts_with("::<");
            let is_used = kind == "possible"
                || is_unparsed
                || has_macros && akin.and_then(|it| self.lists(it)).is_some_and(|it| it.is_code(span));
            match (is_used, is_harmless) {
                (true, _) if is_called && !is_declared && akin.is_some_and(|it| self.cannot_call(it, span)) => {}
                (true, true) if is_called && !is_declared => {}
                (true, _) => left.push((path, text, span, "possible")),
                (false, false) if is_called || is_quoted(snapshot, &path, span, after) => {
                    left.push((path, text, span, kind));
                }
                (false, _) => {}
            }
        }
        left
    }
}

/// As in `getattr(a, "name")`. An import or a list of exports calls nothing.
fn is_quoted(snapshot: &Snapshot, path: &RelPath, span: Span, after: &str) -> bool {
    let facts = snapshot.file(path).filter(|_| after.starts_with(['"', '\''])).map(|file| snapshot.facts(file));
    facts.is_some_and(|facts| {
        facts.enclosing(span.start).is_none_or(|id| facts.symbol(id).name != "__all__")
            && !facts.imports.iter().any(|import| import.statement.covers(span))
    })
}
