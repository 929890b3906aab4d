//! Turns a finished call into a ledger entry.

use std::path::Path;

use serde_json::Value;

use crate::store::ledger::{self, Entry, Held, Kind, Ledger, Native};
use crate::tools::{self, Listing, Reply, Session, Surface};

/// The arguments that say what a call was about. The text of an edit or a note is never among them.
const TELLING_ARGUMENTS: &[&str] =
    &["action", "view", "relation", "command", "query", "symbol", "targets", "target", "path", "file", "file_path"];

/// Makes a call and notes it in the ledger.
pub fn recorded(session: &Session, name: &str, arguments: Value, call: impl FnOnce(Value) -> Reply) -> Reply {
    let subject = subject(&arguments);
    let reply = call(arguments);
    record_call(session, name, &subject, &reply);
    reply
}

fn subject(arguments: &Value) -> String {
    let values = TELLING_ARGUMENTS.iter().filter_map(|name| arguments.get(name));
    let items = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

fn record_call(session: &Session, name: &str, subject: &str, reply: &Reply) {
    let Some(tool) = tools::find(name).filter(|tool| tool.listing != Listing::Internal) else { return };
    // Looking at the ledger from a shell costs no agent anything.
    if tool.name == "savings" && session.surface == Surface::Cli {
        return;
    }
    let kind = match tool.name {
        "read" if subject.contains("receipt:") => Kind::FetchBack,
        "savings" => Kind::Overhead,
        _ if reply.is_error && reply.held_bytes.is_none() => Kind::Refused,
        _ => Kind::Call,
    };
    let native = match tool.name {
        "read" => Native::File,
        _ if reply.exit_status == 0 => Native::Output,
        _ => Native::FailedOutput,
    };
    ledger::record(&Entry {
        kind,
        tool: tool.name,
        via: if session.surface == Surface::Cli { "cli" } else { "mcp" },
        project: &session.roots[0],
        detail: subject,
        returned: &reply.text,
        held: reply.held_bytes.filter(|_| kind == Kind::Call).map(|bytes| Held { bytes: bytes as u64, native }),
        request: None,
    });
    // Answers wait in the spool until they are counted, and a forgotten note must not live on there.
    if tool.name == "memory" && subject.starts_with("forget") {
        let _ = Ledger::open();
    }
}

/// Notes text that is in an agent's context only because parsimon is, such as the tool list.
pub fn record_overhead(what: &str, via: &str, project: &Path, text: &str) {
    let kind = Kind::Overhead;
    ledger::record(&Entry { kind, tool: what, via, project, detail: "", returned: text, held: None, request: None });
}

/// The tools as a provider is sent them in every conversation.
pub fn listing() -> String {
    let listed = tools::TOOLS.iter().filter(|tool| tool.listing == Listing::Always);
    listed
        .map(|tool| {
            serde_json::json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema()})
                .to_string()
        })
        .collect()
}
