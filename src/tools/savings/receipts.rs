//! The ledger call by call, newest first.

use std::collections::VecDeque;

use serde::Serialize;

use super::Query;
use super::constants::Constants;
use super::figures::{Figures, grouped};
use crate::base::refusal::Result;
use crate::store::ledger::{Record, Row};
use crate::text::tokens::{Budget, Page};
use crate::tools::Answer;

const MAX_RESULTS: usize = 1000;

#[derive(Serialize)]
pub struct Receipts {
    results: Vec<Receipt>,
    total: usize,
}

#[derive(Serialize)]
struct Receipt {
    id: i64,
    time: String,
    #[serde(flatten)]
    record: Record<'static>,
    #[serde(flatten)]
    figures: Figures,
}

pub fn of(query: &Query, constants: &Constants) -> Result<Receipts> {
    let (mut newest, mut total) = (VecDeque::new(), 0);
    query.each(|row| {
        total += 1;
        newest.truncate(MAX_RESULTS - 1);
        newest.push_front(row);
    })?;
    let receipt = |row: Row| {
        let mut figures = Figures::default();
        figures.add(&row, constants);
        let time = query.local(row.record.at).strftime("%Y-%m-%d %H:%M:%S").to_string();
        Receipt { id: row.id, time, record: row.record, figures }
    };
    Ok(Receipts { results: newest.into_iter().map(receipt).collect(), total })
}

impl Receipt {
    fn line(&self) -> String {
        let Receipt { time, record, figures: Figures { counted, measured, .. }, .. } = self;
        let outcome = match (record.request, measured.calls, measured.cost_bytes) {
            (Some(request), ..) => super::usage_line(request.usage),
            (None, 0, 0) => format!("{} tokens, nothing to compare", grouped(counted.tokens)),
            (None, 0, cost) => format!("{} tokens, a cost of {} bytes", grouped(counted.tokens), grouped(cost)),
            (None, ..) => format!(
                "{} tokens, {} bytes in place of {}",
                grouped(counted.tokens),
                grouped(measured.returned_bytes),
                grouped(measured.baseline_bytes)
            ),
        };
        let detail: String = record.detail.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
        format!("{time} {} {}: {outcome}", record.via, format!("{} {detail}", record.tool).trim_end())
    }
}

impl Answer for Receipts {
    fn render(&self, budget: Budget) -> String {
        let mut page = Page::new(budget, 20);
        let shown = self.results.iter().take_while(|receipt| page.push(&receipt.line())).count();
        if self.total == 0 {
            page.note("Nothing is recorded for this period.");
        } else if shown < self.total {
            page.note(&format!("… {} older: raise `budget`", self.total - shown));
        }
        page.finish()
    }
}
