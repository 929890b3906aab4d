//! The arguments of hosts' own tools, which agents send from habit, turned into ours.
//!
//! Mere other names are a `Param`'s aliases. What cannot be turned stays as it came, for the usual check to refuse.

use serde_json::{Map, Value};

use super::args::{as_number, as_text};

const TARGET_NAMES: &[&str] = &["targets", "target", "path", "file", "file_path"];

/// Hosts count a timeout in milliseconds or in seconds, and nobody gives a command less than a second.
const LEAST_TIMEOUT_MS: u32 = 1000;

type Arguments = Map<String, Value>;

pub fn translate(tool: &str, given: &mut Arguments) {
    given.retain(|_, value| !value.is_null());
    match tool {
        "read" => _ = of_read(given),
        "search" => of_search(given),
        "exec" => of_exec(given),
        "git" => of_git(given),
        _ => {}
    }
}

fn text(given: &Arguments, name: &str) -> Option<String> {
    Some(as_text(given.get(name)?)?.as_str()?.to_owned())
}

fn take_number(given: &mut Arguments, name: &str) -> Option<u32> {
    let number = as_number(given.get(name)?)?;
    given.remove(name);
    Some(number)
}

/// A file beside a symbol or beside lines is one target.
fn of_read(given: &mut Arguments) -> Option<()> {
    let (name, path) = TARGET_NAMES.iter().find_map(|&name| Some((name, text(given, name)?)))?;
    let target = match text(given, "symbol") {
        Some(symbol) if symbol.is_empty() => path,
        Some(symbol) if path.is_empty() || symbol == path || symbol.starts_with(&format!("{path}#")) => symbol,
        Some(symbol) => format!("{path}#{symbol}"),
        None => {
            let first = take_number(given, "offset").or_else(|| take_number(given, "start_line"));
            let (count, last) = (take_number(given, "limit"), take_number(given, "end_line"));
            // Some clients fill every unused number with 0.
            let [first, count, last] = [first, count, last].map(|number| number.filter(|&it| it > 0));
            first.or(count).or(last)?;
            let first = first.unwrap_or(1);
            let last = last.or(count.map(|count| first.saturating_add(count - 1)));
            format!("{path}:{first}-{}", last.map(|last| last.to_string()).unwrap_or_default())
        }
    };
    given.remove("symbol");
    given.insert(name.into(), target.into());
    Some(())
}

/// grep's flags, as Claude Code's Grep takes them.
fn of_search(given: &mut Arguments) {
    given.remove("-n");
    for name in ["path", "glob"] {
        let paths = given.get(name).and_then(Value::as_array).filter(|paths| paths.len() > 1);
        if let Some(paths) = paths.and_then(|paths| paths.iter().map(Value::as_str).collect::<Option<Vec<_>>>()) {
            given.insert(name.into(), paths.join(",").into());
        }
    }
    if let Some(lines) = ["-A", "-B", "-C"].into_iter().filter_map(|flag| take_number(given, flag)).max() {
        given.entry("context").or_insert(lines.into());
    }
    if given.remove("output_mode").is_some_and(|mode| mode == "files_with_matches" || mode == "count") {
        given.entry("brief").or_insert(true.into());
    }
    if let Some(pattern) = text(given, "pattern").filter(|_| !given.contains_key("mode"))
        && given.remove("-i").is_some_and(|flag| flag == true || flag == "true")
    {
        given.extend([("pattern".into(), format!("(?i){pattern}").into()), ("mode".into(), "regex".into())]);
    }
}

/// `show` is the diff of one commit, `--cached` is no revision, and the lines to blame belong in `path`.
fn of_git(given: &mut Arguments) {
    // No branch's name can start with a dash.
    for name in ["base", "head"] {
        if text(given, name).is_some_and(|it| it == "--staged" || it == "--cached") {
            given.remove(name);
            given.insert("staged".into(), true.into());
        }
    }
    if text(given, "view").is_some_and(|view| view == "show") {
        given.insert("view".into(), "diff".into());
        if ["head", "rev", "commit"].iter().all(|name| text(given, name).is_none_or(|it| it.is_empty())) {
            given.insert("head".into(), "HEAD".into());
        }
    }
    if text(given, "view").is_some_and(|view| view == "blame") && !given.contains_key("symbol") {
        if let Some(line) = take_number(given, "line") {
            given.extend([("start_line".into(), line.into()), ("end_line".into(), line.into())]);
        }
        of_read(given);
    }
}

fn of_exec(given: &mut Arguments) {
    given.remove("description");
    if let Some(timeout) = take_number(given, "timeout") {
        given.entry("timeout_ms").or_insert(if timeout < LEAST_TIMEOUT_MS { timeout * 1000 } else { timeout }.into());
    }
    if given.remove("run_in_background").is_some_and(|flag| flag == true || flag == "true") {
        given.entry("wait_ms").or_insert(0.into());
    }
    // Codex sends a program and its arguments. A list of one is a line for the shell.
    let words = given.get("command").and_then(Value::as_array).filter(|words| words.len() > 1);
    let words = words.and_then(|words| words.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
    if let Some(line) = words.and_then(|words| shlex::try_join(words).ok()) {
        given.insert("command".into(), line.into());
    }
}
