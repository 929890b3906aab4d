//! What the person asks for through a code action, a lens or an extension.

use lsp_types::notification::ShowMessage;
use lsp_types::{ExecuteCommandParams, Location, MessageType, ShowMessageParams, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use super::hierarchy::{self, Handle};
use super::session::{Needs, Session, failed};
use crate::edit;
use crate::tools::{self, Args, Call, Control};
use crate::workspace::EditorLink;

pub const UNDO_EDIT: &str = "parsimon.undoEdit";
pub const SHOW_USES: &str = "parsimon.showUses";

#[derive(Deserialize, Serialize)]
pub struct EditOfFile {
    /// The front finds the root by it.
    pub uri: Url,
    pub id: String,
}

fn argument<T: DeserializeOwned>(params: &ExecuteCommandParams) -> Result<T> {
    let given = params.arguments.first().cloned().unwrap_or_default();
    serde_json::from_value(given).map_err(|error| Error::invalid_params(format!("{}: {error}", params.command)))
}

pub fn execute(session: &Session, params: ExecuteCommandParams, cancelled: &dyn Fn() -> bool) -> Result<Option<Value>> {
    match params.command.as_str() {
        UNDO_EDIT => undo(session, &argument(&params)?),
        SHOW_USES => show_uses(session, &argument(&params)?, cancelled),
        other => Err(Error::invalid_params(format!("there is no command `{other}`"))),
    }
}

fn undo(session: &Session, edit: &EditOfFile) -> Result<Option<Value>> {
    let tool = tools::find("edit").ok_or_else(Error::internal_error)?;
    let args = Args::check(tool, json!({"undo": edit.id}), false).map_err(failed)?;
    let call = Call { tool: tool.name.into(), args, client: "editor".into(), cwd: session.workspace.root().to_owned() };
    let reply = tools::serve(&session.workspace, &call, &Control::default()).map_err(failed)?;
    Ok(Some(reply.text.into()))
}

/// An extension lists the locations itself. Other editors ignore a command's result, so they get a message.
fn show_uses(session: &Session, handle: &Handle, cancelled: &dyn Fn() -> bool) -> Result<Option<Value>> {
    const NAMED: usize = 10;
    let path = session.path(&handle.uri);
    let found = session.answer(&path, Needs::WorkspaceAlways, cancelled, |context| hierarchy::uses(context, handle))?;
    let found = found.unwrap_or_default();
    if !session.has_extension() && !found.is_empty() {
        let name = |it: &Location| format!("{}:{}", session.path(&it.uri), it.range.start.line + 1);
        let more = (found.len() > NAMED).then(|| format!("and {} more", found.len() - NAMED));
        let message = found.iter().take(NAMED).map(name).chain(more).collect::<Vec<_>>().join(", ");
        session.post::<ShowMessage>(ShowMessageParams { typ: MessageType::INFO, message });
    }
    Ok(Some(json!(found)))
}

pub fn edit_texts(session: &Session, edit: &EditOfFile) -> Result<Value> {
    let [before, after] = edit::texts_of(&session.workspace, &edit.id, &session.path(&edit.uri)).map_err(failed)?;
    Ok(json!({"before": before, "after": after}))
}
