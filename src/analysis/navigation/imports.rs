//! Which files import which.

use rustc_hash::FxHashSet;

use crate::db::{self, Db, Entity, File, Miss, Resolver, Unit, View, modules};
use crate::syntax::model::{Expr, ExprId, FILE, Model, Spaces};
use crate::syntax::rules::Modules;
use crate::syntax::{Facts, Kind, Role};
use crate::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedFiles {
    /// As written.
    pub module: String,
    pub statement: Span,
    /// Empty for an outside module. A Go or Java package gives each of its files.
    pub files: Vec<File>,
    /// What it asks of the workspace in vain: names, or the module itself.
    pub unresolved: Vec<String>,
}

/// One entry per import, in order. The files are those that the statement names, not those behind their re-exports.
#[salsa::tracked(returns(deref), lru = 8192)]
pub fn imported_files(db: &dyn Db, view: View, file: File) -> Vec<ImportedFiles> {
    let facts = db::facts_in_passing(db, view, file);
    let mut resolver = Resolver::at(db, view, file, &facts.model);
    let system = modules::system_of(db, view, file);
    if system.is_some_and(names_no_files) {
        return used_files(&mut resolver, file, &facts);
    }
    let mut imports = Vec::new();
    for import in &facts.imports {
        let (mut files, mut unresolved) = (Vec::new(), Vec::new());
        for &target in &import.targets {
            // `using` loads nothing.
            if system == Some(Modules::NATIVE) && !matches!(facts.model.expr(target), Expr::Module { .. }) {
                continue;
            }
            let is_lost = |resolver: &mut Resolver, path| resolver.resolve(path).miss == Miss::Missing;
            let lacking = match facts.model.expr(target) {
                Expr::Member { of, .. } if is_lost(&mut resolver, of) => Some(import.module.as_str()),
                _ if is_lost(&mut resolver, target) => Some(facts.model.last_name(target).unwrap_or(&import.module)),
                _ => None,
            };
            unresolved.extend(lacking.map(str::to_owned).filter(|name| !unresolved.contains(name)));
            for named in named_files(db, &mut resolver, &facts.model, target) {
                files.extend((named != file && !files.contains(&named)).then_some(named));
            }
        }
        imports.push(ImportedFiles { module: import.module.clone(), statement: import.statement, files, unresolved });
    }
    imports
}

fn names_no_files(system: Modules) -> bool {
    matches!(system, Modules::Declared(_)) && system != Modules::NATIVE
}

/// An import of a namespace stands for the files whose names are used. Those that need no import come last, under
/// the name of their namespace and with an empty statement.
fn used_files(resolver: &mut Resolver, file: File, facts: &Facts) -> Vec<ImportedFiles> {
    let entry = |module: &str, statement| ImportedFiles {
        module: module.to_owned(),
        statement,
        files: Vec::new(),
        unresolved: Vec::new(),
    };
    let mut imports: Vec<ImportedFiles> = facts.imports.iter().map(|it| entry(&it.module, it.statement)).collect();
    let mut seen = FxHashSet::default();
    // A use that a longer path starts with only names a namespace.
    let continued = |expr| match facts.model.expr(expr) {
        Expr::Member { of, space: Spaces::ORDINARY | Spaces::TYPE | Spaces::ALL, .. } => Some(of),
        _ => None,
    };
    let is_script = resolver.rules(Unit::File(file)).dynamic;
    for (index, used) in facts.uses.iter().enumerate() {
        if is_script && facts.uses.get(index + 1).is_some_and(|next| continued(next.expr) == Some(used.expr)) {
            continue;
        }
        let statement = facts.imports.iter().position(|import| import.targets.contains(&used.expr));
        let mut expr = used.expr;
        while let Expr::Call { callee: of, .. } | Expr::New { ty: of, .. } | Expr::Apply { of, .. } =
            facts.model.expr(expr)
        {
            expr = of;
        }
        let is_bare = matches!(facts.model.expr(expr), Expr::Name { .. } | Expr::Module { .. })
            || is_script && continued(expr).is_some();
        if !(is_bare || statement.is_some() || matches!(used.role, Role::Type | Role::Inherit)) || !seen.insert(expr) {
            continue;
        }
        let resolved = resolver.resolve(used.expr);
        let Some(&Entity::Def(def)) = resolved.entities.first() else { continue };
        let is_namespace = resolver.def(def).is(Kind::Module) && resolved.entities.len() > 1;
        let Some(other) = def.file().filter(|&other| other != file && !is_namespace) else { continue };
        if imports.iter().any(|import| import.files.contains(&other)) {
            continue;
        }
        let namespace = resolver.namespace_of(def);
        let index = statement.or_else(|| imports.iter().position(|it| it.module == namespace)).unwrap_or_else(|| {
            imports.push(entry(&namespace, Span::default()));
            imports.len() - 1
        });
        imports[index].files.push(other);
    }
    imports
}

