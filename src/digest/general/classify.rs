//! The part that each line plays, judged from the line alone.

use crate::digest::rules::{Rules, Verdict};
use crate::digest::wording::{self, JUDGED_BYTES, Tone};
use crate::digest::{patterns, places};
use crate::text::prefix;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Empty, or only a ruled line or carets.
    Blank,
    /// A test that passed.
    Pass,
    /// What a rule calls noise.
    Noise,
    /// What a rule wants in every digest.
    Kept,
    /// One of a list that a rule wants named.
    Item,
    Frame,
    /// A line of source under a message, with its gutter.
    Excerpt,
    /// A line that a diff adds or removes.
    Change,
    /// An unchanged line beside a change, or a line that explains an assertion.
    Context,
    /// The statement that failed in a listing, or an argument of the function listed.
    Source,
    /// The rest of a diff or of a listing.
    Surplus,
    /// The name of a failed test.
    Heading,
    Error,
    /// A message about a place in a file that states no level, as most linters write.
    Finding,
    Warning,
    /// Counts of what passed and failed.
    Summary,
    Plain,
}

impl Role {
    pub fn is_failure(self) -> bool {
        matches!(self, Role::Heading | Role::Error | Role::Finding)
    }

    /// One of the roles that `quotes` gives.
    pub fn is_quoted(self) -> bool {
        matches!(self, Role::Change | Role::Context | Role::Source | Role::Surplus)
    }

    /// What only surrounds a failure's message. Leaving all of it out needs no mark.
    pub fn is_code(self) -> bool {
        matches!(self, Role::Excerpt | Role::Source | Role::Surplus)
    }
}

pub fn role(text: &str, rules: &Rules) -> Role {
    let start = prefix(text, JUDGED_BYTES).trim_end();
    match rules.verdict(start) {
        Some(Verdict::Keep) => return Role::Kept,
        Some(Verdict::Failure) => return Role::Heading,
        Some(Verdict::Error) => return Role::Error,
        Some(Verdict::Warning) => return Role::Warning,
        Some(Verdict::List) => return Role::Item,
        Some(Verdict::Pass) => return Role::Pass,
        // No rule can hide a line that speaks of an error.
        Some(Verdict::Noise) if wording::tone(text).0 != Tone::Alarmed => return Role::Noise,
        Some(Verdict::Plain) => return Role::Plain,
        _ => {}
    }
    if patterns::PASS.is_match(start) && !start.contains("FAIL") {
        Role::Pass
    } else if is_blank(start) {
        Role::Blank
    } else if patterns::EXCERPT.is_match(start) {
        Role::Excerpt
    } else if patterns::FRAME.is_match(start) {
        Role::Frame
    } else if patterns::HEADING.is_match(start) {
        Role::Heading
    } else {
        by_wording(text)
    }
}

pub fn by_wording(text: &str) -> Role {
    let start = prefix(text, JUDGED_BYTES);
    let is_located = leading_place(start).is_some() || bare_line_number(start).is_some();
    match wording::tone(text).0 {
        _ if !is_located && patterns::SUMMARY.is_match(start) && !patterns::ORDINAL.is_match(start) => Role::Summary,
        Tone::Alarmed => Role::Error,
        Tone::Uneasy if !is_located || states_warning(start) => Role::Warning,
        _ if is_located && !is_remark(start) => Role::Finding,
        _ => Role::Plain,
    }
}

fn is_blank(text: &str) -> bool {
    let is_rule = |c| " \t=-_~^|*+#".contains(c) || ('─'..='╿').contains(&c) || c == '⎯' || ('⠀'..='⣿').contains(&c);
    text.chars().all(is_rule)
}

pub fn states_warning(text: &str) -> bool {
    text.contains("arning") || text.contains("WARN") || text.contains("warn ")
}

/// A compiler's aside, which belongs to the message before it.
pub fn is_remark(text: &str) -> bool {
    let text = text.trim_start().trim_start_matches("= ");
    ["note:", "help:", "hint:", "Caused by", "-->", ":::"].iter().any(|start| text.starts_with(start))
        || text.contains(": note:")
}

/// The place that a line opens with, if a message follows it.
pub fn leading_place(text: &str) -> Option<places::Place<'_>> {
    let place = places::places(text).next()?;
    let before = text[..place.span.start].trim();
    let is_first = before.len() <= 2 || (before.starts_with('[') && before.ends_with(']') && before.len() < 12);
    (is_first && text[place.span.end..].starts_with([':', ' ']) && text.len() > place.span.end + 3).then_some(place)
}

pub fn is_arrow(text: &str) -> bool {
    text.trim_start().starts_with("--> ")
}

/// Compilers and linters open a message with a column or a level, and test runners with neither.
pub fn is_diagnostic(text: &str) -> bool {
    let is_exact = |place: places::Place| {
        let position = text[place.span.clone()].rsplit(place.path).next().unwrap_or_default();
        position.matches([':', ',']).count() > 1 || text[place.span.end..].starts_with(": error")
    };
    is_arrow(text) || leading_place(text).is_some_and(is_exact)
}

/// The `12` of `  12:5  message`, whose file is named in a line above.
pub fn bare_line_number(text: &str) -> Option<(u32, usize)> {
    let end = patterns::LEADING_POSITION.end(text)?;
    Some((places::number(text.trim_start())?.0, text.floor_char_boundary(end - 1)))
}
