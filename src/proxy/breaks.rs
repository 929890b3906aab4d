//! Notices when a client changes the start of its own prompt, and so loses the provider's cache.
//!
//! Invariant: this only reports. Recent requests are held in memory and never written anywhere.

use std::collections::VecDeque;
use std::ops::Range;

use axum::body::Bytes;
use serde_json::{Value, json};

use super::conversation::Conversation;
use super::dialect::Dialect;
use super::json::{self, range_in};
use crate::store::secrets;
use crate::text;

const MAX_CONVERSATIONS: usize = 16;
const MAX_HELD_BYTES: usize = 64 << 20;
/// How much text is shown before and from the first difference.
const EXCERPT_BYTES: (usize, usize) = (24, 16);
/// Claude Code's note to the provider, which is no part of the prompt.
const BILLING_NOTE: &str = "x-anthropic-billing-header:";

/// The latest request of each recent conversation, newest first.
#[derive(Default)]
pub struct Recent(VecDeque<Prompt>);

struct Prompt {
    body: Bytes,
    /// Each has a cache of its own.
    model: (Dialect, String),
    head: Vec<(&'static str, Range<usize>)>,
    messages: Vec<Range<usize>>,
    last_call: Option<String>,
}

impl Recent {
    /// Where this request departs from the last of its conversation, if it does. `text` is `body` itself.
    pub fn note(&mut self, dialect: Dialect, body: &Bytes, text: &str, conversation: &Conversation) -> Option<String> {
        let prompt = Prompt {
            body: body.clone(),
            model: (dialect, conversation.model.to_string()),
            head: conversation.head.iter().map(|&(name, field)| (name, range_in(text, field.raw))).collect(),
            messages: conversation.messages.iter().map(|message| range_in(text, message)).collect(),
            last_call: conversation.calls.last().map(|call| call.id.to_string()).filter(|id| !id.is_empty()),
        };
        let place = self.0.iter().position(|earlier| earlier.is_continued_by(&prompt, conversation));
        let change = place.and_then(|place| self.0.remove(place)?.first_change(&prompt, conversation.history));
        self.0.push_front(prompt);
        while self.0.len() > MAX_CONVERSATIONS
            || self.0.iter().map(|held| held.body.len()).sum::<usize>() > MAX_HELD_BYTES
        {
            self.0.pop_back();
        }
        change
    }
}

impl Prompt {
    fn is_continued_by(&self, later: &Prompt, conversation: &Conversation) -> bool {
        let same_message = |at: usize| {
            later
                .messages
                .get(at)
                .is_some_and(|theirs| self.change(Some(&self.messages[at]), later, Some(theirs)).is_none())
        };
        self.model == later.model
            && match &self.last_call {
                Some(id) => conversation.call_named(id).is_some(),
                None => self.messages.len().checked_sub(1).is_some_and(same_message),
            }
    }

    fn first_change(&self, later: &Prompt, history: &str) -> Option<String> {
        let field =
            |prompt: &Prompt, name| prompt.head.iter().find(|field| field.0 == name).map(|field| field.1.clone());
        let in_head = self.head.iter().chain(&later.head).find_map(|&(name, _)| {
            Some(format!("{name}{}", self.change(field(self, name).as_ref(), later, field(later, name).as_ref())?))
        });
        // A last message that differs is a side question or a second try, and loses nothing before it.
        let settled = self.messages.iter().zip(&later.messages).take(self.messages.len().saturating_sub(1));
        in_head.or_else(|| {
            settled.enumerate().find_map(|(at, (ours, theirs))| {
                Some(format!("{history}[{at}]{}", self.change(Some(ours), later, Some(theirs))?))
            })
        })
    }

    fn change(&self, ours: Option<&Range<usize>>, later: &Prompt, theirs: Option<&Range<usize>>) -> Option<String> {
        let ours = ours.map(|place| &self.body[place.clone()]);
        let theirs = theirs.map(|place| &later.body[place.clone()]);
        let read =
            |raw: Option<&[u8]>| as_cached(raw.and_then(|raw| serde_json::from_slice(raw).ok()).unwrap_or_default());
        (ours != theirs).then(|| difference(&read(ours), &read(theirs))).flatten()
    }
}

/// A value without what the provider's cache ignores: markers, and whether a lone text stands in a list.
fn as_cached(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let fields = fields.into_iter().filter(|(name, _)| name != "cache_control");
            fields.map(|(name, value)| (name, as_cached(value))).collect()
        }
        Value::Array(items) => {
            let is_note = |item: &Value| item["text"].as_str().is_some_and(|text| text.starts_with(BILLING_NOTE));
            let blank_if_note = |item| if is_note(&item) { Value::Null } else { as_cached(item) };
            let mut items: Vec<Value> = items.into_iter().map(blank_if_note).collect();
            match &mut items[..] {
                [only] if *only == json!({"type": "text", "text": only["text"]}) => only["text"].take(),
                _ => Value::Array(items),
            }
        }
        other => other,
    }
}

/// The path to the first difference, and the text on both sides of it.
fn difference(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        _ if old == new => None,
        (Value::Object(ours), Value::Object(theirs)) => ours
            .keys()
            .chain(theirs.keys())
            .find_map(|name| Some(format!(".{name}{}", difference(&old[name], &new[name])?))),
        (Value::Array(ours), Value::Array(theirs)) => {
            (0..ours.len().max(theirs.len())).find_map(|at| Some(format!("[{at}]{}", difference(&old[at], &new[at])?)))
        }
        _ => {
            // Masking comes before cutting, since half a credential is no longer recognised.
            let [old, new] = [old, new].map(|value| {
                secrets::mask(&value.as_str().map_or_else(|| json::print(value), str::to_owned)).into_owned()
            });
            let shared = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
            let start = old.ceil_char_boundary(shared.saturating_sub(EXCERPT_BYTES.0));
            let [old, new] = [&old, &new].map(|whole| text::prefix(&whole[start..], shared - start + EXCERPT_BYTES.1));
            Some(format!(": {old:?} became {new:?}"))
        }
    }
}
