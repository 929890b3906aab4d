//! `memory export` and `memory import`, which only a shell may ask for.

use serde::{Deserialize, Serialize};

use super::{SCOPE, now, save};
use crate::base::refusal::{Code, Result};
use crate::store::memory::markdown::{self, Written};
use crate::store::memory::{Memory, Note, Scope, project_key};
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::{Answer, Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::workspace::Snapshot;

pub const EXPORT: Tool = Tool {
    name: "export_notes",
    description: "Print notes as Markdown",
    params: &[SCOPE, Param::new("markdown", Shape::Text, "The notes to import")],
    default_budget: 200,
    read_only: true,
    listing: Listing::Internal,
    run: Run::Workspace(export),
};

pub const IMPORT: Tool = Tool {
    name: "import_notes",
    description: "Read notes from Markdown",
    read_only: false,
    run: Run::Workspace(import),
    ..EXPORT
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ExchangeArgs {
    scope: Scope,
    markdown: String,
}

/// Oldest first, so that a new note is a few lines at the end of a diff.
fn export(context: &Context, args: &Args) -> Result<Reply> {
    let (given, root) = (args.typed::<ExchangeArgs>()?, context.workspace.root());
    let mut notes =
        Memory::existing(Some(given.scope), root)?.first().map_or(Ok(Vec::new()), |it| it.latest(usize::MAX))?;
    notes.reverse();
    let project = project_key(root);
    context.workspace.refresh()?;
    for note in notes.iter_mut().filter(|note| !note.anchors.is_empty()) {
        let follow = |snapshot: &Snapshot| {
            let own = note.anchors.iter().filter(|_| note.project == project);
            own.map(|anchor| crate::analysis::anchors::locate(snapshot, anchor).anchor).collect()
        };
        note.anchors = context.requery(follow)?;
    }
    Ok(Reply { text: markdown::write(&notes).trim_end().into(), ..Reply::default() })
}

#[derive(Serialize)]
struct Imported {
    imported: usize,
    total: usize,
}

fn import(context: &Context, args: &Args) -> Result<Reply> {
    let (given, root) = (args.typed::<ExchangeArgs>()?, context.workspace.root());
    let (project, now, mut notes) = (project_key(root), now(), Vec::new());
    context.workspace.refresh()?;
    for Written { mut note, unresolved, line } in markdown::read(&given.markdown)? {
        let at_line = |refusal| markdown::at_line(line, refusal);
        if note.anchors.len() + unresolved.len() > 2 * super::MAX_SUBJECTS {
            return Err(at_line(Code::TooLarge.because("the note is about too many things")));
        }
        for anchor in &mut note.anchors {
            anchor.path = context.workspace.scope().resolve(&anchor.path, root).map_err(at_line)?;
        }
        // An exported note already lists what it cites.
        let names = if note.id.is_empty() { save::cited_names(&note.text) } else { Vec::new() };
        if !unresolved.is_empty() || !names.is_empty() {
            let anchors = context.requery(|snapshot| {
                let found = unresolved.iter().map(|subject| save::anchor(context, snapshot, subject));
                Ok(save::with_cited(
                    snapshot,
                    note.anchors.iter().cloned().map(Ok).chain(found).collect::<Result<_>>()?,
                    &names,
                ))
            })?;
            note.anchors = anchors.map_err(at_line)?;
        }
        let saved = if note.saved == 0 { now } else { note.saved };
        notes.push(Note { saved, project: project.clone(), scope: given.scope, ..note });
    }
    let total = notes.len();
    Ok(Reply::of(&Imported { imported: Memory::open(given.scope, root)?.import(notes)?, total }, args))
}

impl Answer for Imported {
    fn render(&self, _: Budget) -> String {
        let known = format!("; {} already known, or newer here", self.total - self.imported);
        format!("imported {}{}", counted(self.imported, "note"), if self.imported < self.total { &known } else { "" })
    }
}
