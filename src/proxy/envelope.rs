//! Parts a tool's output from what its client wrapped around it.
//!
//! Invariant: the wrapping goes out as it came. It holds the exit status, the tags that mark output as untrusted, and
//! reminders that may carry the user's own words.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::json::{self, Node};

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let lines = "Exit code|Chunk ID:|Wall time|Process exited|Process running|Original token count:|Total output lines:\
                 |Warning: truncated output|Output too large|Script completed|Script failed";
    pattern(&format!(r"\A(?:(?:{lines})[^\n]*\n+|<[a-z_-]+>\n|Output:[ \n])*"))
});
static REMINDER: LazyLock<Regex> = LazyLock::new(|| pattern("\n*<(?:system-reminder|hook_context)>"));
static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:\n(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): [^\n]*|</[a-z_-]+>|))*\z")
});
static STATUS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:[Ee]xit[ _][Cc]ode"?:? ?|exited with code )(-?[0-9]+)"#));

/// How far into nested JSON the output is looked for.
const MAX_DEPTH: usize = 5;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

pub struct Envelope<'a> {
    before: &'a str,
    pub output: Cow<'a, str>,
    after: &'a str,
    /// The output is a string inside JSON.
    is_quoted: bool,
}

impl<'a> Envelope<'a> {
    pub fn open(text: &'a str) -> Envelope<'a> {
        let start = OPENING.find(text).map_or(0, |opening| opening.end());
        let rest = &text[start..];
        let rest = REMINDER.find(rest).map_or(rest, |reminder| &rest[..reminder.start()]);
        let plain = CLOSING.find(rest).map_or(rest, |closing| &rest[..closing.start()]);
        let quoted = main_string(Node { raw: plain }, MAX_DEPTH)
            .filter(|string| string.raw.len() * 5 >= plain.len() * 4)
            .and_then(|string| Some((string.raw, string.text()?)));
        let is_quoted = quoted.is_some();
        let (raw, output) = quoted.unwrap_or((plain, plain.into()));
        let place = json::range_in(text, raw);
        Envelope { before: &text[..place.start], output, after: &text[place.end..], is_quoted }
    }

    pub fn exit_code(&self) -> Option<i32> {
        [self.before, self.after].iter().find_map(|part| STATUS.captures(part)?[1].parse().ok())
    }

    /// The whole text, with `output` in the place of the old.
    pub fn around(&self, output: &str) -> String {
        let output = if self.is_quoted { json::print(output).into() } else { Cow::Borrowed(output) };
        [self.before, &output, self.after].concat()
    }
}

/// The string that is reached by always taking the largest member.
fn main_string(node: Node, depth: usize) -> Option<Node> {
    let holder = node.object().or_else(|| node.objects().into_iter().max_by_key(|item| item.raw.len()))?;
    let largest = holder.fields.iter().map(|&(_, value)| value).max_by_key(|value| value.raw.len())?;
    if largest.is_string() { Some(largest) } else { main_string(largest, depth.checked_sub(1)?) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_output_of_each_client() {
        for (wrapped, status) in [
            ("@", None),
            ("Exit code 3\n@\n\n<system-reminder>\nThe user says: stop\n</system-reminder>", Some(3)),
            ("Chunk ID: 34c4\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\n@\n", Some(2)),
            ("<untrusted_context>\nOutput: @\nExit Code: 1\nProcess Group PGID: 5\n</untrusted_context>", Some(1)),
            ("Total output lines: 1\n\n{\"exit_code\":4,\"output\":\"@\"}", Some(4)),
            (r#"{"content":[{"type":"text","text":"@"}]}"#, None),
        ] {
            let output = "word ".repeat(100);
            let text = wrapped.replace('@', &output);
            let envelope = Envelope::open(&text);
            assert_eq!((&*envelope.output, envelope.exit_code()), (&*output, status), "{wrapped}");
            assert_eq!(envelope.around("short"), wrapped.replace('@', "short"));
        }
    }
}
