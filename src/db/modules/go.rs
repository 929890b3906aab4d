//! Go's modules and packages.

use super::{Located, files_in, folder_of, paths_named};
use crate::base::path::RelPath;
use crate::db::{Db, View, text};
use crate::syntax::rules::Modules;

/// Each module's path and folder, the longest path first.
#[salsa::tracked(returns(deref))]
fn modules(db: &dyn Db, view: View) -> Vec<(String, RelPath)> {
    let declared = |path: &RelPath| {
        let text = text(db, view, db.file(path))?;
        let name = text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next())?;
        Some((name.trim_matches('"').to_owned(), folder_of(path)))
    };
    let mut modules: Vec<_> = paths_named(db, view, "go.mod").iter().filter_map(declared).collect();
    modules.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    modules
}

pub(super) fn locate(db: &dyn Db, view: View, path: &str) -> Located {
    let package = |folder: Option<RelPath>| {
        let folder = db.file(&folder?);
        (!files_in(db, view, folder, Modules::Go).is_empty()).then_some(Located::Package(folder))
    };
    let modules = modules(db, view);
    let inside = modules.iter().find_map(|(name, folder)| {
        let rest = path.strip_prefix(name.as_str()).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        package(folder.join(rest))
    });
    // The standard library's own module gives its packages no prefix.
    let unprefixed = |(name, folder): &(String, RelPath)| {
        package(folder.join(&format!("vendor/{path}"))).or_else(|| package(folder.join(path).filter(|_| name == "std")))
    };
    inside.or_else(|| modules.iter().find_map(unprefixed)).unwrap_or(Located::Outside)
}

pub(super) fn name_at(db: &dyn Db, view: View, folder: &RelPath) -> Option<String> {
    modules(db, view).iter().find(|(_, root)| root == folder).map(|(name, _)| name.clone())
}
