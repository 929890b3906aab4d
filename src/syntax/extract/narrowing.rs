//! What a test proves of a name, and where that holds.

use rustc_hash::FxHashMap;

use super::lower::Lowering;
use super::marks::{Mark, Marks};
use super::scopes::Regions;
use crate::syntax::model::{Expr, ExprId, Step};
use crate::syntax::query::{Op, Part, Tag};
use crate::text::Span;

/// How many parts of one condition are looked at.
const MAX_PARTS: usize = 24;
/// How many of the tests around a use count.
const MAX_PROOFS: usize = 4;

#[derive(Clone, Copy)]
pub struct Narrowing<'a> {
    /// A name, or a path such as `self.a`.
    subject: &'a str,
    proof: Proof,
    /// Where the subject gets another value.
    until: u32,
}

#[derive(Clone, Copy)]
enum Proof {
    Type(Span),
    /// A call, which proves something if it is that of a type guard.
    Guard(Span),
    Field {
        name: Span,
        value: Span,
        is_equal: bool,
    },
}

pub fn regions<'a>(marks: &'a Marks<'a>) -> Regions<Narrowing<'a>> {
    let mut tests: FxHashMap<Span, &Mark> = FxHashMap::default();
    for test in marks.all.iter().filter(|mark| mark.tag == Tag::Test) {
        tests.entry(test.span).or_insert(test);
    }
    let (mut tested, mut stated) = (Vec::new(), Vec::new());
    for mark in marks.all.iter().filter(|mark| mark.tag == Tag::Narrow) {
        let region = Span { start: mark.part(Part::Body).map_or(mark.span.start, |exit| exit.end), ..mark.span };
        let narrowing =
            |(subject, proof)| (region, Narrowing { subject: marks.slice(subject), proof, until: u32::MAX });
        match mark.part(Part::Condition) {
            Some(condition) => tested.extend(proved(marks, &tests, condition, !is_negated(mark)).map(narrowing)),
            None => stated.extend(proof_of(mark, true).map(narrowing)),
        }
    }
    end_at_writes(marks, &mut tested);
    stated.append(&mut tested);
    Regions::new(stated)
}

fn is_negated(mark: &Mark) -> bool {
    mark.settings.name == Some("not")
}

/// What follows when `condition` is `outcome`.
fn proved(
    marks: &Marks,
    tests: &FxHashMap<Span, &Mark>,
    condition: Span,
    outcome: bool,
) -> impl Iterator<Item = (Span, Proof)> {
    let (mut open, mut proofs) = (vec![(condition, outcome)], Vec::new());
    for _ in 0..MAX_PARTS {
        let Some((span, outcome)) = open.pop() else { break };
        let Some(test) = tests.get(&span) else {
            let parentheses = marks.expr(span).filter(|(op, _)| *op == Op::Same && marks.slice(span).starts_with('('));
            open.extend(parentheses.and_then(|(_, mark)| mark.part(Part::Of)).map(|inner| (inner, outcome)));
            continue;
        };
        let outcome = outcome != is_negated(test);
        // A false `and` or a true `or` says nothing of either side.
        if test.settings.name != Some(if outcome { "or" } else { "and" }) {
            open.extend(test.parts(Part::Item).map(|part| (part, outcome)));
        }
        proofs.extend(proof_of(test, outcome));
    }
    proofs.into_iter()
}

fn proof_of(test: &Mark, outcome: bool) -> Option<(Span, Proof)> {
    let proof = match (test.part(Part::Key).zip(test.part(Part::Value)), test.part(Part::Type)) {
        (Some((name, value)), _) => Proof::Field { name, value, is_equal: outcome },
        (None, Some(ty)) if outcome => Proof::Type(ty),
        (None, None) if outcome && test.tag == Tag::Test => Proof::Guard(test.span),
        _ => return None,
    };
    Some((test.part(Part::Name)?, proof))
}

fn end_at_writes<'a>(marks: &Marks<'a>, regions: &mut [(Span, Narrowing<'a>)]) {
    let mut writes: FxHashMap<&str, Vec<u32>> = regions.iter().map(|(_, it)| (it.subject, Vec::new())).collect();
    for mark in marks.all.iter().filter(|_| !regions.is_empty()) {
        let target = match mark.tag {
            Tag::Assignment => mark.part(Part::Target),
            Tag::Definition(sort) if sort.is_variable() && marks.entry(mark.span).is_none() => mark.part(Part::Name),
            _ => None,
        };
        if let Some(ends) = target.and_then(|target| writes.get_mut(marks.slice(target))) {
            ends.push(mark.span.end);
        }
    }
    writes.values_mut().for_each(|ends| ends.sort_unstable());
    for (region, narrowing) in regions {
        let ends = &writes[narrowing.subject];
        narrowing.until = ends.get(ends.partition_point(|&end| end <= region.start)).copied().unwrap_or(u32::MAX);
    }
}

impl Lowering<'_> {
    /// `of`, which is written at `span`, with what the tests around it prove.
    pub fn narrowed(&mut self, span: Span, of: ExprId) -> ExprId {
        let (marks, text) = (self.marks, self.marks.slice(span));
        let around = self.bindings.narrowings.around(span).map(|(_, region)| region.data);
        let holds = |it: &Narrowing| {
            it.subject == text && span.start < it.until && !matches!(it.proof, Proof::Type(ty) if ty.covers(span))
        };
        let proofs: Vec<Proof> = around.filter(holds).take(MAX_PROOFS).map(|it| it.proof).collect();
        proofs.into_iter().rev().fold(of, |of, proof| {
            let ty = match proof {
                Proof::Type(ty) => self.expr(ty),
                Proof::Guard(call) => {
                    let result = self.expr(call);
                    self.step(result, Step::Proved)
                }
                Proof::Field { name, value, is_equal } => {
                    // A literal's type is its own text.
                    let value = match marks.expr(value) {
                        Some((Op::Literal, _)) => Expr::Builtin { name: self.name(marks.slice(value)), arguments: 0 },
                        _ => {
                            let value = self.expr(value);
                            self.model.expr(value)
                        }
                    };
                    let tagged = Expr::Tagged { name: self.name_at(name), value: self.add(value), is_equal };
                    self.add(tagged)
                }
            };
            self.add(Expr::Narrowed { of, ty })
        })
    }
}
