//! `editor`: what the person is looking at, what their editor has found, and pointing them somewhere.

mod findings;
mod state;

use serde::{Deserialize, Serialize};

use super::read::Target;
use super::{Answer, Args, Call, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::text::tokens::Budget;
use crate::workspace::{Activity, Snapshot, Workspace};

const NO_EDITOR: &str = "no editor is attached to this workspace";
const MAX_MESSAGE_BYTES: usize = 2000;
const MAX_SUMMARY_BYTES: usize = 100;

pub const TOOL: Tool = Tool {
    name: "editor",
    description: "The user's editor. state: file, cursor, selection (their \"this\"). diagnostics: its type errors, \
                  replaces a build. show: reveal target",
    params: &[
        Param::new("action", Shape::Choice(&["state", "diagnostics", "show"]), "What to do").positional(),
        Param::new("target", Shape::Text, "A PATH, PATH:10-40 or symbol to show, or to limit diagnostics to")
            .aka(&["path", "file", "file_path", "symbol"])
            .positional(),
        Param::new("message", Shape::Text, "What to tell the person, with `show`"),
    ],
    default_budget: 1500,
    // Repeating a `show` does no harm.
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    action: Option<String>,
    target: Option<String>,
    message: Option<String>,
}

/// A file or folder, and maybe its first and last line.
struct Place {
    path: RelPath,
    lines: Option<(u32, u32)>,
}

#[derive(Serialize)]
struct Shown {
    shown: bool,
    text: String,
}

impl Answer for Shown {
    fn render(&self, _: Budget) -> String {
        self.text.clone()
    }
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let request: Request = args.typed()?;
    let target = request.target.as_deref().filter(|target| !target.is_empty());
    let place = || target.map(|given| context.query(|snapshot| locate(context, snapshot, given))?).transpose();
    Ok(match request.action.as_deref() {
        Some("diagnostics") => Reply::of(&findings::collect(context, place()?.as_ref())?, args),
        Some("show") => Reply::of(&show(context, place()?, request.message.as_deref())?, args),
        _ => Reply::of(&state::collect(context)?, args),
    })
}

fn locate(context: &Context, snapshot: &Snapshot, given: &str) -> Result<Place> {
    Ok(match Target::of(given, context, snapshot)? {
        Target::Path(path) => Place { path, lines: None },
        Target::Lines(path, first, last) => {
            let count = snapshot.document(&path).map_or(1, |document| document.text.line_count().max(1));
            if first > count {
                return Err(Code::BadArgument.because(format!("name lines within 1-{count}; {path} has no more")));
            }
            Place { path, lines: Some((first, last.min(count))) }
        }
        Target::Symbol | Target::SymbolIn(_) => {
            let found = context.symbol(snapshot, given)?;
            let lines = symbols::lines_of(&snapshot.text(found.file), symbols::symbol(snapshot, found).span);
            Place { path: snapshot.path(found.file).clone(), lines: Some(lines) }
        }
    })
}

fn show(context: &Context, place: Option<Place>, message: Option<&str>) -> Result<Shown> {
    let Place { path, lines } = place
        .filter(|place| !context.workspace.file_of(&place.path).is_dir())
        .ok_or_else(|| Code::BadArgument.because("pass a file, PATH:10-40 or a symbol as `target`"))?;
    let name = lines.map_or_else(|| path.to_string(), |(first, last)| format!("{path}:{first}-{last}"));
    let Some(editor) = context.workspace.editors().into_iter().next() else {
        return Ok(Shown { shown: false, text: format!("{NO_EDITOR}: name {name} in your reply") });
    };
    let message = message.map(|message| crate::text::prefix(message, MAX_MESSAGE_BYTES)).filter(|it| !it.is_empty());
    Ok(match editor.link.show(&path, lines, message) {
        Ok(()) => Shown { shown: true, text: format!("showed {name} in {}", editor.link.name()) },
        Err(cause) => Shown { shown: false, text: format!("{name} was only named in a message: {cause}") },
    })
}

/// Shows an agent's call in the editors. An edit that lands reports itself, with its lines.
pub(super) fn report_call(workspace: &Workspace, call: &Call, failed: bool) {
    let Some(tool) = super::find(&call.tool).filter(|tool| tool.listing == Listing::Always) else { return };
    if failed || tool.name != "edit" {
        workspace.report(|| {
            let values = tool
                .params
                .iter()
                .filter(|param| param.positional)
                .filter_map(|param| call.args.values().get(param.name));
            let items = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
            let words: Vec<&str> =
                items.filter_map(|item| item.as_str().or(item["path"].as_str()).or(item["symbol"].as_str())).collect();
            let summary = crate::text::prefix(&words.join(" "), MAX_SUMMARY_BYTES).replace(char::is_control, " ");
            Activity { tool: tool.name.into(), summary, failed, edit: None }
        });
    }
}
