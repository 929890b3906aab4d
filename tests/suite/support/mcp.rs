//! The official MCP client, attached to `parsimon mcp`, for tests that are not async.

use rmcp::model::{CallToolRequestParams, Tool};
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::Sandbox;

pub struct Mcp {
    client: Option<RunningService<RoleClient, ()>>,
    runtime: Runtime,
    pub pid: u32,
}

#[derive(Debug)]
pub struct ToolResult {
    pub text: String,
    pub is_error: bool,
}

impl Mcp {
    pub fn start(sandbox: &Sandbox) -> Mcp {
        Mcp::run(sandbox.command(&["mcp"]))
    }

    pub fn run(command: std::process::Command) -> Mcp {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let (client, pid) = runtime.block_on(async {
            let transport = TokioChildProcess::new(tokio::process::Command::from(command)).unwrap();
            let pid = transport.id().unwrap();
            (().serve(transport).await.unwrap(), pid)
        });
        Mcp { client: Some(client), runtime, pid }
    }

    pub fn client(&self) -> &RunningService<RoleClient, ()> {
        self.client.as_ref().unwrap()
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    pub fn tools(&self) -> Vec<Tool> {
        self.block_on(self.client().list_all_tools()).unwrap()
    }

    /// The result as it was sent, with the time at its end.
    pub fn call_with_clock(&self, tool: &str, arguments: Value) -> ToolResult {
        let request =
            CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments.as_object().unwrap().clone());
        let result = self.block_on(self.client().call_tool(request)).unwrap();
        assert!(result.structured_content.is_none() && result.content.len() == 1, "results are one text: {result:?}");
        ToolResult { text: result.content[0].as_text().unwrap().text.clone(), is_error: result.is_error == Some(true) }
    }

    pub fn call(&self, tool: &str, arguments: Value) -> ToolResult {
        let mut result = self.call_with_clock(tool, arguments);
        result.text.truncate(result.text.rfind("\n[now: ").unwrap_or(result.text.len()));
        result
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        assert!(!result.is_error, "{}", result.text);
        result.text
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        let _ = self.client.take().map(|client| self.runtime.block_on(client.cancel()));
    }
}