/// The files of the last module on a path, or of a class that a package holds.
fn named_files(db: &dyn Db, resolver: &mut Resolver, model: &Model, mut path: ExprId) -> Vec<File> {
    let mut inner: Option<Entity> = None;
    loop {
        let entity = resolver.resolve(path).entities.first().copied();
        match (entity, inner) {
            (Some(Entity::Package(Modules::Java, _)), Some(class)) => return resolver.files_of(class),
            (Some(Entity::Package(Modules::Java, _)), None) if !is_whole_path(model, path) => return Vec::new(),
            (Some(Entity::Package(Modules::Python, _)), _) => return Vec::new(),
            (Some(package @ Entity::Package(..)), _) => {
                let mut files = resolver.files_of(package);
                files.retain(|file| !file.path(db).ends_with("_test.go"));
                return files;
            }
            (Some(Entity::Def(def)), _) if def.id == FILE || resolver.def(def).is(Kind::Module) => {
                return resolver.files_of(Entity::Def(def));
            }
            _ => {}
        }
        let Expr::Member { of, .. } = model.expr(path) else { return Vec::new() };
        (path, inner) = (of, entity);
    }
}

/// Whether some wildcard import ends at `path`.
fn is_whole_path(model: &Model, path: ExprId) -> bool {
    model.members_named(FILE, crate::syntax::model::WILDCARD).iter().any(|&import| model.def(import).value == path)
}

/// The files with an import that names `file`, sorted by path.
pub fn importers(db: &dyn Db, view: View, file: File) -> Vec<File> {
    let (path, system) = (file.path(db), modules::family_of(db, view, file));
    let folder = modules::folder_of(path);
    let stem = path.file_name().split('.').next().unwrap_or_default();
    let speaks_for_folder =
        matches!(stem, "__init__" | "init" | "index" | "mod" | "lib" | "main") || system == Some(Modules::Go);
    let mut spellings = vec![if system == Some(Modules::Go) { "" } else { stem }.to_owned()];
    let mut candidates = Vec::new();
    if modules::system_of(db, view, file).is_some_and(names_no_files) {
        let facts = db::facts(db, view, file);
        let is_outermost =
            |it: &&crate::syntax::Symbol| it.parent.is_none_or(|id| facts.symbol(id).kind == Kind::Module);
        let has_others = facts.symbols.iter().any(|it| it.kind.is_type());
        let offered = facts.symbols.iter().filter(is_outermost).filter(|it| it.kind != Kind::Module || !has_others);
        spellings.extend(offered.filter_map(|it| crate::text::words::words(&it.name).last().map(str::to_owned)));
    }
    if speaks_for_folder {
        spellings.push(folder.file_name().to_owned());
        spellings.extend(modules::package_names(db, view, file));
    }
    // Relative imports need not spell any name: `from . import a`, `use super::b`.
    if speaks_for_folder && system != Some(Modules::Go) || system == Some(Modules::Cargo) {
        let below = if speaks_for_folder { Some(folder) } else { folder.join(stem) };
        let depth = |path: &str| path.matches('/').count();
        let near = below.iter().flat_map(|below| db::paths_within(db, view, below));
        let is_root = matches!(stem, "lib" | "main");
        candidates.extend(near.filter(|other| is_root || depth(other) <= depth(path) + 2).map(|path| db.file(path)));
    }
    for spelling in spellings.into_iter().filter(|it| !it.is_empty() && !it.starts_with("__")) {
        candidates.extend(db::files_mentioning(db, view, spelling));
    }
    candidates.sort_by_key(|candidate| candidate.path(db));
    candidates.dedup();
    candidates.retain(|&other| other != file && system.is_some() && modules::family_of(db, view, other) == system);
    db::prefetch(db, view, &candidates);
    candidates.retain(|&other| imported_files(db, view, other).iter().any(|import| import.files.contains(&file)));
    candidates
}
