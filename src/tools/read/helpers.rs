//! What `depth` reads beside a function: the next things that its reader would ask for, each at the price of a turn.

use crate::analysis::symbols;
use crate::db::SymbolRef;
use crate::syntax::Kind;
use crate::tools::usage;
use crate::workspace::Snapshot;

pub const MAX_LINES: u32 = 150;
const MAX_CONSTANT_LINES: u32 = 3;
/// A helper's helper is seldom what was asked about, so at the last step only a short one is worth its price.
const MAX_DISTANT_LINES: u32 = 20;

#[derive(Default)]
pub struct Helpers {
    /// By file, those of `start` first. In each the functions come nearest first, and then the constants.
    pub shown: Vec<SymbolRef>,
    pub left_out: Vec<SymbolRef>,
}

pub fn line_count(snapshot: &Snapshot, of: SymbolRef) -> u32 {
    let (first, last) = symbols::lines_of(&snapshot.text(of.file), symbols::symbol(snapshot, of).span);
    last - first + 1
}

/// The short constants that `start` uses and the functions of its own file that it calls, and so on for `depth` steps
/// and `room` lines. Functions of other files have an interface to go by.
pub fn within(snapshot: &Snapshot, start: &[SymbolRef], depth: u32, mut room: u32) -> Helpers {
    let (mut seen, mut helpers, mut frontier) = (start.to_vec(), Helpers::default(), start.to_vec());
    for step in 1..=depth {
        let known = helpers.shown.len();
        for from in frontier {
            for used in usage::used_symbols(snapshot, from) {
                let (symbol, lines) = (symbols::symbol(snapshot, used), line_count(snapshot, used));
                let is_helper = symbol.kind.is_callable() && !symbol.is_declaration && used.file == from.file;
                if !(is_helper || is_short_constant(snapshot, used)) || seen.contains(&used) {
                    continue;
                }
                seen.push(used);
                if lines > room || (step == depth && step > 1 && lines > MAX_DISTANT_LINES) {
                    helpers.left_out.push(used);
                } else {
                    room -= lines;
                    helpers.shown.push(used);
                }
            }
        }
        frontier = helpers.shown[known..].to_vec();
        if frontier.is_empty() {
            break;
        }
    }
    helpers.shown.sort_by_key(|&it| {
        let (symbol, home) = (symbols::symbol(snapshot, it), start.iter().position(|start| start.file == it.file));
        (home.unwrap_or(usize::MAX), snapshot.path(it.file), (!symbol.kind.is_callable()).then_some(symbol.span.start))
    });
    helpers
}

/// One that is no more than its name, as in an enumeration, would tell nothing.
fn is_short_constant(snapshot: &Snapshot, found: SymbolRef) -> bool {
    let symbol = symbols::symbol(snapshot, found);
    (symbol.kind == Kind::Constant || (symbol.kind == Kind::Variable && symbol.parent.is_none()))
        && line_count(snapshot, found) <= MAX_CONSTANT_LINES
        && snapshot.text(found.file).slice(symbol.span).trim().trim_end_matches(',') != symbol.name
}
