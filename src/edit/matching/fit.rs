//! What to write at a loose match: the file's own bytes for lines that stay, and the others in the file's manner.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Tolerance;
use super::loose::plain;
use crate::edit::indent::{self, Reindent};
use crate::edit::lines::{self, indentation, is_blank};

pub struct Fitted {
    pub range: Range<usize>,
    pub text: String,
    pub tolerances: BTreeSet<Tolerance>,
}

fn pieces(text: &str) -> Vec<&str> {
    text.split('\n').map(|piece| piece.strip_suffix('\r').unwrap_or(piece)).collect()
}

fn trailing(line: &str) -> &str {
    &line[line.trim_end().len()..]
}

/// `None` when a closer look shows that `old` does not mean this place.
pub fn fit(text: &str, mut range: Range<usize>, old: &str, new: &str, indentation_matters: bool) -> Option<Fitted> {
    let (mut given, mut wanted) = (pieces(old), pieces(new));
    let (first, last) = (given[0], given.len() - 1);
    let before = text[..range.start].trim_end_matches(is_blank);
    let begins_line = !first.trim().is_empty() && (before.is_empty() || before.ends_with('\n'));
    let first_indentation = &text[before.len()..range.start];
    if !first.trim().is_empty() && !indentation(first).is_empty() {
        // One space may open a fragment of a line. More is indentation.
        if !begins_line && (indentation(first) != " " || first_indentation.is_empty()) {
            return None;
        }
        range.start = before.len();
    }
    let after = &text[range.end..];
    if given[last].trim().is_empty() && wanted.len() > 1 && wanted.last() == given.last() {
        given[last] = "";
        wanted.pop();
        wanted.push("");
    } else if !trailing(given[last]).is_empty() {
        if given[last].trim() != "" && after.starts_with(|next: char| !next.is_whitespace()) {
            return None;
        }
        range.end += indentation(after).len();
    }

    let inner = pieces(&text[range.clone()]);
    let mut pairs: Vec<(&str, &str)> = (given.iter().zip(&inner).skip(1))
        .filter(|(given, _)| !given.trim().is_empty())
        .map(|(given, found)| (indentation(given), indentation(found)))
        .collect();
    // An unindented first line either stands at the margin of a shifted block, or just starts at its first word.
    let is_shifted = pairs.iter().any(|(given, found)| given != found);
    pairs.insert(0, (indentation(first), first_indentation));
    let has_margin = begins_line
        && (!indentation(first).is_empty()
            || first_indentation.is_empty()
            || (is_shifted && (indent::keeps_structure(&pairs) || !indent::keeps_structure(&pairs[1..]))));
    if has_margin {
        range.start = before.len();
    } else {
        pairs.remove(0);
    }
    if indentation_matters && !indent::keeps_structure(&pairs) {
        return None;
    }

    let matched = &text[range.clone()];
    let mut found = pieces(matched);
    let lacks_final_newline = found.len() < given.len();
    found.resize(given.len(), "");
    let ending = lines::ending_at(text, range.start).unwrap_or("\n");
    let manner = Manner::of(&given, &found);
    let reindent = Reindent::new(pairs, new, text);
    let rewrite = |index: usize| {
        let (line, is_last) = (wanted[index], index + 1 == wanted.len());
        let line = manner.applied_to(line, is_last && !after.starts_with(['\r', '\n']) && !after.is_empty());
        match line.as_str() {
            _ if index == 0 && !has_margin => line,
            blank if is_last && !blank.is_empty() && blank.trim().is_empty() => reindent.indentation(blank),
            _ => reindent.line(&line),
        }
    };

    // A piece that is only part of a line can stay only in its place.
    let keyed = |pieces: &[&'_ str]| -> Vec<(bool, String)> {
        pieces.iter().enumerate().map(|(index, &piece)| (index == 0 && !has_margin, piece.to_owned())).collect()
    };
    let endings: Vec<&str> = lines::split(matched).iter().filter_map(|line| lines::ending_at(line, 0)).collect();
    let kept = |index: usize| (found[index].to_owned(), endings.get(index).copied().unwrap_or(ending));
    let (mut written, mut copied) = (Vec::new(), 0);
    for hunk in lines::hunks(&keyed(&given), &keyed(&wanted)) {
        written.extend((copied..hunk.old.start).map(kept));
        written.extend(hunk.new.map(|index| (rewrite(index), ending)));
        copied = hunk.old.end;
    }
    written.extend((copied..given.len()).map(kept));
    if lacks_final_newline && written.last().is_some_and(|(line, _)| line.is_empty()) {
        written.pop();
    }
    written.last_mut().into_iter().for_each(|(_, ending)| *ending = "");
    let text = written.iter().flat_map(|(line, ending)| [line.as_str(), ending]).collect();

    let mut tolerances = manner.tolerances;
    if lacks_final_newline || (last > 0 && matched.contains("\r\n") != old.contains("\r\n")) {
        tolerances.insert(Tolerance::LineEndings);
    }
    Some(Fitted { range, text, tolerances })
}

/// How the caller's copy of some lines differs from the file's, beyond indentation.
#[derive(Default)]
struct Manner {
    tolerances: BTreeSet<Tolerance>,
    adds_trailing_space: bool,
    /// For each typographic character of the caller's, how much more often the file has the plain one there.
    stands_for_plain: BTreeMap<char, i32>,
}

impl Manner {
    fn of(given: &[&str], found: &[&str]) -> Manner {
        let mut manner = Manner::default();
        for (given, found) in given.iter().zip(found) {
            let visible = |line: &'_ str| line.chars().filter(|it| !it.is_whitespace()).collect::<Vec<_>>();
            let folded = |line: &str| line.trim().chars().map(plain).collect::<String>();
            let differences = [
                (Tolerance::TrailingSpace, trailing(given) != trailing(found)),
                (Tolerance::Indentation, !given.trim().is_empty() && indentation(given) != indentation(found)),
                (Tolerance::Spacing, folded(given) != folded(found)),
                (Tolerance::Punctuation, visible(given) != visible(found)),
            ];
            manner
                .tolerances
                .extend(differences.iter().filter(|(_, differs)| *differs).map(|(tolerance, _)| tolerance));
            manner.adds_trailing_space |= trailing(given).len() > trailing(found).len() && !given.trim().is_empty();
            for (given, found) in visible(given).into_iter().zip(visible(found)).filter(|&(it, _)| plain(it) != it) {
                *manner.stands_for_plain.entry(given).or_default() += if found == plain(given) { 1 } else { -1 };
            }
        }
        manner
    }

    fn applied_to(&self, line: &str, line_goes_on: bool) -> String {
        let line = if self.adds_trailing_space && !line_goes_on { line.trim_end() } else { line };
        // A caller that curls one kind of quote curls the others too.
        let curls_quotes = !self.stands_for_plain.is_empty() && self.stands_for_plain.values().all(|&lead| lead > 0);
        let is_curled =
            |it: char| self.stands_for_plain.get(&it).map_or(curls_quotes && plain(it) != '-', |&lead| lead >= 0);
        line.chars().map(|character| if is_curled(character) { plain(character) } else { character }).collect()
    }
}
