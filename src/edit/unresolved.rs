//! The names in a file that an edit has left without a meaning.
//!
//! Without a compiler a bare name may always be one of the language's own, so it is reported only on evidence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach;
use crate::analysis::diff::LineDiff;
use crate::analysis::navigation::{self, Meaning};
use crate::db::{self, File};
use crate::syntax::model::{Expr, FILE, Model, WILDCARD};
use crate::syntax::rules::Modules;
use crate::syntax::{Kind, Use};
use crate::text::{Span, words};
use crate::workspace::{Document, Snapshot};

/// Beside those that end in `Error` or `Warning`, or start with `__`.
const PYTHON_BUILTINS: &str = "\
    BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup False GeneratorExit KeyboardInterrupt None \
    NotImplemented StopAsyncIteration StopIteration SystemExit True abs aiter all anext any ascii bin bool \
    breakpoint bytearray bytes callable chr classmethod compile complex copyright credits delattr dict dir divmod \
    enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input int \
    isinstance issubclass iter len license list locals map max memoryview min next object oct open ord pow print \
    property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars \
    zip reveal_type";

fn bound_names(model: &Model) -> FxHashSet<&str> {
    model.defs().filter(|(_, def)| !def.is(Kind::Field)).map(|(id, _)| model.def_name(id)).collect()
}

pub fn newly(snapshot: &Snapshot, file: File, old: Option<&Document>, diff: &LineDiff) -> Vec<Span> {
    let (db, view, facts, text) = (snapshot.db(), snapshot.view(), snapshot.facts(file), snapshot.text(file));
    let (is_bound, was_bound) =
        (bound_names(&facts.model), old.map(|old| bound_names(&old.facts.model)).unwrap_or_default());
    let lost: FxHashSet<&str> = was_bound.difference(&is_bound).copied().collect();
    let is_bare = |used: &Use| {
        let expr = match facts.model.expr(used.expr) {
            Expr::Call { callee, .. } | Expr::New { ty: callee, .. } => facts.model.expr(callee),
            other => other,
        };
        matches!(expr, Expr::Name { .. })
    };
    let has_moved = old.is_some_and(|old| old.path.parent() != snapshot.path(file).parent());
    let is_suspect = |used: &Use| {
        has_moved
            || !diff.is_kept(text.line_of(used.span.start))
            || (lost.contains(text.slice(used.span)) && is_bare(used))
    };
    let suspects: Vec<(bool, &Use)> = facts.uses.iter().map(|used| (is_suspect(used), used)).collect();

    let is_python = snapshot.path(file).has_extension(&["py"]);
    // In Go, the files of a folder see each other without an import.
    let former =
        old.filter(|old| has_moved && old.path.has_extension(&["go"])).map(|it| db::modules::folder_of(&it.path));
    let was_beside = |name: &str| {
        former
            .as_ref()
            .is_some_and(|folder| db::modules::names_in(db, view, db.file(folder), Modules::Go).contains_key(name))
    };
    let has_no_meaning = |name: &str| {
        if was_beside(name) {
            true
        } else if old.is_some_and(|old| !lost.contains(name) && words::occurrences(&old.text, name).next().is_some()) {
            false
        } else if is_python {
            let is_builtin = PYTHON_BUILTINS.split(' ').any(|it| it == name) || name.starts_with("__");
            let may_be_builtin = name.ends_with("Error") || name.ends_with("Warning") || name == "_";
            let is_open = may_be_builtin || !facts.model.members_named(FILE, WILDCARD).is_empty();
            !is_builtin && (!is_open || lost.contains(name) || is_defined_elsewhere(snapshot, file, name))
        } else {
            lost.contains(name) || is_defined_elsewhere(snapshot, file, name)
        }
    };
    let (mut found, mut judged) = (Vec::new(), FxHashMap::default());
    for run in suspects.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0) {
        let span = Span { start: run[0].1.span.start, end: run[run.len() - 1].1.span.start + 1 };
        let bare: FxHashSet<Span> = run.iter().filter(|(_, used)| is_bare(used)).map(|(_, used)| used.span).collect();
        for site in navigation::uses_in(db, view, file, span) {
            let name = text.slice(site.span);
            let is_lost = match site.meaning {
                Meaning::Targets(_) => false,
                Meaning::Unresolved => true,
                _ if is_bound.contains(name) || !bare.contains(&site.span) => false,
                _ => *judged.entry(name).or_insert_with(|| has_no_meaning(name)),
            };
            found.extend(is_lost.then_some(site.span));
        }
    }
    found
}

/// Whether an import could supply the name.
fn is_defined_elsewhere(snapshot: &Snapshot, file: File, name: &str) -> bool {
    let (db, view) = (snapshot.db(), snapshot.view());
    let defines = |&other: &File| {
        db::modules::family_of(db, view, other) == db::modules::family_of(db, view, file)
            && snapshot
                .facts(other)
                .symbols
                .iter()
                .any(|it| it.name == name && it.parent.is_none() && it.owner.is_none())
    };
    reach::can_look_up_names(snapshot) && db::files_defining(db, view, name.to_owned()).iter().any(defines)
}
