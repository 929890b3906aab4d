//! The policy for long conversations: which old results give way to receipts, and when.
//!
//! Invariant: this is the only code that changes what was already sent. It never does so after signed thinking, and
//! only when the provider's cache is cold or the saving beats the cost of rewriting it.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conversation::{Conversation, FLOOR_BYTES, Output};
use super::dialect::Dialect;
use super::envelope::Envelope;
use super::purpose::{Intent, Purpose};
use super::shrink::Shrinker;
use crate::store::decisions::{Decision, Key};
use crate::store::receipts;
use crate::text::{self, words::words};

/// Results of the last few turns are what the model is working with, superseded or not.
const RECENT_TURNS: usize = 3;
/// Relevance halves with every so many turns since a result came or was last referred to.
const HALF_LIFE_TURNS: f64 = 8.0;
const ERROR_WEIGHT: f64 = 0.2;
const SOURCE_WEIGHT: f64 = 0.1;
/// For each of the task's rare words that a result holds.
const TASK_WORD_WEIGHT: f64 = 0.15;
const MIN_RELEVANCE: f64 = 0.3;
/// A word that more than one result in so many holds says nothing about any of them.
const RARE_ONE_IN: usize = 4;
const MAX_TASK_WORDS: usize = 200;
const STUB_BYTES: usize = 120;
const MAX_HORIZON_TURNS: usize = 30;

pub struct Cache {
    pub is_cold: bool,
    write_price: f64,
}

impl Cache {
    /// `idle_seconds` is missing when the conversation may have gone on without us.
    pub fn of(dialect: Dialect, body: &str, idle_seconds: Option<i64>, shrinker: &Shrinker) -> Cache {
        let lasts_an_hour = dialect == Dialect::Anthropic && body.contains(r#""1h""#);
        // These err on the long side: taking a warm cache for cold is what costs money.
        let lifetime = shrinker.settings.cache_seconds.unwrap_or(match dialect {
            Dialect::Anthropic if lasts_an_hour => 65 * 60,
            Dialect::Anthropic => 6 * 60,
            _ => 24 * 60 * 60,
        });
        Cache {
            is_cold: idle_seconds.is_some_and(|idle| idle > i64::from(lifetime)),
            write_price: shrinker.settings.cache_write_price.max(if lasts_an_hour { 2.0 } else { 0.0 }),
        }
    }
}

/// The results to replace now, by their place in the conversation's outputs.
pub fn replacements(shrinker: &Shrinker, known: &[Option<Decision>], cache: &Cache) -> Vec<(usize, Decision)> {
    let conversation = shrinker.conversation;
    let Some(redeemer) = shrinker.redeemer.as_ref().filter(|_| !conversation.is_signed) else { return Vec::new() };
    let outputs = &conversation.outputs;
    let sent_bytes = |at: usize| {
        known[at].as_ref().and_then(|known| known.sent.as_ref()).map_or(outputs[at].text.len(), String::len)
    };
    // Equal results of calls without ids share one decision.
    let newest: FxHashMap<Key, usize> = outputs.iter().enumerate().map(|(at, output)| (output.key, at)).collect();
    let is_open = |&at: &usize| {
        known[at].as_ref().is_some_and(|decision| !decision.is_final)
            && newest[&outputs[at].key] == at
            && conversation.turns - outputs[at].turn >= RECENT_TURNS
            && sent_bytes(at) >= FLOOR_BYTES
    };
    let already_removed: usize =
        (0..outputs.len()).map(|at| outputs[at].text.len().saturating_sub(sent_bytes(at))).sum();
    let history_bytes = conversation.history_bytes().saturating_sub(already_removed);
    let pays = |chosen: &[usize]| {
        let removed = chosen.iter().map(|&at| sent_bytes(at) - STUB_BYTES).sum();
        cache.is_cold || net_saving(shrinker, cache, history_bytes, removed) > 0.0
    };
    let mut chosen: Vec<usize> = (0..outputs.len()).filter(is_open).collect();
    // Judging relevance reads every result, so first see whether even replacing them all would pay.
    if chosen.is_empty() || !pays(&chosen) {
        return Vec::new();
    }
    let relevance = Relevance::of(shrinker);
    chosen.retain(|&at| relevance.is_superseded(at) || relevance.score(at) < MIN_RELEVANCE);
    chosen.retain(|&at| relevance.intents[at].purpose != Purpose::Verbatim);
    if !pays(&chosen) {
        return Vec::new();
    }
    let replace = |at: usize| {
        let envelope = Envelope::open(&outputs[at].text);
        let receipt = receipts::save(envelope.output.as_bytes()).ok()??;
        let why = if relevance.is_superseded(at) { "superseded by a later call" } else { "old" };
        let lines = text::counted(envelope.output.lines().count(), "line");
        let sent = envelope.around(&format!("[{lines} removed as {why}: {redeemer} receipt:{receipt}]"));
        (sent.len() < sent_bytes(at))
            .then_some((at, Decision { sent: Some(sent), receipt: Some(receipt), is_final: true }))
    };
    chosen.into_iter().filter_map(replace).collect()
}

/// What removing bytes from a warm cache gains, in bytes at the price of plain input.
fn net_saving(shrinker: &Shrinker, cache: &Cache, history_bytes: usize, removed_bytes: usize) -> f64 {
    let read_price = shrinker.settings.cache_read_price;
    // The conversation may end at any turn, so it is trusted to go on for only a quarter of its length.
    let requests = 1 + (shrinker.conversation.turns / 4).min(MAX_HORIZON_TURNS);
    let saving = removed_bytes as f64 * read_price * requests as f64 * (1.0 - shrinker.habit.share);
    // All the messages count, not only those after the first change: a cache marker looks back only a little way.
    let rewriting = history_bytes.saturating_sub(removed_bytes) as f64 * (cache.write_price - read_price);
    saving - rewriting - shrinker.round_trip_cost()
}

/// Everything is by place in the conversation's outputs.
struct Relevance<'a> {
    conversation: &'a Conversation<'a>,
    intents: Vec<Intent>,
    /// The last turn in which each request, a tool's name and its subject, got a result of some size.
    last_answered: FxHashMap<String, usize>,
    /// The last turn in which anyone used each word.
    last_used: FxHashMap<String, usize>,
    task_words: Vec<usize>,
}

