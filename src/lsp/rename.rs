//! `prepareRename` and `rename`. The editor applies the edits, and keeps its own undo.

use lsp_types::notification::ShowMessage;
use lsp_types::*;
use tower_lsp::jsonrpc::Result;

use super::context::Context;
use super::session::{Needs, Session, failed};
use crate::analysis::rename::{self, Renaming, Subject};
use crate::base::refusal::{self, Code};
use crate::edit;
use crate::text::counted;

const LISTED_USES: usize = 5;

fn subject(context: &Context, position: Position) -> Option<refusal::Result<Subject>> {
    let found = rename::subject_at(context.snapshot, context.document.file?, context.offset(position));
    // Where there is no name, editors have their own words for that.
    Some(found).filter(|found| !found.as_ref().is_err_and(|refusal| refusal.code == Code::NoMatch))
}

pub fn prepare(
    session: &Session,
    params: &TextDocumentPositionParams,
    cancelled: &dyn Fn() -> bool,
) -> Result<Option<PrepareRenameResponse>> {
    let range = |context: &Context| Some(subject(context, params.position)?.map(|subject| context.range(subject.span)));
    let range = session.answer(&session.path(&params.text_document.uri), Needs::Workspace, cancelled, range)?;
    Ok(range.transpose().map_err(failed)?.map(PrepareRenameResponse::Range))
}

pub fn rename(session: &Session, params: &RenameParams, cancelled: &dyn Fn() -> bool) -> Result<Option<WorkspaceEdit>> {
    let TextDocumentPositionParams { text_document, position } = &params.text_document_position;
    let plan = |context: &Context| {
        let renaming = subject(context, *position)?
            .and_then(|it| rename::plan(context.snapshot, &it, params.new_name.trim(), false));
        Some(renaming.and_then(|renaming| Ok((workspace_edit(context, &renaming)?, renaming))))
    };
    let Some(planned) = session.answer(&session.path(&text_document.uri), Needs::Workspace, cancelled, plan)? else {
        return Ok(None);
    };
    let (edit, renaming) = planned.map_err(failed)?;
    edit::verify_rename(&session.workspace, &renaming, cancelled).map_err(failed)?;
    let possible: Vec<String> = renaming
        .left
        .iter()
        .filter(|left| left.kind == "possible")
        .map(|left| format!("{}:{}", left.path, left.line))
        .collect();
    if !possible.is_empty() {
        let (count, first) = (counted(possible.len(), "possible use"), &possible[..possible.len().min(LISTED_USES)]);
        let message = format!("The rename left {count}, on receivers of unknown type: {}", first.join(", "));
        session.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
    }
    Ok(Some(edit))
}

fn workspace_edit(context: &Context, renaming: &Renaming) -> refusal::Result<WorkspaceEdit> {
    let session = context.session;
    let edits = renaming.files.iter().filter_map(|file| {
        let place = context.places.of(file.file)?;
        let edits = file.edits.iter().map(|(span, new)| TextEdit::new(place.positions.range(*span), new.clone()));
        Some((place.uri.clone(), edits.collect::<Vec<_>>()))
    });
    let Some((first, _)) = renaming.moves.first() else { return Ok(WorkspaceEdit::new(edits.collect())) };
    let workspace = session.agreed().capabilities.workspace.as_ref();
    let operations = workspace.and_then(|workspace| workspace.workspace_edit.as_ref()?.resource_operations.as_ref());
    if !operations.is_some_and(|operations| operations.contains(&ResourceOperationKind::Rename)) {
        return Err(Code::Failed
            .because(format!("use `parsimon edit`; {first} must be renamed too, which this editor cannot do")));
    }
    let edits = edits.map(|(uri, edits)| {
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: None };
        DocumentChangeOperation::Edit(TextDocumentEdit {
            text_document,
            edits: edits.into_iter().map(OneOf::Left).collect(),
        })
    });
    let moves = renaming.moves.iter().filter_map(|(from, to)| {
        let file =
            RenameFile { old_uri: session.uri(from)?, new_uri: session.uri(to)?, options: None, annotation_id: None };
        Some(DocumentChangeOperation::Op(ResourceOp::Rename(file)))
    });
    Ok(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Operations(edits.chain(moves).collect())),
        ..WorkspaceEdit::default()
    })
}
