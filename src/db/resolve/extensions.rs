//! Members that other code adds to a type: extension functions, and the members of blocks that extend it.
//!
//! They are found by their own name, and only once the type itself has turned out to lack it.

use std::cmp::Reverse;

use super::declarations::Declaration;
use super::overloads::{EXACT_FIT, TOP_TYPES};
use super::resolver::Resolver;
use super::types::{DefRef, Env, Found, Hit, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, List, Sort, Spaces, UNKNOWN, WILDCARD};
use crate::syntax::rules::Modules;

/// A lower fit says only that nothing known rules the receiver out.
const SURE_FIT: u32 = 10;

impl<'db> Resolver<'db> {
    /// The type that a definition adds itself to.
    fn extended_by(&self, def: DefRef) -> ExprId {
        let (own, holder) = (self.def(def), self.def(self.parent(def)));
        match own.receiver {
            UNKNOWN if holder.is(Kind::Impl) => holder.ty,
            UNKNOWN => holder.receiver,
            _ if own.sort.is_type() => UNKNOWN,
            receiver => receiver,
        }
    }

    pub(super) fn by_extension(
        &mut self,
        ty: &Ty<'db>,
        name: &'db str,
        space: Spaces,
        asker: Unit,
    ) -> Option<Found<'db>> {
        let rules = self.rules(asker);
        let has_extensions = rules.implicit_members && rules.modules != Some(Modules::Java) && !rules.dynamic;
        let is_namespace = matches!(ty, Ty::Named(def, _) if self.def(*def).is(Kind::Module));
        if !has_extensions || self.skips_extensions || is_namespace || *ty == Ty::Nothing {
            return None;
        }
        let is_native = rules.modules == Some(Modules::NATIVE);
        let declared = self.reach(asker).map(|reach| self.declared(reach, name));
        let mut candidates: Vec<(DefRef, bool)> = Vec::new();
        for declaration in declared.iter().flat_map(|declared| declared.iter()) {
            let found = self.def(declaration.def);
            // A C++ class declares its members itself, but may leave a nested class to be defined outside.
            if self.extended_by(declaration.def) != UNKNOWN
                && found.spaces.meets(space)
                && (!is_native || found.sort.is_type())
            {
                candidates.extend(self.is_in_sight(declaration, asker).map(|is_sure| (declaration.def, is_sure)));
            }
        }
        let standard = self.named(self.prelude_of(asker)?, name);
        candidates.extend(
            standard
                .filter(|&it| self.extended_by(it) != UNKNOWN && self.def(it).spaces.meets(space))
                .map(|it| (it, true)),
        );

