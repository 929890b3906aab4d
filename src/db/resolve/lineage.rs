//! The containers whose members a type has: itself, its `impl` blocks, and its bases.

use super::resolver::{Resolver, Task};
use super::types::{DefRef, Env, Hit, Ty, Unit};
use crate::db::modules::prefetch_closed;
use crate::db::{Db, File, View, files_mentioning};
use crate::syntax::Kind;
use crate::syntax::model::{Def, DefId, Flags, Sort};
use crate::syntax::rules::Modules;
use std::rc::Rc;

/// The containers whose members a type has, in the order in which they are searched.
#[derive(Default)]
pub(super) struct Lineage<'db> {
    /// In terms of the type's own parameters.
    pub layers: Vec<Hit<'db>>,
    /// The supertypes that cannot be looked into. An unknown one has no name.
    pub opaque: Vec<&'db str>,
}

const MAX_LAYERS: usize = 256;

/// The `impl` blocks of a type, wherever they are.
#[salsa::tracked(returns(deref), lru = 8192)]
fn extensions(db: &dyn Db, view: View, file: File, id: DefId) -> Vec<DefRef> {
    let (mut resolver, def) = (Resolver::new(db, view), DefRef::new(file, id));
    resolver.skips_extensions = true;
    let name = resolver.name(def);
    let files = match resolver.rules(def.unit).modules {
        _ if name.is_empty() => &[],
        Some(Modules::Go) => resolver.in_folder(resolver.folder_of(file), Modules::Go, name),
        Some(Modules::Cargo) => files_mentioning(db, view, name.to_owned()),
        _ if resolver.rules(def.unit).open_types => files_mentioning(db, view, name.to_owned()),
        // There, a block is found by the name of its member.
        Some(Modules::NATIVE | Modules::Dart) => &[],
        _ => std::slice::from_ref(&file),
    };
    prefetch_closed(db, view, files);
    let mut blocks: Vec<DefRef> = files.iter().flat_map(|&file| resolver.blocks_for(def, Unit::File(file))).collect();
    blocks.sort_by_key(|&block| (resolver.def(block).supers != 0, resolver.is_unlikely(block)));
    blocks
}

impl<'db> Resolver<'db> {
    pub(super) fn blocks_for(&mut self, def: DefRef, unit: Unit) -> Vec<DefRef> {
        let (model, name) = (self.model(unit), self.name(def));
        let is_alias = |block: &Def, written: &str| {
            let mut aliases = model.members_named(block.parent, written).iter().map(|&it| model.def(it));
            aliases.any(|it| it.is(Kind::TypeAlias) && model.last_name(it.ty) == Some(name))
        };
        let names_it = |id, block| model.def_name(id) == name || is_alias(block, model.def_name(id));
        let blocks = model.defs().filter(|&(id, block)| block.is(Kind::Impl) && names_it(id, block));
        let is_it = |ty: &Ty| {
            ty.choices().iter().any(|ty| match ty {
                Ty::Named(other, _) => *other == def,
                // A constructor function.
                Ty::Function(hits) => hits.iter().any(|hit| hit.def == def),
                _ => false,
            })
        };
        let was_guess = self.is_guess;
        let extends = |&(_, block): &(DefId, &Def)| {
            let extended = self.ty(unit, block.ty);
            is_it(&extended) || is_it(&self.expand(&extended))
        };
        let blocks = blocks.filter(extends).map(|(id, _)| DefRef { unit, id }).collect();
        self.is_guess = was_guess;
        blocks
    }

