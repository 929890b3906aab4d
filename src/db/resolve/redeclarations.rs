//! One thing that is written in several places of a declared namespace: a namespace itself, the parts of a partial or
//! reopened type, and a C++ function with its declarations.

use super::declarations::Reach;
use super::resolver::Resolver;
use super::types::DefRef;
use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort};
use crate::syntax::rules::Modules;

impl Resolver<'_> {
    /// The other places, in the order of their files.
    pub fn redeclarations(&self, def: DefRef) -> Vec<DefRef> {
        let (found, family) = (self.def(def), self.rules(def.unit).family());
        let can_recur = found.is(Kind::Module) || found.flags.has(Flags::PARTIAL) || self.is_declarable(def);
        let Some(family) = family.filter(|_| (can_recur || self.rules(def.unit).arities) && def.file().is_some())
        else {
            return Vec::new();
        };
        let declared = self.declared(Reach::Family(family), self.name(def));
        declared.iter().map(|it| it.def).filter(|&other| other != def && self.is_same_thing(def, other)).collect()
    }

    /// A function or variable that can be declared apart from its definition.
    fn is_declarable(&self, def: DefRef) -> bool {
        let found = self.def(def);
        let is_shared_field = found.flags.has(Flags::STATIC) || self.def(self.parent(def)).is(Kind::Impl);
        let is_item = match found.sort {
            Sort::Item(Kind::Field) => is_shared_field,
            sort => matches!(sort, Sort::Item(Kind::Function | Kind::Method | Kind::Constructor | Kind::Variable)),
        };
        is_item && self.rules(def.unit).family() == Some(Modules::NATIVE)
    }

    /// Whether two definitions of one name are the same thing.
    pub(super) fn redeclares(&self, a: DefRef, b: DefRef) -> bool {
        let (first, second) = (self.def(a), self.def(b));
        if first.is(Kind::Module) && second.is(Kind::Module) {
            return self.path_of(a) == self.path_of(b);
        }
        if first.flags.has(Flags::PARTIAL) && second.flags.has(Flags::PARTIAL) {
            return self.path_of(a) == self.path_of(b) && self.has_same_shape(a, b);
        }
        if self.rules(a.unit).arities && first.sort.is_callable() && second.sort.is_callable() {
            return self.parent(a) == self.parent(b) && self.parameter_count(a) == self.parameter_count(b);
        }
        let is_apart = |def: DefRef| self.def(self.parent(def)).is(Kind::Impl);
        let is_declared = (first.flags | second.flags).has(Flags::DECLARATION) || is_apart(a) != is_apart(b);
        if !(is_declared && self.is_declarable(a) && self.is_declarable(b)) {
            return false;
        }
        let is_file_private =
            |def: DefRef| self.def(def).flags.has(Flags::PRIVATE) && self.def(self.parent(def)).is(Kind::Module);
        let (own, other) = (self.path_of(a), self.path_of(b));
        // After `using namespace`, a definition spells only the end of its path.
        let is_same_place =
            own == other || (is_apart(a) && other.ends_with(&own)) || (is_apart(b) && own.ends_with(&other));
        let can_overload = self.rules(a.unit).overloads && self.rules(b.unit).overloads;
        is_same_place
            && (a.unit == b.unit || !(is_file_private(a) || is_file_private(b)))
            && (!can_overload || self.has_same_parameters(a, b))
    }

    /// Equal parameters, or only as many where aliases spell them differently and no overload could be meant instead.
    fn has_same_parameters(&self, a: DefRef, b: DefRef) -> bool {
        let count = self.parameter_count(a);
        let is_alone = |def: DefRef| {
            let siblings = self.named(self.parent(def), self.name(def));
            siblings.filter(|&it| self.parameter_count(it) == count).count() == 1
        };
        let is_member = self.def(self.parent(a)).sort.is_type() || self.def(self.parent(b)).sort.is_type();
        (self.overrides(a, b) && self.overrides(b, a))
            || (is_member && self.parameter_count(b) == count && is_alone(a) && is_alone(b))
    }

    /// Whether nothing in a use could tell two namesakes apart.
    pub(super) fn has_same_shape(&self, a: DefRef, b: DefRef) -> bool {
        let generics = |def: DefRef| self.model(def.unit).list(self.def(def).generics).len();
        let receiver = |def: DefRef| self.model(def.unit).last_name(self.def(def).receiver);
        let is_overload = self.def(a).sort.is_callable() && !(self.overrides(a, b) && self.overrides(b, a));
        generics(a) == generics(b) && receiver(a) == receiver(b) && !is_overload
    }
}
