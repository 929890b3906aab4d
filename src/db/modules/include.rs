//! `#include`, without knowing the compiler's search path.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Located, closeness, file_in, folder_of, paths_named, prefetch_closed};
use crate::base::path::RelPath;
use crate::db::{Db, File, View, files_maybe_defining, interface};
use crate::syntax::model::{DefId, Expr, FILE, Flags, WILDCARD};

pub(super) fn locate(db: &dyn Db, view: View, from: &RelPath, path: &str) -> Located {
    let name = path.trim_matches(['<', '>']);
    let is_system = name.len() < path.len();
    if let Some(beside) = (!is_system).then(|| file_in(db, view, &folder_of(from), name)).flatten() {
        return Located::File(beside);
    }
    let name = name.trim_start_matches("../");
    let candidates = paths_named(db, view, name.rsplit('/').next().unwrap_or(name)).iter().filter_map(|candidate| {
        let root = candidate.strip_suffix(name).filter(|root| root.is_empty() || root.ends_with('/'))?;
        // `<time.h>` is not the project's own `util/time.h`.
        let is_searched = root.is_empty() || root.ends_with("include/") || name.contains('/');
        (candidate != from && (!is_system || is_searched)).then_some((candidate, root))
    });
    let best =
        candidates.min_by_key(|(candidate, root)| (Reverse(closeness(candidate, from)), root.matches('/').count()));
    best.map_or(Located::Outside, |(path, _)| Located::File(db.file(path)))
}

pub fn is_header(path: &RelPath) -> bool {
    !matches!(path.extension(), Some("c" | "cc" | "cpp" | "cxx" | "c++"))
}

#[derive(PartialEq)]
struct Included {
    files: Vec<File>,
    /// How many of them a usual build includes. They come first.
    usual: usize,
    /// Some quoted header was not found, so any name may come from it.
    has_gaps: bool,
}

#[salsa::tracked]
fn direct(db: &dyn Db, view: View, file: File) -> Included {
    let model = interface(db, view, file);
    let mut included = Included { files: Vec::new(), usual: 0, has_gaps: false };
    let is_unlikely = |import: DefId| model.def(import).flags.has(Flags::UNLIKELY);
    let mut imports = model.members_named(FILE, WILDCARD).to_vec();
    imports.sort_by_key(|&import| is_unlikely(import));
    for import in imports {
        let Expr::Module { path, .. } = model.expr(model.def(import).value) else { continue };
        match super::locate(db, view, file, model.name(path).to_owned()) {
            Located::File(header) => {
                included.files.push(header);
                included.usual += usize::from(!is_unlikely(import));
            }
            _ => included.has_gaps |= !model.name(path).starts_with('<'),
        }
    }
    included
}

/// All that `file` includes: what a usual build does before the rest, and then the nearest first.
#[salsa::tracked(returns(deref), lru = 1024)]
pub fn closure(db: &dyn Db, view: View, file: File) -> Vec<File> {
    let (mut files, mut seen) = (vec![file], FxHashSet::from_iter([file]));
    for is_usual in [true, false] {
        let mut done = 0;
        while done < files.len() {
            let level = files[done..].to_vec();
            done = files.len();
            if !db.store().is_warm() {
                prefetch_closed(db, view, &level);
            }
            let included = level.iter().map(|&file| direct(db, view, file));
            let headers = included.flat_map(|it| &it.files[..if is_usual { it.usual } else { it.files.len() }]);
            files.extend(headers.filter(|&&header| seen.insert(header)));
        }
    }
    files.split_off(1)
}

pub fn has_gaps(db: &dyn Db, view: View, file: File) -> bool {
    direct(db, view, file).has_gaps
}

pub fn includes_none(db: &dyn Db, view: View, file: File) -> bool {
    direct(db, view, file).files.is_empty()
}

/// The part of the closure that may define `name`. In a large tree a closure has a thousand files, so it is built
/// only when the index leaves a choice.
pub fn offering(db: &dyn Db, view: View, file: File, name: &str) -> Vec<File> {
    if !db.store().is_warm() {
        return closure(db, view, file).to_vec();
    }
    let mut definers: FxHashSet<File> = files_maybe_defining(db, view, name.to_owned()).iter().copied().collect();
    definers.remove(&file);
    let headers: Vec<File> = definers.iter().copied().filter(|it| is_header(it.path(db))).collect();
    let near = &direct(db, view, file).files;
    let includes = |header| near.contains(header) || near.iter().any(|&it| direct(db, view, it).files.contains(header));
    match headers.as_slice() {
        _ if definers.is_empty() => Vec::new(),
        [only] if near.iter().all(|it| it == only || !definers.contains(it)) && includes(only) => headers,
        _ => closure(db, view, file).iter().copied().filter(|it| definers.contains(it)).collect(),
    }
}
