//! Digests of command output: every fact, without the flood.
//!
//! Invariant: a digest depends on its text and hints alone, is never longer than that text, and says what it left out.

mod command;
mod general;
mod outliers;
mod patterns;
mod places;
mod relevance;
mod rules;
mod shorten;
mod sieve;
mod tally;
mod template;
mod terminal;
#[cfg(test)]
mod tests;
mod views;
mod wording;

pub use general::{Failures, Spot};
pub use relevance::Relevance;
pub use rules::Rule;
use rules::Rules;
pub use shorten::{line as shortened_line, list as shortened_list};
pub use sieve::Sieve;
pub use tally::Tally;
use terminal::Line;
pub use terminal::plain as plain_line;
pub use views::source::is_source_code;

/// Output up to this size passes unchanged.
pub const SMALL_BYTES: usize = 2000;
/// The most that a digest takes, in tokens, when the caller names no budget. Most take far less.
pub const DEFAULT_BUDGET: usize = 3000;
/// Longer output is thinned by a `Sieve` first, whatever its content.
pub const MAX_WHOLE_BYTES: usize = 8 << 20;
const MAX_VIEWED_LINES: usize = 100_000;
const MAX_GENERAL_LINES: usize = 30_000;
const BYTES_PER_TOKEN: usize = 3;
/// The size that a digest aims for when nothing in the output demands more.
const AIM_BYTES: usize = 1500;
/// A digest must save enough to pay for the line that names its receipt.
const MIN_SAVING: usize = 200;
const MIN_TRIMMED: usize = 120;

#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub command: Option<String>,
    pub exit_code: Option<i32>,
    /// What the reader is looking for.
    pub query: Option<String>,
    /// In tokens, estimated from bytes.
    pub budget: Option<usize>,
    /// The user's own, from `Rule::of_user`. They come before the built-in rules.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default)]
pub struct Digest {
    pub text: String,
    /// Whether anything is missing. The caller then saves a receipt and names it.
    pub left_out: bool,
    /// Empty for small output and for content with a view of its own. `failures` looks at any text.
    pub failures: Failures,
    is_json: bool,
}

/// The line that follows a digest which left something out.
pub fn receipt_line(id: &str) -> String {
    format!("[full output: read receipt:{id}]")
}

impl Digest {
    /// For output that is not text. It is passed on unchanged only where bytes can be.
    pub fn of_binary(bytes: usize) -> Digest {
        Digest { text: format!("[{bytes} bytes of binary output]"), left_out: bytes > SMALL_BYTES, ..Digest::default() }
    }

    /// The text with a closing remark. JSON takes it inside, and so stays valid.
    pub fn with_remark(&self, remark: &str) -> String {
        if self.is_json { views::json::with_remark(&self.text, remark) } else { format!("{}\n{remark}", self.text) }
    }
}

/// How many bytes a digest may take.
#[derive(Clone, Copy)]
struct Room {
    most: usize,
    aim: usize,
}

impl Hints {
    fn room(&self) -> Room {
        let most = self.budget.unwrap_or(DEFAULT_BUDGET).saturating_mul(BYTES_PER_TOKEN).min(1 << 26);
        Room { most, aim: if self.budget.is_some() { most } else { AIM_BYTES } }
    }

    fn has_failed(&self) -> bool {
        self.exit_code.is_some_and(|code| code != 0)
    }

    /// Whether output of this size passes unchanged.
    pub fn is_small(&self, bytes: usize) -> bool {
        bytes <= SMALL_BYTES.min(self.room().most)
    }
}

pub fn digest(output: &str, hints: &Hints) -> Digest {
    let unchanged = || Digest { text: output.to_owned(), ..Digest::default() };
    if hints.is_small(output.len()) {
        return unchanged();
    }
    let digest = shrink(output, hints);
    if output.len() <= hints.room().most && digest.text.len() + MIN_SAVING > output.len() {
        return Digest { failures: digest.failures, ..unchanged() };
    }
    digest
}

fn shrink(output: &str, hints: &Hints) -> Digest {
    let (room, query) = (hints.room(), hints.query.as_deref());
    let of_text = |text: String| Digest { text, left_out: true, ..Digest::default() };
    let as_json = |text: &str| {
        let text = (text.len() <= MAX_WHOLE_BYTES).then(|| views::json::digest(text, query, room))??;
        Some(Digest { is_json: true, ..of_text(text) })
    };
    if let Some(digest) = as_json(output) {
        return digest;
    }
    let thinned = || {
        let mut sieve = Sieve::default();
        sieve.feed(output.as_bytes());
        of_flood(sieve, hints)
    };
    if output.len() > MAX_WHOLE_BYTES || memchr::memchr_iter(b'\n', output.as_bytes()).count() > MAX_VIEWED_LINES {
        return thinned();
    }
    let body = terminal::without_meter(output);
    let lines = terminal::lines(&body);
    let text = terminal::join(&lines);
    if hints.is_small(text.len()) {
        return Digest {
            failures: if hints.has_failed() { failures(output, hints) } else { Failures::default() },
            ..of_text(text)
        };
    }
    if let Some(digest) = as_json(&text) {
        return digest;
    }
    let rules = Rules::applying_to(&text, hints);
    let input = views::Input { lines: &lines, text: &text, query, room, named: &rules.views };
    match views::digest(&input, hints.has_failed()) {
        Some(text) => of_text(within(text, room)),
        None if lines.len() > MAX_GENERAL_LINES => thinned(),
        None => of_lines(&lines, &rules, hints),
    }
}

/// The digest of all that went through a sieve.
pub fn of_flood(sieve: Sieve, hints: &Hints) -> Digest {
    let lines = sieve.finish();
    of_lines(&lines, &Rules::applying_to(&terminal::join(&lines), hints), hints)
}

/// The failures in output that is too small to need a digest.
pub fn failures(output: &str, hints: &Hints) -> Failures {
    of_lines(&terminal::lines(output), &Rules::applying_to(output, hints), hints).failures
}

/// The totals in output that was passed on unchanged.
pub fn tally(output: &str) -> Option<Tally> {
    Tally::of(terminal::lines(output).iter().map(|line| line.text.trim_end()))
}

/// A short test run without its runner's ornaments and passing tests. `None` unless that
/// pays for the words that name a receipt. Places under `root` become relative to it.
pub fn trimmed_run(output: &str, hints: &Hints, root: &std::path::Path) -> Option<String> {
    let rules = Rules::applying_to(output, hints);
    let text = general::trim(&terminal::lines(output), &rules, &root.join("").to_string_lossy());
    (text.len() + MIN_TRIMMED <= output.len()).then_some(text)
}

fn of_lines(lines: &[Line], rules: &Rules, hints: &Hints) -> Digest {
    let (text, failures) = general::digest(lines, rules, hints);
    Digest { text: within(text, hints.room()), left_out: true, failures, is_json: false }
}

/// The last guard, for a budget too tight for what a digest always says.
fn within(text: String, room: Room) -> String {
    const CUT: &str = "\n[cut to fit the budget]";
    if text.len() <= room.most {
        return text;
    }
    match room.most.checked_sub(CUT.len()) {
        Some(kept) => [crate::text::prefix(&text, kept), CUT].concat(),
        None => String::new(),
    }
}
