//! The ledger summed up: in all, and by tool, day and project.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Query;
use super::constants::Constants;
use super::figures::{Figures, bar, dollars, grouped};
use crate::base::refusal::Result;
use crate::store::ledger::{self, Kind, Usage};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::tools::Answer;

const SHOWN_ROWS: usize = 14;

#[derive(Serialize)]
pub struct Totals {
    tracking: bool,
    #[serde(flatten)]
    all: Figures,
    by_tool: Vec<Group>,
    by_day: Vec<Group>,
    by_project: Vec<Group>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proxy: Option<Proxy>,
    constants: Constants,
}

#[derive(Serialize)]
struct Group {
    name: String,
    #[serde(flatten)]
    figures: Figures,
}

/// Requests through the proxy. Their usage is the provider's own count, and no part of the three figures.
#[derive(Default, Serialize)]
struct Proxy {
    requests: u64,
    usage: Usage,
    removed_bytes: i64,
    extra_cache_write: u64,
    client_cache_breaks: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_cache_break: Option<String>,
}

pub fn of(query: &Query, constants: Constants) -> Result<Totals> {
    let (mut all, mut proxy) = (Figures::default(), None::<Proxy>);
    let mut groups: [BTreeMap<String, Figures>; 3] = Default::default();
    query.each(|row| {
        let record = &row.record;
        if record.kind == Kind::Request {
            let (proxy, request) = (proxy.get_or_insert_default(), record.request.unwrap_or_default());
            proxy.requests += 1;
            proxy.usage += request.usage;
            proxy.removed_bytes += request.removed_bytes;
            proxy.extra_cache_write += request.extra_cache_write;
            if request.client_broke_cache {
                proxy.client_cache_breaks += 1;
                proxy.last_cache_break = Some(record.detail.to_string());
            }
            return;
        }
        all.add(&row, &constants);
        let tool = if record.kind == Kind::FetchBack { "fetch-back" } else { &record.tool };
        let names = [tool.to_owned(), query.local(record.at).date().to_string(), record.project.to_string()];
        for (group, name) in groups.iter_mut().zip(names) {
            group.entry(name).or_default().add(&row, &constants);
        }
    })?;
    let [mut by_tool, mut by_day, mut by_project] =
        groups.map(|group| group.into_iter().map(|(name, figures)| Group { name, figures }).collect::<Vec<_>>());
    by_day.reverse();
    for groups in [&mut by_tool, &mut by_project] {
        groups.sort_by_key(|group| std::cmp::Reverse(group.figures.counted.tokens));
    }
    Ok(Totals { tracking: ledger::is_recording(), all, by_tool, by_day, by_project, proxy, constants })
}

impl Answer for Totals {
    fn render(&self, budget: Budget) -> String {
        let mut page = Page::new(budget, 20);
        if !self.tracking {
            page.push("Tracking is off, so nothing new is recorded: see [tracking] in config.toml.");
        }
        let mut sections = Vec::new();
        if let Some(proxy) = &self.proxy {
            sections.push(format!(
                "proxy      {}; provider's usage: {}\n           {} bytes removed, {} extra cache writes caused",
                counted(proxy.requests as usize, "request"),
                super::usage_line(proxy.usage),
                grouped(proxy.removed_bytes),
                grouped(proxy.extra_cache_write)
            ));
            if let Some(place) = &proxy.last_cache_break {
                let times = counted(proxy.client_cache_breaks as usize, "time");
                sections.push(format!("           the client broke its own cache {times}, last at {place}"));
            }
        }
        if !self.by_tool.is_empty() {
            sections.splice(0..0, summary(&self.all));
            sections.extend([
                table("tool", &self.by_tool),
                table("day", &self.by_day),
                table("project", &self.by_project),
            ]);
        } else if sections.is_empty() {
            sections.push(
                "Nothing is recorded for this period. `savings estimate` needs only your agents' transcripts.".into(),
            );
        }
        if !sections.iter().all(|section| page.push(section)) {
            page.note("… more with a larger `budget`");
        }
        page.finish()
    }
}

fn summary(Figures { counted: count, measured, estimated }: &Figures) -> [String; 3] {
    [
        format!(
            "counted    {} tokens returned in {}\n           of which tool lists and pointers {}, fetch-backs {}, refusals {}",
            grouped(count.tokens),
            counted(count.calls as usize, "call"),
            grouped(count.overhead_tokens),
            grouped(count.fetch_back_tokens),
            grouped(count.refusal_tokens),
        ),
        format!(
            "measured   {} bytes saved (about {} tokens), in the {} with something to compare\n           \
             {} that a host would have shown, less {} returned, less {} of our own costs",
            grouped(measured.saved_bytes),
            grouped(measured.saved_tokens),
            counted(measured.calls as usize, "call"),
            grouped(measured.baseline_bytes),
            grouped(measured.returned_bytes),
            grouped(measured.cost_bytes),
        ),
        format!(
            "estimated  {:.1} round trips saved, worth {}; the measured tokens are worth {}\n           \
             from assumptions: --json lists them, and [savings] in config.toml sets them",
            estimated.round_trips,
            dollars(estimated.usd_from_round_trips),
            dollars(estimated.usd_from_tokens),
        ),
    ]
}

fn table(title: &str, groups: &[Group]) -> String {
    let shown = &groups[..groups.len().min(SHOWN_ROWS)];
    let width = shown.iter().map(|group| group.name.chars().count()).fold(10, usize::max);
    let largest = shown.iter().map(|group| group.figures.measured.saved_bytes.unsigned_abs()).max().unwrap_or(0);
    let mut text = format!("\n{title:width$}  {:>6}  {:>14}  {:>14}", "calls", "counted tokens", "measured bytes");
    for Group { name, figures: Figures { counted, measured, .. } } in shown {
        // A proxy that was started on its own serves every project.
        let name = if name.is_empty() { "(none)" } else { name };
        let saved = if measured.calls + measured.cost_bytes == 0 { "-".into() } else { grouped(measured.saved_bytes) };
        let (calls, tokens) = (grouped(counted.calls), grouped(counted.tokens));
        text +=
            format!("\n{name:width$}  {calls:>6}  {tokens:>14}  {saved:>14}  {}", bar(measured.saved_bytes, largest))
                .trim_end();
    }
    if groups.len() > shown.len() {
        text += &format!("\n… {} more in --json", groups.len() - shown.len());
    }
    text
}
