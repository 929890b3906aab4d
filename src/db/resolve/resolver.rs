//! The state of one line of questions: its home file, what it has worked out, and its limits.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use super::lineage::Lineage;
use super::types::{DefRef, Entity, Found, Miss, Ty, Unit};
use super::{Resolved, interface, prelude};
use crate::db::{Db, File, View, files_defining, language, modules};
use crate::syntax::model::{Def, Expr, ExprId, FILE, Flags, List, Model, Sort};
use crate::syntax::rules::{Modules, Rules};
use crate::syntax::{Kind, Language};

/// Keeps the stack well inside that of any thread.
const MAX_DEPTH: usize = 64;
/// Steps for one use. Only cycles, whose parts cannot be remembered, come near it.
const FUEL: u32 = 20_000;

const OTHER_PLATFORMS: [&str; 9] =
    ["windows", "win32", "win", "plan9", "wasm", "wasip1", "darwin", "freebsd", "solaris"];

/// One piece of work, which is remembered when done and must not wait for itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Task<'db> {
    Expr(Unit, ExprId),
    Import(DefRef),
    Lineage(DefRef),
    Wildcards(DefRef, &'db str),
    /// Work on a type, which only the depth bounds.
    Nested(usize),
}

type Loaded<'db> = (&'db Model, Option<Language>);

