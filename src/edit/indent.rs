//! Carrying indentation over from the caller's way of writing it to the file's.

use super::lines::indentation;

/// Widths count a tab as this many columns.
const TAB: usize = 4;
/// A file's habit shows in its first lines.
const SAMPLED_LINES: usize = 2000;

pub fn width(indentation: &str) -> usize {
    indentation.chars().map(|character| if character == '\t' { TAB } else { 1 }).sum()
}

/// How a text indents by one level.
#[derive(Clone, Copy, PartialEq)]
struct Step {
    tabs: bool,
    columns: usize,
}

impl Step {
    /// The commonest step inwards. `None` for a text that takes none.
    fn of(text: &str) -> Option<Step> {
        let (mut by_tab, mut by_spaces, mut previous) = (0, [0usize; 9], None);
        for line in text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLED_LINES) {
            let indent = indentation(line);
            match previous.replace(indent).and_then(|outer| indent.strip_prefix(outer)) {
                Some(added) if added.starts_with('\t') => by_tab += 1,
                Some(added) if matches!(added.len(), 2..=4 | 8) => by_spaces[added.len()] += 1,
                _ => {}
            }
        }
        let (columns, &count) = by_spaces.iter().enumerate().rev().max_by_key(|(_, count)| **count)?;
        (by_tab + count > 0)
            .then_some(Step { tabs: by_tab >= count, columns: if by_tab >= count { TAB } else { columns } })
    }
}

pub struct Reindent<'a> {
    /// The caller's indentation and the file's, for lines that are known to correspond. Sorted by the caller's width.
    pairs: Vec<(&'a str, &'a str)>,
    tabs: bool,
    /// So many of the file's columns stand for so many of the caller's.
    scale: (usize, usize),
}

impl<'a> Reindent<'a> {
    /// `new` is the text that will be fitted into `file`.
    pub fn new(mut pairs: Vec<(&'a str, &'a str)>, new: &str, file: &str) -> Reindent<'a> {
        pairs.sort_by_key(|&(given, _)| width(given));
        pairs.dedup_by_key(|&mut (given, _)| given);
        if pairs.iter().all(|(given, found)| given == found) {
            return Reindent { pairs: Vec::new(), tabs: false, scale: (1, 1) };
        }
        let (file_step, new_step) = (Step::of(file), Step::of(new));
        let shown_tabs = pairs.iter().rev().find(|(_, found)| !found.is_empty()).map(|(_, found)| found.contains('\t'));
        let tabs = shown_tabs.unwrap_or(file_step.is_some_and(|step| step.tabs));
        let file_columns = file_step.filter(|step| step.tabs == tabs).map_or(TAB, |step| step.columns);
        let (given, found) = (width(pairs[0].0), width(pairs[0].1));
        let second = pairs.iter().map(|&(given, found)| (width(given), width(found))).find(|it| it.0 > given);
        let scale = match (second, new_step) {
            (Some(second), _) if second.1 > found => (second.1 - found, second.0 - given),
            (_, Some(step)) if step.tabs != tabs || (given > 0 && found * step.columns == given * file_columns) => {
                (file_columns, step.columns)
            }
            (_, None) if given > 0 && found > 0 && pairs[0].0.contains('\t') != tabs => (found, given),
            _ => (1, 1),
        };
        Reindent { pairs, tabs, scale }
    }

    pub fn indentation(&self, given: &str) -> String {
        let columns = width(given);
        let outer = self.pairs.partition_point(|&(known, _)| width(known) <= columns).saturating_sub(1);
        let Some(&(known, found)) = self.pairs.get(outer) else { return given.to_owned() };
        let scaled = |columns: usize| columns * self.scale.0 / self.scale.1;
        match columns.checked_sub(width(known)) {
            Some(more) if found.ends_with(' ') => format!("{found}{}", " ".repeat(scaled(more))),
            // Less than a level aligns, as the stars of a block comment do.
            Some(1) => format!("{found} "),
            Some(more) => format!("{found}{}", self.blank(scaled(more))),
            None => self.blank(width(found).saturating_sub(scaled(width(known) - columns))),
        }
    }

    fn blank(&self, columns: usize) -> String {
        if self.tabs { "\t".repeat(columns / TAB) + &" ".repeat(columns % TAB) } else { " ".repeat(columns) }
    }

    pub fn line(&self, line: &str) -> String {
        let given = indentation(line);
        match &line[given.len()..] {
            "" if !self.pairs.is_empty() => String::new(),
            rest => self.indentation(given) + rest,
        }
    }
}

/// Whether lines that are indented alike, or further, on one side are so on the other.
pub fn keeps_structure(pairs: &[(&str, &str)]) -> bool {
    let mut widths: Vec<(usize, usize)> = pairs.iter().map(|&(given, found)| (width(given), width(found))).collect();
    widths.sort_unstable();
    widths.dedup();
    widths.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 < pair[1].1)
}

/// For each line, whether it starts inside a string literal whose value would change with the line's indentation.
pub fn inside_literals(text: &str, backticks: bool) -> Vec<bool> {
    let quotes: &[&str] = if backticks { &["`"] } else { &["\"\"\"", "'''"] };
    // The open quote, and whether it began its line as a docstring does.
    let mut open: Option<(&str, bool)> = None;
    let inside = text.split('\n').map(|line| {
        let (was_inside, code) = (open.is_some_and(|(_, is_docstring)| !is_docstring), line.trim_start());
        let is_odd = |quote: &&str| line.matches(*quote).count() % 2 == 1;
        open = match open {
            Some((quote, _)) => open.filter(|_| !is_odd(&quote)),
            None if ["//", "/*", "*", "#"].iter().any(|comment| code.starts_with(comment)) => None,
            None => (quotes.iter().copied().find(is_odd))
                .map(|quote| (quote, !backticks && code.trim_start_matches('r').starts_with(quote))),
        };
        was_inside
    });
    inside.collect()
}
