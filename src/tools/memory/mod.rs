//! `memory`: notes that know the code they are about, and say when it has changed.
//!
//! Invariant: a note is always shown quoted, after its date, so that it reads as a record and never as a request.

pub mod brief;
mod exchange;
mod recall;
mod records;
mod remind;
mod save;

use serde::Deserialize;

pub use exchange::{EXPORT, IMPORT};
pub use remind::{on_edit, on_hover, on_read};

use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::base::refusal::{Code, Refusal, Result};
use crate::store::memory::{Memory, Note, Scope, checked_id};
use records::Records;

const MAX_SUBJECTS: usize = 32;

const SCOPE: Param =
    Param::new("scope", Shape::Choice(&["project", "global"]), "Notes of this repository, or for every project");

pub const TOOL: Tool = Tool {
    name: "memory",
    description: "Keep decisions, conventions and bug causes across sessions; replaces notes files. \
                  about: symbols or paths; a note turns stale when they change.",
    params: &[
        Param::new("action", Shape::Choice(&["save", "recall", "forget", "list"]), "What to do")
            .required()
            .positional(),
        Param::new("text", Shape::Text, "The note to save, or the words to recall by")
            .positional()
            .aka(&["query", "content", "note"]),
        Param::new("about", Shape::Texts, "A symbol or path that the note is about").aka(&[
            "symbol",
            "symbols",
            "path",
            "paths",
            "file",
            "file_path",
        ]),
        SCOPE,
        Param::new("id", Shape::Text, "The note to forget, to recall, or to save anew"),
    ],
    default_budget: 2000,
    read_only: false,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    Save,
    Recall,
    Forget,
    List,
}

#[derive(Deserialize)]
struct MemoryArgs {
    action: Action,
    text: Option<String>,
    #[serde(default)]
    about: Vec<String>,
    scope: Option<Scope>,
    id: Option<String>,
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let mut given: MemoryArgs = args.typed()?;
    // Agents fill in every field of a schema, with blanks for those that they do not mean.
    given.text.take_if(|text| text.trim().is_empty());
    given.id.take_if(|id| id.is_empty());
    given.about.retain(|subject| !subject.trim().is_empty());
    if given.about.len() > MAX_SUBJECTS {
        return Err(Code::TooLarge.because(format!("pass at most {MAX_SUBJECTS} as `about`, or name their folder")));
    }
    let records = match given.action {
        Action::Save => save::save(context, &given)?,
        Action::Recall => recall::recall(context, &given, true)?,
        Action::List => recall::recall(context, &given, false)?,
        Action::Forget => forget(context, &given)?,
    };
    Ok(Reply::of(&records, args))
}

/// The note with this id, and the store that has it.
fn find<'a>(stores: &'a [Memory], id: &str) -> Result<(&'a Memory, Note)> {
    let id = checked_id(id)?;
    let found = stores.iter().find_map(|store| Some(store.get(id).transpose()?.map(|note| (store, note))));
    found.unwrap_or_else(|| Err(unknown(id)))
}

fn unknown(id: &str) -> Refusal {
    Code::NoMatch.because(format!("find its id with action list; there is no note {id}. Nothing was changed."))
}

fn forget(context: &Context, given: &MemoryArgs) -> Result<Records> {
    // In a shell, the word after the action arrives as `text`.
    let id = given.id.as_ref().or(given.text.as_ref());
    let id = id.ok_or_else(|| Code::BadArgument.because("pass the `id` of the note to forget"))?;
    let stores = Memory::existing(given.scope, context.workspace.root())?;
    let note = find(&stores, id)?.0.forget(id)?.ok_or_else(|| unknown(id))?;
    Ok(Records { outcome: Some("forgot"), ..Records::of(context, &[], &[note])? })
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}
