//! The four APIs: which paths they answer on, and where their requests keep tool results.
//!
//! Invariant: only what is known to be a client's tool result becomes an `Output`. Every other block is passed over.

mod anthropic;
mod gemini;
mod openai;

use super::conversation::Conversation;
use super::json::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Anthropic,
    Chat,
    Responses,
    Gemini,
}

#[derive(Clone, Copy)]
pub struct Endpoint {
    pub dialect: Dialect,
    /// It counts tokens. No model sees such a request, so it decides nothing.
    pub only_counts: bool,
}

/// Paths are known by their ends, since gateways put their own folders in front.
const ENDINGS: &[(&str, Dialect, bool)] = &[
    ("/messages", Dialect::Anthropic, false),
    ("/messages/count_tokens", Dialect::Anthropic, true),
    ("/chat/completions", Dialect::Chat, false),
    ("/responses", Dialect::Responses, false),
    ("/responses/compact", Dialect::Responses, false),
    ("/responses/input_tokens", Dialect::Responses, true),
    (":generateContent", Dialect::Gemini, false),
    (":streamGenerateContent", Dialect::Gemini, false),
    (":countTokens", Dialect::Gemini, true),
];

impl Endpoint {
    pub fn at(path: &str) -> Option<Endpoint> {
        let &(_, dialect, only_counts) = ENDINGS.iter().find(|(ending, ..)| path.ends_with(ending))?;
        // OpenAI's threads have messages too.
        (!path.contains("/threads/")).then_some(Endpoint { dialect, only_counts })
    }
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Dialect::Anthropic => "anthropic",
            Dialect::Chat | Dialect::Responses => "openai",
            Dialect::Gemini => "gemini",
        }
    }

    /// `None` when the body is not a JSON object.
    pub fn read<'a>(self, path: &str, body: &'a str) -> Option<Conversation<'a>> {
        let request = Node { raw: body }.object()?;
        Some(match self {
            Dialect::Anthropic => anthropic::read(&request),
            Dialect::Chat => openai::read_chat(&request),
            Dialect::Responses => openai::read_responses(&request),
            Dialect::Gemini => gemini::read(path, &request),
        })
    }
}
