//! Parsing in a subprocess, so that a file which crashes or hangs a grammar costs only that file.

use std::io::{self, BufReader};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::base::{frame, process};
use crate::syntax::{self, Language};

/// The hidden command that runs `serve`.
pub const COMMAND: &str = "parse-worker";

const CPU_TIME_LIMIT: Duration = Duration::from_secs(10);
const MEMORY_LIMIT: u64 = 1 << 30;
const TOO_SLOW: &str = "parsing took over 10 s";

/// The flag of `COMMAND` for `Priority::Background`.
pub const BACKGROUND: &str = "background";

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Usual,
    /// Behind whatever else the user runs.
    Background,
}

/// What is to be made of a text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Product {
    Facts,
    Sketch,
}

/// The worker's side: texts in on standard input, encoded facts out, until the input ends.
pub fn serve(priority: Priority) -> io::Result<()> {
    if priority == Priority::Background {
        process::give_way_to_other_sessions();
    }
    process::keep_freed_memory();
    process::cap_memory(MEMORY_LIMIT);
    // SAFETY: a worker has parsed nothing yet, and parses on this thread alone.
    let mut arena = unsafe { syntax::Arena::install() };
    let (mut input, mut output) = (io::stdin().lock(), io::BufWriter::new(io::stdout().lock()));
    while let Ok(request) = frame::read(&mut input) {
        let (product, language, text) = postcard::from_bytes(&request).map_err(io::Error::other)?;
        process::end_after_cpu_time(CPU_TIME_LIMIT)?;
        let (answer, parsed) = encoded(product, language, text, &|| false).map_err(io::Error::other)?;
        frame::write(&mut output, &answer)?;
        arena.adopt(&parsed.tree);
        drop(parsed);
        // SAFETY: `parsed` held all that was left of this text. Compiled queries hold nothing of tree-sitter's.
        unsafe { arena.clear() };
    }
    Ok(())
}

/// The caller frees the tree, once it has answered.
fn encoded(
    product: Product,
    language: Language,
    text: &str,
    give_up: &dyn Fn() -> bool,
) -> Result<(Vec<u8>, syntax::Parsed), String> {
    let parsed = syntax::parse(language, text, None, give_up).ok_or(TOO_SLOW)?;
    let encoded = match product {
        Product::Facts => postcard::to_stdvec(&syntax::extract(language, text, &parsed)),
        Product::Sketch => postcard::to_stdvec(&syntax::sketch::sketch(language, text, &parsed.tree)),
    };
    Ok((encoded.map_err(|error| error.to_string())?, parsed))
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(priority: Priority) -> io::Result<Process> {
        let mut command = process::own_binary();
        command.arg(COMMAND).current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        command.args((priority == Priority::Background).then(|| format!("--{BACKGROUND}")));
        let mut child = command.spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Process { child, input, output: BufReader::new(output) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The daemon's side. Its process starts with the first text, and stays for the next, whose query is then compiled.
pub struct Worker {
    may_spawn: bool,
    priority: Priority,
    process: Option<Process>,
}

impl Worker {
    pub fn new(may_spawn: bool) -> Worker {
        Worker { may_spawn, priority: Priority::Usual, process: None }
    }

    /// A process cannot raise its priority again, so a change takes a new one.
    pub fn set_priority(&mut self, priority: Priority) {
        if std::mem::replace(&mut self.priority, priority) != priority {
            self.process = None;
        }
    }

    /// The encoded product, or why there is none.
    pub fn parse(&mut self, product: Product, language: Language, text: &str) -> Result<Vec<u8>, String> {
        let request = postcard::to_stdvec(&(product, language, text)).map_err(|error| error.to_string())?;
        // One death may have had another cause than this text, and a waiting process may be dead already.
        for _ in 0..2 + usize::from(self.process.is_some()) {
            let started = self.process.take().or_else(|| self.may_spawn.then(|| Process::start(self.priority))?.ok());
            let Some(mut process) = started else { return parse_here(product, language, text) };
            if let Ok(encoded) =
                frame::write(&mut process.input, &request).and_then(|()| frame::read(&mut process.output))
            {
                self.process = Some(process);
                return Ok(encoded);
            }
            let _ = process.child.kill();
            if process.child.wait().is_ok_and(process::ran_out_of_cpu_time) {
                return Err(TOO_SLOW.into());
            }
        }
        Err("the parser crashed, or needed over 1 GiB".into())
    }
}

/// Where spawning is forbidden.
fn parse_here(product: Product, language: Language, text: &str) -> Result<Vec<u8>, String> {
    let started = Instant::now();
    std::panic::catch_unwind(|| {
        encoded(product, language, text, &|| started.elapsed() > CPU_TIME_LIMIT).map(|(answer, _)| answer)
    })
    .unwrap_or_else(|_| Err("the parser crashed".into()))
}
