//! A note, and what ties it to code. The serialized forms are part of the stored and the exported format.

use serde::{Deserialize, Serialize};

use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::store::secrets;
use crate::text;

const MAX_TEXT_BYTES: usize = 8192;
const MAX_ID_BYTES: usize = 32;

/// Age takes at most this much from a note's rank, and half of that in this many days.
const AGE_EFFECT: f32 = 0.3;
const HALF_LIFE_DAYS: f32 = 90.0;
const USE_EFFECT: f32 = 0.04;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    #[default]
    Project,
    Global,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// Empty until it is stored.
    pub id: String,
    pub text: String,
    /// Seconds since 1970.
    pub saved: i64,
    /// How often it has been recalled.
    pub uses: u32,
    pub branch: Option<String>,
    /// The key of the project in which its anchors lie.
    pub project: String,
    pub anchors: Vec<Anchor>,
    pub scope: Scope,
}

/// A symbol, file or folder, where it was last seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub path: RelPath,
    /// `Type.name`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The note's text names it, and `about` did not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cited: bool,
    /// Of the code when the note was saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<Fingerprint>,
}

/// Enough to know a piece of code again, under another name or in another file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The hash of its tokens, with its own name left out.
    pub shape: String,
    /// The number of its tokens, and how many come before its name.
    pub tokens: (u32, u32),
    /// The lowest hashes of its pairs of words, to judge how alike it is to changed code.
    pub sketch: Vec<u16>,
    /// A rare word in it, by which to look for it.
    pub clue: String,
    /// The hashes of the addresses of code that already looked like it, and so is not where it went.
    pub lookalikes: Vec<u32>,
}

/// What notes are looked up by.
pub enum Key<'a> {
    Path(&'a str),
    /// A symbol's own name, or a file's.
    Name(&'a str),
    Shape(String),
}

impl Key<'_> {
    pub(super) fn text(&self) -> String {
        match self {
            Key::Path(path) => format!("p{path}"),
            Key::Name(name) => format!("n{name}"),
            Key::Shape(shape) => format!("s{shape}"),
        }
    }
}

impl Anchor {
    pub fn label(&self) -> String {
        match &self.symbol {
            Some(symbol) => format!("{}#{symbol}", self.path),
            None if self.path.is_empty() => ".".into(),
            None => self.path.to_string(),
        }
    }

    pub fn name(&self) -> &str {
        self.symbol.as_ref().map_or(self.path.file_name(), |symbol| symbol.rsplit('.').next().unwrap_or(symbol))
    }

    pub fn is_at(&self, other: &Anchor) -> bool {
        self.path == other.path && self.symbol == other.symbol
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key<'_>> {
        let shape = self.fingerprint.as_ref().map(|it| Key::Shape(it.shape.clone()));
        [Key::Path(&self.path), Key::Name(self.name())].into_iter().chain(shape)
    }
}

impl Note {
    /// The labels of what it was said to be about.
    pub fn about(&self) -> impl Iterator<Item = String> + '_ {
        self.anchors.iter().filter(|anchor| !anchor.cited).map(Anchor::label)
    }

    pub fn date(&self) -> String {
        jiff::Timestamp::from_second(self.saved).unwrap_or_default().strftime("%Y-%m-%d").to_string()
    }

    /// The factor by which age and use change its rank.
    pub fn standing(&self, now: i64) -> f32 {
        let days = now.saturating_sub(self.saved).max(0) as f32 / 86_400.0;
        (1.0 - AGE_EFFECT + AGE_EFFECT * 0.5f32.powf(days / HALF_LIFE_DAYS))
            * (1.0 + USE_EFFECT * (self.uses.min(100) as f32).ln_1p())
    }
}

/// The text as it may be stored: without credentials or control characters.
pub fn checked_text(given: &str) -> Result<String> {
    if given.len() > MAX_TEXT_BYTES {
        return Err(Code::TooLarge.because(format!(
            "shorten or split the note; it has {} bytes, and the limit is {MAX_TEXT_BYTES}. Nothing was saved.",
            given.len()
        )));
    }
    let plain: String = given.chars().filter(|&letter| !letter.is_control() || "\n\t".contains(letter)).collect();
    match plain.trim() {
        "" => Err(Code::BadArgument.because("pass the note as `text`")),
        plain => Ok(secrets::mask(plain).into_owned()),
    }
}

pub fn checked_id(given: &str) -> Result<&str> {
    let is_id = (1..=MAX_ID_BYTES).contains(&given.len()) && given.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_id.then_some(given).ok_or_else(|| {
        Code::BadArgument.because(format!("pass an `id` that `memory` printed; got `{}`", text::prefix(given, 80)))
    })
}
