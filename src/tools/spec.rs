//! A tool as data. Its MCP schema, its command-line flags and the checking of its arguments all come from here.

use serde_json::{Map, Value, json};

use super::{Args, Context, Control, Reply, Session};
use crate::base::refusal::Result;

pub struct Tool {
    pub name: &'static str,
    /// Agents pay for this in every conversation. It names the native calls that the tool replaces.
    pub description: &'static str,
    pub params: &'static [Param],
    /// In tokens, when the caller names none.
    pub default_budget: usize,
    /// Only a call that changes nothing is repeated after the daemon was lost.
    pub read_only: bool,
    pub listing: Listing,
    pub run: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Always,
    /// Callable, but listed only when `--tools` names it.
    OnRequest,
    /// A question from a front to the daemon, with no command and no listing.
    Internal,
}

pub enum Run {
    /// In the caller's process, with its environment and sandbox.
    Front(fn(&Session, &Args, &Control) -> Result<Reply>),
    /// Beside the index, which is usually in the daemon.
    Workspace(fn(&Context, &Args) -> Result<Reply>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Text,
    Number,
    Flag,
    Choice(&'static [&'static str]),
    Texts,
    /// A list of objects with these fields. The command line takes it as JSON.
    Objects(&'static [Param]),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Param {
    pub name: &'static str,
    pub shape: Shape,
    /// For `--help` and the manual.
    pub help: &'static str,
    /// Names that agents guess. They are accepted, and not listed.
    pub aliases: &'static [&'static str],
    pub required: bool,
    /// The command line takes it without a flag too.
    pub positional: bool,
    pub in_schema: bool,
}

/// Every tool accepts these. The server's instructions describe them once.
pub const COMMON_PARAMS: &[Param] = &[
    Param::new("budget", Shape::Number, "The most tokens that the answer may take"),
    Param::new("root", Shape::Text, "Another root: a configured one, or a worktree of this repository").aka(&["cwd"]),
];

impl Param {
    pub const fn new(name: &'static str, shape: Shape, help: &'static str) -> Param {
        Param { name, shape, help, aliases: &[], required: false, positional: false, in_schema: true }
    }

    pub const fn aka(self, aliases: &'static [&'static str]) -> Param {
        Param { aliases, ..self }
    }

    pub const fn required(self) -> Param {
        Param { required: true, ..self }
    }

    pub const fn positional(self) -> Param {
        Param { positional: true, ..self }
    }

    pub const fn unlisted(self) -> Param {
        Param { in_schema: false, ..self }
    }
}

impl Tool {
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + Clone {
        self.params.iter().chain(COMMON_PARAMS)
    }

    /// Each `type` is one string, since a list of types makes some providers reject every tool.
    pub fn schema(&self) -> Map<String, Value> {
        object_schema(self.all_params())
    }
}

fn object_schema<'a>(params: impl Iterator<Item = &'a Param>) -> Map<String, Value> {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for param in params.filter(|param| param.in_schema) {
        let schema = match param.shape {
            Shape::Text => json!({"type": "string"}),
            Shape::Number => json!({"type": "integer"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Choice(values) => json!({"type": "string", "enum": values}),
            Shape::Texts => json!({"type": "array", "items": {"type": "string"}}),
            Shape::Objects(fields) => json!({"type": "array", "items": object_schema(fields.iter())}),
        };
        properties.insert(param.name.into(), schema);
        required.extend(param.required.then_some(param.name));
    }
    let mut schema = Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}
