//! `exec`: runs a command in the caller's own process and environment, and answers with a digest of its output.

mod capture;
mod job;
mod jobs;
pub(super) mod labels;
mod report;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use capture::Capture;
use job::{Job, Launch, Pause};
pub use jobs::end_jobs;
use labels::{Findings, Question};
use regex::Regex;
use report::{Changes, Report, Status};
use serde::Deserialize;

use super::{Args, Control, Listing, Param, Reply, Run, Session, Shape, Surface, Tool};
use crate::base::child;
use crate::base::platform;
use crate::base::refusal::{Code, Result};
use crate::base::settings::Settings;
use crate::digest::{self, Hints};
use crate::store::receipts::{self, runs};

/// Some hosts give up on a call after 60 s.
const MAX_MCP_WAIT: Duration = Duration::from_secs(50);
/// What `timeout` exits with.
const TIMED_OUT: u8 = 124;
/// For the first line of the answer.
const SUMMARY_TOKENS: usize = 40;
/// Trimming a longer test run would hardly give less than its digest.
const MAX_TRIMMED_BYTES: usize = 16 << 10;

pub const TOOL: Tool = Tool {
    name: "exec",
    description: "Run a shell command; replaces Bash for builds, tests and logs. Returns a digest with every error. \
                  wait_ms or until (regex) leaves a job running; pass job for new output.",
    params: &[
        Param::new("command", Shape::Text, "A command line for the shell").aka(&["cmd"]),
        Param::new("cwd", Shape::Text, "The folder to run in").aka(&["workdir"]),
        Param::new("timeout_ms", Shape::Number, "End the command and all that it started after this long"),
        Param::new("wait_ms", Shape::Number, "Return after this long"),
        Param::new("until", Shape::Text, "Return once a line of output matches this regex"),
        Param::new("job", Shape::Text, "Over MCP, a command that is still running").aka(&["job_id"]),
        Param::new("kill", Shape::Flag, "End the job"),
        Param::new("words", Shape::Texts, "The command as a shell has split it").unlisted(),
    ],
    // The digest, and the remarks around it.
    default_budget: digest::DEFAULT_BUDGET + 800,
    read_only: false,
    listing: Listing::Always,
    run: Run::Front(run),
};

#[derive(Deserialize)]
struct ExecArgs {
    command: Option<String>,
    cwd: Option<String>,
    timeout_ms: Option<u64>,
    wait_ms: Option<u64>,
    until: Option<String>,
    job: Option<String>,
    #[serde(default)]
    kill: bool,
    /// From `parsimon exec`, which also passes its input on. Empty when `command` is for the shell.
    words: Option<Vec<String>>,
}

fn run(session: &Session, args: &Args, control: &Control) -> Result<Reply> {
    let given: ExecArgs = args.typed()?;
    let until = given.until.as_deref().filter(|pattern| !pattern.is_empty()).map(Regex::new).transpose();
    let until =
        until.map_err(|error| Code::BadArgument.because(format!("pass a regex as `until`. Nothing ran.\n{error}")))?;
    let mut notes = Vec::new();
    let command = given.command.as_deref().filter(|command| !command.trim().is_empty());
    let (mut id, job) = match (command, given.job.as_deref().filter(|job| !job.is_empty())) {
        (Some(command), None) if !given.kill => (None, Arc::new(start(session, args, &given, command, &mut notes)?)),
        (None, Some(job)) => jobs::find(&session.client, job).map(|(id, job)| (Some(id), job))?,
        _ => {
            return Err(
                Code::BadArgument.because("pass either `command`, or `job` with or without `kill`. Nothing ran.")
            );
        }
    };

    let is_peek = id.is_some() && job.launch.is_background && until.is_none();
    let limit = given.wait_ms.map(Duration::from_millis).or((given.kill || is_peek).then_some(Duration::ZERO));
    let is_mcp = session.surface == Surface::Mcp;
    let limit = if is_mcp { Some(limit.map_or(MAX_MCP_WAIT, |limit| limit.min(MAX_MCP_WAIT))) } else { limit };
    let pause = job.wait(limit, until, control);
    if pause == Pause::Cancelled && id.is_some() {
        return Err(Code::Failed.because("the wait was cancelled; the job and its output are still there"));
    }
    let is_killed = pause != Pause::Ended && (given.kill || pause == Pause::Cancelled || !is_mcp);
    if is_killed {
        job.end();
    }
    let is_running = job.is_running();
    match id {
        None if is_running => id = Some(jobs::add(&session.client, job.clone())),
        Some(id) if !is_running => jobs::remove(&session.client, id),
        _ => {}
    }
    let status = match pause {
        _ if is_running => Status::Running,
        _ if job.state.lock().timed_out => Status::TimedOut,
        _ if is_killed && pause != Pause::LeftRunning => Status::Killed,
        _ => Status::Exited,
    };
    let mut report = report(session, args, &job, status, notes);
    report.job = id;
    report.summary = summary(&report, &job, pause, is_mcp);
    let exit_status = match status {
        Status::Exited => report.exit_code.unwrap_or(1) as u8,
        Status::Killed if pause == Pause::Cancelled => 128 + child::interruption().unwrap_or(child::INTERRUPT) as u8,
        Status::Killed if pause == Pause::WaitOver && given.until.is_some() => TIMED_OUT,
        Status::TimedOut => TIMED_OUT,
        Status::Running | Status::Killed => 0,
    };
    Ok(Reply { exit_status, ..Reply::of(&report, args) })
}

