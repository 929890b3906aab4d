//! What a tool is for, judged by its name and arguments, since the proxy knows no client's tools beforehand.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::conversation::{Call, Tool};
use super::settings::ProxySettings;

/// Names are compared in lower case, without separators and without their server's name.
const SHELLS: &str = "bash sh shell powershell terminal localshell shellcommand execcommand executebash executecommand \
    runcommand runshell runshellcommand runterminalcmd runterminalcommand runinterminal";
const READERS: &str = "read readfile readfiles readtextfile readmanyfiles readmultiplefiles view viewfile openfile \
    getfile getfilecontents notebookread edit multiedit write writefile replace applypatch strreplaceeditor \
    strreplacebasededittool texteditor";
/// These return the user's own words, instructions or another agent's report.
const MESSENGERS: &str = "askuserquestion askuser askfollowupquestion question requestuserinput requestuserinputasync \
    exitplanmode enterplanmode skill activateskill toolsearch agent task invokeagent waitagent todowrite todoread memory";
const PRINTERS: [&str; 9] = ["cat", "bat", "nl", "sed", "head", "tail", "less", "more", "Get-Content"];
/// Files that programs write, and that nobody edits.
const LOGS: [&str; 3] = [".log", ".out", ".ndjson"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Its result must reach the model as it is.
    Verbatim,
    /// It fetches what a digest left out.
    FetchBack,
    /// One of our own tools, whose answer already fits a budget.
    Own,
    ReadFile,
    Command,
    Other,
}

pub struct Intent {
    pub purpose: Purpose,
    pub command: Option<String>,
    pub path: Option<String>,
}

impl Intent {
    pub fn of(call: Option<&Call>, settings: &ProxySettings) -> Intent {
        let Some(call) = call else { return Intent { purpose: Purpose::Other, command: None, path: None } };
        let arguments = call.arguments();
        let command = command_in(&arguments);
        let path = ["file_path", "path", "filePath", "target_file", "absolute_path", "file"]
            .iter()
            .find_map(|name| Some(arguments.get(name)?.as_str()?.to_owned()));
        let purpose = if settings.keep_tools.contains(&call.name) || is_among(&call.name, MESSENGERS) {
            Purpose::Verbatim
        } else if receipts_in(call.raw_input()).next().is_some() {
            Purpose::FetchBack
        } else if call.name.contains("parsimon") || (arguments.is_string() && call.raw_input().contains("__parsimon__"))
        {
            Purpose::Own
        } else if is_among(&call.name, READERS) {
            if path.as_deref().is_some_and(is_log) { Purpose::Other } else { Purpose::ReadFile }
        } else {
            command.as_deref().map_or(Purpose::Other, purpose_of_command)
        };
        Intent { purpose, command, path }
    }
}

/// The ids of the receipts that a text names.
pub fn receipts_in(text: &str) -> impl Iterator<Item = &str> {
    static RECEIPT: LazyLock<Regex> = LazyLock::new(|| Regex::new("receipt:[0-9a-f]{10}").expect("a valid pattern"));
    RECEIPT.find_iter(text).filter_map(|found| found.as_str().strip_prefix("receipt:"))
}

/// The words before `receipt:ID` that tell this agent how to redeem it. `None` when it has no way.
pub fn redeemer(tools: &[Tool], settings: &ProxySettings, program: &str) -> Option<String> {
    let is_our_read = |tool: &&Tool| {
        short_name(&tool.name).ends_with("read")
            && (tool.name.contains("parsimon") || tool.definition.contains("receipt:"))
    };
    let is_shell = |tool: &Tool| match &settings.shell_tools {
        Some(names) => names.contains(&tool.name),
        // Codex's `exec` runs a script, which can call its shell tool.
        None => {
            is_among(&tool.name, SHELLS)
                || (short_name(&tool.name) == "exec" && tool.definition.contains("exec_command"))
        }
    };
    let read = tools.iter().find(is_our_read);
    if read.is_none_or(|read| read.is_deferred) && tools.iter().any(is_shell) {
        return Some(format!("{program} read"));
    }
    read.map(|read| read.name.clone())
}

fn short_name(name: &str) -> String {
    name.rsplit("__").next().unwrap_or(name).replace(['_', '-'], "").to_lowercase()
}

fn is_among(name: &str, names: &str) -> bool {
    let name = short_name(name);
    names.split(' ').any(|known| known == name)
}

fn is_log(path: &str) -> bool {
    LOGS.iter().any(|ending| path.trim_end_matches(['"', '\'']).ends_with(ending))
}

fn command_in(arguments: &Value) -> Option<String> {
    static IN_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"cmd"?\s*:\s*(?:"((?:[^"\\]|\\.)*)|'((?:[^'\\]|\\.)*)|`([^`]*))"#).expect("a valid pattern")
    });
    let lines: Vec<&str> = match arguments {
        Value::String(script) => {
            let quoted = IN_SCRIPT.captures_iter(script).filter_map(|found| found.iter().skip(1).flatten().next());
            quoted.map(|command| command.as_str()).collect()
        }
        _ => match ["command", "cmd", "commands"].iter().find_map(|name| arguments.get(name))? {
            Value::Array(items) => {
                let items: Vec<&str> = items.iter().filter_map(Value::as_str).collect();
                match items[..] {
                    _ if arguments.get("commands").is_some() => items,
                    [_shell, "-c" | "-lc", script] => vec![script],
                    _ => return Some(items.join(" ")),
                }
            }
            line => vec![line.as_str()?],
        },
    };
    (!lines.is_empty()).then(|| lines.join("; "))
}

fn purpose_of_command(line: &str) -> Purpose {
    let line = line.replace("||", ";");
    // Only the start of a pipeline says where its text comes from.
    for source in line.split(['&', ';', '\n']).filter_map(|pipeline| pipeline.split('|').next()) {
        let words: Vec<&str> =
            source.split_whitespace().skip_while(|word| ["do", "then", "sudo"].contains(word)).collect();
        let program = words.first().and_then(|first| first.trim_matches(['"', '\'', '(']).rsplit('/').next());
        let writes = words.iter().any(|word| word.starts_with('>') || word.starts_with("-i"));
        let shows_a_file = match program.unwrap_or_default() {
            "parsimon" => return Purpose::Own,
            "git" => {
                words.get(1) == Some(&"show") && words.iter().any(|word| word.contains(':') && !word.starts_with('-'))
            }
            program => PRINTERS.contains(&program),
        };
        if shows_a_file && !writes && !words.iter().any(|word| is_log(word)) {
            return Purpose::ReadFile;
        }
    }
    Purpose::Command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_reading_a_file_from_running_a_program() {
        for line in ["cat README.md", "cd a && nl -ba x.yaml | sed -n 1,90p", "git show HEAD~1:a/b.md"] {
            assert_eq!(purpose_of_command(line), Purpose::ReadFile, "{line}");
        }
        for line in ["pytest 2>&1 | tail -n 300", "cat server.log", "sed -i s/a/b/ x && make", "git show --format=a:b"]
        {
            assert_eq!(purpose_of_command(line), Purpose::Command, "{line}");
        }
    }
}
