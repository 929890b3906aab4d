//! Hits with the lines around them, as `context` asks.

use super::{Hit, Search};
use crate::analysis::symbols;
use crate::text::Span;
use crate::tools::notation;
use crate::workspace::Document;

impl Search<'_> {
    /// A brief answer shows nothing of what lies outside the function around the hit.
    pub(super) fn hit_at(&self, document: &Document, found: Span) -> Hit {
        let (mut hit, facts) = (Hit::at(document, found, self.context_lines), &document.facts);
        let around = facts.enclosing(found.start).into_iter().flat_map(|id| facts.ancestry(id));
        if self.is_brief
            && let Some(function) = around.map(|id| facts.symbol(id)).filter(|it| it.kind.is_callable()).last()
        {
            let (first, last) = symbols::lines_of(&document.text, function.span);
            hit.before.drain(..hit.before.len().saturating_sub(hit.line.saturating_sub(first) as usize));
            hit.after.truncate(last.saturating_sub(hit.line) as usize);
        }
        hit
    }
}

impl Hit {
    fn first_line(&self) -> u32 {
        self.line - self.before.len() as u32
    }

    fn last_line(&self) -> u32 {
        self.line + self.after.len() as u32
    }

    /// Whether its lines go on from those of `earlier`, in the same symbol.
    fn continues(&self, earlier: &Hit) -> bool {
        let is_next = earlier.line < self.line && self.first_line() <= earlier.last_line() + 1;
        is_next && self.symbol == earlier.symbol && self.definition.is_none() && earlier.definition.is_none()
    }
}

/// The hit at `index` among those of its file, without the lines that its neighbours print. Its symbol stands on a line
/// of its own, so that the code keeps its shape.
pub fn render(group: &[&Hit], index: usize, is_brief: bool) -> String {
    let hit = group[index];
    // Definitions come first, so a neighbour in the list may lie on the other side in the file.
    let earlier = group[..index].last().filter(|it| it.line < hit.line && it.definition.is_none());
    let later = group.get(index + 1).filter(|it| it.line > hit.line);
    let last_before = |hit: &Hit, later: Option<&&Hit>| hit.last_line().min(later.map_or(u32::MAX, |it| it.line - 1));
    let first = hit.first_line().max(earlier.map_or(0, |it| last_before(it, Some(&hit)) + 1));
    let heading = if is_brief {
        let run = group[index..].windows(2).take_while(|pair| pair[1].continues(pair[0])).count();
        let after_run = group.get(index + run + 1).filter(|it| it.line > group[index + run].line);
        let lines = notation::range(first, last_before(group[index + run], after_run));
        let heading = hit.label().map_or(format!("  {lines}"), |symbol| format!("  {lines} {symbol}"));
        earlier.is_none_or(|it| !hit.continues(it)).then_some(heading)
    } else {
        let is_news = !hit.names_its_symbol && earlier.is_none_or(|it| it.symbol != hit.symbol);
        hit.label().filter(|_| is_news).map(|symbol| format!("  in {symbol}"))
    };
    let lines = (hit.first_line()..).zip(hit.before.iter().chain([&hit.text]).chain(&hit.after));
    let shown = lines.filter(|(line, _)| (first..=last_before(hit, later)).contains(line)).map(|(line, text)| {
        let mark = if line == hit.line { ':' } else { '-' };
        if is_brief { text.clone() } else { format!("  {line}{mark} {text}").trim_end().to_owned() }
    });
    heading.into_iter().chain(shown).collect::<Vec<_>>().join("\n")
}
