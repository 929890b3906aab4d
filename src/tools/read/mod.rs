//! `read`: several files, ranges and symbols in one call.

mod helpers;
mod other;
mod passage;
mod receipt;
mod render;
mod symbol;
mod target;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

pub(super) use target::Target;

use passage::{Passage, Reader};

use super::{Answer, Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::analysis::symbols;
use crate::analysis::under_test::Subject;
use crate::base::refusal::{Code, Refusal, Result};
use crate::text::tokens::Budget;
use crate::workspace::Snapshot;

const MAX_TARGETS: usize = 200;
const MAX_RECEIPT_BYTES: usize = 8 << 20;
/// Generous, so that only unusually long lines are cut.
const TOKENS_PER_LINE: usize = 18;
const BY_NAME: &str = "found by name";

pub const TOOL: Tool = Tool {
    name: "read",
    description: "Read many targets at once; replaces cat, sed and file reads. A target is PATH, PATH:10-40 or a symbol. \
                  Large files come as outlines. since: digests of earlier reads, to get only changes. \
                  depth adds a function's helpers and constants.",
    params: &[
        Param::new("targets", Shape::Texts, "Each a PATH, PATH:10-40 or symbol").required().positional().aka(&[
            "target",
            "path",
            "paths",
            "file",
            "files",
            "file_path",
            "symbol",
        ]),
        Param::new("mode", Shape::Choice(&["auto", "outline", "full"]), "Whole text or outline; auto goes by size"),
        Param::new("since", Shape::Texts, "Digests from earlier reads; only what changed since is sent"),
        Param::new("query", Shape::Text, "Filters a receipt: a regex, or words to look for"),
        Param::new(
            "brief",
            Shape::Flag,
            "Code without the comments before it and the facts about it; outlines as names",
        ),
        Param::new("depth", Shape::Number, "Steps to follow from a function to its file's helpers and its constants"),
        super::git::revision::REV,
    ],
    default_budget: 12_000,
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Auto,
    Outline,
    Full,
}

#[derive(Deserialize)]
struct ReadArgs {
    targets: Vec<String>,
    #[serde(default)]
    mode: Mode,
    #[serde(default)]
    since: Vec<String>,
    query: Option<String>,
    #[serde(default)]
    brief: bool,
    #[serde(default)]
    depth: u32,
}

#[derive(Default, Serialize)]
struct Reading {
    results: Vec<Passage>,
    /// The targets that failed while others did not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refused: Vec<Refused>,
    /// Saved notes about what was read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// The caller named the one file, and wants nothing but the text.
    #[serde(skip)]
    is_bare: bool,
}

#[derive(Serialize)]
struct Refused {
    target: String,
    #[serde(flatten)]
    refusal: Refusal,
}

impl Reading {
    fn add(&mut self, target: &str, outcome: Result<Vec<Passage>>) {
        match outcome {
            Ok(passages) => self.results.extend(passages),
            Err(refusal) => self.refused.push(Refused { target: target.to_owned(), refusal }),
        }
    }
}

/// For another tool to show: a brief read of as many of `subjects` and their helpers as `room` lines hold. A first one
/// that is too long is only named.
pub(super) fn code_of(context: &Context, snapshot: &Snapshot, subjects: &[Subject], mut room: u32) -> Option<String> {
    let share = Budget { tokens: room as usize * TOKENS_PER_LINE, exact: false };
    let lines = |subject: &Subject| helpers::line_count(snapshot, subject.symbol);
    let first = subjects.first()?;
    if lines(first) > room {
        let guess = if first.is_by_name { format!(", {BY_NAME}") } else { String::new() };
        return Some(format!("{}  {} lines{guess}", symbols::address_of(snapshot, first.symbol), lines(first)));
    }
    let fits = |subject: &&Subject| room.checked_sub(lines(subject)).inspect(|&left| room = left).is_some();
    let start: Vec<_> = subjects.iter().take_while(fits).map(|subject| subject.symbol).collect();
    let reader = Reader { context, snapshot, mode: Mode::Auto, since: &[], share, is_brief: true, depth: 2 };
    let mut results = reader.with_helpers(&start, room).ok()?;
    let guessed = results.iter_mut().zip(subjects).take(start.len()).filter(|(_, subject)| subject.is_by_name);
    guessed.for_each(|(passage, _)| passage.notes.push(BY_NAME.into()));
    Some(Reading { results, ..Reading::default() }.render(share))
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let given: ReadArgs = args.typed()?;
    if given.targets.is_empty() || given.targets.len() > MAX_TARGETS {
        return Err(
            Code::BadArgument.because(format!("pass 1 to {MAX_TARGETS} `targets`, each a PATH, PATH:10-40 or symbol"))
        );
    }
    let since: Vec<&str> =
        given.since.iter().flat_map(|list| list.split([',', ' '])).filter(|it| !it.is_empty()).collect();
    let share = args.budget().with_tokens(args.budget().tokens / given.targets.len());
    let (receipts, others): (Vec<&String>, Vec<&String>) =
        given.targets.iter().partition(|target| target.starts_with(receipt::PREFIX));
    let query = given.query.as_deref().filter(|query| !query.is_empty());
    if query.is_some() && receipts.is_empty() {
        return Err(
            Code::BadArgument.because("use `search` with `path` to look inside files; `query` filters only receipts")
        );
    }
    let read_others = |snapshot: &Snapshot| {
        let reader = Reader {
            context,
            snapshot,
            mode: given.mode,
            since: &since,
            share,
            is_brief: given.brief,
            depth: given.depth,
        };
        let mut reading = Reading::default();
        others.iter().for_each(|target| reading.add(target, reader.read(target)));
        let mut seen = HashSet::new();
        reading.results.retain(|it| given.depth == 0 || seen.insert((it.path.clone(), it.line, it.symbol.clone())));
        reading
    };
    let mut reading = if others.is_empty() { Reading::default() } else { context.query(read_others)? };
    for target in receipts {
        let is_unbudgeted = args.json && !share.exact;
        let max_bytes = if is_unbudgeted { MAX_RECEIPT_BYTES } else { (share.tokens * 16).min(MAX_RECEIPT_BYTES) };
        let request = receipt::Request { target, query, is_raw: args.json || given.mode == Mode::Full, max_bytes };
        reading.add(target, receipt::read(&request).map(|excerpt| vec![Passage::of_receipt(excerpt, query.is_some())]));
    }
    if reading.results.is_empty() {
        let mut refusals = reading.refused.drain(..).map(|refused| refused.refusal);
        if let Some(first) = refusals.next() {
            return Err(first.code.because(refusals.fold(first.message, |all, next| format!("{all}\n{next}"))));
        }
    }
    reading.is_bare =
        given.brief && matches!(reading.results.as_slice(), [only] if given.targets[0].starts_with(only.path.as_str()));
    let read: Vec<_> =
        reading.results.iter().map(|it| (&it.path, it.symbol.as_deref(), it.line..=it.end_line)).collect();
    reading.notes = super::memory::on_read(context, &read);
    Ok(Reply::of(&reading, args))
}
