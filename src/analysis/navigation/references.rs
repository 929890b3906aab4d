//! The uses of a definition, found by resolving every use of its name and of its aliases.

use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::{confidence_of, namesakes};
use super::{Confidence, Role, Target, by_name, importers};
use crate::analysis::hierarchy;
use crate::db::{self, Db, DefRef, Entity, File, Miss, Resolved, Resolver, Unit, View, modules};
use crate::syntax::model::{Expr, FILE, Flags, Model, Sort, Spaces, WHOLE_EXPORT};
use crate::syntax::rules::Modules;
use crate::syntax::{Kind, Use};
use crate::text::Span;

/// The facts of this many files are worth keeping for the next question. A common name stands in ten thousand.
const MAX_KEPT_FILES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference {
    pub file: File,
    /// The name as written, which may be an alias.
    pub span: Span,
    pub role: Role,
    pub confidence: Confidence,
    /// The member of a base class or interface that the use names, and that the target implements.
    pub through: Option<Target>,
}

/// Sorted by path and position. The definition itself is not among them.
pub fn references(db: &dyn Db, view: View, target: Target) -> Vec<Reference> {
    search(db, view, target, None)
}

/// Those in one file, for which no other that mentions the name is parsed.
pub fn references_in(db: &dyn Db, view: View, target: Target, file: File) -> Vec<Reference> {
    search(db, view, target, Some(file))
}

fn search(db: &dyn Db, view: View, target: Target, only: Option<File>) -> Vec<Reference> {
    let mut resolver = Resolver::at(db, view, target.file, &db::facts(db, view, target.file).model);
    let mut defs = target.defs(db, view);
    let Some(&def) = defs.first() else { return Vec::new() };
    let mut found = Vec::new();
    if def.id == FILE {
        found = module_uses(db, view, target.file);
        found.retain(|reference| only.is_none_or(|file| reference.file == file));
    } else if resolver.rules(def.unit).modules.is_none() && !resolver.def(def).flags.has(Flags::LOCAL) {
        found = by_name::references(db, view, target.file, def.id, only);
    } else {
        defs.extend(namesakes(db, view, &resolver, def));
        let bases = hierarchy::overridden(db, view, &mut resolver, def);
        let search = Search { db, view, resolver: &resolver, defs, bases, only, calls_only: false };
        search.run(&mut found);
        // Calling a class calls its constructor.
        if resolver.def(def).is(Kind::Constructor)
            && !resolver.rules(def.unit).overloads
            && !resolver.rules(def.unit).self_calls
            && !resolver.def(def).flags.has(Flags::STATIC)
        {
            Search { defs: vec![resolver.parent(def)], bases: Vec::new(), calls_only: true, ..search }.run(&mut found);
        }
    }
    // The first assignment to a field is its definition.
    let is_assigned = resolver.def(def).flags.has(Flags::ASSIGNED);
    found.retain(|it| !is_assigned || (it.file, it.span) != (target.file, target.span));
    found.sort_by_key(|it| (it.file.path(db), it.span, std::cmp::Reverse(it.confidence)));
    found.dedup_by_key(|it| (it.file, it.span));
    found
}

fn module_uses(db: &dyn Db, view: View, module: File) -> Vec<Reference> {
    let mut found = Vec::new();
    for file in importers(db, view, module) {
        let facts = db::facts(db, view, file);
        let mut resolver = Resolver::at(db, view, file, &facts.model);
        for used in facts.uses.iter().filter(|used| used.role == Role::Import) {
            let is_module = |it: &Entity| matches!(it, Entity::Def(def) if resolver_body(db, view, *def) == DefRef::new(module, FILE));
            if resolver.resolve(used.expr).entities.iter().any(is_module) {
                found.push(Reference {
                    file,
                    span: used.span,
                    role: used.role,
                    confidence: Confidence::Exact,
                    through: None,
                });
            }
        }
    }
    found
}

fn resolver_body(db: &dyn Db, view: View, def: DefRef) -> DefRef {
    Resolver::new(db, view).module_body(def).unwrap_or(def)
}

struct Search<'a, 'db> {
    db: &'db dyn Db,
    view: View,
    resolver: &'a Resolver<'db>,
    /// The target and its other declarations.
    defs: Vec<DefRef>,
    bases: Vec<DefRef>,
    only: Option<File>,
    calls_only: bool,
}

impl Search<'_, '_> {
    fn run(&self, found: &mut Vec<Reference>) {
        let (db, view, def) = (self.db, self.view, self.defs[0]);
        let Some(home) = def.file() else { return };
        let (name, sort) = (self.resolver.name(def), self.resolver.def(def).sort);
        let rules = self.resolver.rules(def.unit);
        // Keyword arguments name a parameter from other files.
        let takes_keywords = sort == Sort::Parameter
            && !self.resolver.def(def).flags.has(Flags::RECEIVER)
            && (rules.first_parameter_receives || rules.named_arguments);
        let is_local = self.resolver.def(def).flags.has(Flags::LOCAL) && !takes_keywords;
        let mut files = if is_local || name.is_empty() { vec![home] } else { self.files_with(name) };
        if !files.contains(&home) {
            files.push(home);
        }
        let mut pending = vec![(name.to_owned(), files)];
        if rules.self_calls && sort == Sort::Item(Kind::Constructor) {
            pending.push(("new".to_owned(), self.files_with("new")));
        }
        if let Some(short) = name.strip_suffix(rules.attribute_suffix).filter(|it| !it.is_empty() && *it != name) {
            pending.push((short.to_owned(), self.files_with(short)));
        }
        let mut searched: FxHashMap<String, FxHashSet<File>> = FxHashMap::default();
        let system = modules::family_of(db, view, home);
        while let Some((spelling, mut files)) = pending.pop() {
            let searched = searched.entry(spelling.clone()).or_default();
            files.retain(|&file| modules::family_of(db, view, file) == system && searched.insert(file));
            db::prefetch(db, view, &files);
            let is_wide = files.len() > MAX_KEPT_FILES;
            for file in files {
                let facts =
                    if is_wide { db::facts_in_passing(db, view, file) } else { db::facts(db, view, file).clone() };
                if self.only.is_none_or(|only| only == file) {
                    for (index, resolved) in db::uses_named(db, view, file, spelling.clone()) {
                        found.extend(self.judge(
                            file,
                            &facts.model,
                            &facts.uses[*index as usize],
                            resolved,
                            spelling == name,
                        ));
                    }
                }
                self.aliases(file, &facts.model, &spelling, &mut pending);
            }
        }
    }

