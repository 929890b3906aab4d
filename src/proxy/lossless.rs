//! The changes that need no receipt: colour codes, the spacing of JSON and runs of one line.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*m").expect("a valid pattern"));

pub fn shorten(output: &str) -> String {
    let plain = COLOUR.replace_all(output, "");
    if serde_json::from_str::<IgnoredAny>(&plain).is_ok() { without_spacing(&plain) } else { with_runs_counted(&plain) }
}

/// Works on the text, since parsing would round large numbers and drop repeated keys.
fn without_spacing(json: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let is_kept = |&c: &char| {
        in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        in_string || !c.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}

fn with_runs_counted(text: &str) -> String {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut shorter = String::with_capacity(text.len());
    for run in lines.chunk_by(|a, b| a == b) {
        let (line, more) = (run[0], run.len() - 1);
        let note = (more > 1).then(|| format!("[the line above {more} more times]\n"));
        shorter += line;
        shorter += &note.filter(|note| note.len() < line.len() * more).unwrap_or_else(|| line.repeat(more));
    }
    shorter
}
