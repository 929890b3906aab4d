//! `memory`, with the export and import that only a shell may ask for.

use std::io::Read;

use serde_json::{Map, Value};

use super::{Subcommand, call, output};
use crate::base::refusal::{Code, OrFail, Result};
use crate::text;
use crate::tools::Control;
use crate::tools::memory::{EXPORT, IMPORT, TOOL};

const MAX_IMPORT_BYTES: u64 = 128 << 20;

const EXCHANGE_HELP: &str = "\
Two more actions move notes through Markdown. Without FILE they use standard output and input:
  parsimon memory export [FILE]
  parsimon memory import [FILE]";

pub const MEMORY: Subcommand = Subcommand {
    name: TOOL.name,
    define: |command| call::with_flags(command, &TOOL).after_help(EXCHANGE_HELP),
    run: |matches| {
        let (mut given, json) = (call::arguments(&TOOL, matches), matches.get_flag("json"));
        let text_of = |name: &str| given.get(name).and_then(Value::as_str).map(String::from);
        let (action, file) = (text_of("action"), text_of("text").filter(|file| file != "-"));
        if !matches!(action.as_deref(), Some("export" | "import")) {
            return call::call(TOOL.name, given.into(), json);
        }
        given.retain(|name, _| name != "action" && name != "text");
        if action.as_deref() == Some("export") { export(given, file) } else { import(given, file, json) }
    },
};

fn export(given: Map<String, Value>, file: Option<String>) -> Result<u8> {
    let reply = call::session()?.call(EXPORT.name, given.into(), false, &Control::default());
    let Some(file) = file.filter(|_| !reply.is_error) else { return Ok(output::reply(&reply, false)) };
    let old = std::fs::read(&file).unwrap_or_default();
    if !old.is_empty() && !crate::store::memory::markdown::is_export(&String::from_utf8_lossy(&old)) {
        return Err(
            Code::Conflict.because(format!("name another file; {file} holds something else. It was left as it is."))
        );
    }
    std::fs::write(&file, reply.text + "\n").or_fail(format_args!("write {file}"))?;
    Ok(0)
}

fn import(mut given: Map<String, Value>, file: Option<String>, json: bool) -> Result<u8> {
    let name = file.as_deref().unwrap_or("standard input");
    let source: Box<dyn Read> = match &file {
        Some(file) => Box::new(std::fs::File::open(file).or_fail(format_args!("read {name}"))?),
        None => Box::new(std::io::stdin()),
    };
    let mut bytes = Vec::new();
    source.take(MAX_IMPORT_BYTES + 1).read_to_end(&mut bytes).or_fail(format_args!("read {name}"))?;
    if bytes.len() as u64 > MAX_IMPORT_BYTES {
        return Err(Code::TooLarge.because(format!("split {name}; it is over 128 MiB")));
    }
    let (markdown, _) = text::decode_owned(bytes).ok_or("it is not text").or_fail(format_args!("read {name}"))?;
    given.insert("markdown".into(), markdown.into());
    call::call(IMPORT.name, given.into(), json)
}
