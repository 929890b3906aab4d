//! Resolving the files of a map beforehand: on all cores, in steps that a write can come between, and within limits.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::analysis::map::{extent, links};
use crate::base::STACK_BYTES;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, OrFail, Refusal, Result};
use crate::db::{Db, File, View};
use crate::text::tokens::Budget;
use crate::tools::{Answer, Context, Progress};
use crate::workspace::Snapshot;

/// With the wait for the index, still under the 60 s after which some hosts give up on a call.
const MAX_PREPARATION: Duration = Duration::from_secs(45);
const FILES_PER_STEP: usize = 32;

/// Asks the queries about one file that a view will need.
pub type Warm = fn(&dyn Db, View, File);

#[derive(Serialize)]
pub struct Unready {
    results: [u8; 0],
    total: usize,
    notes: [String; 1],
}

impl Unready {
    fn because(note: String) -> Unready {
        Unready { results: [], total: 0, notes: [note] }
    }
}

impl Answer for Unready {
    fn render(&self, _: Budget) -> String {
        self.notes[0].clone()
    }
}

pub fn fits(context: &Context, within: &RelPath) -> Result<bool> {
    context.requery(|it| extent::fits(it.db(), it.view(), within.clone()))
}

/// `drivers has over 256 MiB of code`.
pub fn excess(folder: &RelPath) -> String {
    let name = if folder.is_empty() { "the workspace" } else { folder };
    format!("{name} has over {} MiB of code", extent::MAX_MAPPED_BYTES >> 20)
}

pub fn too_large(within: &RelPath) -> Refusal {
    Code::TooLarge.because(format!("pass a smaller folder as `path`; {}", excess(within)))
}

/// Says so if the map sees only a part of the workspace.
pub fn extent_note(snapshot: &Snapshot, within: &RelPath) -> Option<String> {
    let is_part = !extent::around(snapshot.db(), snapshot.view(), within).is_empty();
    is_part.then(|| format!("only {within} and what it imports count as users: {}", excess(&RelPath::default())))
}

pub fn wait_for_index(context: &Context) -> Option<Unready> {
    context.wait_for_index().map(Unready::because)
}

/// A part of a map would mislead, so when time runs out the answer says only that.
pub fn resolve(context: &Context, within: &RelPath, warm: Warm) -> Result<Option<Unready>> {
    let deadline = Instant::now() + MAX_PREPARATION;
    if let Some(unready) = wait_for_index(context) {
        return Ok(Some(unready));
    }
    let folder = context.requery(|it| extent::around(it.db(), it.view(), within))?;
    let own = context.requery(|it| extent::code_files(it.db(), it.view(), folder.clone()).to_vec())?;
    if let Some(unready) = in_steps(context, &own, warm, deadline)? {
        return Ok(Some(unready));
    }
    let imported = context.requery(|it| links::imported_from_outside(it.db(), it.view(), &folder))?;
    in_steps(context, &imported, links::warm, deadline)
}

fn in_steps(context: &Context, files: &[File], warm: Warm, deadline: Instant) -> Result<Option<Unready>> {
    let (steps, next) = (files.chunks(FILES_PER_STEP).collect::<Vec<_>>(), AtomicUsize::new(0));
    let work = || {
        while Instant::now() < deadline && !context.control.is_cancelled() {
            let (step, started) = (next.fetch_add(1, Ordering::Relaxed), Instant::now());
            let Some(chunk) = steps.get(step) else { break };
            context.workspace.evict_if_due();
            context.requery(|it| chunk.iter().for_each(|&file| warm(it.db(), it.view(), file)))?;
            if started.elapsed() > Duration::from_millis(20) {
                let (done, total) = ((step * FILES_PER_STEP) as u64, Some(files.len() as u64));
                context.control.report(Progress { done, total, message: "resolving".into() });
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let threads: Vec<_> = (0..rayon::current_num_threads().min(steps.len())).map(start).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.or_fail("start a thread")?.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
        })
    })?;
    let done = next.into_inner() * FILES_PER_STEP;
    let note = || format!("resolved {done} of {} files so far: ask again", files.len());
    Ok((done < files.len()).then(|| Unready::because(note())))
}
