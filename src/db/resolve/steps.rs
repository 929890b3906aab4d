//! From a container to what it holds: elements, keys, awaited and unwrapped values.

use super::narrowing;
use super::resolver::Resolver;
use super::types::{Hit, Ty, Unit};
use crate::syntax::model::{ExprId, Spaces, Step};

/// The prelude's types whose argument a loop yields.
const ITERABLES: [&str; 3] = ["Iterable", "IEnumerable", "Sequence"];

impl<'db> Resolver<'db> {
    pub(super) fn step(&mut self, unit: Unit, of: ExprId, step: Step) -> Ty<'db> {
        if let Step::Argument(index) = step {
            return self.argument_type(unit, of, usize::from(index));
        }
        let ty = self.ty(unit, of);
        if let (Step::Pick(0), false) = (step, matches!(ty.choices()[0], Ty::Tuple(_))) {
            return ty;
        }
        let choices: Vec<Ty> = self.underlying(&ty).choices().iter().map(|ty| self.step_from(ty, step, unit)).collect();
        // Of `handler | options`, only one can be called.
        let is_call = matches!(step, Step::Parameter(_) | Step::Result | Step::Receiver)
            && choices.iter().any(|it| !it.is_vague());
        Ty::either(choices.into_iter().filter(|it| !is_call || !it.is_vague()))
    }

    pub(super) fn step_from(&mut self, ty: &Ty<'db>, step: Step, unit: Unit) -> Ty<'db> {
        let rules = self.rules(unit);
        match (step, ty) {
            (_, Ty::Unknown | Ty::Foreign | Ty::Nothing) => ty.clone(),
            (Step::Nth(index) | Step::Pick(index), Ty::Tuple(items)) => {
                items.get(usize::from(index)).cloned().unwrap_or(Ty::Unknown)
            }
            (Step::Pick(_), _) | (Step::Argument(_), _) => Ty::Foreign,
            (Step::Nth(_), _) if rules.dynamic => self.element(ty, unit),
            (Step::Nth(index), Ty::Named(def, _)) if rules.properties && self.def(*def).parameters != 0 => {
                self.positional_field(ty, index, unit)
            }
            // A structured binding takes the fields of a `pair`.
            (Step::Nth(index @ 0..2), _) if self.type_name(ty) == Some("pair") => {
                ty.arguments().get(usize::from(index)).cloned().unwrap_or(Ty::Unknown)
            }
            (Step::Nth(_), _) if self.has_elements(ty) => self.index(ty, unit),
            // C's declarators do not say that a variable is an array.
            (Step::Nth(_), _) if rules.prelude.is_none() => ty.clone(),
            (Step::Nth(_), _) => Ty::Unknown,
            (Step::Proved, _) => narrowing::proved(ty),
            (Step::Element, _) => self.element(ty, unit),
            (Step::Key, _) if self.type_name(ty) == Some(rules.list_type) => Ty::Outside("int", [].into()),
            (Step::Key | Step::Try, _) => self.held(ty, |arguments| arguments.first()),
            (Step::Enter, _) => {
                let entered = rules.protocols.enter.iter().find_map(|name| self.protocol(ty, name, unit));
                match entered {
                    Some(entered) => self.step_from(&entered, Step::Await, unit),
                    // A generator that a decorator has made a context manager.
                    None if self.has_elements(ty) => self.element(ty, unit),
                    None => Ty::Foreign,
                }
            }
            (Step::Await, _) => match self.protocol(ty, rules.protocols.awaited, unit) {
                Some(output) => output,
                None if rules.dynamic && self.type_name(ty) != Some(rules.future_type) => ty.clone(),
                None => self.held(ty, |arguments| arguments.first()),
            },
            (Step::Parameter(index), _) => match self.signature(ty) {
                Some(signature) => self.parameter_type(&signature, usize::from(index)),
                None => vague(ty),
            },
            (Step::Receiver, _) => match self.signature(ty) {
                Some(Hit { def, env }) => self.ty(def.unit, self.def(def).receiver).substitute(&env).into_value(),
                None => Ty::Unknown,
            },
            (Step::Pointee, _) => {
                self.without_doubt(|this| this.protocol(ty, rules.protocols.arrow, unit)).unwrap_or_else(|| ty.clone())
            }
            (Step::Result, _) => self.signature(ty).map_or_else(|| vague(ty), |signature| self.result(&signature)),
        }
    }

    /// What a protocol's member stands for or returns, if the type has it.
    pub(super) fn protocol(&mut self, ty: &Ty<'db>, name: &'static str, unit: Unit) -> Option<Ty<'db>> {
        if name.is_empty() {
            return None;
        }
        let space = if name.starts_with(char::is_uppercase) { Spaces::TYPE } else { Spaces::CALL };
        let hit = self.member(ty, name, space, unit).hits.into_iter().next()?;
        Some(self.hit_type(&hit).into_value())
    }

    /// One of the type arguments of the standard container that `ty` is or extends.
    fn held(&mut self, ty: &Ty<'db>, pick: for<'a> fn(&'a [Ty<'db>]) -> Option<&'a Ty<'db>>) -> Ty<'db> {
        // The arguments of an object type are those of whatever it stands in.
        if self.type_name(ty) == Some("") {
            return Ty::Unknown;
        }
        let standard = self.layer_where(ty, &|this, layer| layer.file().is_none() && this.def(layer).generics != 0);
        let list_type = self.home.map(|home| self.rules(Unit::File(home)).list_type);
        let is_list = matches!(ty, Ty::Outside(name, _) if Some(*name) == list_type);
        self.is_guess |= standard.is_none() && !ty.arguments().is_empty() && !is_list;
        let held = pick(standard.as_deref().unwrap_or(ty.arguments())).cloned();
        held.map_or_else(|| vague(ty), |held| if held == Ty::Nothing { Ty::Unknown } else { held })
    }

    pub(super) fn has_elements(&mut self, ty: &Ty<'db>) -> bool {
        matches!(self.underlying(ty), Ty::Named(def, arguments) if def.file().is_none() && !arguments.is_empty())
    }

    /// Looks through the standard smart pointers.
    fn pointee(&mut self, ty: &Ty<'db>, unit: Unit) -> Option<Ty<'db>> {
        let is_standard = matches!(ty, Ty::Named(def, _) if def.file().is_none());
        if is_standard { self.protocol(ty, self.rules(unit).protocols.target, unit) } else { None }
    }

    fn element(&mut self, ty: &Ty<'db>, unit: Unit) -> Ty<'db> {
        if let Some(pointee) = self.pointee(ty, unit) {
            return self.nested(|this| this.element(&pointee, unit)).unwrap_or(Ty::Unknown);
        }
        if let Ty::Tuple(items) = ty {
            return Ty::either(items.iter().cloned());
        }
        let name = self.rules(unit).protocols.element;
        let is_standard = matches!(ty, Ty::Named(def, _) if def.file().is_none() && !ty.arguments().is_empty());
        match if is_standard { None } else { self.protocol(ty, name, unit) } {
            Some(item) if name.starts_with(char::is_uppercase) => item,
            Some(iterator) => self.held(&iterator, |arguments| arguments.first()),
            None => match self
                .layer_where(ty, &|this, layer| layer.file().is_none() && ITERABLES.contains(&this.name(layer)))
            {
                Some(arguments) => arguments.first().filter(|it| **it != Ty::Nothing).cloned().unwrap_or(Ty::Unknown),
                None => self.held(ty, |arguments| arguments.last()),
            },
        }
    }

    pub(super) fn index(&mut self, ty: &Ty<'db>, unit: Unit) -> Ty<'db> {
        if let Some(pointee) = self.pointee(ty, unit) {
            return self.nested(|this| this.index(&pointee, unit)).unwrap_or(Ty::Unknown);
        }
        let name = self.rules(unit).protocols.index;
        let choices: Vec<Ty> = (self.underlying(ty).choices().iter())
            .map(|ty| match ty {
                Ty::Unknown | Ty::Foreign | Ty::Nothing => ty.clone(),
                Ty::Tuple(items) => Ty::either(items.iter().cloned()),
                // A plain pointer has the type of what it points to.
                _ if !self.rules(unit).protocols.arrow.is_empty() => {
                    self.protocol(ty, name, unit).unwrap_or_else(|| ty.clone())
                }
                _ => self.protocol(ty, name, unit).unwrap_or_else(|| self.held(ty, |arguments| arguments.last())),
            })
            .collect();
        Ty::either(choices)
    }
}

/// What comes out of a type whose contents are not known.
fn vague<'db>(ty: &Ty<'db>) -> Ty<'db> {
    if matches!(ty, Ty::Outside(..) | Ty::OutsidePath(_)) { Ty::Foreign } else { Ty::Unknown }
}
