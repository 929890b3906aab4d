//! TOML.

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Edited, newline_of};
use crate::hosts::host::SERVER_NAME;

pub fn parse(text: &str) -> Edited<Value> {
    toml::from_str(text).map_err(|error| match error.span() {
        // The full message quotes the line, which may hold a key.
        Some(span) => {
            format!("{} on line {}", error.message(), crate::text::prefix(text, span.start).split('\n').count())
        }
        None => error.message().to_owned(),
    })
}

fn input(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::Array(items) => items.iter().map(input).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| (name, input(value))).collect(),
        _ => value.as_str().unwrap_or_default().into(),
    }
}

fn edit(text: &str, change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Edited {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
    change(&mut document).ok_or("a table or list in it has another type")?;
    // toml_edit writes every line ending as LF.
    Ok(document.to_string().replace("\r\n", "\n").replace('\n', newline_of(text)))
}

fn table<'a>(parent: &'a mut dyn TableLike, name: &str) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, Item::Table(table));
    }
    parent.get_mut(name)?.as_table_like_mut()
}

pub fn with_entry(text: &str, key: &str, entry: Option<&Map<String, Value>>) -> Edited {
    let before = parse(text)?;
    edit(text, |document| {
        let is_inline = document.get(key).is_some_and(Item::is_inline_table);
        let servers = table(document.as_table_mut(), key)?;
        let Some(entry) = entry else {
            let removed = servers.remove(SERVER_NAME)?;
            // A comment above our header is the user's, and toml_edit keeps it with the table.
            let above = removed.as_table().and_then(|table| table.decor().prefix()?.as_str()).unwrap_or_default();
            if above.contains('#') {
                document.set_trailing([above, document.trailing().as_str().unwrap_or_default()].concat());
            }
            return Some(());
        };
        if is_inline && !servers.contains_key(SERVER_NAME) {
            servers.insert(SERVER_NAME, Item::Value(input(&Map::new().into())));
        }
        let ours = table(servers, SERVER_NAME)?;
        for (name, value) in entry.iter().filter(|(name, value)| before[key][SERVER_NAME][name] != **value) {
            ours.insert(name, Item::Value(input(value)));
        }
        Some(())
    })
}

/// Adds to the list at a dotted key the items that it lacks.
pub fn with_items(text: &str, dotted: &str, items: &[String]) -> Edited {
    let before = parse(text)?;
    let listed = dotted.split('.').fold(&before, |value, name| &value[name]).as_array();
    let missing: Vec<&String> =
        items.iter().filter(|item| !listed.is_some_and(|list| list.contains(&item.as_str().into()))).collect();
    if missing.is_empty() {
        return Ok(text.to_owned());
    }
    edit(text, |document| {
        let mut names = dotted.split('.');
        let last = names.next_back()?;
        let parent = names.try_fold(document.as_table_mut() as &mut dyn TableLike, table)?;
        let list = parent.entry(last).or_insert(toml_edit::value(toml_edit::Array::new())).as_array_mut()?;
        list.extend(missing);
        Some(())
    })
}