impl<'a> Relevance<'a> {
    fn of(shrinker: &Shrinker<'a>) -> Relevance<'a> {
        let conversation = shrinker.conversation;
        let intent = |output| Intent::of(conversation.call_of(output), shrinker.settings);
        let intents: Vec<Intent> = conversation.outputs.iter().map(intent).collect();
        let requests = conversation.outputs.iter().zip(&intents);
        let last_answered = requests
            .filter_map(|(output, intent)| Some((request(conversation, output, intent)?, output.turn)))
            .collect();
        let said = conversation.said.iter().filter_map(|said| Some((said.text.text()?, said.turn)));
        let asked = conversation.calls.iter().map(|call| (Cow::Borrowed(call.raw_input()), call.turn));
        let mut last_used = FxHashMap::default();
        for (text, turn) in said.chain(asked) {
            for word in words(&text).collect::<FxHashSet<_>>() {
                let last: &mut usize = last_used.entry(word.to_owned()).or_default();
                *last = turn.max(*last);
            }
        }
        Relevance { conversation, intents, last_answered, last_used, task_words: task_words(conversation) }
    }

    fn is_superseded(&self, at: usize) -> bool {
        let output = &self.conversation.outputs[at];
        request(self.conversation, output, &self.intents[at])
            .is_some_and(|request| self.last_answered[&request] > output.turn)
    }

    fn score(&self, at: usize) -> f64 {
        let (output, intent) = (&self.conversation.outputs[at], &self.intents[at]);
        let subjects = intent.path.iter().chain(&intent.command).flat_map(|subject| subject.split_whitespace());
        let files =
            subjects.filter(|word| word.contains('.')).filter_map(|path| words(path.rsplit('/').next()?).next());
        let last_turn = files.filter_map(|stem| self.last_used.get(stem).copied()).fold(output.turn, usize::max);
        let failed = output.is_error || Envelope::open(&output.text).exit_code().is_some_and(|code| code != 0);
        0.5f64.powf((self.conversation.turns - last_turn) as f64 / HALF_LIFE_TURNS)
            + ERROR_WEIGHT * f64::from(failed)
            + SOURCE_WEIGHT * f64::from(intent.purpose == Purpose::ReadFile)
            + TASK_WORD_WEIGHT * self.task_words[at] as f64
    }
}

/// What makes two calls the same request. A command's description and time limit do not count.
fn request(conversation: &Conversation, output: &Output, intent: &Intent) -> Option<String> {
    let call = conversation.call_of(output)?;
    let command = intent.command.as_deref().filter(|_| intent.path.is_none());
    Some(format!("{} {}", call.name, command.unwrap_or(call.raw_input())))
}

/// For each result, how many rare words of the user's first and latest messages it holds.
fn task_words(conversation: &Conversation) -> Vec<usize> {
    let by_user = || conversation.said.iter().filter(|said| said.by_user);
    let latest = by_user().next_back().map_or(0, |said| said.turn);
    let texts =
        by_user().rev().filter(|said| said.turn == 0 || said.turn == latest).filter_map(|said| said.text.text());
    // Clients add their own notes to the user's messages, in tags.
    let texts: Vec<Cow<str>> = texts.filter(|text| !text.starts_with('<')).collect();
    let task: FxHashSet<&str> =
        texts.iter().flat_map(|text| words(text)).filter(|word| word.len() > 4).take(MAX_TASK_WORDS).collect();
    let held: Vec<FxHashSet<&str>> = conversation
        .outputs
        .iter()
        .map(|output| words(&output.text).filter(|word| task.contains(word)).collect())
        .collect();
    let mut holders = FxHashMap::<&str, usize>::default();
    held.iter().flatten().for_each(|word| *holders.entry(word).or_default() += 1);
    let is_rare = |word: &&&str| holders[**word] <= held.len().div_ceil(RARE_ONE_IN);
    held.iter().map(|held| held.iter().filter(is_rare).count()).collect()
}
