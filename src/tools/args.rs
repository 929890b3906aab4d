//! Arguments as agents really send them, brought into the shape that a tool declares.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Param, Shape, Tool, habits};
use crate::base::refusal::{Code, Refusal, Result};
use crate::text::{self, tokens::Budget};

/// Below this not even a refusal fits.
const MIN_BUDGET: u64 = 20;

/// Checked arguments, under their listed names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Args {
    values: Map<String, Value>,
    default_budget: usize,
    /// Tokens of the budget that the front needs for its own closing notes.
    pub(super) reserved: usize,
    /// Whether the caller wants the typed answer in place of text.
    pub json: bool,
}

impl Args {
    pub fn check(tool: &Tool, given: Value, json: bool) -> Result<Args> {
        let mut given = if given.is_null() { Map::new().into() } else { given };
        given.as_object_mut().into_iter().for_each(|given| habits::translate(tool.name, given));
        let values = check_object(tool.all_params(), given)?;
        if values.get("budget").and_then(Value::as_u64).is_some_and(|budget| budget < MIN_BUDGET) {
            return Err(bad(format!("pass a `budget` of at least {MIN_BUDGET} tokens")));
        }
        Ok(Args { values, default_budget: tool.default_budget, reserved: 0, json })
    }

    pub fn typed<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.values).map_err(|error| bad(error.to_string()))
    }

    pub fn values(&self) -> &Map<String, Value> {
        &self.values
    }

    pub fn root(&self) -> Option<&str> {
        self.values.get("root")?.as_str()
    }

    pub fn budget(&self) -> Budget {
        match self.values.get("budget").and_then(Value::as_u64) {
            Some(tokens) => Budget { tokens: tokens as usize - self.reserved.min(tokens as usize / 2), exact: true },
            None => Budget { tokens: self.default_budget, exact: false },
        }
    }
}

fn bad(message: String) -> Refusal {
    Code::BadArgument.because(message)
}

fn shown(value: &Value) -> String {
    text::prefix(&value.to_string(), 80).to_owned()
}

fn check_object<'a>(params: impl Iterator<Item = &'a Param> + Clone, given: Value) -> Result<Map<String, Value>> {
    let names =
        || params.clone().filter(|param| param.in_schema).map(|param| param.name).collect::<Vec<_>>().join(", ");
    let Value::Object(given) = given else {
        return Err(bad(format!("pass an object with the fields {}; got {}", names(), shown(&given))));
    };
    let mut checked = Map::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let param = (params.clone().find(|param| param.name == name))
            .or_else(|| params.clone().find(|param| param.aliases.contains(&name.as_str())))
            .ok_or_else(|| bad(format!("use only {}; there is no `{}`", names(), text::prefix(&name, 80))))?;
        // Some clients send every field of a schema, the unused ones empty.
        if value == "" && matches!(param.shape, Shape::Choice(_) | Shape::Number | Shape::Flag) {
            continue;
        }
        let value = coerce(param, value)?;
        if checked.get(param.name).is_some_and(|earlier| *earlier != value) {
            return Err(bad(format!("pass `{}` once; it came under two names with different values", param.name)));
        }
        checked.insert(param.name.into(), value);
    }
    match params.clone().find(|param| param.required && !checked.contains_key(param.name)) {
        Some(Param { name, shape: Shape::Choice(choices), .. }) => {
            Err(bad(format!("pass one of {} as `{name}`", choices.join(", "))))
        }
        Some(missing) => Err(bad(format!("pass `{}`. {}", missing.name, missing.help))),
        None => Ok(checked),
    }
}

fn coerce(param: &Param, value: Value) -> Result<Value> {
    let wrong = |form: &str, got: &Value| bad(format!("pass {form} as `{}`; got {}", param.name, shown(got)));
    match param.shape {
        Shape::Text => as_text(&value).ok_or_else(|| wrong("a string", &value)),
        Shape::Number => as_number(&value).map(Value::from).ok_or_else(|| wrong("a whole number, 0 or more,", &value)),
        Shape::Flag => (value.as_bool().or_else(|| value.as_str()?.to_ascii_lowercase().parse().ok()))
            .map(Value::from)
            .ok_or_else(|| wrong("true or false", &value)),
        Shape::Choice(choices) => (value.as_str())
            .and_then(|given| choices.iter().find(|choice| choice.eq_ignore_ascii_case(given.trim())))
            .map(|&choice| choice.into())
            .ok_or_else(|| wrong(&format!("one of {}", choices.join(", ")), &value)),
        Shape::Texts => {
            as_list(value).iter().map(|item| as_text(item).ok_or_else(|| wrong("a list of strings", item))).collect()
        }
        Shape::Objects(fields) => {
            as_list(value).into_iter().map(|item| check_object(fields.iter(), item).map(Value::from)).collect()
        }
    }
}

pub(super) fn as_text(value: &Value) -> Option<Value> {
    match value {
        Value::String(_) => Some(value.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        Value::Array(items) if items.len() == 1 => as_text(&items[0]),
        _ => None,
    }
}

pub(super) fn as_number(value: &Value) -> Option<u32> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u32)
}

/// A list, one item standing for a list, or either of those sent as JSON inside a string.
fn as_list(value: Value) -> Vec<Value> {
    match value.as_str().and_then(|text| serde_json::from_str(text).ok()) {
        Some(Value::Array(items)) => items,
        Some(object @ Value::Object(_)) => vec![object],
        _ => match value {
            Value::Array(items) => items,
            item => vec![item],
        },
    }
}
