//! JSON and JSON lines, shrunk to valid JSON: the shape, the counts, and the items that are first, last, odd or failed.
//!
//! Invariant: a value that is shown is copied from the input, so no number is rounded and no key is moved.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Input;
use crate::digest::outliers::{self, Cell};
use crate::digest::template::{self, grouped};
use crate::digest::wording::{self, Tone};
use crate::digest::{Room, SMALL_BYTES, relevance, shorten};

/// Items beyond this many are judged for errors only, which bounds the survey's memory.
const MAX_SURVEYED: usize = 20_000;
const MAX_LINES_AROUND: usize = 60;
const MAX_LEAVES: usize = 200;

/// How much to keep. Each is tried in turn until one fits.
#[derive(Clone, Copy)]
struct Detail {
    /// A list this long is shown whole.
    items: usize,
    /// Of failed items, and half as many of odd ones.
    failed: usize,
    string_bytes: usize,
    depth: usize,
    /// Whether the picked items keep only their names and what they were picked for.
    is_brief: bool,
}

const DETAILS: [Detail; 7] = [
    Detail { items: 8, failed: 200, string_bytes: 400, depth: 12, is_brief: false },
    Detail { items: 4, failed: 200, string_bytes: 200, depth: 9, is_brief: true },
    Detail { items: 3, failed: 40, string_bytes: 120, depth: 7, is_brief: true },
    Detail { items: 2, failed: 12, string_bytes: 80, depth: 5, is_brief: true },
    Detail { items: 1, failed: 4, string_bytes: 60, depth: 3, is_brief: true },
    Detail { items: 1, failed: 1, string_bytes: 30, depth: 1, is_brief: true },
    Detail { items: 0, failed: 0, string_bytes: 10, depth: 0, is_brief: true },
];

/// The members of an object, or the items of an array with no key.
struct Members<'a>(Vec<(Option<&'a RawValue>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0.push((Some(key), value));
        }
        Ok(self)
    }
}

fn members(value: &RawValue) -> Option<Members<'_>> {
    match value.get().as_bytes()[0] {
        b'{' => serde_json::from_str(value.get()).ok(),
        b'[' => serde_json::from_str(value.get()).ok().map(unkeyed),
        _ => None,
    }
}

fn unkeyed(items: Vec<&RawValue>) -> Members<'_> {
    Members(items.into_iter().map(|item| (None, item)).collect())
}

/// `None` unless `text` is one object or array, or a run of them.
pub fn digest(text: &str, query: Option<&str>, room: Room) -> Option<String> {
    let stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let values: Vec<&RawValue> =
        stream.map(|value| value.ok().filter(|value| value.get().starts_with(['{', '[']))).collect::<Option<_>>()?;
    let most = room.most.saturating_sub(20);
    let render = |detail: Detail| {
        let writer = Writer { detail, query };
        match values[..] {
            [one] => writer.value(one, "", 0, None),
            _ => writer.members(&unkeyed(values.clone()), "", 0, None).join("\n"),
        }
    };
    values.first()?;
    let whole = (text.len() < most * 4)
        .then(|| render(Detail { items: usize::MAX, string_bytes: usize::MAX / 2, depth: 60, ..DETAILS[0] }));
    let content_room = (room.aim * 3).min(most);
    // Failed items may take all the room. Anything else has to make do with less.
    let fitting =
        DETAILS.iter().enumerate().map(|(nth, &detail)| (render(detail), if nth == 0 { content_room } else { most }));
    whole
        .filter(|whole| whole.len() <= content_room)
        .or_else(|| fitting.into_iter().find(|(text, room)| text.len() <= *room).map(|(text, _)| text))
}

/// JSON with a few other lines around it, such as a response's headers or a script's banner.
pub fn digest_embedded(input: &Input) -> Option<String> {
    let opens = |line: &str| line.starts_with(['{', '[']) && !line[1..].starts_with(char::is_alphabetic);
    let before: Vec<&str> = input.texts().take_while(|line| !opens(line)).take(MAX_LINES_AROUND).collect();
    let rest = input.text.get(before.iter().map(|line| line.len() + 1).sum()..)?;
    let mut values = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>();
    let mut end = 0;
    while values.next().is_some_and(|value| value.is_ok_and(|value| value.get().starts_with(['{', '[']))) {
        end = values.byte_offset();
    }
    let (json, after) = rest.split_at(end);
    let before = before.join("\n");
    let room = Room { most: input.room.most.checked_sub(before.len() + after.len() + 1)?, ..input.room };
    let json = (before.len() + after.len() <= SMALL_BYTES).then(|| digest(json, input.query, room))??;
    Some(format!("{before}\n{json}{after}").trim().to_owned())
}

