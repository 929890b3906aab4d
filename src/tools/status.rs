//! What `parsimon status` and `parsimon index` ask of the workspace.

use serde::Serialize;

use super::{Answer, Args, Context, Listing, Reply, Run, Tool};
use crate::base::refusal::{Code, Result};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::workspace::Status;

pub const STATUS: Tool = Tool {
    name: "status",
    description: "Report on this workspace's index",
    params: &[],
    default_budget: 2000,
    read_only: true,
    listing: Listing::Internal,
    run: Run::Workspace(status),
};

pub const INDEX: Tool =
    Tool { name: "index", description: "Warm the index and wait", run: Run::Workspace(index), ..STATUS };

#[derive(Serialize)]
struct Report {
    mode: &'static str,
    pid: u32,
    version: &'static str,
    #[serde(flatten)]
    status: Status,
}

fn status(context: &Context, args: &Args) -> Result<Reply> {
    let status = context.workspace.status()?;
    let mode = if context.workspace.is_shared() { "daemon" } else { "in-process" };
    Ok(Reply::of(&Report { mode, pid: std::process::id(), version: env!("CARGO_PKG_VERSION"), status }, args))
}

fn index(context: &Context, args: &Args) -> Result<Reply> {
    if let Some(reason) = context.workspace.uncrawled_reason() {
        return Err(Code::OutOfScope.because(reason));
    }
    context.workspace.refresh()?;
    context.workspace.wait_for_index(false, &|done, total| {
        context.report_indexing(done, total);
        !context.control.is_cancelled()
    });
    status(context, args)
}

impl Answer for Report {
    fn render(&self, budget: Budget) -> String {
        let Report { mode, pid, version, status } = self;
        let mut page = Page::new(budget, 20);
        page.note(&format!("{}: {}, {} indexed", status.root.display(), counted(status.files, "file"), status.indexed));
        page.note(&format!("parsimon {version}, {mode}, pid {pid}, {}", status.freshness));
        if status.editors > 0 {
            let unsaved = if status.unsaved.is_empty() { "nothing".into() } else { status.unsaved.join(", ") };
            page.push(&format!("{}; unsaved: {unsaved}", counted(status.editors, "editor")));
        }
        let shown = status.problems.iter().take(10).take_while(|problem| page.push(problem)).count();
        if shown < status.problems.len() {
            page.note(&format!("… {} more: --json lists them", status.problems.len() - shown));
        }
        page.finish()
    }
}