fn start(session: &Session, args: &Args, given: &ExecArgs, command: &str, notes: &mut Vec<String>) -> Result<Job> {
    if command.contains('\0') {
        return Err(Code::BadArgument.because("pass a `command` without NUL characters. Nothing ran."));
    }
    let root = session.root_of(args)?;
    Settings::of_project(&root)?.deny.check_command(command)?;
    let base = if args.root().is_some() { &root } else { &session.cwd };
    let folder: PathBuf = match given.cwd.as_deref() {
        Some(cwd) => [base, &root]
            .iter()
            .filter_map(|base| platform::canonical(base.join(cwd)).ok())
            .find(|folder| folder.is_dir())
            .ok_or_else(|| {
                Code::BadArgument.because(format!("pass a folder that exists as `cwd`; {cwd} is not one. Nothing ran."))
            })?,
        // A host may start its servers anywhere and name the project with `--root`.
        None if session.surface == Surface::Mcp && !base.starts_with(&root) => root.clone(),
        None => base.clone(),
    };
    jobs::make_room(&session.client)?;
    if session.backend.has_daemon(&root) {
        let unsaved = labels::ask(session, &root, &Question::default()).unsaved;
        let paths: Vec<&str> = unsaved.iter().map(|path| path.as_str()).collect();
        let listed = digest::shortened_list(&paths, ", ", 200);
        notes.extend(
            (!paths.is_empty()).then(|| format!("unsaved in the editor, so the command saw other text: {listed}")),
        );
    }
    let words = given.words.clone().filter(|_| session.surface == Surface::Cli);
    // What runs is what was checked and recorded.
    let is_command = |words: &Vec<String>| shlex::split(command).as_ref() == Some(words);
    Job::start(Launch {
        command: command.to_owned(),
        passes_input: words.is_some(),
        words: words.filter(is_command).unwrap_or_default(),
        folder,
        timeout: given.timeout_ms.filter(|&ms| ms > 0).map(Duration::from_millis),
        is_background: given.wait_ms.is_some() || given.until.is_some(),
    })
}