/// Adds a remark to a digest of JSON so that it stays valid.
pub fn with_remark(digest: &str, remark: &str) -> String {
    let remark = Value::from(remark);
    match serde_json::from_str::<&RawValue>(digest).map(|_| digest.split_at(digest.len() - 1)) {
        Ok((start, "]")) if start.len() > 1 => format!("{start},{remark}]"),
        Ok((start, "}")) if start.len() > 1 => format!("{start},\"……\":{remark}}}"),
        _ => format!("{digest}\n{{\"…\":{remark}}}"),
    }
}

struct Writer<'a> {
    detail: Detail,
    query: Option<&'a str>,
}

/// Paths from an item down to its leaves, with keys joined by `.` and no indexes.
type Paths = BTreeSet<String>;

impl Writer<'_> {
    fn value(&self, value: &RawValue, path: &str, depth: usize, only: Option<&Paths>) -> String {
        let raw = value.get();
        let Some(members) = members(value) else {
            let long =
                (raw.len() > self.detail.string_bytes + 40).then(|| serde_json::from_str::<String>(raw).ok()).flatten();
            return long.map_or_else(
                || raw.to_owned(),
                |text| Value::from(shorten::line(&text, self.detail.string_bytes)).to_string(),
            );
        };
        let (open, close) = (&raw[..1], &raw[raw.len() - 1..]);
        if depth >= self.detail.depth && !members.0.is_empty() && (only.is_none() || depth > 12) {
            let summary = format!(
                "\"{} left out\"",
                crate::text::counted(members.0.len(), if open == "{" { "key" } else { "item" })
            );
            return if open == "{" { format!("{{\"…\":{summary}}}") } else { format!("[{summary}]") };
        }
        format!("{open}{}{close}", self.members(&members, path, depth, only).join(","))
    }

    fn members(&self, members: &Members, path: &str, depth: usize, only: Option<&Paths>) -> Vec<String> {
        let is_object = members.0.first().is_some_and(|(key, _)| key.is_some());
        let write = |at: usize, path: &str, only: Option<&Paths>| {
            let (key, value) = members.0[at];
            let value = self.value(value, path, depth + 1, only);
            key.map_or_else(|| value.clone(), |key| format!("{key}:{value}"))
        };
        // An object with very many keys is a list by another name, and plain values are cheap.
        let is_flat = members.0.iter().all(|(_, value)| value.get().len() < 40);
        if members.0.len()
            > self.detail.items.saturating_mul(if is_object {
                12
            } else if is_flat {
                4
            } else {
                1
            })
        {
            return self.sample(members, is_object, write);
        }
        let mut out = Vec::new();
        for (at, (key, _)) in members.0.iter().enumerate() {
            let path = below(path, *key);
            if only.is_none_or(|only| only.range(path.clone()..).next().is_some_and(|wanted| wanted.starts_with(&path)))
            {
                out.push(write(at, &path, only));
            }
        }
        out
    }

    fn sample(
        &self,
        members: &Members,
        is_object: bool,
        write: impl Fn(usize, &str, Option<&Paths>) -> String,
    ) -> Vec<String> {
        let count = members.0.len();
        let mut cells = Vec::new();
        let mut failed: Vec<(usize, Vec<(String, &str)>)> = Vec::new();
        for (row, (_, item)) in members.0.iter().enumerate() {
            let leaves = leaves(item);
            let failing: Vec<_> =
                leaves.iter().filter(|(path, value)| tells_of_failure(path, value)).cloned().collect();
            failed.extend((!failing.is_empty()).then_some((row, failing)));
            if row < MAX_SURVEYED && cells.len() < MAX_SURVEYED * 8 {
                cells.extend(leaves.into_iter().map(|(column, value)| Cell { row, column, value, weight: 1 }));
            }
        }
        let surveyed = cells.last().map_or(0, |cell| cell.row + 1);
        let survey = outliers::survey(cells, surveyed);

        let mut picked: BTreeMap<usize, Paths> = BTreeMap::new();
        let kinds = grouped(&failed, |(_, leaves)| {
            leaves.iter().map(|(_, value)| template::without_numbers(value)).collect::<Vec<_>>()
        });
        let mut by_turns: Vec<_> = kinds
            .iter()
            .flat_map(|kind| kind.iter().enumerate().map(|(turn, item)| (turn, kind.len(), *item)))
            .collect();
        by_turns.sort_by_key(|&(turn, of, _)| (turn, of));
        for (.., (row, leaves)) in by_turns.into_iter().take(self.detail.failed) {
            picked.entry(*row).or_default().extend(leaves.iter().map(|(path, _)| path.clone()));
        }
        let failed_left_out = failed.len() - picked.len();
        let odd: Vec<usize> = survey.odd_rows().take((self.detail.failed / 2).min(10)).collect();
        for (row, column) in
            survey.odd.iter().filter(|(row, _)| odd.contains(row) || picked.contains_key(row)).collect::<Vec<_>>()
        {
            picked.entry(*row).or_default().insert(column.clone());
        }
        let texts = members.0.iter().map(|(key, item)| [key.map_or("", RawValue::get), item.get()].concat());
        let asked: Vec<usize> = relevance::nearest(self.query, texts).into_iter().take(self.detail.items).collect();
        let head = if members.0.iter().all(|(_, item)| item.get().len() < 40) {
            self.detail.items * 2
        } else {
            self.detail.items / 4
        };
        for row in (0..head.clamp(1, count)).chain([count - 1]).chain(asked.iter().copied()) {
            picked.entry(row).or_default();
        }

        let mut out = Vec::new();
        for (&row, paths) in &mut picked {
            let is_brief = self.detail.is_brief
                && !asked.contains(&row)
                && (row > 0 || !paths.is_empty() && members.0[0].1.get().len() > 1000);
            paths.extend(
                leaves(members.0[row].1).into_iter().map(|(path, _)| path).filter(|path| is_identifying(path)).take(5),
            );
            out.push(write(row, "", Some(&*paths).filter(|paths| is_brief && !paths.is_empty())));
        }
        let mut note =
            format!("{} of {count} {} left out", count - picked.len(), if is_object { "keys" } else { "items" });
        note.extend((failed_left_out > 0).then(|| format!(", {failed_left_out} of them failed")));
        note.extend(self.detail.is_brief.then_some("; later ones are shown in part"));
        let spreads: Vec<String> = survey
            .columns
            .iter()
            .map(|(path, spread)| format!("{}: {}", if path.is_empty() { "values" } else { path }, spread.describe()))
            .collect();
        if !spreads.is_empty() && self.detail.items > 1 {
            let of = if surveyed < count { format!("the first {surveyed}") } else { "all".into() };
            note += &format!(". In {of}, {}", shorten::list(&spreads, "; ", self.detail.items * 70));
        }
        out.push(if is_object {
            format!("\"…\":{}", Value::from(note))
        } else {
            format!("{{\"…\":{}}}", Value::from(note))
        });
        out
    }
}

