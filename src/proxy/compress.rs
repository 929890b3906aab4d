//! `POST /compress`: the digest of one text, for programs that do not want a proxy.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::refusal::{Code, Result};
use crate::digest::{self, Hints, Rule};
use crate::store::receipts;

const MIN_BUDGET: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    text: String,
    command: Option<String>,
    exit_code: Option<i32>,
    query: Option<String>,
    budget: Option<usize>,
}

pub fn answer(body: &[u8], rules: &[Rule]) -> Result<Value> {
    let Question { text, command, exit_code, query, budget } = serde_json::from_slice(body).map_err(|error| {
        Code::BadArgument.because(format!("send a JSON object that has the output as `text`; {error}"))
    })?;
    if budget.is_some_and(|tokens| tokens < MIN_BUDGET) {
        return Err(Code::BadArgument.because(format!("give a `budget` of at least {MIN_BUDGET} tokens")));
    }
    let digest = digest::digest(&text, &Hints { command, exit_code, query, budget, rules: rules.to_vec() });
    let receipt = if digest.left_out { receipts::save(text.as_bytes())? } else { None };
    Ok(json!({"text": digest.text, "left_out": digest.left_out, "receipt": receipt}))
}
