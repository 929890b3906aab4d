//! What a request says, in terms that all the APIs share.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json::{self, Node, Object};
use crate::store::decisions::Key;

/// A shorter result is never changed and has no stored decision. Lowering this would change what was already sent.
pub const FLOOR_BYTES: usize = 500;

#[derive(Default)]
pub struct Conversation<'a> {
    pub model: Cow<'a, str>,
    /// The fields that the provider's cache reads before the messages, in its order.
    pub head: Vec<(&'static str, Node<'a>)>,
    /// The name of the field that holds the messages.
    pub history: &'static str,
    pub messages: Vec<&'a str>,
    pub tools: Vec<Tool<'a>>,
    pub calls: Vec<Call<'a>>,
    pub outputs: Vec<Output<'a>>,
    pub said: Vec<Said<'a>>,
    /// How many times the model has answered.
    pub turns: usize,
    /// Whether the provider signed some of the model's thinking, and so may check the history before it.
    pub is_signed: bool,
    call_by_id: FxHashMap<Cow<'a, str>, usize>,
    model_spoke_last: bool,
}

pub struct Tool<'a> {
    /// With its namespace in front, if it has one.
    pub name: String,
    pub definition: &'a str,
    pub is_deferred: bool,
}

pub struct Call<'a> {
    /// Empty where the API has none.
    pub id: Cow<'a, str>,
    pub name: String,
    pub input: Option<Node<'a>>,
    pub turn: usize,
}

/// One text of a tool result.
pub struct Output<'a> {
    pub key: Key,
    /// What a replacement takes the place of: a string, or a whole object of data.
    pub literal: Node<'a>,
    pub text: Cow<'a, str>,
    /// Missing when the provider keeps the history, and the request holds only what is new.
    pub call: Option<usize>,
    /// How many times the model had answered before it.
    pub turn: usize,
    pub is_error: bool,
}

pub struct Said<'a> {
    pub text: Node<'a>,
    pub by_user: bool,
    pub turn: usize,
}

impl<'a> Conversation<'a> {
    pub fn new(request: &Object<'a>, head: &[&'static str], history: &'static str) -> Conversation<'a> {
        let head = head.iter().filter_map(|&name| Some((name, request.get(name)?))).collect();
        Conversation { model: request.text("model"), head, history, ..Conversation::default() }
    }

    pub fn begin_message(&mut self, message: &Object<'a>, by_model: bool) {
        self.messages.push(message.raw);
        self.turns += usize::from(by_model && !self.model_spoke_last);
        self.model_spoke_last = by_model;
    }

    pub fn add_tool(&mut self, namespace: &str, tool: &Object<'a>) {
        let name = Some(tool.text("name")).filter(|name| !name.is_empty()).unwrap_or_else(|| tool.text("type"));
        let is_deferred = tool.get("defer_loading").is_some_and(|flag| flag.raw == "true");
        self.tools.push(Tool { name: qualified(namespace, &name), definition: tool.raw, is_deferred });
    }

    pub fn add_call(&mut self, id: Cow<'a, str>, name: String, input: Option<Node<'a>>) {
        self.call_by_id.insert(id.clone(), self.calls.len());
        self.calls.push(Call { id, name, input, turn: self.turns });
    }

    pub fn add_words(&mut self, content: Option<Node<'a>>, by_user: bool) {
        let turn = self.turns;
        self.said.extend(texts(content).into_iter().map(|text| Said { text, by_user, turn }));
    }

    /// Adds the texts of a result that names its call.
    pub fn add_result(&mut self, id: &str, content: Option<Node<'a>>, is_error: bool) {
        let call = self.call_named(id);
        for literal in texts(content) {
            self.add_output(id, call, literal, is_error);
        }
    }

    pub fn call_named(&self, id: &str) -> Option<usize> {
        self.call_by_id.get(id).copied()
    }

    pub fn add_output(&mut self, id: &str, call: Option<usize>, literal: Node<'a>, is_error: bool) {
        if literal.raw.len() < FLOOR_BYTES {
            return;
        }
        // The key is made of the decoded text, so that it survives a client's new way of escaping or spacing.
        let data = || serde_json::from_str::<Value>(literal.raw).ok().map(|data| json::print(&data).into());
        let text = if literal.is_string() { literal.text() } else { data() };
        if let Some(text) = text.filter(|text| text.len() >= FLOOR_BYTES) {
            self.outputs.push(Output { key: Key::of(id, &text), literal, text, call, turn: self.turns, is_error });
        }
    }

    pub fn call_of(&self, output: &Output) -> Option<&Call<'a>> {
        self.calls.get(output.call?)
    }

    /// Whether the model has yet to see this result.
    pub fn is_new(&self, output: &Output) -> bool {
        output.turn == self.turns
    }

    pub fn history_bytes(&self) -> usize {
        self.messages.iter().map(|message| message.len()).sum()
    }
}

impl Call<'_> {
    pub fn raw_input(&self) -> &str {
        self.input.map_or("", |input| input.raw)
    }

    /// The arguments, which some APIs send as JSON inside a string. Free text stays a string.
    pub fn arguments(&self) -> Value {
        match serde_json::from_str(self.raw_input()) {
            Ok(Value::String(text)) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
            parsed => parsed.unwrap_or_default(),
        }
    }
}

impl Output<'_> {
    /// The JSON that stands for `text` in this result's place.
    pub fn literal_for(&self, text: &str) -> String {
        if self.literal.is_string() { json::print(text) } else { format!(r#"{{"output":{}}}"#, json::print(text)) }
    }
}

pub fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}__{name}") }
}

/// The strings of content that is either one string or a list of parts.
pub fn texts(content: Option<Node>) -> Vec<Node> {
    let Some(content) = content else { return Vec::new() };
    if content.is_string() {
        return vec![content];
    }
    let is_text = |part: &&Object| matches!(&*part.text("type"), "text" | "input_text" | "output_text");
    let parts = content.objects();
    parts.iter().filter(is_text).filter_map(|part| part.get("text")).filter(|text| text.is_string()).collect()
}
