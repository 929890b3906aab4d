//! What type parameters stand for, going by a value that is given for them.

use super::resolver::Resolver;
use super::types::{Env, Hit, Miss, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{ExprId, Sort};
use crate::syntax::rules::Modules;

impl<'db> Resolver<'db> {
    /// Binds the type parameters in `pattern` so that it describes `actual`. The first binding of each stands.
    pub(super) fn unify(&mut self, pattern: &Ty<'db>, actual: &Ty<'db>, env: &mut Env<'db>) {
        if *actual == Ty::Nothing || !pattern.has_parameters() {
            return;
        }
        self.nested(|this| match pattern {
            Ty::Parameter(parameter) if this.is_type_parameter(*parameter) => {
                if *actual != Ty::Unknown && !env.iter().any(|(key, _)| key == parameter) {
                    env.push((*parameter, actual.clone()));
                    // `F: Fn() -> R` binds `R` as well.
                    let bounds = this.bounds(*parameter);
                    this.unify(&bounds, actual, env);
                }
            }
            Ty::Either(choices) => {
                let (bare, shaped): (Vec<&Ty>, Vec<&Ty>) =
                    choices.iter().partition(|it| matches!(it, Ty::Parameter(_)));
                shaped.into_iter().chain(bare).for_each(|choice| this.unify(choice, actual, env));
            }
            Ty::Named(def, _)
                if this.def(*def).is(Kind::TypeAlias) && !matches!(actual, Ty::Named(other, _) if other == def) =>
            {
                let expanded = this.underlying(pattern);
                this.unify(&expanded, actual, env);
            }
            // A class fits `new () => T`, and stands for its objects.
            Ty::Function(_) | Ty::Named(..) if this.is_class_for(pattern, actual) => {
                if let Some(constructor) = this.signature(pattern) {
                    let made = this.result(&constructor);
                    this.unify(&made, actual, env);
                }
            }
            Ty::Function(_) | Ty::Named(..)
                if matches!(pattern, Ty::Function(_)) || matches!(actual, Ty::Function(_)) =>
            {
                if let Some((expected, given)) = this.signature(pattern).zip(this.signature(actual)) {
                    let expected = this.result(&expected);
                    if expected.has_parameters() {
                        let given = this.result(&given);
                        this.unify(&expected, &given, env);
                    }
                }
            }
            _ => {
                let given = match (pattern, actual) {
                    (_, Ty::Foreign) => vec![Ty::Foreign; pattern.arguments().len()],
                    (Ty::Named(def, _), Ty::Named(other, arguments)) if def == other => arguments.to_vec(),
                    (Ty::Named(def, _), Ty::Outside(_, arguments)) if def.file().is_none() => arguments.to_vec(),
                    // The prelude's guard stands for the `Result` that holds it too.
                    (Ty::Named(def, _), Ty::Named(guard, arguments))
                        if def.file().or(guard.file()).is_none() && this.name(*guard) == "Guard" =>
                    {
                        arguments.to_vec()
                    }
                    (Ty::Named(def, _), _) => this.as_base(actual, *def).unwrap_or_default(),
                    _ => actual.arguments().to_vec(),
                };
                pattern.arguments().iter().zip(&given).for_each(|(pattern, actual)| this.unify(pattern, actual, env));
            }
        });
    }

    fn is_class_for(&mut self, pattern: &Ty<'db>, actual: &Ty<'db>) -> bool {
        let Ty::Named(class, _) = actual else { return false };
        let is_script = self.def(*class).is(Kind::Class) && self.rules(class.unit).modules == Some(Modules::Node);
        let is_base = |this: &mut Self| matches!(pattern, Ty::Named(base, _) if this.as_base(actual, *base).is_some());
        is_script && !is_base(self) && self.signature(pattern).is_some()
    }

    pub(super) fn payload(&mut self, unit: Unit, variant: ExprId, of: ExprId, index: usize) -> Ty<'db> {
        let (found, subject) = (self.find(unit, variant), self.ty(unit, of));
        let Some(hit) = found.hits.first() else {
            return if found.miss == Miss::Outside { Ty::Foreign } else { Ty::Unknown };
        };
        let def = match self.hit_type(&Hit { def: hit.def, env: Env::new() }) {
            Ty::Named(def, _) if self.def(hit.def).is(Kind::Impl) => def,
            _ => hit.def,
        };
        let whole = match self.def(def).sort {
            Sort::Item(Kind::Variant) => self.generic_self(self.parent(def)),
            sort if sort.is_callable() => self.result(&Hit { def, env: Env::new() }),
            _ => self.generic_self(def),
        };
        let mut env = Env::new();
        subject.choices().iter().for_each(|choice| self.unify(&whole, choice, &mut env));
        let field = self.defs(def, self.def(def).parameters).nth(index);
        field.map_or(Ty::Unknown, |field| self.hit_type(&Hit { def: field, env }))
    }
}
