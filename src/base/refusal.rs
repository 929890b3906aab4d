//! Why a call was not carried out. The code, its wording and the exit status change together here.

use std::fmt;

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    OutOfScope,
    Ambiguous,
    NoMatch,
    InvalidSyntax,
    Conflict,
    TooLarge,
    BadArgument,
    /// The request was sound, but the system let it down: a full disk, a lost daemon.
    Failed,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::OutOfScope => "out_of_scope",
            Code::Ambiguous => "ambiguous",
            Code::NoMatch => "no_match",
            Code::InvalidSyntax => "invalid_syntax",
            Code::Conflict => "conflict",
            Code::TooLarge => "too_large",
            Code::BadArgument => "bad_argument",
            Code::Failed => "failed",
        }
    }

    pub fn exit_status(self) -> u8 {
        if self == Code::BadArgument { 2 } else { 1 }
    }

    /// The message should give the next step, the cause and the state that was left.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub code: Code,
    pub message: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code.name(), self.message)
    }
}

impl std::error::Error for Refusal {}

/// Turns a system error into a refusal that names the step which failed.
pub trait OrFail<T> {
    fn or_fail(self, step: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display> OrFail<T> for std::result::Result<T, E> {
    fn or_fail(self, step: impl fmt::Display) -> Result<T> {
        self.map_err(|error| Code::Failed.because(format!("could not {step}: {error}")))
    }
}
