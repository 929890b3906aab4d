//! Digests of command output: every fact, without the flood.
//!
//! Invariant: a digest depends on its text and hints alone, is never longer than that text, and says what it left out.

mod command;
mod general;
mod rules;
mod shorten;
mod source;
mod template;
mod terminal;
mod wording;

pub use rules::Rule;
pub use source::is_source_code;

/// Output up to this size passes unchanged.
pub const SMALL_BYTES: usize = 2000;
/// The most that a digest takes, in tokens, when the caller names no budget. Most take far less.
pub const DEFAULT_BUDGET: usize = 3000;
const BYTES_PER_TOKEN: usize = 3;
/// The size that a digest aims for when nothing in the output demands more.
const AIM_BYTES: usize = 1500;
/// A digest must save enough to pay for the line that names its receipt.
const MIN_SAVING: usize = 200;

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
    /// Whether anything but colour and redraws is missing. The caller then saves a receipt and names it.
    pub left_out: bool,
}

/// The line that follows a digest which left something out.
pub fn receipt_line(id: &str) -> String {
    format!("[full output: read receipt:{id}]")
}

/// How many bytes a digest may take.
#[derive(Clone, Copy)]
struct Room {
    most: usize,
    aim: usize,
}

impl Hints {
    fn room(&self) -> Room {
        let most = self.budget.unwrap_or(DEFAULT_BUDGET).saturating_mul(BYTES_PER_TOKEN).min(1 << 30);
        Room { most, aim: if self.budget.is_some() { most } else { AIM_BYTES } }
    }
}

pub fn digest(output: &str, hints: &Hints) -> Digest {
    let room = hints.room();
    if output.len() <= SMALL_BYTES.min(room.most) {
        return Digest { text: output.to_owned(), left_out: false };
    }
    let lines = terminal::lines(output);
    let plain = terminal::join(&lines);
    if plain.len() <= SMALL_BYTES.min(room.most) {
        return Digest { text: plain, left_out: false };
    }
    let text = general::digest(
        &lines,
        &rules::Rules::applying_to(&plain, hints),
        hints.exit_code.is_some_and(|code| code != 0),
        room,
    );
    if plain.len() <= room.most && text.len() + MIN_SAVING > plain.len() {
        return Digest { text: plain, left_out: false };
    }
    Digest { text: crate::text::prefix(&text, room.most).to_owned(), left_out: true }
}
