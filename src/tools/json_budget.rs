//! Cuts a typed answer to a budget. Every field stays, with fewer items.

use serde_json::{Map, Value};

use crate::text::{self, tokens::Budget};

/// JSON is for programs, so only a budget that the caller named cuts it. The lists beside `results` give way until they
/// leave it half; then it loses whole results, and last the text of the first.
pub fn within(answer: Value, budget: Budget) -> String {
    let whole = answer.to_string();
    let Value::Object(mut frame) = answer else { return whole };
    if !budget.exact || budget.fits(&whole) {
        return whole;
    }
    let results = frame.get_mut("results").and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
    frame.insert("truncated".into(), true.into());

    let half = budget.with_tokens(if results.is_empty() { budget.tokens } else { budget.tokens / 2 });
    let has_room = |frame: &Map<String, Value>| half.fits(&joined(frame, &[])) || budget.fits(&joined(frame, &results));
    while !has_room(&capped(&frame, 0)) && empty_largest_table(&mut frame) {}
    let frame = capped(&frame, most(whole.len() / 2, |items| has_room(&capped(&frame, items))));

    let kept = most(results.len(), |count| budget.fits(&joined(&frame, &results[..count])));
    if kept == 0
        && let Some(first) = results.first()
        && let Some(text) = first["text"].as_str()
    {
        let shortened = |bytes: usize| {
            let mut result = first.clone();
            result["text"] = text::prefix(text, bytes).into();
            joined(&frame, &[result])
        };
        let longest = shortened(most(budget.prefix(text).len(), |bytes| budget.fits(&shortened(bytes))));
        if budget.fits(&longest) {
            return longest;
        }
    }
    joined(&frame, &results[..kept])
}

/// The largest number up to `limit` that fits, or 0.
fn most(limit: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, limit);
    while low < high {
        let middle = high - (high - low) / 2;
        if fits(middle) { low = middle } else { high = middle - 1 }
    }
    low
}

/// The answer with these results. Where `files` is a table by path, it keeps only their files.
fn joined(frame: &Map<String, Value>, results: &[Value]) -> String {
    let mut answer = frame.clone();
    answer.get_mut("results").filter(|it| it.is_array()).into_iter().for_each(|list| *list = results.into());
    if let Some(Value::Object(files)) = answer.get_mut("files") {
        let paths: std::collections::HashSet<&str> = results.iter().filter_map(|it| it["path"].as_str()).collect();
        files.retain(|path, _| paths.contains(path.as_str()));
    }
    Value::Object(answer).to_string()
}

/// With at most so many items in each list, at any depth. Notes say what the rest means, so they stay.
fn capped(object: &Map<String, Value>, items: usize) -> Map<String, Value> {
    fn cap(value: &Value, items: usize) -> Value {
        match value {
            Value::Array(list) => list.iter().take(items).map(|item| cap(item, items)).collect(),
            Value::Object(object) => capped(object, items).into(),
            other => other.clone(),
        }
    }
    let field = |(name, value): (&String, &Value)| {
        (name.clone(), if name == "notes" { value.clone() } else { cap(value, items) })
    };
    object.iter().map(field).collect()
}

/// False when none is left. `files` follows the results instead.
fn empty_largest_table(frame: &mut Map<String, Value>) -> bool {
    let tables = frame.iter_mut().filter(|(name, _)| *name != "files").filter_map(|(_, value)| value.as_object_mut());
    tables.filter(|table| !table.is_empty()).max_by_key(|table| table.len()).map(Map::clear).is_some()
}
