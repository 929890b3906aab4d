//! Checks the set-up by doing what each host would do, and names the fix for whatever is wrong.
//!
//! Invariant: a project's files come from whoever wrote the repository, so no program that they name is started unless
//! it is this binary.

mod probe;

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::host::{Launch, SERVER_NAME, shown};
use super::install::binary;
use super::install::parts::{self, Kind, Part};
use super::{Host, Scope, formats, install};
use crate::base::refusal::{OrFail, Result};
use crate::base::settings::Settings;
use crate::base::{home, platform};
use crate::store::ledger::Ledger;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// parsimon works, but does less than it could.
    Warning,
    Problem,
}

#[derive(Serialize)]
pub struct Finding {
    pub status: Status,
    pub subject: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

struct Report {
    findings: Vec<Finding>,
    subject: String,
}

impl Report {
    fn add(&mut self, status: Status, text: impl Into<String>, fix: &str) {
        let fix = (!fix.is_empty()).then(|| fix.to_owned());
        self.findings.push(Finding { status, subject: self.subject.clone(), text: text.into(), fix });
    }

    /// A refusal already starts with its fix.
    fn check(&mut self, outcome: Result<impl Into<String>>) {
        match outcome {
            Ok(text) => self.add(Status::Ok, text, ""),
            Err(refusal) => self.add(Status::Problem, refusal.message, ""),
        }
    }
}

pub fn examine(hosts: &[&'static Host], root: &Path) -> Result<Vec<Finding>> {
    let mut report = Report { findings: Vec::new(), subject: "parsimon".into() };
    let (program, state) = (binary::program()?, home::state_dir());
    match Settings::of_project(root).and_then(|_| Settings::idle_keys(root)) {
        Ok(keys) if !keys.is_empty() => {
            keys.into_iter().for_each(|key| report.add(Status::Warning, key, "correct or remove it"));
        }
        outcome => report.check(outcome.map(|_| format!("settings in {} are sound", shown(&home::config_dir())))),
    }
    let writable = platform::create_private_dir(&state).and_then(|()| tempfile::tempfile_in(&state));
    let writable = writable.or_fail(format_args!("write in {}; make it writable, or set PARSIMON_HOME", shown(&state)));
    report.check(writable.and_then(|_| Ledger::open()).map(|_| format!("state in {} is writable", shown(&state))));
    let own = std::env::current_exe().or_fail("find this binary")?.to_string_lossy().into_owned();
    let own = Launch { program: own, args: vec!["mcp".into()], env: parts::moved_folders() };
    match probe::serve(&own, root) {
        Ok(summary) => report.add(Status::Ok, summary, ""),
        Err(cause) => report.add(Status::Problem, cause, "run `parsimon search x` here to see the whole error"),
    }
    for &host in hosts {
        let scopes = [Scope::User, Scope::Project(root.to_owned())];
        let installed: Vec<&Scope> = scopes.iter().filter(|scope| install::may_be_installed(host, scope)).collect();
        if installed.is_empty() {
            report.subject = host.title.into();
            report.add(Status::Warning, "parsimon is not installed", &format!("run `parsimon install {}`", host.name));
        }
        for scope in installed {
            let (suffix, flag) = if *scope == Scope::User { ("", "") } else { (" (project)", " --project") };
            report.subject = format!("{}{suffix}", host.title);
            let reinstall = format!("run `parsimon install {}{flag}`", host.name);
            for part in parts::of(host, scope) {
                let checked = match part.kind {
                    Kind::Server => check_server(&mut report, &part, root, &program, &reinstall),
                    Kind::Hooks => {
                        check_hooks(&mut report, &part, &installed_as(&part).unwrap_or(program.clone()), &reinstall)
                    }
                    Kind::Guidance => Ok(()),
                };
                if let Err(refusal) = checked {
                    report.add(Status::Problem, refusal.message, "");
                    break;
                }
            }
            check_denials(&mut report, host, root);
        }
    }
    Ok(report.findings)
}

fn check_server(report: &mut Report, part: &Part, root: &Path, program: &str, reinstall: &str) -> Result<()> {
    let (server, file) = (&part.host.server, shown(&part.path));
    let entry = &formats::read(&part.path)?[server.key][SERVER_NAME];
    let Some(mut launch) = Launch::of(entry).filter(Launch::serves_mcp) else {
        report.add(Status::Problem, format!("the entry in {file} does not start `parsimon mcp`"), reinstall);
        return Ok(());
    };
    if entry["disabled"] == true || entry["enabled"] == false {
        report.add(Status::Problem, "the server is switched off", &format!("switch it on in {file}"));
    }
    if let Some(field) = server.eager
        && let Ok(wanted) = part.new_entry(program)
        && entry[field] != wanted[field]
    {
        let fix = format!("set {field} to {} in {file}", wanted[field]);
        report.add(Status::Problem, "the host will hide the tools until the model searches for them", &fix);
    }
    let is_this_binary = binary::is_this_binary(Path::new(&launch.program));
    if *part.scope != Scope::User {
        if !is_this_binary {
            report.add(
                Status::Problem,
                format!("{file} starts {}, which is not this binary", launch.program),
                reinstall,
            );
            return Ok(());
        }
        (launch.args, launch.env) = (vec!["mcp".into()], parts::moved_folders());
    }
    match probe::serve(&launch, root) {
        Ok(summary) if is_this_binary => report.add(Status::Ok, summary, ""),
        Ok(_) => {
            report.add(Status::Warning, format!("it starts {}, which is not this binary", launch.program), reinstall)
        }
        Err(cause) => report.add(Status::Problem, cause, reinstall),
    }
    Ok(())
}

/// The path under which the host knows this binary, which need not be the one that it was started by now.
fn installed_as(part: &Part) -> Option<String> {
    let server = &part.host.server;
    let settings = formats::read(&part.host.file(server.files, part.scope)?).ok()?;
    Some(Launch::of(&settings[server.key][SERVER_NAME])?.program).filter(|path| binary::is_this_binary(Path::new(path)))
}

fn check_hooks(report: &mut Report, part: &Part, program: &str, reinstall: &str) -> Result<()> {
    let (host, file) = (part.host, shown(&part.path));
    let text = formats::read_text(&part.path)?.map(|(text, _)| text).unwrap_or_default();
    if part.add(&text, program).map_err(|cause| formats::broken(&part.path, &cause))? != text {
        report.add(
            Status::Problem,
            format!("the hooks in {file} are missing, out of date or start another binary"),
            reinstall,
        );
        return Ok(());
    }
    let settings = formats::read(&part.path).unwrap_or_default();
    if settings["disableAllHooks"] == true || settings["hooksConfig"]["enabled"] == false {
        report.add(
            Status::Warning,
            "hooks are switched off, so no output is digested",
            &format!("switch them on in {file}"),
        );
    } else if host.hooks.as_ref().is_some_and(|hooks| hooks.needs_trust) && !is_trusted(part, &settings) {
        report.add(
            Status::Warning,
            "the hooks are not trusted yet, so they are skipped",
            &format!("run /hooks in {}", host.title),
        );
    } else {
        report.add(Status::Ok, format!("hooks are set in {file}"), "");
    }
    Ok(())
}

/// Codex notes in the user's settings each hook that they trusted, by its file and its place in that file.
fn is_trusted(part: &Part, hooks: &Value) -> bool {
    let is_ours = |group: &Value| group["hooks"][0]["command"].as_str().is_some_and(|line| line.contains(SERVER_NAME));
    let place = hooks["hooks"]["PostToolUse"].as_array().and_then(|groups| groups.iter().position(is_ours));
    let key = format!("{}:post_tool_use:{}:0", part.path.display(), place.unwrap_or(0));
    let settings = part.host.file(part.host.server.files, &Scope::User).and_then(|file| formats::read(&file).ok());
    settings.is_some_and(|settings| settings["hooks"]["state"][key]["trusted_hash"].is_string())
}

fn check_denials(report: &mut Report, host: &Host, root: &Path) {
    let (Some(read), Ok(Settings { deny: ours, .. })) = (host.denials, Settings::of_project(root)) else { return };
    for (scope, flag) in [(Scope::User, ""), (Scope::Project(root.to_owned()), " --project")] {
        let theirs = read(host, &scope).deny;
        let lists = theirs.lists().into_iter().zip(ours.lists());
        let missing = lists.flat_map(|((_, theirs), (_, ours))| theirs.iter().filter(|rule| !ours.contains(rule)));
        let missing: Vec<&str> = missing.map(String::as_str).collect();
        let text = format!("the host denies these, and [deny] does not: {}", missing.join(", "));
        if !missing.is_empty() && report.findings.iter().all(|finding| finding.text != text) {
            report.add(Status::Warning, text, &format!("run `parsimon install {}{flag}`", host.name));
        }
    }
}
