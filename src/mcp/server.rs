//! One client's conversation.

use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::{Options, listing, prompts};
use crate::base::refusal::{OrFail, Result};
use crate::base::settings::Settings;
use crate::tools::{Control, Progress, Session, Surface, savings};

#[derive(Clone)]
pub struct Server {
    pub session: Arc<Session>,
    tools: Arc<[Tool]>,
    /// The time last sent. `None` when the setting turns the clock off.
    clock: Option<Arc<Mutex<String>>>,
}

impl Server {
    pub fn new(options: &Options) -> Result<Server> {
        let session = Session {
            surface: Surface::Mcp,
            client: format!("mcp-{:016x}", getrandom::u64().or_fail("name this client")?),
            cwd: options.cwd.clone(),
            roots: options.roots.clone(),
            backend: options.backend.clone(),
        };
        // Broken settings must not stop the handshake. Each call reports them.
        let clock = Settings::of_user().unwrap_or_default().clock.then(Arc::default);
        Ok(Server { session: Arc::new(session), tools: listing::listed(options.tools.as_deref())?.into(), clock })
    }

    /// Agents have no clock of their own.
    fn new_time(&self) -> Option<String> {
        let now = jiff::Timestamp::now().strftime("[now: %Y-%m-%d %H:%M UTC]").to_string();
        let last = std::mem::replace(&mut *self.clock.as_ref()?.lock(), now.clone());
        (last != now).then_some(now)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("parsimon", env!("CARGO_PKG_VERSION")))
            .with_instructions(listing::INSTRUCTIONS)
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::listed()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<GetPromptResponse, ErrorData> {
        let control = Control::default().cancelled_when(move || context.ct.is_cancelled());
        let (session, given) = (self.session.clone(), request.arguments.unwrap_or_default());
        let gathered = tokio::task::spawn_blocking(move || prompts::gather(&session, &request.name, &given, &control));
        gathered.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?.map(Into::into)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let listed = serde_json::to_string(&*self.tools).unwrap_or_default() + listing::INSTRUCTIONS;
        savings::record_overhead("tool list", "mcp", &self.session.roots[0], &listed);
        Ok(ListToolsResult::with_all_items(self.tools.to_vec()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let tool = listing::callable(&request.name)
            .ok_or_else(|| ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None))?;
        let (report, mut reports) = tokio::sync::mpsc::unbounded_channel::<Progress>();
        let cancellation = context.ct.clone();
        let control = Control::reporting_to(move |progress| drop(report.send(progress)))
            .cancelled_when(move || cancellation.is_cancelled());
        let (session, arguments) = (self.session.clone(), request.arguments.unwrap_or_default());
        let mut running =
            tokio::task::spawn_blocking(move || session.call(tool.name, arguments.into(), false, &control));

        let mut last_done = None;
        let mut reply = loop {
            let progress = tokio::select! {
                reply = &mut running => break reply.map_err(|error| ErrorData::internal_error(error.to_string(), None))?,
                Some(progress) = reports.recv() => progress,
            };
            // The protocol demands that progress rises.
            if let Some(token) = context.meta.get_progress_token().filter(|_| Some(progress.done) > last_done) {
                last_done = Some(progress.done);
                let mut notice =
                    ProgressNotificationParam::new(token, progress.done as f64).with_message(progress.message);
                notice.total = progress.total.map(|total| total as f64);
                let _ = context.peer.notify_progress(notice).await;
            }
        };
        self.new_time().inspect(|time| reply.add_note(time, false));
        let content = vec![ContentBlock::text(reply.text)];
        Ok(if reply.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}
