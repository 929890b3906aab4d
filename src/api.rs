//! The digests, for Rust programs.
//!
//! Invariant: this is all of the crate's public interface but `main`, and nothing in it touches a file or a setting.

use crate::digest::Hints;

/// What is known about an output. Each part is optional, and makes the digest better.
#[derive(Clone, Debug, Default)]
pub struct DigestOptions(Hints);

impl DigestOptions {
    /// The command line that printed the output. It picks the rules for that program, and is never run.
    #[must_use]
    pub fn command(mut self, command: impl Into<String>) -> Self {
        self.0.command = Some(command.into());
        self
    }

    /// The command's exit status.
    #[must_use]
    pub fn exit_code(mut self, code: i32) -> Self {
        self.0.exit_code = Some(code);
        self
    }

    /// What the reader is looking for in the output.
    #[must_use]
    pub fn query(mut self, query: impl Into<String>) -> Self {
        self.0.query = Some(query.into());
        self
    }

    /// The most that the digest may take, in tokens estimated from its bytes.
    #[must_use]
    pub fn budget(mut self, tokens: usize) -> Self {
        self.0.budget = Some(tokens);
        self
    }
}

/// A shorter form of an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Digest {
    /// Never longer than the output.
    pub text: String,
    /// Whether anything is missing. If so, keep the output for a reader who asks for it.
    pub left_out: bool,
}

/// Keeps the failures, warnings and totals of a command's output, and counts the rest.
///
/// A short output comes back unchanged. The same arguments give the same digest within one release; store the digest
/// if it must also survive an upgrade, as one in a cached prompt must.
///
/// ```
/// use parsimon::{DigestOptions, digest};
///
/// let mut log: String = (0..500).map(|n| format!("test case_{n} ... ok\n")).collect();
/// log += "test rounding ... FAILED\n";
///
/// let short = digest(&log, &DigestOptions::default().command("cargo test").exit_code(101));
/// assert!(short.left_out && short.text.contains("rounding") && short.text.len() < log.len() / 5);
/// ```
pub fn digest(output: &str, options: &DigestOptions) -> Digest {
    let digest = crate::digest::digest(output, &options.0);
    Digest { text: digest.text, left_out: digest.left_out }
}