        let mut fitting: Vec<(u32, Hit)> = Vec::new();
        for (def, is_sure) in candidates {
            let fit = self.without_doubt(|this| this.nested(|this| this.extension_fit(def, ty, asker)).flatten());
            fitting.extend(fit.map(|(fit, hit)| (if is_sure { fit } else { fit.min(SURE_FIT - 1) }, hit)));
        }
        fitting.sort_by_key(|(fit, _)| Reverse(*fit));
        let is_sure = fitting.first()?.0 >= SURE_FIT;
        if !is_sure && (is_native || self.prelude_has_member(asker, name)) {
            return None;
        }
        let mut found = Found::default();
        for (fit, hit) in fitting.iter().filter(|(fit, _)| *fit >= SURE_FIT || !is_sure) {
            let is_outdone = fitting.iter().any(|(other, nearer)| other > fit && self.overrides(nearer.def, hit.def));
            found.hits.extend((!is_outdone).then(|| hit.clone()));
        }
        self.is_guess |= !is_sure;
        Some(found)
    }

    /// `None` when `asker` cannot see an extension, and else whether it surely can.
    fn is_in_sight(&self, extension: &Declaration<'db>, asker: Unit) -> Option<bool> {
        let (def, holder) = (extension.def, self.parent(extension.def));
        if def.unit == asker {
            return Some(true);
        }
        if self.def(holder).is(Kind::Impl) {
            return (!self.def(def).flags.has(Flags::PRIVATE) || self.def(def).sort.is_type()).then_some(true);
        }
        if self.def(def).flags.has(Flags::PRIVATE) {
            return None;
        }
        // The class around a C# extension method or a Scala implicit one is not itself imported.
        let is_wrapped = self.def(def).flags.has(Flags::RECEIVER) || self.def(holder).receiver != UNKNOWN;
        let outer = &extension.owner[..extension.owner.len().saturating_sub(usize::from(is_wrapped))];
        let (model, name, is_nested) = (self.model(asker), self.name(def), self.rules(asker).nested_namespaces);
        let opens = |it: DefRef| match self.def(it).sort {
            Sort::Item(Kind::Module) => {
                let own = self.path_of(it);
                own == outer || (is_nested && own.starts_with(outer))
            }
            Sort::Import => self.opened_by(it).iter().any(|path| match path.split_last() {
                _ if self.name(it) == WILDCARD => path == outer || *path == extension.owner,
                Some((last, rest)) => {
                    (*last == name || is_wrapped) && (rest == extension.owner || *path == extension.owner)
                }
                None => false,
            }),
            _ => false,
        };
        if model.defs().any(|(id, _)| opens(DefRef { unit: asker, id }))
            || self.shared_imports(asker).into_iter().any(opens)
        {
            return Some(true);
        }
        // One that is a member is seen wherever its class is a receiver.
        (self.def(holder).sort.is_type() && !self.def(def).flags.has(Flags::RECEIVER)).then_some(false)
    }

    fn extension_fit(&mut self, def: DefRef, ty: &Ty<'db>, asker: Unit) -> Option<(u32, Hit<'db>)> {
        let written = self.ty(def.unit, self.extended_by(def)).into_value();
        let wanted = match self.expand(&written) {
            Ty::Parameter(parameter) => self.bounds(parameter),
            other => other,
        };
        let takes_any = wanted == Ty::Unknown || self.type_name(&wanted).is_some_and(|it| TOP_TYPES.contains(&it));
        let is_imported = || self.named(DefRef::root(asker), self.name(def)).next().is_some();
        let fit = match ty {
            _ if takes_any && def.file().is_none() => SURE_FIT,
            _ if ty.is_vague() && def.file().is_none() => return None,
            Ty::Unknown => is_imported().then_some(1)?,
            Ty::OutsidePath(name) if self.type_name(&wanted) == Some(name) => EXACT_FIT,
            Ty::Foreign | Ty::OutsidePath(_) => 1,
            _ if takes_any => SURE_FIT,
            _ => self.fit(ty, &wanted)?,
        };
        let mut env = Env::new();
        let given = if matches!(ty, Ty::OutsidePath(_)) { Ty::Foreign } else { ty.clone() };
        self.unify(&written, &given, &mut env);
        // The function's own entry says that its receiver is given.
        env.push((def, given));
        Some((fit, Hit { def, env }))
    }

    /// An extension of the same name, where no member takes the arguments of a call.
    pub(super) fn extension_instead(
        &mut self,
        unit: Unit,
        callee: ExprId,
        members: &Found<'db>,
        arguments: List,
    ) -> Option<Found<'db>> {
        let model = self.model(unit);
        let callee = if let Expr::Apply { of, .. } = model.expr(callee) { of } else { callee };
        let Expr::Member { of, name, .. } = model.expr(callee) else { return None };
        let suits = |this: &mut Self, found: &Found<'db>| {
            this.without_doubt(|this| found.hits.iter().any(|hit| this.suits(hit, unit, model.list(arguments))))
        };
        let rules = self.rules(unit);
        let has_extensions = rules.overloads && rules.properties;
        if !has_extensions || !members.is_found() || suits(self, members) {
            return None;
        }
        let ty = self.ty(unit, of);
        let found = self.without_doubt(|this| this.by_extension(&ty, model.name(name), Spaces::CALL, unit))?;
        suits(self, &found).then_some(found)
    }

    /// Kotlin reads a Java class's `getSize()` as `size`, and `isEmpty()` as `isEmpty`.
    pub(super) fn java_getter(&mut self, ty: &Ty<'db>, name: &str, asker: Unit) -> Option<Found<'db>> {
        let class = match self.expand(ty) {
            Ty::Named(def, _) | Ty::Parameter(def) if def.file().is_some() => def,
            _ => return None,
        };
        let mut letters = name.chars();
        let getter = format!("get{}{}", letters.next()?.to_uppercase(), letters.as_str());
        let lineage = self.lineage(class);
        let layers = lineage.layers.iter().filter(|it| self.rules(it.def.unit).modules == Some(Modules::Java));
        let mut methods = layers.flat_map(|layer| self.named(layer.def, &getter).chain(self.named(layer.def, name)));
        let method = methods.find(|&it| self.def(it).is(Kind::Method) && self.def(it).parameters == 0)?;
        let mut found = self.member(ty, self.name(method), Spaces::CALL, asker);
        found.hits.retain(|hit| self.def(hit.def).parameters == 0);
        Some(found).filter(Found::is_found)
    }
}