pub struct Resolver<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) view: View,
    pub(super) home: Option<File>,
    units: RefCell<FxHashMap<Unit, Loaded<'db>>>,
    /// Most questions are about the same unit as the one before.
    latest: Cell<Option<(Unit, Loaded<'db>)>>,
    pub(super) types: FxHashMap<(Unit, ExprId), (Ty<'db>, bool)>,
    pub(super) imports: FxHashMap<DefRef, (Found<'db>, bool)>,
    pub(super) lineages: FxHashMap<DefRef, (Rc<Lineage<'db>>, bool)>,
    pub(super) declarations: RefCell<Declarations<'db>>,
    active: Vec<Task<'db>>,
    /// The outermost active task that the work in hand has run into.
    cut_at: usize,
    fuel: u32,
    pub(super) is_guess: bool,
    /// Set while finding the `impl` blocks of a type, which must not ask for them again.
    pub(super) skips_extensions: bool,
    /// Set while looking for only the static methods of a class, or only the others.
    pub(super) wanted_side: Option<bool>,
}

impl<'db> Resolver<'db> {
    /// Sees every file through its interface.
    pub fn new(db: &'db dyn Db, view: View) -> Resolver<'db> {
        Resolver {
            db,
            view,
            home: None,
            units: RefCell::default(),
            latest: Cell::new(None),
            types: FxHashMap::default(),
            imports: FxHashMap::default(),
            lineages: FxHashMap::default(),
            declarations: RefCell::default(),
            active: Vec::new(),
            cut_at: usize::MAX,
            fuel: FUEL,
            is_guess: false,
            skips_extensions: false,
            wanted_side: None,
        }
    }

    /// Sees `file` as `model`, bodies included.
    pub fn at(db: &'db dyn Db, view: View, file: File, model: &'db Model) -> Resolver<'db> {
        let mut resolver = Resolver { home: Some(file), ..Resolver::new(db, view) };
        resolver.units.get_mut().insert(Unit::File(file), (model, language(db, view, file)));
        resolver
    }

    #[inline]
    fn unit(&self, unit: Unit) -> Loaded<'db> {
        match self.latest.get() {
            Some((latest, loaded)) if latest == unit => loaded,
            _ => self.load(unit),
        }
    }

    fn load(&self, unit: Unit) -> Loaded<'db> {
        let loaded = *self.units.borrow_mut().entry(unit).or_insert_with(|| match unit {
            Unit::File(file) => (interface(self.db, self.view, file), language(self.db, self.view, file)),
            Unit::Prelude(language) => (prelude(language), Some(language)),
        });
        self.latest.set(Some((unit, loaded)));
        loaded
    }

    pub fn model(&self, unit: Unit) -> &'db Model {
        self.unit(unit).0
    }

    pub fn rules(&self, unit: Unit) -> &'static Rules {
        self.unit(unit).1.map_or(&Rules::OUTLINED, Language::rules)
    }

    pub(super) fn prelude_of(&self, unit: Unit) -> Option<DefRef> {
        self.unit(unit).1.map(|language| DefRef::root(Unit::Prelude(language.prelude_language())))
    }

    pub fn def(&self, def: DefRef) -> &'db Def {
        self.model(def.unit).def(def.id)
    }

    pub fn name(&self, def: DefRef) -> &'db str {
        self.model(def.unit).def_name(def.id)
    }

    pub fn parent(&self, def: DefRef) -> DefRef {
        def.with(self.def(def).parent)
    }

    pub(super) fn defs(&self, of: DefRef, list: List) -> impl Iterator<Item = DefRef> + use<'db> {
        self.model(of.unit).list(list).iter().map(move |&id| of.with(id))
    }

    pub(super) fn named(&self, container: DefRef, name: &str) -> impl Iterator<Item = DefRef> + use<'db> {
        self.model(container.unit).members_named(container.id, name).iter().map(move |&id| container.with(id))
    }

    /// Runs `work`, unless it is already under way or too deep. Also says whether the result may be remembered,
    /// which it may not if it lacks the part of a cycle that began further out.
    pub(super) fn guarded<T>(&mut self, task: Task<'db>, work: impl FnOnce(&mut Self) -> T) -> Option<(T, bool)> {
        let depth = self.active.len();
        let is_spent = depth >= MAX_DEPTH || self.fuel == 0;
        if let Some(cut_at) = if is_spent { Some(0) } else { self.active.iter().position(|&other| other == task) } {
            self.cut_at = self.cut_at.min(cut_at);
            return None;
        }
        self.fuel -= 1;
        let outer_cut = std::mem::replace(&mut self.cut_at, usize::MAX);
        self.active.push(task);
        let result = work(self);
        self.active.pop();
        let is_whole = self.cut_at >= depth;
        self.cut_at = if is_whole { outer_cut } else { outer_cut.min(self.cut_at) };
        Some((result, is_whole))
    }

    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.guarded(Task::Nested(self.active.len()), work).map(|(result, _)| result)
    }

    /// Also says whether `work` itself guessed.
    pub(super) fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = std::mem::take(&mut self.is_guess);
        let result = (work(self), self.is_guess);
        self.is_guess |= before;
        result
    }

    /// For work whose guesses do not bear on the answer.
    pub(super) fn without_doubt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (was_guess, result) = (self.is_guess, work(self));
        self.is_guess = was_guess;
        result
    }

    pub(super) fn begin(&mut self) {
        self.db.unwind_if_revision_cancelled();
        (self.fuel, self.is_guess) = (FUEL, false);
    }

    /// What an expression of the home file refers to.
    pub fn resolve(&mut self, expr: ExprId) -> Resolved {
        self.begin();
        let Some(unit) = self.home.map(Unit::File) else { return self.summary(Found::miss(Miss::Unknown)) };
        // An outlined language's query knows no imports, and not every way of hiding a local.
        if self.rules(unit).modules.is_none() {
            return match self.model(unit).expr(expr) {
                Expr::Def(id) => Resolved { is_guess: true, ..self.summary(Found::def(DefRef { unit, id })) },
                Expr::Module { .. } => self.summary(Found::miss(Miss::Outside)),
                _ => self.summary(Found::miss(Miss::Unknown)),
            };
        }
        let found = self.find(unit, expr);
        let mut resolved = self.summary(found.clone());
        let made = self.model(unit).expr(expr);
        if let Expr::New { arguments, .. } | Expr::Call { arguments, .. } = made
            && let Some(class) = found.hits.first()
            && (matches!(made, Expr::New { .. }) || self.rules(unit).overloads && self.def(class.def).sort.is_type())
        {
            let mut constructors = self.constructors(class.def);
            constructors.retain(|it| {
                let holder = self.parent(it.def);
                it.def == class.def || holder == class.def || self.name(holder) == self.name(class.def)
            });
            let mut chosen = self.choose(constructors, unit, arguments, None);
            resolved.is_guess |= chosen.len() > 1;
            chosen.retain(|it| it.def != class.def);
            resolved
                .entities
                .splice(0..0, chosen.iter().filter(|it| it.def.file().is_some()).map(|it| Entity::Def(it.def)));
        }
        resolved
    }

    pub(super) fn summary(&self, found: Found) -> Resolved {
        let mut defs: Vec<DefRef> = found.hits.iter().map(|hit| hit.def).filter(|def| def.file().is_some()).collect();
        let miss = if defs.len() < found.hits.len() { found.miss.max(Miss::Outside) } else { found.miss };
        defs.sort_by_key(|&def| {
            let flags = self.def(def).flags;
            // Two source trees can hold the same class.
            let is_java = self.rules(def.unit).modules == Some(Modules::Java);
            let paths = def.file().zip(self.home).filter(|_| is_java).map(|(a, b)| (a.path(self.db), b.path(self.db)));
            let closeness = Reverse(paths.map(|(a, b)| modules::closeness(a, b)));
            (self.is_unlikely(def), flags.has(Flags::FALLBACK), closeness, flags.has(Flags::DECLARATION))
        });
        let has_rivals = defs.iter().any(|&def| !self.is_same_thing(def, defs[0]));
        let is_guess = self.is_guess || has_rivals || (miss != Miss::None && !defs.is_empty());
        let package = found.package.map(|(system, folder)| Entity::Package(system, folder));
        let entities: Vec<Entity> = defs.into_iter().map(Entity::Def).chain(package).collect();
        let miss = if entities.is_empty() && miss == Miss::None { Miss::Unknown } else { miss };
        Resolved { entities, miss, is_guess }
    }

    /// Whether a usual build leaves it out. It may search the workspace, so ask only to choose between namesakes.
    pub fn is_unlikely(&self, def: DefRef) -> bool {
        let Some(file) = def.file() else { return false };
        let (found, path) = (self.def(def), file.path(self.db));
        let stem = path.file_name().split('.').next().unwrap_or_default();
        let suffix = stem.trim_end_matches("_test").rsplit_once('_').map_or("", |(_, suffix)| suffix);
        let is_for_other_platform = match self.rules(def.unit).modules {
            Some(Modules::Go) => OTHER_PLATFORMS.contains(&suffix) || suffix == "js",
            Some(Modules::Include | Modules::NATIVE) => path.split('/').any(|folder| OTHER_PLATFORMS.contains(&folder)),
            _ => false,
        };
        let hides = |&gate: &u32| {
            let name = self.model(def.unit).name(gate);
            let macros = files_defining(self.db, self.view, name.to_owned())
                .iter()
                .flat_map(|&it| self.named(DefRef::new(it, FILE), name));
            macros.into_iter().next().is_some_and(|it| self.def(it).flags.has(Flags::HIDING))
        };
        (found.flags | self.def(DefRef::root(def.unit)).flags).has(Flags::UNLIKELY)
            || is_for_other_platform
            || self.model(def.unit).list(found.gates).iter().any(hides)
    }

    /// Overloads that share a body, a getter and its setter, a prototype and its definition.
    pub fn is_same_thing(&self, a: DefRef, b: DefRef) -> bool {
        let (first, second) = (self.def(a), self.def(b));
        if a == b || self.name(a) != self.name(b) || (first.flags | second.flags).has(Flags::LOCAL) {
            return a == b;
        }
        let rules = self.rules(a.unit);
        if rules.declares_namespaces() || self.rules(b.unit).declares_namespaces() {
            return self.redeclares(a, b);
        }
        if a.unit == b.unit && first.parent == second.parent {
            let is_static = |def: &Def| def.flags.has(Flags::STATIC) && rules.modules == Some(Modules::Node);
            let is_merged = first.spaces.meets(second.spaces) && is_static(first) == is_static(second);
            let is_conditional = first.is(Kind::Macro) || second.is(Kind::Macro) || first.sort == Sort::Import;
            let are_twins = !rules.dynamic && !(first.flags | second.flags).has(Flags::DECLARATION | Flags::GETTER);
            return is_merged && !rules.overloads && !is_conditional && !are_twins;
        }
        self.is_linked(a) && self.is_linked(b) && (first.flags | second.flags).has(Flags::DECLARATION)
    }

    /// A function or variable that a linker joins with its declarations in other files.
    pub fn is_linked(&self, def: DefRef) -> bool {
        let found = self.def(def);
        let is_free = (found.is(Kind::Function) || found.is(Kind::Variable)) && !found.flags.has(Flags::PRIVATE);
        let is_member = found.is(Kind::Method) || found.is(Kind::Constructor);
        self.rules(def.unit).family() == Some(Modules::NATIVE) && (is_free || is_member)
    }
}
