//! The protocol's framing, and the checks that tower-lsp needs done for it: it hangs up on a message it cannot decode.

use std::io::{self, BufRead, Read, Write};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

pub const PARSE_ERROR: i64 = -32700;
pub const INVALID_REQUEST: i64 = -32600;
pub const METHOD_NOT_FOUND: i64 = -32601;
pub const INVALID_PARAMS: i64 = -32602;
pub const NOT_INITIALIZED: i64 = -32002;
pub const CONTENT_MODIFIED: i64 = -32801;
pub const REQUEST_FAILED: i64 = -32803;

const MAX_BODY_BYTES: u64 = 256 << 20;
const MAX_HEADER_BYTES: u64 = 64 << 10;

/// From the editor.
pub enum Incoming {
    Request { id: Value, method: String, params: Value },
    Notification { method: String, params: Value },
    Response { id: Value, outcome: Result<Value, Value> },
    Malformed { id: Value, code: i64, cause: String },
}

/// From a server. What it carries is passed on unread.
#[derive(Deserialize, Serialize)]
pub struct Outgoing {
    jsonrpc: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<Box<RawValue>>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Value>,
}

/// A result of `null` is still a result.
fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::<RawValue>::deserialize(from).map(Some)
}

/// The next body, or what is wrong with its headers. An error is the end of the stream.
fn read_body(from: &mut impl BufRead) -> io::Result<Result<Vec<u8>, String>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if from.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the rest of that body stands before the next header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        }
        match line.trim().is_empty() {
            true if has_header => break,
            is_blank => has_header |= !is_blank,
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_BODY_BYTES) else {
        return Ok(Err("a message needs a Content-Length header, of at most 256 MiB".into()));
    };
    let mut body = Vec::new();
    if from.take(length).read_to_end(&mut body)? < length as usize {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Ok(body))
}

pub fn read_outgoing(from: &mut impl BufRead) -> io::Result<Outgoing> {
    Ok(serde_json::from_slice(&read_body(from)?.map_err(io::Error::other)?)?)
}

pub fn read_incoming(from: &mut impl BufRead) -> io::Result<Incoming> {
    Ok(match read_body(from)?.and_then(|body| parse(&body)) {
        Ok(message) => classify(message),
        Err(cause) => Incoming::Malformed { id: Value::Null, code: PARSE_ERROR, cause },
    })
}

/// A buffer can hold stray bytes or half a surrogate pair. Dropping that change would garble every later one, so they
/// are replaced, each byte by one that is as wide in every unit.
fn parse(body: &[u8]) -> Result<Value, String> {
    static ESCAPES: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?i-u)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.").ok());
    let error = match serde_json::from_slice(body) {
        Ok(message) => return Ok(message),
        Err(error) => format!("the message is not JSON: {error}"),
    };
    let valid: String =
        body.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect();
    let mend = |found: &Captures| if found.get(1).is_some() { br"\ufffd".to_vec() } else { found[0].to_vec() };
    let mended = ESCAPES.as_ref().map(|escapes| escapes.replace_all(valid.as_bytes(), mend));
    mended.and_then(|mended| serde_json::from_slice(&mended).ok()).ok_or(error)
}

fn classify(message: Value) -> Incoming {
    let invalid = |id, cause: &str| Incoming::Malformed { id, code: INVALID_REQUEST, cause: cause.into() };
    let Value::Object(mut fields) = message else { return invalid(Value::Null, "a message must be one JSON object") };
    let (id, params) = (fields.remove("id"), fields.remove("params").unwrap_or_default());
    match (id, fields.remove("method")) {
        (Some(id), _) if !(id.is_number() || id.is_string() || id.is_null()) => {
            invalid(Value::Null, "an `id` must be a number or a string")
        }
        (Some(id), Some(Value::String(method))) => Incoming::Request { id, method, params },
        (None, Some(Value::String(method))) => Incoming::Notification { method, params },
        (Some(id), None) if fields.contains_key("result") || fields.contains_key("error") => {
            let error = fields.remove("error").filter(|error| !error.is_null());
            Incoming::Response { id, outcome: error.map_or(Ok(fields.remove("result").unwrap_or_default()), Err) }
        }
        (id, _) => invalid(id.unwrap_or_default(), "a message needs a `method` that is a string, or a `result`"),
    }
}

pub fn call(id: Option<i64>, method: &str, params: &Value) -> Value {
    let mut message = json!({"jsonrpc": "2.0", "method": method});
    if let Some(id) = id {
        message["id"] = id.into();
    }
    if !params.is_null() {
        message["params"] = params.clone();
    }
    message
}

pub fn success(id: &Value, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

pub fn failure(id: &Value, code: i64, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

pub fn write(to: &mut dyn Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_string(message)?;
    to.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    to.flush()
}

pub fn tell_editor(message: &impl Serialize) {
    // An editor that no longer reads has closed stdin too.
    let _ = write(&mut std::io::stdout().lock(), message);
}

pub fn warn_editor(method: &str, message: String) {
    tell_editor(&call(None, method, &json!({"type": 1, "message": format!("parsimon: {message}")})));
}
