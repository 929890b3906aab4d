//! Decides, once, what is sent for a result that the model has not seen.

use rustc_hash::FxHashMap;

use super::conversation::{Conversation, Output};
use super::envelope::Envelope;
use super::lossless;
use super::purpose::{self, Intent, Purpose};
use super::settings::ProxySettings;
use crate::digest::{self, Hints, Rule};
use crate::store::decisions::Decision;
use crate::store::receipts;
use crate::text;

/// How many later requests are taken to carry a result again.
const LATER_REQUESTS: f64 = 10.0;
/// The chance that an agent fetches its first digest back, and how many receipts' worth of evidence that counts as.
const FIRST_FETCH_CHANCE: f64 = 0.1;
const ASSUMED_RECEIPTS: f64 = 2.0;
/// An agent that takes back more than this much of what it is spared gets no more digests.
const MAX_FETCHED_SHARE: f64 = 0.6;
/// The call that fetches a receipt, in bytes of input. Output costs about five times as much.
const FETCH_CALL_BYTES: f64 = 800.0;
/// Words that prose is full of, and that logs and data use little.
const SMALL_WORDS: [&str; 24] = [
    "the", "a", "an", "of", "to", "and", "or", "is", "are", "was", "be", "that", "this", "it", "with", "for", "as",
    "by", "you", "we", "which", "can", "in", "on",
];

/// What all the new results of one request are judged by. Costs are in bytes at the price of plain input.
pub struct Shrinker<'a> {
    pub conversation: &'a Conversation<'a>,
    pub settings: &'a ProxySettings,
    rules: &'a [Rule],
    /// How this agent redeems a receipt, if it can.
    pub redeemer: Option<String>,
    pub habit: Habit,
    /// The request as it will be forwarded, without its new results.
    context_bytes: usize,
}

/// How the agent of one conversation redeems our receipts, for each on average.
pub struct Habit {
    trips: f64,
    /// The part of the original that comes back.
    pub share: f64,
}

impl Habit {
    fn of(conversation: &Conversation, known: &[Option<Decision>]) -> Habit {
        let mut fetched = FxHashMap::<&str, (usize, usize)>::default();
        for id in conversation.calls.iter().flat_map(|call| purpose::receipts_in(call.raw_input())) {
            fetched.entry(id).or_default().0 += 1;
        }
        for output in &conversation.outputs {
            for id in conversation.call_of(output).into_iter().flat_map(|call| purpose::receipts_in(call.raw_input())) {
                fetched.entry(id).or_default().1 += output.text.len();
            }
        }
        let assumed = FIRST_FETCH_CHANCE * ASSUMED_RECEIPTS;
        let (mut receipts, mut trips, mut share) = (ASSUMED_RECEIPTS, assumed, assumed);
        for (output, decision) in conversation.outputs.iter().zip(known) {
            if let Some(id) = decision.as_ref().and_then(|decision| decision.receipt.as_deref()) {
                let (calls, bytes) = fetched.get(id).copied().unwrap_or_default();
                receipts += 1.0;
                trips += calls as f64;
                share += (bytes as f64 / output.text.len() as f64).min(1.0);
            }
        }
        Habit { trips: trips / receipts, share: share / receipts }
    }
}