    fn files_with(&self, name: &str) -> Vec<File> {
        self.only.map_or_else(|| db::files_mentioning(self.db, self.view, name.to_owned()).to_vec(), |only| vec![only])
    }

    /// The other names that the imports and exports of `file` give the target, and where each can be used.
    fn aliases(&self, file: File, model: &Model, spelling: &str, pending: &mut Vec<(String, Vec<File>)>) {
        let system = modules::family_of(self.db, self.view, file);
        for (id, import) in model.defs().filter(|(_, def)| def.sort == Sort::Import) {
            let alias = model.def_name(id);
            let is_whole_module = spelling == WHOLE_EXPORT && matches!(model.expr(import.value), Expr::Module { .. });
            if !is_whole_module && model.last_name(import.value) != Some(spelling)
                || (alias == spelling && alias != "default")
            {
                continue;
            }
            let resolved = Resolver::at(self.db, self.view, file, model).resolve_def(DefRef::new(file, id));
            if !resolved.entities.iter().any(|entity| matches!(entity, Entity::Def(def) if self.defs.contains(def))) {
                continue;
            }
            let is_shared = !import.flags.has(Flags::LOCAL)
                && (!import.flags.has(Flags::PRIVATE) || system == Some(Modules::Cargo));
            if alias == "default" || alias == WHOLE_EXPORT {
                let files = self.only.map_or_else(|| importers(self.db, self.view, file), |only| vec![only]);
                pending.extend([("default".to_owned(), files.clone()), (WHOLE_EXPORT.to_owned(), files)]);
            } else {
                pending.push((alias.to_owned(), if is_shared { self.files_with(alias) } else { vec![file] }));
            }
        }
    }

    fn judge(
        &self,
        file: File,
        model: &Model,
        used: &Use,
        resolved: &Resolved,
        is_own_name: bool,
    ) -> Option<Reference> {
        if self.calls_only && used.role != Role::Call {
            return None;
        }
        let reference = |confidence, through| Reference { file, span: used.span, role: used.role, confidence, through };
        let named =
            || resolved.entities.iter().filter_map(|it| if let Entity::Def(def) = it { Some(*def) } else { None });
        if named().any(|def| self.defs.contains(&def)) {
            return Some(reference(confidence_of(resolved), None));
        }
        if let Some(base) = named().find(|def| self.bases.contains(def)) {
            let through = Target::of_def(self.db, self.view, base, confidence_of(resolved));
            // `super().run()` calls the base and nothing else.
            return (!model.is_on_super(used.expr)).then(|| reference(Confidence::Likely, through));
        }
        let is_open = matches!(resolved.miss, Miss::Foreign | Miss::Unknown | Miss::Missing)
            || resolved.is_guess && named().next().is_none();
        (is_own_name && is_open && self.could_mean(file, model, used, resolved.miss))
            .then(|| reference(Confidence::Possible, None))
    }

    /// Whether a use that could not be resolved has a form that can name the target at all.
    fn could_mean(&self, file: File, model: &Model, used: &Use, miss: Miss) -> bool {
        let def = self.resolver.def(self.defs[0]);
        let is_member = !self.resolver.def(self.resolver.parent(self.defs[0])).is(Kind::Module) || def.receiver != 0;
        let rules = self.resolver.rules(Unit::File(file));
        let expr = match model.expr(used.expr) {
            Expr::Call { callee, .. } | Expr::New { ty: callee, .. } => model.expr(callee),
            other => other,
        };
        let is_file_private = def.flags.has(Flags::PRIVATE) && !rules.dynamic && rules.modules != Some(Modules::Cargo);
        if def.flags.has(Flags::LOCAL) || (is_file_private && self.defs[0].file() != Some(file)) {
            return false;
        }
        match if let Expr::Apply { of, .. } = expr { model.expr(of) } else { expr } {
            Expr::Member { space, .. } => {
                let may_be_module = rules.dynamic || rules.modules == Some(Modules::Cargo) || miss == Miss::Missing;
                (is_member || may_be_module) && def.spaces.meets(space)
            }
            Expr::Key { .. } => is_member && !rules.dynamic && def.spaces.meets(Spaces::VALUE),
            // In the arguments of a Rust macro, a path can lose its first part.
            Expr::Name { space, .. } => {
                (!is_member || rules.implicit_members || rules.modules == Some(Modules::Cargo))
                    && def.spaces.meets(space)
            }
            Expr::Def(id) => !is_member && model.def(id).sort == Sort::Import,
            _ => false,
        }
    }
}