fn below(path: &str, key: Option<&RawValue>) -> String {
    let key = key.map_or("", |key| key.get().trim_matches('"'));
    [path, if path.is_empty() || key.is_empty() { "" } else { "." }, key].concat()
}

/// An item's plain values with their paths, the outermost first.
fn leaves(item: &RawValue) -> Vec<(String, &str)> {
    let mut leaves = Vec::new();
    let mut queue = std::collections::VecDeque::from([(String::new(), item, 0)]);
    while let Some((path, value, depth)) = queue.pop_front().filter(|_| leaves.len() < MAX_LEAVES) {
        match (depth < 8).then(|| members(value)).flatten() {
            Some(members) => queue.extend(
                members.0.into_iter().take(MAX_LEAVES).map(|(key, value)| (below(&path, key), value, depth + 1)),
            ),
            None => leaves.push((path, value.get())),
        }
    }
    leaves
}

fn last_key(path: &str) -> String {
    path.rsplit('.').next().unwrap_or("").to_ascii_lowercase()
}

fn is_identifying(path: &str) -> bool {
    let key = last_key(path);
    ["id", "name", "key", "title", "number", "path", "file", "message", "msg", "reason", "test"]
        .iter()
        .any(|end| key.ends_with(end))
}

fn tells_of_failure(path: &str, value: &str) -> bool {
    let key = last_key(path);
    let is_set = !matches!(value, "null" | "false" | "0" | "\"\"");
    let is_error_key = |key: &str| {
        ["error", "errors", "err", "exception", "failure", "failed"].iter().any(|name| key.eq_ignore_ascii_case(name))
    };
    let is_bad_status = key.contains("status") && value.len() == 3 && value.starts_with(['4', '5']);
    (is_set && path.split('.').any(is_error_key))
        || is_bad_status
        || (value == "false" && matches!(key.as_str(), "ok" | "success" | "passed" | "healthy"))
        || (value.starts_with('"') && wording::tone(crate::text::prefix(value, 200)).0 == Tone::Alarmed)
}
