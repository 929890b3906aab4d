//! Cargo's crates and Rust's tree of modules.

use rustc_hash::FxHashMap;

use super::{ancestors, file_in, folder_of, paths_named};
use crate::base::path::RelPath;
use crate::db::{Db, File, View, interface, paths_within, text};
use crate::syntax::Kind;
use crate::syntax::model::{DefId, Expr, FILE, Flags};

const MAX_SEARCHED_ROOTS: usize = 32;

#[derive(Default, PartialEq)]
struct Crates {
    libraries: FxHashMap<String, File>,
    /// The roots that a manifest names.
    roots: Vec<File>,
}

#[salsa::tracked]
fn crates(db: &dyn Db, view: View) -> Crates {
    let (mut crates, mut renames) = (Crates::default(), Vec::new());
    for path in paths_named(db, view, "Cargo.toml") {
        let Some(manifest) = text(db, view, db.file(path)).and_then(|text| text.parse::<toml::Table>().ok()) else {
            continue;
        };
        let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let folder = folder_of(path);
        let library = file_in(db, view, &folder, setting("lib", "path").unwrap_or("src/lib.rs"));
        if let Some((name, root)) = setting("lib", "name").or(setting("package", "name")).zip(library) {
            crates.libraries.entry(name.replace('-', "_")).or_insert(root);
        }
        let targets =
            ["bin", "test", "example", "bench"].iter().filter_map(|kind| manifest.get(*kind)?.as_array()).flatten();
        crates.roots.extend(targets.filter_map(|target| file_in(db, view, &folder, target.get("path")?.as_str()?)));
        crates.roots.extend(library);
        let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
        let tables = [manifest.get("dependencies"), manifest.get("dev-dependencies"), shared];
        for (alias, dependency) in tables.into_iter().flatten().filter_map(toml::Value::as_table).flatten() {
            let package = dependency.get("package").and_then(toml::Value::as_str);
            renames.extend(package.map(|package| (alias.replace('-', "_"), package.replace('-', "_"))));
        }
    }
    for (alias, package) in renames {
        if let Some(&root) = crates.libraries.get(&package) {
            crates.libraries.entry(alias).or_insert(root);
        }
    }
    crates
}

pub fn library(db: &dyn Db, view: View, name: &str) -> Option<File> {
    crates(db, view).libraries.get(name).copied()
}

/// The file of the module that `mod name;` declares.
#[salsa::tracked(returns(copy))]
pub fn child(db: &dyn Db, view: View, file: File, module: DefId) -> Option<File> {
    let (model, path) = (interface(db, view, file), file.path(db));
    let around = std::iter::successors(Some(model.def(module).parent), |&id| Some(model.def(id).parent));
    let inline =
        around.take_while(|&id| id != FILE).fold(String::new(), |rest, id| format!("{}/{rest}", model.def_name(id)));
    let (folder, stem) = (folder_of(path), path.file_name().trim_end_matches(".rs"));
    let name = model.def_name(module).trim_start_matches("r#");
    let candidates = match model.expr(model.def(module).value) {
        Expr::Module { path, .. } => vec![format!("{inline}{}", model.name(path))],
        _ => vec![format!("{inline}{name}.rs"), format!("{inline}{name}/mod.rs")],
    };
    let mut bases = [folder.join(stem)?, folder];
    if matches!(stem, "mod" | "lib" | "main") || candidates.len() == 1 {
        bases.reverse();
    }
    bases.iter().find_map(|base| candidates.iter().find_map(|candidate| file_in(db, view, base, candidate)))
}

/// The file and the module in it that declare `file`. `None` for the root of a crate.
#[salsa::tracked(returns(copy))]
pub fn parent(db: &dyn Db, view: View, file: File) -> Option<(File, DefId)> {
    let path = file.path(db);
    if matches!(path.file_name(), "lib.rs" | "main.rs") || crates(db, view).roots.contains(&file) {
        return None;
    }
    let mut nearest = None;
    for folder in ancestors(path) {
        let beside = format!("../{}.rs", folder.file_name());
        let mut owners: Vec<File> = ["mod.rs", &beside, "lib.rs", "main.rs"]
            .iter()
            .filter_map(|name| file_in(db, view, &folder, name))
            .collect();
        owners.extend(crates(db, view).roots.iter().filter(|root| folder_of(root.path(db)) == folder));
        for owner in owners.into_iter().filter(|&owner| owner != file) {
            if let Some(declared) = declaration(db, view, owner, file) {
                return Some(declared);
            }
            nearest = nearest.or(Some((owner, FILE)));
        }
        let manifest = if folder.file_name() == "bin" { "../../Cargo.toml" } else { "../Cargo.toml" };
        let is_target_folder = folder.file_name() != "src" && file_in(db, view, &folder, manifest).is_some();
        if is_target_folder && folder != folder_of(path) {
            // Any file directly in `tests` is the root of a crate.
            let mut roots = paths_within(db, view, &folder);
            roots.retain(|root| root.ends_with(".rs") && folder_of(root) == folder);
            let declaring =
                roots.iter().take(MAX_SEARCHED_ROOTS).find_map(|root| declaration(db, view, db.file(root), file));
            return declaring.or(nearest);
        }
        if is_target_folder || file_in(db, view, &folder, "Cargo.toml").is_some() {
            break;
        }
    }
    // A macro or a sibling may declare it. The nearest module is then the best guess.
    nearest
}

/// The module of `owner` that declares `file`.
fn declaration(db: &dyn Db, view: View, owner: File, file: File) -> Option<(File, DefId)> {
    let mut declared =
        interface(db, view, owner).defs().filter(|(_, it)| it.is(Kind::Module) && it.flags.has(Flags::DECLARATION));
    declared.find(|&(id, _)| child(db, view, owner, id) == Some(file)).map(|(_, module)| (owner, module.parent))
}

#[salsa::tracked(returns(copy))]
pub fn root(db: &dyn Db, view: View, file: File) -> File {
    let upwards = std::iter::successors(Some(file), |&file| parent(db, view, file).map(|(parent, _)| parent));
    upwards.take(64).last().unwrap_or(file)
}

/// The folder of the manifest that `path` belongs to.
pub fn package_of(db: &dyn Db, view: View, path: &RelPath) -> Option<RelPath> {
    ancestors(path).find(|folder| file_in(db, view, folder, "Cargo.toml").is_some())
}

pub(super) fn names_of(db: &dyn Db, view: View, root: File) -> Vec<String> {
    crates(db, view).libraries.iter().filter(|(_, file)| **file == root).map(|(name, _)| name.clone()).collect()
}
