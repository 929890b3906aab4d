//! Python's modules and packages.

use super::{Located, ancestors, file_in, folder_of, listing, paths_named};
use crate::base::path::RelPath;
use crate::db::{Db, View, interface, paths_within};
use crate::syntax::model::{Def, Expr};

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
    let model = interface(db, view, db.file(from));
    // A namespace package has no `__init__.py`, but may be marked as typed, or be named by the file's own imports.
    let is_namespace = |folder: &RelPath| {
        let starts_there = |path: &str| path.split_once('.').is_some_and(|(top, _)| top == folder.file_name());
        let imports_it = |(_, def): (_, &Def)| {
            let module = if let Expr::Member { of, .. } = model.expr(def.value) { of } else { def.value };
            matches!(model.expr(module), Expr::Module { path, .. } if starts_there(model.name(path)))
        };
        let is_repeated = file_in(db, view, folder, &format!("{}/__init__.py", folder.file_name())).is_some();
        file_in(db, view, folder, "py.typed").is_some() || !is_repeated && model.defs().any(imports_it)
    };
    let near = ancestors(from).filter(|folder| folder.is_empty() || !(is_package(folder) || is_namespace(folder)));
    let mut roots: Vec<RelPath> = near.flat_map(|root| [root.join(""), root.join("src")]).flatten().collect();
    // A script beside the file may still be meant, where nothing else has its name.
    let beside = Some(folder_of(from)).filter(|folder| !is_package(folder) && !roots.contains(folder));
    // The other projects of a repository that holds several.
    let ending = format!("{top}/__init__.py");
    let alike = paths_named(db, view, "__init__.py").iter().filter(|path| path.ends_with(&ending));
    let packages = alike.map(folder_of).filter(|it| it.file_name() == top);
    roots.extend(packages.map(|package| folder_of(&package)).filter(|root| !is_package(root) && !is_namespace(root)));
    if let Some(root) = roots.iter().find(|root| matches!(below(db, view, root, top), Some(Located::File(_)))) {
        return below(db, view, root, &relative).unwrap_or(Located::Missing);
    }
    // A folder without `__init__.py` may share its name with an installed package.
    let script = || file_in(db, view, &beside?, &format!("{relative}.py")).map(Located::File);
    roots.iter().find_map(|root| below(db, view, root, &relative)).or_else(script).unwrap_or(Located::Outside)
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