    pub(super) fn generic_self(&self, def: DefRef) -> Ty<'db> {
        Ty::Named(def, self.defs(def, self.def(def).generics).map(Ty::Parameter).collect())
    }

    /// Arguments that are left out are unknown.
    pub(super) fn env_of(&self, def: DefRef, arguments: &[Ty<'db>]) -> Env<'db> {
        self.defs(def, self.def(def).generics).zip(arguments.iter().cloned()).collect()
    }

    pub(super) fn block_layer(&mut self, block: DefRef, ty: &Ty<'db>) -> Hit<'db> {
        let (was_guess, mut env) = (self.is_guess, Env::new());
        if self.def(block).generics != 0 || self.rules(block.unit).structural && !ty.arguments().is_empty() {
            let extended = self.ty(block.unit, self.def(block).ty);
            for choice in extended.choices() {
                self.unify(choice, ty, &mut env);
            }
        }
        self.is_guess = was_guess;
        Hit { def: block, env }
    }

    pub(super) fn lineage(&mut self, def: DefRef) -> Rc<Lineage<'db>> {
        if let Some((lineage, is_guess)) = self.lineages.get(&def) {
            self.is_guess |= *is_guess;
            return lineage.clone();
        }
        let work = |this: &mut Self| this.watching(|this| Rc::new(this.trace(def)));
        match self.guarded(Task::Lineage(def), work) {
            Some((result, is_whole)) => {
                if is_whole {
                    self.lineages.insert(def, result.clone());
                }
                result.0
            }
            None => Rc::new(Lineage { layers: vec![Hit { def, env: Env::new() }], opaque: Vec::new() }),
        }
    }

    fn trace(&mut self, def: DefRef) -> Lineage<'db> {
        let (own, found) = (self.generic_self(def), self.def(def));
        let mut lineage = Lineage { layers: vec![Hit { def, env: Env::new() }], opaque: Vec::new() };
        // Declarations of one name merge, and `impl` blocks add to a type.
        if self.rules(def.unit).modules == Some(Modules::Node) && !self.name(def).is_empty() {
            let twins = self
                .named(self.parent(def), self.name(def))
                .filter(|&it| it != def && self.def(it).sort.is_container());
            lineage.layers.extend(twins.map(|twin| Hit { def: twin, env: self.env_of(twin, own.arguments()) }));
        }
        if found.flags.has(Flags::PARTIAL) {
            // A namespace is reopened by hundreds of files, only to hold their classes.
            let adds = |this: &Self, part: DefRef| {
                let is_member = |it: DefRef| !this.def(it).sort.is_container();
                !this.rules(part.unit).dynamic || this.def(part).supers != 0 || this.members_of(part).any(is_member)
            };
            for part in self.redeclarations(def).into_iter().filter(|&part| adds(self, part)) {
                lineage.layers.push(Hit { def: part, env: self.env_of(part, own.arguments()) });
            }
        }
        if let Some(file) = def.file().filter(|_| !self.skips_extensions && !found.is(Kind::Variant)) {
            for &block in extensions(self.db, self.view, file, def.id) {
                lineage.layers.push(self.block_layer(block, &own));
            }
        }
        let mut supers = Vec::new();
        let was_guess = self.is_guess;
        for layer in lineage.layers.clone() {
            for &written in self.model(layer.def.unit).list(self.def(layer.def).supers) {
                let base = self.ty(layer.def.unit, written);
                supers.push(self.with_item(base, layer.def).substitute(&layer.env));
            }
        }
        // One doubtful trait among many must not make every member doubtful.
        self.is_guess &= was_guess || self.rules(def.unit).modules != Some(Modules::Cargo);
        match found.sort {
            Sort::Item(Kind::Variant) if self.def(self.parent(def)).sort.is_type() => {
                supers.push(Ty::named(self.parent(def)))
            }
            Sort::Item(Kind::Variable | Kind::Field) => supers.insert(0, self.ty(def.unit, found.value)),
            Sort::Item(Kind::TypeAlias) => supers.push(self.ty(def.unit, found.ty)),
            _ => {}
        }
        let own_layers = lineage.layers.len();
        for ty in &supers {
            for ty in self.expand(ty).choices() {
                self.inherit(def, ty, own_layers, &mut lineage);
            }
        }
        lineage.layers.truncate(MAX_LAYERS);
        lineage
    }

    /// The prelude's `Iterator` takes as its argument what a block calls `Item`.
    fn with_item(&mut self, base: Ty<'db>, block: DefRef) -> Ty<'db> {
        let item = self.named(block, self.rules(block.unit).protocols.element).find(|&it| self.def(it).sort.is_type());
        match (base, item) {
            (Ty::Named(def, _), Some(item)) if def.file().is_none() && self.name(def) == "Iterator" => {
                Ty::Named(def, [self.ty(item.unit, self.def(item).ty).into_value()].into())
            }
            (base, _) => base,
        }
    }

    fn inherit(&mut self, def: DefRef, base: &Ty<'db>, own_layers: usize, lineage: &mut Lineage<'db>) {
        let (base, arguments) = match base {
            Ty::Named(base, _) if *base == def => return,
            Ty::Named(base, arguments) => (*base, arguments),
            Ty::Outside(name, _) | Ty::OutsidePath(name) => return lineage.opaque.push(name),
            // A macro that lists fields.
            Ty::Function(hits) => {
                let macros: Vec<DefRef> =
                    hits.iter().map(|it| it.def).filter(|&it| self.def(it).is(Kind::Macro)).collect();
                return macros.into_iter().for_each(|it| self.inherit(def, &Ty::named(it), own_layers, lineage));
            }
            Ty::Tuple(_) => return,
            _ => return lineage.opaque.push(""),
        };
        let (inherited, env) = (self.lineage(base), self.env_of(base, arguments));
        // A shared base comes after all that derive from it, as in Python's order.
        for layer in &inherited.layers {
            match lineage.layers.iter().position(|known| known.def == layer.def) {
                Some(earlier) if earlier < own_layers || !self.rules(def.unit).dynamic => continue,
                Some(earlier) => drop(lineage.layers.remove(earlier)),
                None => {}
            }
            lineage.layers.push(layer.within(&env));
        }
        lineage.opaque.extend(inherited.opaque.iter().take(MAX_LAYERS));
    }

    /// The type arguments with which `ty` is a `base`.
    pub(super) fn as_base(&mut self, ty: &Ty<'db>, base: DefRef) -> Option<Vec<Ty<'db>>> {
        self.layer_where(ty, &|_, layer| layer == base)
    }

    /// The type arguments of the first layer of `ty` that `is_wanted`.
    pub(super) fn layer_where(
        &mut self,
        ty: &Ty<'db>,
        is_wanted: &dyn Fn(&Self, DefRef) -> bool,
    ) -> Option<Vec<Ty<'db>>> {
        match self.expand(ty) {
            Ty::Named(def, arguments) if is_wanted(self, def) => Some(arguments.to_vec()),
            Ty::Named(def, arguments) => {
                let lineage = self.lineage(def);
                let layer = lineage
                    .layers
                    .iter()
                    .find(|layer| is_wanted(self, layer.def))?
                    .within(&self.env_of(def, &arguments));
                Some(self.generic_self(layer.def).substitute(&layer.env).arguments().to_vec())
            }
            Ty::Parameter(parameter) => {
                let bounds = self.bounds(parameter);
                self.nested(|this| this.layer_where(&bounds, is_wanted))?
            }
            Ty::Either(choices) => {
                choices.iter().find_map(|choice| self.nested(|this| this.layer_where(choice, is_wanted))?)
            }
            _ => None,
        }
    }
}
