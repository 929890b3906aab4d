//! What is left of a type once a test has proved something of its value.

use super::resolver::Resolver;
use super::types::{Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Spaces, Step};

/// The outside types that say what a function's result proves.
const GUARDS: [&str; 2] = ["TypeGuard", "TypeIs"];

/// The type that the result of a type guard proves.
pub(super) fn proved<'db>(result: &Ty<'db>) -> Ty<'db> {
    match result {
        Ty::Outside(name, arguments) if GUARDS.contains(name) => arguments.first().cloned().unwrap_or(Ty::Unknown),
        _ => Ty::Unknown,
    }
}

impl<'db> Resolver<'db> {
    pub(super) fn narrow(&mut self, unit: Unit, of: ExprId, proof: ExprId) -> Ty<'db> {
        let model = self.model(unit);
        if let Expr::Tagged { name, value, is_equal } = model.expr(proof) {
            let (whole, value) = (self.ty(unit, of), self.without_doubt(|this| this.ty(unit, value)));
            return self.with_tag(whole, model.name(name), &value, is_equal, unit);
        }
        let is_guard = matches!(model.expr(proof), Expr::Step { step: Step::Proved, .. });
        let proved = if is_guard { self.without_doubt(|this| this.ty(unit, proof)) } else { self.ty(unit, proof) };
        let narrow = match proved.into_value() {
            Ty::Tuple(choices) if !is_guard => Ty::either(choices.iter().cloned()),
            ty if ty.choices().iter().all(Ty::is_vague) => return self.ty(unit, of),
            narrow if is_guard => narrow,
            narrow if matches!(model.expr(proof), Expr::Step { .. }) => return narrow,
            narrow => self.made_by(&narrow, unit).unwrap_or(narrow),
        };
        let kept = self.without_doubt(|this| {
            let whole = this.ty(unit, of);
            this.deriving(&whole, &narrow)
        });
        kept.unwrap_or(narrow)
    }

    /// The choices of `whole` that are a `narrow` already. They may say more, such as its type arguments.
    fn deriving(&mut self, whole: &Ty<'db>, narrow: &Ty<'db>) -> Option<Ty<'db>> {
        let Ty::Named(base, _) = narrow else { return None };
        let mut choices = self.expand(whole).choices().to_vec();
        choices.retain(|choice| self.as_base(choice, *base).is_some());
        (!choices.is_empty()).then(|| Ty::either(choices))
    }

    /// The choices of a union whose field `name` can be `value`, or can be something else.
    fn with_tag(&mut self, whole: Ty<'db>, name: &'db str, value: &Ty<'db>, is_equal: bool, unit: Unit) -> Ty<'db> {
        let Some(value) = self.as_tag(value) else { return whole };
        let Ty::Either(choices) = self.expand(&whole) else { return whole };
        let fits = |choice: &&Ty<'db>| {
            let field = self.without_doubt(|this| {
                let field = this.member(choice, name, Spaces::VALUE, unit);
                let field = this.type_of(&field);
                this.expand(&field)
            });
            field.choices().iter().any(|it| self.as_tag(it).is_none_or(|tag| (tag == value) == is_equal))
        };
        let kept: Vec<Ty> = choices.iter().filter(fits).cloned().collect();
        if kept.is_empty() { whole } else { Ty::either(kept) }
    }

    /// The one value of a literal's type or of a variant, by its name.
    fn as_tag(&self, ty: &Ty<'db>) -> Option<&'db str> {
        match ty {
            Ty::Named(def, _) if self.def(*def).is(Kind::Variant) => Some(self.name(*def)),
            Ty::Outside(text @ ("true" | "false"), _) => Some(text),
            Ty::Outside(text, _) if !text.starts_with(char::is_alphabetic) => Some(text.trim_matches(['"', '\''])),
            _ => None,
        }
    }
}
