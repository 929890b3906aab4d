//! The three figures, which are kept apart from the sums to the screen.

use serde::Serialize;

use super::constants::Constants;
use crate::store::ledger::{Kind, Row};

/// Tokens that parsimon really returned.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Counted {
    pub calls: u64,
    pub tokens: u64,
    /// The parts of `tokens` that answered no new question.
    pub overhead_tokens: u64,
    pub fetch_back_tokens: u64,
    pub refusal_tokens: u64,
}

/// Bytes against bytes. A call that held nothing to compare with is left out, and neither gains nor loses.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Measured {
    pub calls: u64,
    /// What the host would have shown in place of those calls.
    pub baseline_bytes: u64,
    pub returned_bytes: u64,
    /// The tool list, guidance, pointers, fetch-backs and refusals.
    pub cost_bytes: u64,
    pub saved_bytes: i64,
    /// `saved_bytes` at `bytes_per_token`.
    pub saved_tokens: i64,
}

/// What follows from the constants.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Estimated {
    pub round_trips: f64,
    pub usd_from_round_trips: f64,
    pub usd_from_tokens: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Figures {
    pub counted: Counted,
    pub measured: Measured,
    pub estimated: Estimated,
}

impl Figures {
    pub fn add(&mut self, row: &Row, constants: &Constants) {
        let Figures { counted, measured, estimated } = self;
        let record = &row.record;
        counted.tokens += row.tokens;
        counted.calls += u64::from(record.kind != Kind::Overhead);
        let cost = match record.kind {
            Kind::Call | Kind::Request => None,
            Kind::Overhead => Some((&mut counted.overhead_tokens, 0.0)),
            Kind::FetchBack => Some((&mut counted.fetch_back_tokens, 1.0)),
            Kind::Refused => Some((&mut counted.refusal_tokens, 1.0)),
        };
        if let Some((tokens, wasted_trips)) = cost {
            *tokens += row.tokens;
            measured.cost_bytes += record.returned_bytes;
            estimated.round_trips -= wasted_trips;
        } else {
            estimated.round_trips += constants.round_trips.get(&*record.tool).unwrap_or(&0.0);
            if let Some(held) = record.held {
                measured.calls += 1;
                measured.baseline_bytes += constants.baseline(held);
                measured.returned_bytes += record.returned_bytes;
            }
        }
        measured.saved_bytes = measured.baseline_bytes as i64 - (measured.returned_bytes + measured.cost_bytes) as i64;
        measured.saved_tokens = constants.tokens(measured.saved_bytes);
        estimated.usd_from_tokens = constants.usd_of_result(measured.saved_tokens);
        estimated.usd_from_round_trips = constants.usd_of_round_trips(estimated.round_trips);
    }
}

/// `-12,345`.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for at in (first_digit + 1..=text.len().saturating_sub(3)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `-$0.12`.
pub fn dollars(usd: f64) -> String {
    format!("{}${:.2}", if usd <= -0.005 { "-" } else { "" }, usd.abs())
}

/// A bar for `value`, where `largest` fills the width. A loss is drawn lighter.
pub fn bar(value: i64, largest: u64) -> String {
    const WIDTH: u64 = 20;
    let cells = (value.unsigned_abs() * WIDTH).div_ceil(largest.max(1)).min(WIDTH);
    if value < 0 { "░" } else { "█" }.repeat(cells as usize)
}
