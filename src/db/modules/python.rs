//! Python's modules and packages.

use super::{Located, ancestors, file_in, folder_of, listing, paths_named};
use crate::base::path::RelPath;
use crate::db::{Db, View, paths_within};

const SUFFIXES: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

pub(super) fn locate(db: &dyn Db, view: View, from: &RelPath, path: &str) -> Located {
    let name = path.trim_start_matches('.');
    let (dots, relative) = (path.len() - name.len(), name.replace('.', "/"));
    if dots > 0 {
        let base = ancestors(from).nth(dots - 1);
        return base.map_or(Located::Outside, |base| below(db, view, &base, &relative).unwrap_or(Located::Missing));
    }
    let top = name.split('.').next().unwrap_or(name);
    let is_package = |folder: &RelPath| file_in(db, view, folder, "__init__.py").is_some();
    let near = ancestors(from).filter(|folder| !is_package(folder) || folder.is_empty());
    let mut roots: Vec<RelPath> = near.flat_map(|root| [root.join(""), root.join("src")]).flatten().collect();
    // The other projects of a repository that holds several.
    let ending = format!("{top}/__init__.py");
    let alike = paths_named(db, view, "__init__.py").iter().filter(|path| path.ends_with(&ending));
    let packages = alike.map(folder_of).filter(|it| it.file_name() == top);
    roots.extend(packages.map(|package| folder_of(&package)).filter(|root| !is_package(root)));
    if let Some(root) = roots.iter().find(|root| matches!(below(db, view, root, top), Some(Located::File(_)))) {
        return below(db, view, root, &relative).unwrap_or(Located::Missing);
    }
    // A folder without `__init__.py` may share its name with an installed package.
    roots.iter().find_map(|root| below(db, view, root, &relative)).unwrap_or(Located::Outside)
}

pub fn below(db: &dyn Db, view: View, folder: &RelPath, relative: &str) -> Option<Located> {
    let suffixes = SUFFIXES.iter().filter(|suffix| !relative.is_empty() || suffix.starts_with('/'));
    let file = suffixes.into_iter().find_map(|suffix| file_in(db, view, folder, &format!("{relative}{suffix}")));
    file.map(Located::File).or_else(|| {
        let folder = folder.join(relative)?;
        let is_folder = folder.is_empty() || listing(db, view).folders.contains(folder.as_str());
        let has_code = is_folder && paths_within(db, view, &folder).iter().any(|path| path.ends_with(".py"));
        has_code.then(|| Located::Package(db.file(&folder)))
    })
}
