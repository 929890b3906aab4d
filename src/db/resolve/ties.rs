//! The members of one name that must agree because a value of one type stands in for another.

use rustc_hash::FxHashSet;

use super::resolver::Resolver;
use super::types::{DefRef, Ty, Unit};
use crate::syntax::model::{Expr, ExprId, Spaces};
use crate::syntax::{Flow, Kind};

/// How far the comparison goes into members, arguments and signatures.
const MAX_DEPTH: u32 = 4;
const MAX_COMPARED_MEMBERS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    Same(DefRef, DefRef),
    /// An outside type supplies or demands the member.
    Fixed(DefRef),
    /// Outside code, which may or may not know the member, makes or takes the value.
    Doubtful(DefRef),
}

/// A search for the ties of one name in one file.
pub struct Ties<'a, 'db> {
    resolver: &'a mut Resolver<'db>,
    home: Unit,
    name: &'db str,
    compared: FxHashSet<(DefRef, DefRef)>,
    found: Vec<Tie>,
}

impl<'db> Resolver<'db> {
    pub fn ties(&mut self, home: Unit, name: &'db str) -> Ties<'_, 'db> {
        Ties { resolver: self, home, name, compared: FxHashSet::default(), found: Vec::new() }
    }

    pub fn has_outside_base(&mut self, def: DefRef) -> bool {
        self.begin();
        let lineage = self.lineage(def);
        !lineage.opaque.is_empty() || lineage.layers.iter().any(|layer| layer.def.file().is_none())
    }

    /// Its own members called `name`, and all that it inherits.
    pub fn namesakes_in(&mut self, def: DefRef, name: &str) -> Vec<DefRef> {
        self.lineage(def).layers.iter().flat_map(|layer| self.named(layer.def, name)).collect()
    }

    /// Whether a type derives from the outside one called `name`.
    pub fn derives_from_outside(&mut self, def: DefRef, name: &str) -> bool {
        self.begin();
        let lineage = self.lineage(def);
        lineage.opaque.contains(&name)
            || lineage.layers.iter().any(|it| it.def.file().is_none() && self.name(it.def) == name)
    }
}

