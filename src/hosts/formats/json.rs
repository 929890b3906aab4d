//! JSON with comments and trailing commas.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};

use super::Edited;
use crate::hosts::host::SERVER_NAME;

/// What hosts accept. The parser's defaults would also let a missing comma pass.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

fn open(text: &str) -> Edited<(CstRootNode, CstObject)> {
    let root = CstRootNode::parse(text, &OPTIONS).map_err(|error| error.to_string())?;
    let top = root.object_value_or_create().ok_or("it must hold a JSON object")?;
    Ok((root, top))
}

pub fn parse(text: &str) -> Edited<Value> {
    match serde_json::from_str(text) {
        Ok(object @ Value::Object(_)) => Ok(object),
        _ => open(text)?.1.to_serde_value().ok_or_else(|| "it holds a value that is not JSON".to_owned()),
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}

/// Removes a field that holds nothing, not even a comment.
fn prune(object: &CstObject, name: &str) {
    if let Some(field) = object.get(name)
        && field
            .value()
            .is_some_and(|value| value.to_string().chars().all(|c| c.is_whitespace() || "{}[],".contains(c)))
    {
        field.remove();
    }
}

pub fn with_entry(text: &str, key: &str, entry: Option<&Map<String, Value>>) -> Edited {
    let (root, top) = open(text)?;
    let servers = top.object_value_or_set(key);
    if let Some(entry) = entry {
        let ours = servers.object_value_or_set(SERVER_NAME);
        for (name, value) in entry {
            match ours.get(name) {
                Some(field) if field.value().and_then(|old| old.to_serde_value()).as_ref() == Some(value) => {}
                Some(field) => field.set_value(input(value)),
                None => drop(ours.append(name, input(value))),
            }
        }
    } else if let Some(ours) = servers.get(SERVER_NAME) {
        ours.remove();
        prune(&top, key);
    }
    Ok(root.to_string())
}

/// Takes every handler that `is_ours` out of `hooks`, then adds each item to the list of its event.
pub fn with_hooks(text: &str, is_ours: impl Fn(&Value) -> bool, items: &[(&str, Value)], versioned: bool) -> Edited {
    let (root, top) = open(text)?;
    if versioned && !items.is_empty() && top.get("version").is_none() {
        top.append("version", input(&1.into()));
    }
    let hooks = top.object_value_or_create("hooks").ok_or("`hooks` must hold lists by event")?;
    let take_ours = |handlers: Vec<CstNode>| {
        let ours =
            handlers.into_iter().filter(|handler| handler.to_serde_value().is_some_and(|handler| is_ours(&handler)));
        ours.map(CstNode::remove).count()
    };
    for event in hooks.properties() {
        let Some(list) = event.array_value() else { continue };
        let mut taken = take_ours(list.elements());
        for group in list.elements() {
            if let Some(handlers) = group.as_object().and_then(|group| group.array_value("hooks"))
                && take_ours(handlers.elements()) > 0
                && handlers.elements().is_empty()
            {
                group.remove();
                taken += 1;
            }
        }
        if let Some(name) = event.decoded_name().filter(|_| taken > 0) {
            prune(&hooks, &name);
        }
    }
    for (event, item) in items {
        hooks.array_value_or_create(event).ok_or(format!("`hooks.{event}` must be a list"))?.append(input(item));
    }
    prune(&top, "hooks");
    Ok(root.to_string())
}
