//! Which overload a call means: how well its arguments fit each one.

use super::resolver::Resolver;
use super::types::{DefRef, Hit, Ty, Unit};
use crate::syntax::model::{Expr, ExprId, Flags, List};
use crate::syntax::rules::Modules;

/// Each converts to those after it.
const NUMBERS: [&str; 7] = ["byte", "short", "char", "int", "long", "float", "double"];
const BOXED_NUMBERS: [&str; 8] = ["Byte", "Short", "Integer", "Long", "Float", "Double", "BigInteger", "BigDecimal"];
pub(super) const EXACT_FIT: u32 = 100;
/// The types to which any value can be passed.
pub(super) const TOP_TYPES: [&str; 5] = ["Object", "object", "Any", "AnyRef", "AnyObject"];

impl<'db> Resolver<'db> {
    /// The overloads that fit best: by the number of arguments, then by those types that are known.
    pub(super) fn choose(
        &mut self,
        mut overloads: Vec<Hit<'db>>,
        unit: Unit,
        arguments: List,
        skip: Option<usize>,
    ) -> Vec<Hit<'db>> {
        let arguments = self.model(unit).list(arguments);
        let is_callable = |hit: &Hit| {
            let def = self.def(hit.def);
            def.sort.is_callable() || (def.sort.is_type() && def.parameters != 0 && self.rules(unit).overloads)
        };
        // A function comes before a variable or a type of its name, if it fits.
        if overloads.len() > 1 && self.rules(unit).declares_namespaces() && !overloads.iter().all(is_callable) {
            let fits = overloads.iter().any(|hit| is_callable(hit) && self.takes(hit, unit, arguments));
            overloads.retain(|hit| is_callable(hit) == fits);
        }
        if overloads.len() < 2 || !overloads.iter().all(is_callable) {
            return overloads;
        }
        let mut fitting: Vec<Hit> = overloads.iter().filter(|hit| self.takes(hit, unit, arguments)).cloned().collect();
        if fitting.len() < 2 {
            return if fitting.is_empty() { overloads } else { fitting };
        }
        // The body that serves several signatures is not itself one of them.
        if self.rules(unit).dynamic && fitting.iter().any(|hit| self.def(hit.def).flags.has(Flags::DECLARATION)) {
            let is_body = |hit: &Hit| {
                !self.def(hit.def).flags.has(Flags::DECLARATION)
                    && overloads.iter().any(|other| other.def != hit.def && self.is_same_thing(other.def, hit.def))
            };
            fitting.retain(|hit| !is_body(hit));
        }
        let given: Vec<Ty> = (arguments.iter().enumerate())
            .map(|(index, &it)| {
                let is_closure =
                    matches!(self.model(unit).expr(it), Expr::Def(id) if self.model(unit).def(id).sort.is_callable());
                if skip == Some(index) && !is_closure { Ty::Unknown } else { self.ty(unit, it).into_value() }
            })
            .collect();
        let scores: Vec<Option<u32>> = (fitting.iter())
            .map(|hit| {
                let own = self.own_arguments(hit, arguments);
                let is_fixed =
                    !self.defs(hit.def, self.def(hit.def).parameters).any(|it| self.def(it).flags.has(Flags::VARIADIC));
                // An array can stand for all that a last parameter collects.
                let is_array =
                    given.last().is_some_and(|last| self.type_name(last) == Some(self.rules(unit).list_type));
                let passes_array =
                    !is_fixed && is_array && self.rules(unit).overloads && self.parameter_count(hit.def) == own.len();
                let fits = given[given.len() - own.len()..].iter().enumerate().map(|(index, given)| {
                    if passes_array && index + 1 == own.len() {
                        return Some(2 * EXACT_FIT);
                    }
                    let position = self.position(hit.def, unit, own, index)?;
                    let expected = self.parameter_type(hit, position);
                    self.fit(given, &expected)
                });
                let total = fits.sum::<Option<u32>>()?;
                // Other things being equal, the one that needs no defaults is meant.
                let is_filled = self.rules(unit).overloads && self.parameter_count(hit.def) == own.len();
                Some(2 * (total + if is_fixed { EXACT_FIT } else { 0 }) + u32::from(is_filled))
            })
            .collect();
        let best = scores.iter().copied().max().flatten();
        let is_sure =
            scores.iter().flatten().count() == 1 || !given.iter().any(|it| matches!(it, Ty::Unknown | Ty::Foreign));
        self.is_guess |= self.rules(unit).overloads && !is_sure;
        fitting.into_iter().zip(scores).filter(|(_, score)| *score == best).map(|(hit, _)| hit).collect()
    }

    /// No overload in sight takes that many arguments, and the class has a base that is out of sight.
    pub(super) fn is_meant_for_outside_base(&mut self, overloads: &[Hit<'db>], count: usize) -> bool {
        let Some(first) =
            overloads.first().map(|hit| hit.def).filter(|def| def.file().is_some() && self.rules(def.unit).overloads)
        else {
            return false;
        };
        let is_member = self.def(first).sort.is_callable() && self.def(self.parent(first)).sort.is_type();
        if overloads.iter().any(|hit| self.accepts(hit.def, count)) || !is_member {
            return false;
        }
        let lineage = self.lineage(self.parent(first));
        !lineage.opaque.is_empty() || lineage.layers.iter().any(|layer| layer.def.file().is_none())
    }

    /// Whether nothing known about the arguments rules a function out.
    pub(super) fn suits(&mut self, function: &Hit<'db>, unit: Unit, arguments: &[ExprId]) -> bool {
        if !self.def(function.def).sort.is_callable() {
            return true;
        }
        let own = self.own_arguments(function, arguments);
        self.takes(function, unit, arguments)
            && (0..own.len()).all(|index| {
                let position = self.position(function.def, unit, own, index).unwrap_or(index);
                let (given, expected) =
                    (self.ty(unit, own[index]).into_value(), self.parameter_type(function, position));
                self.fit(&given, &expected).is_some()
            })
    }

    /// Whether the number and the names of the arguments suit a function.
    fn takes(&self, function: &Hit<'db>, unit: Unit, arguments: &[ExprId]) -> bool {
        let (arguments, model) = (self.own_arguments(function, arguments), self.model(unit));
        let suits = |index: usize| {
            let Some(position) = self.position(function.def, unit, arguments, index) else { return false };
            let parameter = self.defs(function.def, self.def(function.def).parameters).nth(position);
            let needs_label = parameter.and_then(|it| self.label(it)).is_some_and(|label| label != "_");
            match model.expr(arguments[index]) {
                Expr::Labelled { .. } => true,
                Expr::Def(id) if model.def(id).sort.is_callable() => true,
                _ => !needs_label,
            }
        };
        self.accepts(function.def, arguments.len()) && (0..arguments.len()).all(suits)
    }

    fn accepts(&self, function: DefRef, count: usize) -> bool {
        let flags = || self.defs(function, self.def(function).parameters).map(|it| self.def(it).flags);
        let required = flags().filter(|flags| !flags.has(Flags::OPTIONAL | Flags::VARIADIC)).count();
        required <= count && (count <= flags().count() || flags().any(|flags| flags.has(Flags::VARIADIC)))
    }

    /// How well a value suits a parameter. `None` when it cannot be passed.
    pub(super) fn fit(&mut self, given: &Ty<'db>, expected: &Ty<'db>) -> Option<u32> {
        let given = match given {
            Ty::Parameter(parameter) => self.bounds(*parameter),
            other => other.clone(),
        };
        let (given, expected) = (self.expand(&given), self.expand(expected));
        let mut best = None;
        for given in given.choices() {
            for expected in expected.choices() {
                best = best.max(self.single_fit(given, expected));
            }
        }
        best
    }

    fn single_fit(&mut self, given: &Ty<'db>, expected: &Ty<'db>) -> Option<u32> {
        let ours = |ty: &Ty| matches!(ty, Ty::Named(def, _) if def.file().is_some());
        if let Ty::Function(wanted) = expected
            && let Some(wanted) = wanted.first().filter(|it| self.rules(it.def.unit).declares_namespaces())
        {
            let count = self.parameter_count(wanted.def);
            return match given {
                Ty::Function(hits) => hits.iter().any(|hit| self.accepts(hit.def, count)).then_some(EXACT_FIT),
                Ty::Named(..) => None,
                _ => Some(2),
            };
        }
        let Some(wanted) = self.type_name(expected).filter(|name| !TOP_TYPES.contains(name)) else {
            return Some(if matches!((given, expected), (Ty::Function(_), Ty::Function(_))) { EXACT_FIT } else { 2 });
        };
        let rank = |name: &str| NUMBERS.iter().position(|number| *number == name);
        let is_primitive = |name: &str| rank(name).is_some() || name == "boolean";
        if let Ty::Function(closure) = given {
            let count = |this: &Self, hit: &Hit| this.defs(hit.def, this.def(hit.def).parameters).count();
            return match self.signature(expected) {
                Some(signature) if self.rules(signature.def.unit).dynamic => Some(EXACT_FIT),
                Some(signature)
                    if closure.iter().any(|hit| {
                        count(self, hit) == count(self, &signature)
                            || self.def(hit.def).receiver != 0 && self.accepts(hit.def, count(self, &signature))
                    }) =>
                {
                    Some(EXACT_FIT)
                }
                Some(_) => closure.first().filter(|hit| !self.name(hit.def).is_empty()).map(|_| 10),
                None => (matches!(expected, Ty::Outside(..)) && !is_primitive(wanted)).then_some(10),
            };
        }
        let Some(name) = self.type_name(given) else {
            return (*given != Ty::Nothing || !is_primitive(wanted))
                .then_some(if *given == Ty::Foreign && ours(expected) { 1 } else { 2 });
        };
        if name == wanted && ours(given) == ours(expected) {
            let inner = given.arguments().first().zip(expected.arguments().first());
            let inner = inner.and_then(|(given, expected)| self.nested(|this| this.fit(given, expected)));
            return Some(if inner == Some(None) { 3 } else { EXACT_FIT });
        }
        let is_number = (rank(name).is_some() && name != "char") || BOXED_NUMBERS.contains(&name);
        if wanted == "Number" && is_number {
            return Some(15);
        }
        if is_primitive(name) || is_primitive(wanted) {
            let is_boxed = |a: &str, b: &str| is_primitive(a) && b.to_lowercase().starts_with(a);
            return match rank(name).zip(rank(wanted)) {
                Some((from, to)) => (from < to).then(|| 50 - (to - from) as u32),
                None => (is_boxed(name, wanted) || is_boxed(wanted, name)).then_some(20),
            };
        }
        let is_thrown = |name: &str| ["Throwable", "Exception", "Error"].iter().any(|suffix| name.ends_with(suffix));
        if is_thrown(wanted) && !is_thrown(name) && !ours(given) {
            return None;
        }
        let is_final = ["Boolean", "Character", "Class"].contains(&wanted) || BOXED_NUMBERS.contains(&wanted);
        if (is_final && !ours(expected) || name == "Object")
            && self.home.is_some_and(|it| self.rules(Unit::File(it)).modules == Some(Modules::Java))
        {
            return None;
        }
        let Ty::Named(def, _) = given else {
            return (!ours(expected) && wanted != "String" && wanted != "Array").then_some(3);
        };
        let lineage = self.lineage(*def);
        let distance = match expected {
            Ty::Named(base, _) => lineage.layers.iter().position(|layer| layer.def == *base),
            _ => lineage.opaque.iter().position(|base| *base == wanted).map(|at| at + lineage.layers.len()),
        };
        let may_fit = self.rules(def.unit).dynamic || (!ours(expected) && (!ours(given) || !lineage.opaque.is_empty()));
        let is_closed = ["String", "Array"].iter().any(|closed| *closed == wanted || *closed == name);
        distance.map(|distance| 60 - distance.min(30) as u32).or((may_fit && !is_closed).then_some(1))
    }
}