impl<'a> Shrinker<'a> {
    pub fn new(
        conversation: &'a Conversation<'a>,
        known: &[Option<Decision>],
        settings: &'a ProxySettings,
        rules: &'a [Rule],
        program: &str,
    ) -> Shrinker<'a> {
        let mut left_out = 0;
        for (output, decision) in conversation.outputs.iter().zip(known) {
            let whole = output.literal.raw.len();
            left_out += match decision {
                Some(decision) => decision.sent.as_ref().map_or(0, |sent| whole.saturating_sub(sent.len())),
                None => whole * usize::from(conversation.is_new(output)),
            };
        }
        let head_bytes: usize = conversation.head.iter().map(|(_, field)| field.raw.len()).sum();
        Shrinker {
            conversation,
            settings,
            rules,
            redeemer: purpose::redeemer(&conversation.tools, settings, program),
            habit: Habit::of(conversation, known),
            context_bytes: (head_bytes + conversation.history_bytes()).saturating_sub(left_out),
        }
    }

    /// `None` when the result should go out as it came.
    pub fn shrink(&self, output: &Output) -> Option<Decision> {
        if output.text.len() < self.settings.min_bytes {
            return None;
        }
        let intent = Intent::of(self.conversation.call_of(output), self.settings);
        let envelope = Envelope::open(&output.text);
        let whole = &*envelope.output;
        let is_source = || intent.purpose == Purpose::ReadFile || digest::is_source_code(whole);
        if matches!(intent.purpose, Purpose::Verbatim | Purpose::FetchBack | Purpose::Own)
            || names_a_receipt(whole)
            || (!self.settings.digest_source && is_source())
        {
            return None;
        }
        let digested = || {
            let redeemer = self.redeemer.as_ref().filter(|_| intent.purpose != Purpose::Other || !is_prose(whole))?;
            let exit_code = envelope.exit_code().or(output.is_error.then_some(1));
            let hints =
                Hints { command: intent.command.clone(), exit_code, rules: self.rules.to_vec(), ..Hints::default() };
            let digest = digest::digest(whole, &hints);
            if !is_worth_a_change(whole, &digest.text) || !self.pays(whole.len(), digest.text.len()) {
                return None;
            }
            let receipt = receipts::save(whole.as_bytes()).ok()??;
            Some((digest.with_remark(&format!("[full output: {redeemer} receipt:{receipt}]")), Some(receipt)))
        };
        let tidied = || Some((lossless::shorten(whole), None)).filter(|(text, _)| is_worth_a_change(whole, text));
        let (text, receipt) = digested().or_else(tidied)?;
        Some(Decision { sent: Some(envelope.around(&text)), receipt, is_final: false })
    }

    /// The extra request with which an agent redeems a receipt.
    pub fn round_trip_cost(&self) -> f64 {
        self.context_bytes as f64 * self.settings.cache_read_price + FETCH_CALL_BYTES
    }

    /// What is fetched back saves nothing, and then the digest and a round trip are pure cost.
    fn pays(&self, whole_bytes: usize, digest_bytes: usize) -> bool {
        let price = self.settings.cache_write_price + LATER_REQUESTS * self.settings.cache_read_price;
        let saved_bytes = whole_bytes as f64 * (1.0 - self.habit.share) - digest_bytes as f64;
        self.habit.share < MAX_FETCHED_SHARE && saved_bytes * price > self.habit.trips * self.round_trip_cost()
    }
}

/// Saves a receipt again if it has expired, since the conversation that names it still holds the original.
pub fn renew_receipt(output: &Output, receipt: &str) {
    if !receipts::exists(receipt) {
        let _ = receipts::save(Envelope::open(&output.text).output.as_bytes());
    }
}

fn is_worth_a_change(whole: &str, shorter: &str) -> bool {
    shorter.len() + (whole.len() / 10).max(200) <= whole.len()
}

/// Our digests end by naming their receipts, and a fetched receipt opens with its name.
fn names_a_receipt(output: &str) -> bool {
    [output.lines().next(), output.trim_end().lines().next_back()]
        .iter()
        .flatten()
        .any(|line| purpose::receipts_in(line).next().is_some())
}

/// A page of documentation has no noise that a digest could drop.
fn is_prose(output: &str) -> bool {
    let sample = text::prefix(output, 16 << 10);
    let (mut words, mut small, mut numbers) = (0, 0, 0);
    for word in sample.split_whitespace() {
        words += 1;
        small += usize::from(SMALL_WORDS.iter().any(|small| small.eq_ignore_ascii_case(word)));
        numbers += usize::from(word.contains(|c: char| c.is_ascii_digit()));
    }
    let foreign_letters =
        sample.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).map(char::len_utf8).sum::<usize>();
    (small * 7 > words && numbers * 10 < words) || foreign_letters * 2 > sample.len()
}
