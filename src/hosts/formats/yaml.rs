//! YAML. No crate edits it in place, so our entry is added and removed as lines, and the caller reads the result back.

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

use super::{Edited, newline_of};
use crate::hosts::host::SERVER_NAME;

const MAX_DEPTH: usize = 100;

/// Aliases stay unresolved, which is enough to find our entry and to see that nothing else changed.
pub fn parse(text: &str) -> Edited<Value> {
    // The items of each open collection. A mapping's keys and values alternate.
    let mut open: Vec<Vec<Value>> = vec![Vec::new()];
    for event in Parser::new_from_str(text) {
        let value = match event.map_err(|error| error.to_string())?.0 {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > MAX_DEPTH => {
                return Err("it is nested too deeply".into());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => open.pop().unwrap_or_default().into(),
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().into_iter();
                let name = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                std::iter::from_fn(|| Some((name(items.next()?), items.next()?))).collect()
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty() || text == "~" => Value::Null,
            Event::Scalar(text, ScalarStyle::Plain, ..) => serde_json::from_str(&text).unwrap_or_else(|_| text.into()),
            Event::Scalar(text, ..) => text.into(),
            Event::Alias(anchor) => format!("*{anchor}").into(),
            _ => continue,
        };
        open.last_mut().ok_or("it closes more than it opens")?.push(value);
    }
    match open.concat().as_mut_slice() {
        [] | [Value::Null] => Ok(Map::new().into()),
        [document @ Value::Object(_)] => Ok(document.take()),
        _ => Err("it must hold one YAML mapping".into()),
    }
}

/// `None` for a line that is blank or a comment.
fn indent_of(line: &str) -> Option<usize> {
    let content = line.trim_start();
    (!content.is_empty() && !content.starts_with('#')).then(|| line.len() - content.len())
}

/// The lines of the field `name` at this indent, among `lines[from..to]`.
fn block(lines: &[String], from: usize, to: usize, indent: usize, name: &str) -> Option<std::ops::Range<usize>> {
    let opens = |line: &String| {
        indent_of(line) == Some(indent)
            && line.split_once(':').is_some_and(|(key, _)| key.trim().trim_matches(['"', '\'']) == name)
    };
    let start = from + lines[from..to].iter().position(opens)?;
    let inside = (start + 1..to).take_while(|&at| indent_of(&lines[at]).is_none_or(|inner| inner > indent));
    Some(start..inside.filter(|&at| indent_of(&lines[at]).is_some()).last().unwrap_or(start) + 1)
}

pub fn with_entry(text: &str, key: &str, entry: Option<&Map<String, Value>>) -> Edited {
    let newline = newline_of(text);
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    if let Some(last) = lines.last_mut().filter(|last| !last.ends_with('\n')) {
        last.push_str(newline);
    }
    let servers = block(&lines, 0, lines.len(), 0, key).unwrap_or_else(|| {
        lines.push(format!("{key}:{newline}"));
        lines.len() - 1..lines.len()
    });
    for nothing in [": {}", ": null", ": ~"] {
        lines[servers.start] = lines[servers.start].replacen(nothing, ":", 1);
    }
    let indent = lines[servers.start + 1..servers.end].iter().find_map(|line| indent_of(line)).unwrap_or(2);
    let ours = block(&lines, servers.start + 1, servers.end, indent, SERVER_NAME).unwrap_or(servers.end..servers.end);
    let pad = " ".repeat(indent);
    let written = entry.into_iter().flat_map(|entry| {
        // JSON is YAML's flow style, so it quotes any path correctly.
        let fields = entry.iter().map(|(name, value)| format!("{pad}{pad}{name}: {value}{newline}"));
        std::iter::once(format!("{pad}{SERVER_NAME}:{newline}")).chain(fields)
    });
    let is_emptied = entry.is_none() && ours.len() + 1 == servers.len() && !lines[servers.start].contains('#');
    lines.splice(if is_emptied { servers } else { ours }, written);
    Ok(lines.concat())
}
