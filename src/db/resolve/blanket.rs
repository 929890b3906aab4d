//! Methods that an `impl` gives to every type with some bound, or to an outside type.

use super::resolver::Resolver;
use super::types::{DefRef, Found, Hit, Ty, Unit};
use crate::db::files_defining;
use crate::syntax::Kind;
use crate::syntax::model::{Sort, WILDCARD};

impl<'db> Resolver<'db> {
    /// A method of a trait that is implemented for every type with some bound, or for an outside type.
    pub(super) fn by_blanket_impl(&mut self, ty: &Ty<'db>, name: &'db str, asker: Unit) -> Option<Found<'db>> {
        if self.skips_extensions || matches!(asker, Unit::Prelude(_)) || *ty == Ty::Nothing {
            return None;
        }
        let mut best: Option<(u8, Hit)> = None;
        for &file in files_defining(self.db, self.view, name.to_owned()) {
            let model = self.model(Unit::File(file));
            for (id, block) in model.defs().filter(|(_, block)| block.is(Kind::Impl) && block.supers != 0) {
                let block_ref = DefRef::new(file, id);
                let trait_name =
                    model.list(block.supers).first().and_then(|&it| model.last_name(it)).unwrap_or_default();
                let traits =
                    model.defs().filter(|&(id, it)| it.is(Kind::Interface) && model.def_name(id) == trait_name);
                let mut holders = std::iter::once(id).chain(traits.map(|(id, _)| id));
                let Some(method) = holders.find_map(|holder| model.members_named(holder, name).first().copied()) else {
                    continue;
                };
                let fit = self.without_doubt(|this| this.block_fit(block_ref, ty, trait_name, asker));
                if fit > best.as_ref().map_or(0, |(fit, _)| *fit) {
                    let mut hit = self.block_layer(block_ref, ty);
                    hit.def = block_ref.with(method);
                    hit.env.push((self.parent(hit.def), ty.clone()));
                    best = Some((fit, hit));
                }
            }
        }
        let (fit, hit) = best?;
        self.is_guess |= fit < 3;
        Some(Found { hits: vec![hit], ..Found::default() })
    }

    /// From 0, the block does not apply to `ty`, to 3, it surely does.
    fn block_fit(&mut self, block: DefRef, ty: &Ty<'db>, trait_name: &str, asker: Unit) -> u8 {
        let model = self.model(asker);
        let is_imported = model.defs().any(|(id, def)| {
            model.def_name(id) == trait_name
                || (def.sort == Sort::Import && model.last_name(def.value) == Some(trait_name))
        });
        // `String::from` is one of many, and a path may as well be that of a module.
        let is_path = matches!(ty, Ty::OutsidePath(_));
        let may_be_imported = is_imported || !is_path && model.defs().any(|(id, _)| model.def_name(id) == WILDCARD);
        let extended = self.ty(block.unit, self.def(block).ty).into_value();
        let ty = &self.expand(ty);
        match self.expand(&extended) {
            Ty::Parameter(_) if is_path => 0,
            Ty::Parameter(parameter) => {
                let bounds = self.bounds(parameter);
                let mut ours = bounds.choices().iter().filter_map(|bound| match bound {
                    Ty::Named(def, _) if def.file().is_some() => Some(*def),
                    _ => None,
                });
                match ours.next() {
                    Some(bound) if self.as_base(ty, bound).is_some() => 3,
                    _ => u8::from(is_imported),
                }
            }
            extended
                if may_be_imported && self.type_name(&extended).is_some_and(|it| Some(it) == self.type_name(ty)) =>
            {
                if matches!(extended, Ty::Named(def, _) if def.file().is_some()) { 0 } else { 2 }
            }
            _ => 0,
        }
    }
}