impl<'db> Ties<'_, 'db> {
    pub fn of_flow(&mut self, flow: &Flow) -> Vec<Tie> {
        self.resolver.begin();
        let [given, expected] = [flow.given, flow.expected].map(|expr| self.resolver.ty(self.home, expr));
        self.relate(&given, &expected.into_value(), 0);
        // A cast asks whether a value has the members, and promises nothing.
        let softened = |tie| if let (Tie::Fixed(def), true) = (tie, flow.is_cast) { Tie::Doubtful(def) } else { tie };
        self.found.drain(..).map(softened).collect()
    }

    /// For a use of the member: the outside types that it is taken from, and the members that `(ours || Outside).name`
    /// shares with an outside value.
    pub fn of_use(&mut self, expr: ExprId) -> (Vec<&'db str>, Vec<Tie>) {
        let model = self.resolver.model(self.home);
        let member = if let Expr::Call { callee, .. } = model.expr(expr) { callee } else { expr };
        let Expr::Member { of, .. } = model.expr(member) else { return Default::default() };
        self.resolver.begin();
        let receiver = self.resolver.ty(self.home, of);
        let (choices, mut outside, mut ties) = (self.widened(&receiver), Vec::new(), Vec::new());
        let alternatives = if let Expr::Either(list) = model.expr(of) { model.list(list) } else { &[] };
        let may_be_outside =
            alternatives.iter().any(|&it| matches!(self.resolver.ty(self.home, it), Ty::OutsidePath(_)));
        for choice in &choices {
            match choice {
                Ty::Outside(name, _) => outside.push(*name),
                Ty::Named(def, _) if def.file().is_none() => outside.push(self.resolver.name(*def)),
                Ty::Super(class)
                    if self.members(&Ty::named(*class)).len() == 1 && self.resolver.has_outside_base(*class) =>
                {
                    ties.extend(self.resolver.named(*class, self.name).map(Tie::Fixed));
                }
                _ if may_be_outside => {
                    ties.extend(self.members(choice).into_iter().map(Tie::Fixed));
                }
                _ => {}
            }
        }
        (outside, ties)
    }

    fn widened(&mut self, ty: &Ty<'db>) -> Vec<Ty<'db>> {
        let bounded = |ty: &Ty<'db>| if let Ty::Parameter(def) = ty { self.resolver.bounds(*def) } else { ty.clone() };
        let bounded = Ty::either(ty.choices().iter().map(bounded).collect::<Vec<_>>());
        self.resolver.expand(&bounded).choices().to_vec()
    }

    fn members(&mut self, ty: &Ty<'db>) -> Vec<DefRef> {
        match ty {
            Ty::Named(def, _) if !self.resolver.def(*def).is(Kind::Module) => {
                self.resolver.namesakes_in(*def, self.name)
            }
            _ => Vec::new(),
        }
    }

    fn relate(&mut self, given: &Ty<'db>, expected: &Ty<'db>, depth: u32) {
        if depth > MAX_DEPTH || given == expected {
            return;
        }
        let wanted = self.widened(expected);
        for given in self.widened(given).iter().filter(|it| !wanted.contains(it)) {
            // Of a union, a value takes the choice that it derives from, if there is one.
            let as_base = |it: &Ty<'db>| match it {
                Ty::Named(base, arguments) => Some((self.resolver.as_base(given, *base)?, arguments.clone())),
                _ => None,
            };
            match wanted.iter().find_map(as_base) {
                Some((given, expected)) => self.relate_each(&given, &expected, depth),
                None => wanted.iter().for_each(|it| self.compare(given, it, depth, wanted.len() == 1)),
            }
        }
    }

    fn relate_each(&mut self, given: &[Ty<'db>], expected: &[Ty<'db>], depth: u32) {
        given.iter().zip(expected).for_each(|(given, expected)| self.relate(given, expected, depth + 1));
    }

    fn compare(&mut self, given: &Ty<'db>, expected: &Ty<'db>, depth: u32, is_only_choice: bool) {
        let is_typed = !self.resolver.rules(self.home).dynamic;
        let is = |this: &Self, def: &DefRef, kind| this.resolver.def(*def).is(kind);
        match (given, expected) {
            // Such as `string`, which a test has narrowed away.
            (Ty::Outside(name, _), _) | (_, Ty::Outside(name, _)) if name.starts_with(char::is_lowercase) => {}
            (Ty::Function(_), _) | (_, Ty::Function(_)) => self.compare_signatures(given, expected, depth),
            (Ty::Tuple(given), Ty::Tuple(expected)) => self.relate_each(given, expected, depth),
            (Ty::Foreign, Ty::Tuple(expected)) => expected.iter().for_each(|it| self.relate(given, it, depth + 1)),
            (Ty::Named(own, _), Ty::Named(other, _)) if self.compared.insert((*own, *other)) => {
                let (own, wanted) = (self.members(given), self.members(expected));
                let pairs = own.iter().flat_map(|&a| wanted.iter().map(move |&b| (a, b)));
                self.found.extend(pairs.filter_map(|(a, b)| match (a.file(), b.file()) {
                    (Some(_), Some(_)) => Some(Tie::Same(a, b)),
                    (Some(_), None) => is_only_choice.then_some(Tie::Fixed(a)),
                    (None, _) => is_only_choice.then_some(Tie::Fixed(b)),
                }));
                if !is_typed {
                    self.compare_members(given, expected, *other, depth);
                }
            }
            (Ty::Foreign | Ty::Outside(..) | Ty::OutsidePath(_), Ty::Named(def, _))
                if is_only_choice && (is(self, def, Kind::Interface) || !is_typed && is(self, def, Kind::Struct)) =>
            {
                // Where types are optional, what outside code returns is often `any`, or ours handed back.
                let tie = if is_typed { Tie::Fixed } else { Tie::Doubtful };
                let members = self.members(expected);
                self.found.extend(members.into_iter().map(tie));
            }
            // Outside functions take all sorts of values to print or keep them, but a literal is made for its place.
            (Ty::Named(def, _), Ty::Foreign | Ty::Outside(..))
                if depth == 0 && (*expected != Ty::Foreign || self.resolver.name(*def).is_empty()) =>
            {
                let mut members = self.members(given);
                members
                    .retain(|it| !is_typed || is(self, it, Kind::Method) && self.name.starts_with(char::is_uppercase));
                // Who is given a literal's method means to call it.
                let is_called =
                    |it: DefRef| !is_typed && self.resolver.name(*def).is_empty() && is(self, &it, Kind::Method);
                let ties: Vec<Tie> = members
                    .into_iter()
                    .map(|it| if is_called(it) { Tie::Fixed(it) } else { Tie::Doubtful(it) })
                    .collect();
                self.found.extend(ties);
            }
            _ => {}
        }
    }

    fn compare_members(&mut self, given: &Ty<'db>, expected: &Ty<'db>, wanted: DefRef, depth: u32) {
        let layers = self.resolver.lineage(wanted);
        let members = layers.layers.iter().filter(|it| it.def.file().is_some());
        let members = members.flat_map(|layer| self.resolver.members_of(layer.def)).take(MAX_COMPARED_MEMBERS);
        let mut names: Vec<&'db str> = members.map(|member| self.resolver.name(member)).collect();
        names.dedup();
        for name in names {
            self.resolver.begin();
            let [own, other] = [given, expected].map(|ty| self.resolver.member(ty, name, Spaces::ORDINARY, self.home));
            if own.is_found() {
                let (own, other) = (self.resolver.type_of(&own), self.resolver.type_of(&other));
                self.relate(&own, &other, depth + 1);
            }
        }
    }

    fn compare_signatures(&mut self, given: &Ty<'db>, expected: &Ty<'db>, depth: u32) {
        let Some((own, wanted)) = self.resolver.signature(given).zip(self.resolver.signature(expected)) else { return };
        let results = [&own, &wanted].map(|function| self.resolver.result(function));
        self.relate(&results[0], &results[1], depth + 1);
        for index in 0..self.resolver.parameter_count(own.def) {
            let parameters = [&wanted, &own].map(|function| self.resolver.parameter_type(function, index));
            self.relate(&parameters[0], &parameters[1], depth + 1);
        }
    }
}
