//! Divides a file into passages, the units that are ranked: its symbols, and chunks of whatever lies between them.

use super::Place;
use super::chunks::{self, Style};
use crate::syntax::{Facts, Kind, Symbol, SymbolId};
use crate::text::Span;

pub struct Passage {
    pub place: Place,
    /// Empty where there is none, like the next two.
    pub name: Span,
    pub signature: Span,
    pub doc: Span,
    /// Its text without that of the passages inside it.
    pub own: Vec<Span>,
    pub is_type: bool,
    pub is_test: bool,
    pub is_declaration: bool,
}

/// Fields and variants say too little alone, so they count for their type. Containers are ranked by their members.
fn stands_alone(facts: &Facts, symbol: &Symbol) -> bool {
    let is_member = symbol.parent.is_some_and(|parent| facts.symbol(parent).kind != Kind::Module);
    match symbol.kind {
        Kind::Field | Kind::Variant | Kind::Impl | Kind::Module => false,
        Kind::Constant | Kind::Variable => !is_member,
        _ => true,
    }
}

/// `style` is for the text outside symbols.
pub fn divide(text: &str, facts: &Facts, style: Style) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut outside = Vec::new();
    // The passages that hold `done`, innermost last.
    let mut around: Vec<usize> = Vec::new();
    let mut done = 0;
    let mut advance = |passages: &mut [Passage], around: &mut Vec<usize>, to: u32| {
        while let Some(&inner) = around.last() {
            let end = passages[inner].place.span.end;
            let stop = end.min(to).max(done);
            passages[inner].own.push(Span { start: done, end: stop });
            done = stop;
            if end > to {
                return;
            }
            around.pop();
        }
        outside.extend((to > done).then_some(Span { start: done, end: to }));
        done = done.max(to);
    };
    for (id, symbol) in (0..).zip(&facts.symbols).filter(|(_, symbol)| stands_alone(facts, symbol)) {
        let passage = of_symbol(facts, id);
        advance(&mut passages, &mut around, symbol.doc.map_or(u32::MAX, |doc| doc.start).min(symbol.span.start));
        around.push(passages.len());
        passages.push(passage);
    }
    advance(&mut passages, &mut around, text.len() as u32);

    let has_words = |span: Span| text.get(span.range()).is_some_and(|text| text.contains(char::is_alphanumeric));
    let chunks = outside.into_iter().flat_map(|span| chunks::cut(text, span, style));
    passages.extend(chunks.filter(|chunk| has_words(chunk.span)).map(|chunk| Passage {
        place: Place { symbol: None, span: chunk.span },
        name: chunk.heading.map(|heading| heading.name).unwrap_or_default(),
        signature: chunk.heading.map(|heading| heading.line).unwrap_or_default(),
        doc: chunk.heading.map(|heading| Span { start: chunk.span.start, end: heading.line.start }).unwrap_or_default(),
        own: vec![chunk.span],
        is_type: chunk.heading.is_some_and(|heading| heading.is_type),
        is_test: facts.enclosing(chunk.span.start).is_some_and(|id| is_test(facts, id)),
        is_declaration: false,
    }));
    passages
}

fn is_test(facts: &Facts, id: SymbolId) -> bool {
    facts.ancestry(id).any(|id| facts.symbol(id).is_test)
}

fn of_symbol(facts: &Facts, id: SymbolId) -> Passage {
    let symbol = facts.symbol(id);
    Passage {
        place: Place { symbol: Some(id), span: symbol.span },
        name: symbol.name_span,
        signature: symbol.signature,
        doc: symbol.doc.unwrap_or_default(),
        own: Vec::new(),
        is_type: symbol.kind.is_type(),
        is_test: is_test(facts, id),
        is_declaration: symbol.is_declaration,
    }
}
