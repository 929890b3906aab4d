//! The table of handlers. Each hands its work to the file of its feature.

use std::sync::Arc;

use lsp_types::request::{CodeLensRefresh, SemanticTokensRefresh, WorkspaceConfiguration};
use lsp_types::*;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;

use super::options::Options;
use super::session::{Agreed, Needs, Session};
use super::transport::STACK_BYTES;
use super::uris::{self, Uris};
use super::{capabilities, diagnostics, progress, ranges, symbols, sync, tokens};

pub struct Server(pub Arc<Session>);

impl Server {
    fn in_background(&self, name: &str, work: fn(&Session)) {
        let (session, thread) = (self.0.clone(), std::thread::Builder::new().name(name.into()).stack_size(STACK_BYTES));
        if let Err(error) = thread.spawn(move || work(&session)) {
            tracing::warn!("could not start the thread for {name}: {error}");
        }
    }
}

fn configure(session: &Session, settings: &Value) {
    let options = match Options::read(settings) {
        Ok(options) => Arc::new(options),
        Err(error) => {
            let (client, message) = (session.client.clone(), format!("parsimon keeps its earlier settings: {error}"));
            session.runtime.spawn(async move { client.show_message(MessageType::WARNING, message).await });
            return;
        }
    };
    if std::mem::replace(&mut *session.options.write(), options.clone()) == options || session.documents.is_empty() {
        return;
    }
    session.diagnostics.review_all();
    let workspace = session.agreed().capabilities.workspace.as_ref();
    if workspace.and_then(|all| all.semantic_tokens.as_ref()?.refresh_support) == Some(true) {
        session.prompt::<SemanticTokensRefresh>(());
    }
    if workspace.and_then(|all| all.code_lens.as_ref()?.refresh_support) == Some(true) {
        session.prompt::<CodeLensRefresh>(());
    }
}

fn fetch_settings(session: &Session) {
    let items = vec![ConfigurationItem { scope_uri: None, section: Some("parsimon".into()) }];
    if let Ok([settings]) = session.request::<WorkspaceConfiguration>(ConfigurationParams { items }).as_deref() {
        configure(session, settings);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let unit = capabilities::choose_unit(&params.capabilities);
        let uris = Uris::new(uris::folders(&params), self.0.workspace.root());
        self.0.agreed.get_or_init(|| Agreed { capabilities: params.capabilities, unit, uris });
        configure(&self.0, &params.initialization_options.unwrap_or_default());
        let info = ServerInfo { name: "parsimon".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities: capabilities::of_server(unit), server_info: Some(info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.in_background("diagnostics", diagnostics::publish_all);
        self.in_background("progress", progress::follow_index);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match params.settings {
            // Editors of this kind say only that something changed.
            Value::Null => self.in_background("settings", fetch_settings),
            settings => configure(&self.0, &settings),
        }
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        sync::open(&self.0, params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        sync::change(&self.0, params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        sync::save(&self.0, &params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        sync::close(&self.0, &params.text_document.uri);
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let uri = params.text_document.uri.clone();
        self.0.run(Some(&uri), move |session, cancelled| diagnostics::pull(session, &params, cancelled)).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.0.ask(params.text_document.uri, Needs::Text, symbols::of_document).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.0
            .run(None, move |session, cancelled| symbols::of_workspace(session, &params.query, cancelled).map(Some))
            .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.0.ask(params.text_document.uri, Needs::Text, ranges::folding).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.0
            .ask(params.text_document.uri, Needs::Text, move |context| ranges::selection(context, &params.positions))
            .await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        let uri = params.text_document.uri.clone();
        let all = move |session: &Session, cancelled: &dyn Fn() -> bool| {
            tokens::since(session, &params.text_document.uri, None, cancelled)
        };
        Ok(match self.0.run(Some(&uri), all).await? {
            Some(SemanticTokensFullDeltaResult::Tokens(tokens)) => Some(tokens.into()),
            _ => None,
        })
    }

    async fn semantic_tokens_full_delta(
        &self,
        params: SemanticTokensDeltaParams,
    ) -> Result<Option<SemanticTokensFullDeltaResult>> {
        let (uri, previous) = (params.text_document.uri, params.previous_result_id);
        self.0
            .run(Some(&uri.clone()), move |session, cancelled| tokens::since(session, &uri, Some(&previous), cancelled))
            .await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        let (uri, range) = (params.text_document.uri, params.range);
        let found = self
            .0
            .run(Some(&uri.clone()), move |session, cancelled| tokens::in_range(session, &uri, range, cancelled))
            .await;
        Ok(found?.map(Into::into))
    }
}
