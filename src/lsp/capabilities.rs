//! What the server announces.

use lsp_types::*;

use super::positions::Unit;
use super::tokens;

/// The editor lists the units that it takes, best first.
pub fn choose_unit(client: &ClientCapabilities) -> Unit {
    let offered = client.general.iter().flat_map(|general| general.position_encodings.iter().flatten());
    offered.filter_map(Unit::of).next().unwrap_or_default()
}

pub fn of_server(unit: Unit) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: tokens::legend(),
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Delta { delta: Some(true) }),
        ..Default::default()
    };
    let diagnostics =
        DiagnosticOptions { identifier: Some("parsimon".into()), inter_file_dependencies: true, ..Default::default() };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    ServerCapabilities {
        position_encoding: Some(unit.kind()),
        text_document_sync: Some(sync.into()),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        diagnostic_provider: Some(DiagnosticServerCapabilities::Options(diagnostics)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        ..Default::default()
    }
}
