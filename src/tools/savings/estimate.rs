//! `savings estimate`: what the user's past conversations cost, and what parsimon would have changed.

use jiff::Timestamp;
use serde::Serialize;

use super::constants::Constants;
use super::figures::{bar, dollars, grouped};
use super::replay::{Replay, Seen, Tally};
use super::transcripts::{self, Source};
use crate::base::refusal::{Code, Result};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::tools::{Answer, Control, Progress};

#[derive(Serialize)]
pub struct Estimate {
    hosts: Vec<HostReport>,
    measured: Measured,
    estimated: Estimated,
    constants: Constants,
}

#[derive(Serialize)]
struct HostReport {
    host: &'static str,
    transcripts: usize,
    unreadable_transcripts: usize,
    #[serde(flatten)]
    tally: Tally,
}

/// Floods replayed through the digests, less the tool list that each conversation would have carried.
#[derive(Serialize)]
struct Measured {
    digest_saved_bytes: u64,
    tool_list_bytes: u64,
    saved_bytes: i64,
    saved_tokens: i64,
}

#[derive(Serialize)]
struct Estimated {
    round_trips: f64,
    usd_from_round_trips: f64,
    usd_from_tokens: f64,
}

pub fn of(since: Option<Timestamp>, constants: Constants, control: &Control) -> Result<Estimate> {
    let (mut hosts, mut done) = (Vec::new(), 0);
    for source in [Source::Claude, Source::Codex] {
        let mut report =
            HostReport { host: source.title(), transcripts: 0, unreadable_transcripts: 0, tally: Tally::default() };
        let mut seen = Seen::default();
        for path in source.files(since) {
            if control.is_cancelled() {
                return Err(Code::Failed.because("the estimate was cancelled"));
            }
            done += 1;
            control.report(Progress { done, total: None, message: "reading transcripts".into() });
            let mut replay = Replay::new(&mut report.tally, &mut seen);
            let outcome = transcripts::read(&path, since, &mut |event| replay.take(event));
            replay.close_request();
            report.transcripts += 1;
            report.unreadable_transcripts += usize::from(outcome.is_err());
        }
        hosts.extend((report.transcripts > 0).then_some(report));
    }
    let sum = |part: fn(&HostReport) -> u64| hosts.iter().map(part).sum::<u64>();
    let digest_saved_bytes = sum(|host| host.tally.missed.floods.bytes - host.tally.missed.flood_digest_bytes);
    let tool_list_bytes = sum(|host| host.transcripts as u64) * super::record::listing().len() as u64;
    let saved_bytes = digest_saved_bytes as i64 - tool_list_bytes as i64;
    let saved_tokens = constants.tokens(saved_bytes);
    let round_trips = sum(|host| host.tally.missed.search_then_read.calls) as f64 * constants.round_trips["search"];
    let estimated = Estimated {
        round_trips,
        usd_from_round_trips: constants.usd_of_round_trips(round_trips),
        usd_from_tokens: constants.usd_of_result(saved_tokens),
    };
    Ok(Estimate {
        hosts,
        measured: Measured { digest_saved_bytes, tool_list_bytes, saved_bytes, saved_tokens },
        estimated,
        constants,
    })
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", part as f64 * 100.0 / whole.max(1) as f64)
}

impl HostReport {
    fn text(&self, constants: &Constants) -> String {
        let Tally { requests, usage, tool_results, missed, broken_lines, unknown_lines } = &self.tally;
        let all_input = usage.input.saturating_add(usage.cache_read).saturating_add(usage.cache_write);
        let mut lines = vec![
            format!(
                "{}: {}, {}",
                self.host,
                counted(self.transcripts, "transcript"),
                counted(*requests as usize, "request")
            ),
            format!(
                "  tokens billed: {} ({} of input from cache)",
                super::usage_line(*usage),
                percent(usage.cache_read, all_input)
            ),
        ];
        let mut shares: Vec<_> = tool_results.iter().collect();
        shares.sort_by_key(|(_, share)| std::cmp::Reverse(share.bytes));
        let (calls, bytes) =
            shares.iter().fold((0, 0), |(calls, bytes), (_, share)| (calls + share.calls, bytes + share.bytes));
        lines.push(format!(
            "  tool results: {} bytes (about {} tokens)",
            grouped(bytes),
            grouped(constants.tokens(bytes as i64))
        ));
        lines.extend(shares.iter().map(|(kind, share)| {
            let (part, drawn) = (percent(share.bytes, bytes), bar(share.bytes as i64, bytes));
            format!(
                "    {kind:<8} {:>13} {:>13} bytes {part:>4}  {drawn}",
                counted(share.calls as usize, "call"),
                grouped(share.bytes)
            )
        }));
        let ours = tool_results.get("parsimon").map_or(0, |share| share.calls);
        lines.push(format!(
            "  parsimon was chosen in {} of {} calls ({})",
            grouped(ours),
            grouped(calls),
            percent(ours, calls)
        ));
        let digested = format!(", {} as digests", grouped(missed.flood_digest_bytes));
        for (label, share, more) in [
            ("a search, then a read of its hit", missed.search_then_read, ""),
            ("the same text read again", missed.repeated_reads, ""),
            ("undigested floods", missed.floods, &digested),
        ] {
            lines.push(format!(
                "  {label}: {}, {} bytes{more}",
                counted(share.calls as usize, "time"),
                grouped(share.bytes)
            ));
        }
        if broken_lines + unknown_lines + self.unreadable_transcripts as u64 > 0 {
            let unreadable = counted(self.unreadable_transcripts, "unreadable file");
            lines.push(format!("  skipped: {broken_lines} broken and {unknown_lines} unknown lines, {unreadable}"));
        }
        lines.join("\n") + "\n"
    }
}

impl Answer for Estimate {
    fn render(&self, budget: Budget) -> String {
        let Estimate { hosts, measured, estimated, constants } = self;
        if hosts.is_empty() {
            let folders = [Source::Claude, Source::Codex].map(Source::folders).concat();
            let folders: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
            return format!("No transcripts for this period in {}.", folders.join(", "));
        }
        let figures = format!(
            "measured   {} bytes would have been saved (about {} tokens)\n           \
             {} by replaying the floods, less {} for our tool list in every conversation; fetch-backs are unknown\n\
             estimated  {:.1} round trips, worth {}; the measured tokens are worth {}",
            grouped(measured.saved_bytes),
            grouped(measured.saved_tokens),
            grouped(measured.digest_saved_bytes),
            grouped(measured.tool_list_bytes),
            estimated.round_trips,
            dollars(estimated.usd_from_round_trips),
            dollars(estimated.usd_from_tokens),
        );
        let mut page = Page::new(budget, 20);
        if !hosts.iter().map(|host| host.text(constants)).chain([figures]).all(|section| page.push(&section)) {
            page.note("… more with a larger `budget`");
        }
        page.finish()
    }
}
