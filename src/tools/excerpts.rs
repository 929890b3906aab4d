//! How the tools that list places show a line, its symbol and its file.

use std::collections::BTreeMap;

use crate::base::path::RelPath;
use crate::text;
use crate::workspace::Unsaved;

pub const MAX_LINE_BYTES: usize = 160;

/// The line without its indentation, and of a long one only the part around `column`.
pub fn excerpt(line: &str, column: usize) -> String {
    if line.trim().len() <= MAX_LINE_BYTES {
        return line.trim().to_owned();
    }
    let start = line.floor_char_boundary(column.saturating_sub(MAX_LINE_BYTES / 3));
    let shown = text::prefix(&line[start..], MAX_LINE_BYTES);
    let mark = |cut: &str| if cut.trim().is_empty() { "" } else { "…" };
    [mark(&line[..start]), shown.trim(), mark(&line[start + shown.len()..])].concat()
}

/// Gives a symbol its path where the same name stands for another file too.
pub fn tell_namesakes_apart<'a>(items: impl Iterator<Item = (&'a RelPath, &'a mut Option<String>)>) {
    let mut by_name: BTreeMap<String, Vec<(&RelPath, &mut String)>> = BTreeMap::new();
    for (path, symbol) in items {
        if let Some(symbol) = symbol {
            by_name.entry(symbol.clone()).or_default().push((path, symbol));
        }
    }
    for namesakes in by_name.into_values().filter(|all| all.iter().any(|(path, _)| *path != all[0].0)) {
        namesakes.into_iter().for_each(|(path, symbol)| *symbol = format!("{path}#{symbol}"));
    }
}

/// A symbol under the heading of its file, which makes its path needless.
pub fn under_heading<'a>(path: &RelPath, symbol: &'a str) -> &'a str {
    symbol.strip_prefix(path.as_str()).and_then(|rest| rest.strip_prefix('#')).unwrap_or(symbol)
}

pub fn describe_unsaved(unsaved: Unsaved) -> &'static str {
    if unsaved.disk_changed {
        "unsaved in editor, shown although the file on disk changed too"
    } else {
        "unsaved in editor"
    }
}
