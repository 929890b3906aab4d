//! The commands that this front's clients have running.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::job::Job;
use crate::base::refusal::{Code, Result};
use crate::text;

/// Each holds two processes, a thread and up to 8 MB of output.
const MAX_JOBS: usize = 32;

struct Table {
    last_id: u32,
    jobs: BTreeMap<(String, u32), Arc<Job>>,
}

static TABLE: Mutex<Table> = Mutex::new(Table { last_id: 0, jobs: BTreeMap::new() });

fn of_client(client: &str) -> Vec<(u32, Arc<Job>)> {
    let table = TABLE.lock();
    table.jobs.iter().filter(|((owner, _), _)| owner == client).map(|((_, id), job)| (*id, job.clone())).collect()
}

fn describe(client: &str) -> String {
    let describe = |(id, job): (u32, Arc<Job>)| format!("{id} ({})", text::prefix(&job.launch.command, 40));
    of_client(client).into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

/// Refuses when the client has no room for one more, after forgetting the oldest that ended unasked.
pub fn make_room(client: &str) -> Result<()> {
    let jobs = of_client(client);
    if jobs.len() < MAX_JOBS {
        return Ok(());
    }
    let (ended, _) = jobs.iter().find(|(_, job)| !job.is_running()).ok_or_else(|| {
        Code::TooLarge
            .because(format!("end a job with `kill` first; {MAX_JOBS} are running: {}. Nothing ran.", describe(client)))
    })?;
    remove(client, *ended);
    Ok(())
}

pub fn add(client: &str, job: Arc<Job>) -> u32 {
    let mut table = TABLE.lock();
    table.last_id += 1;
    let id = table.last_id;
    table.jobs.insert((client.to_owned(), id), job.clone());
    std::thread::spawn(move || job.drain_until_ended());
    id
}

pub fn find(client: &str, given: &str) -> Result<(u32, Arc<Job>)> {
    let wanted: Option<u32> = given.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().ok();
    of_client(client).into_iter().find(|(id, _)| Some(*id) == wanted).ok_or_else(|| {
        let step = Some(describe(client)).filter(|jobs| !jobs.is_empty()).map(|jobs| format!("pass one of {jobs}"));
        Code::NoMatch.because(format!(
            "{}; there is no job `{}`. A job is forgotten once its end was reported, or when its client ends",
            step.as_deref().unwrap_or("run the command again"),
            text::prefix(given, 40)
        ))
    })
}

pub fn remove(client: &str, id: u32) {
    TABLE.lock().jobs.remove(&(client.to_owned(), id));
}

/// Ends all that a client left running.
pub fn end_jobs(client: &str) {
    std::thread::scope(|scope| {
        for (id, job) in of_client(client) {
            remove(client, id);
            scope.spawn(move || job.end());
        }
    });
}
