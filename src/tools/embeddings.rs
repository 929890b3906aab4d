//! What `parsimon embeddings index` asks of the workspace: the one caller that waits for the model.

use std::time::Duration;

use super::{Answer, Args, Context, Listing, Progress, Reply, Run, Tool};
use crate::analysis::concept;
use crate::base::refusal::{Code, Result};
use crate::embed::{self, Readiness};
use crate::text::counted;
use crate::text::tokens::Budget;

const LOOK_EVERY: Duration = Duration::from_millis(200);

pub const TOOL: Tool = Tool {
    name: "embed",
    description: "Embed this workspace and wait",
    params: &[],
    default_budget: 200,
    read_only: true,
    listing: Listing::Internal,
    run: Run::Workspace(run),
};

fn run(context: &Context, args: &Args) -> Result<Reply> {
    context.workspace.refresh()?;
    context.wait_for_index();
    loop {
        let embedder = embed::current()?.ok_or_else(|| {
            Code::Failed.because("set `enabled = true` under [embeddings] in config.toml; embeddings are off")
        })?;
        let readiness = context.requery(|snapshot| concept::coverage(snapshot.db(), snapshot.view(), &embedder))?;
        if let Some(problem) = readiness.problem {
            return Err(Code::Failed.because(problem));
        }
        if readiness.embedded == readiness.total || context.control.is_cancelled() {
            return Ok(Reply::of(&readiness, args));
        }
        let (done, total) = (readiness.embedded as u64, Some(readiness.total as u64));
        context.control.report(Progress { done, total, message: "embedding".into() });
        std::thread::sleep(LOOK_EVERY);
    }
}

impl Answer for Readiness {
    fn render(&self, _: Budget) -> String {
        format!("{} embedded", counted(self.embedded, "text"))
    }
}