/// Takes the job's new output. The summary and the job's id are left to the caller.
fn report(session: &Session, args: &Args, job: &Job, status: Status, mut notes: Vec<String>) -> Report {
    let duration_ms = job.started.elapsed().as_millis() as u64;
    let (capture, exit_code) = {
        let mut state = job.state.lock();
        (
            std::mem::take(&mut state.unreported),
            state.exit_code.filter(|_| status != Status::Killed && status != Status::TimedOut),
        )
    };
    let bytes = capture.bytes;
    let has_failed = status == Status::TimedOut || exit_code.is_some_and(|code| code != 0);
    let Launch { command, folder, .. } = &job.launch;
    let hints = Hints {
        command: Some(command.clone()),
        exit_code: if has_failed { exit_code.or(Some(1)) } else { exit_code },
        ..Hints::default()
    };
    let budget = Some(args.budget()).filter(|budget| budget.exact);
    let budget = budget.map(|budget| budget.with_tokens(budget.tokens.saturating_sub(SUMMARY_TOKENS)));
    let is_short = status == Status::Exited && bytes <= MAX_TRIMMED_BYTES;
    let short = is_short.then(|| String::from_utf8(capture.recent().to_vec()).ok()).flatten();
    let captured = capture.finish(hints, budget);
    notes.extend(captured.problems);
    let tally = captured.digest.failures.tally.or_else(|| digest::tally(&captured.digest.text));
    let failures = match captured.digest.failures {
        _ if exit_code == Some(0) => digest::Failures::default(),
        _ if has_failed && bytes > 0 && !captured.digest.left_out => {
            digest::failures(&captured.digest.text, &captured.hints)
        }
        failures => failures,
    };
    let (changes, is_test_run) = {
        let run = &mut job.state.lock().run;
        run.failures.extend(failures.names);
        run.failures.truncate(if exit_code == Some(0) { 0 } else { digest::Failures::MAX_NAMES });
        run.are_tests |= failures.are_tests;
        run.is_cut_short |= failures.is_cut_short;
        if let Some(tally) = tally {
            run.ran = Some(run.ran.unwrap_or(0).saturating_add(tally.ran));
            run.skipped = run.skipped.saturating_add(tally.skipped);
        }
        let before = (status == Status::Exited).then(|| runs::replace(folder, command, run)).flatten();
        let has_fixed_tests = !has_failed && before.as_ref().is_some_and(|before| before.are_tests);
        (before.map(|before| Changes::between(before, run, has_failed)), failures.are_tests || has_fixed_tests)
    };
    let Findings { labels: failures, code: under_test, .. } = match failures.places {
        places if places.is_empty() => Findings::default(),
        places => {
            // A failure that led the last run too came with its code then.
            let wants_code = status == Status::Exited && changes.as_ref().is_none_or(|it| it.is_first_new);
            let clues = format!("{command}\n{}", captured.digest.text);
            labels::ask(session, folder, &Question { places, clues, wants_code })
        }
    };
    let trimmed = short.filter(|_| is_test_run).and_then(|whole| {
        let text = digest::trimmed_run(&whole, &captured.hints, &session.root_of(args).ok()?)
            .filter(|text| text.len() < captured.digest.text.len())?;
        // Without a receipt, what is trimmed would be lost.
        let receipt = captured.receipt.clone().or_else(|| receipts::save(whole.as_bytes()).ok()?)?;
        Some((text, Some(receipt)))
    });
    let (text, receipt) = trimmed.unwrap_or((captured.digest.text, captured.receipt));
    Report {
        status,
        exit_code,
        job: None,
        summary: String::new(),
        duration_ms,
        bytes,
        text,
        receipt,
        changes,
        failures,
        under_test,
        notes,
    }
}

fn summary(report: &Report, job: &Job, pause: Pause, is_mcp: bool) -> String {
    let seconds = format!("{:.1} s", report.duration_ms as f64 / 1000.0);
    let matched = if pause == Pause::Matched { ", `until` matched" } else { "" };
    let id = report.job.unwrap_or(0);
    let quiet = if report.bytes == 0 { ", no new output" } else { "" };
    match (report.status, report.exit_code) {
        (Status::Running, Some(code)) => format!("exit {code}; what it started is running as job {id}{matched}{quiet}"),
        (Status::Running, None) => format!("running as job {id} after {seconds}{matched}{quiet}"),
        (Status::TimedOut, _) => {
            format!(
                "timed out after {} ms; its processes were ended",
                job.launch.timeout.unwrap_or_default().as_millis()
            )
        }
        (Status::Killed, _) if is_mcp || pause == Pause::Cancelled => format!("killed after {seconds}"),
        (Status::Killed, _) => format!("killed after {seconds}{matched}: only over MCP does a job keep running"),
        (Status::Exited, code) => {
            let leftovers = if pause == Pause::LeftRunning { "; what it left running was ended" } else { "" };
            let took = if report.duration_ms >= 2000 && report.job.is_none() {
                format!(" after {seconds}")
            } else {
                String::new()
            };
            format!("exit {}{took}{leftovers}", code.unwrap_or(1))
        }
    }
}
