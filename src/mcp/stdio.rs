//! MCP over standard input and output.
//!
//! rmcp's own transport passes over a line that is not JSON in silence, which leaves its sender waiting, and it ends
//! the session at a stray message before the handshake. This one answers the first and drops the second.

use std::io::{self, BufRead, Read, Write};

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Options;
use super::server::Server;
use crate::base::refusal::{OrFail, Result};

const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

pub fn serve_stdio(options: Options) -> Result<()> {
    let server = Server::new(&options)?;
    let (sender, incoming) = mpsc::channel(64);
    std::thread::spawn(move || read_messages(&sender));
    let client = server.session.client.clone();
    super::run_until_stopped(&options, &client, async {
        match server.serve(Stdio { incoming }).await {
            Ok(running) => running.waiting().await.map(drop).or_fail("serve MCP"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).or_fail("begin the MCP session"),
        }
    })
}

struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        // A client that does not read holds up only itself, so this may block.
        std::future::ready(write_message(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_message(message: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}

fn write_error(id: &Value, code: i32, message: &str) -> io::Result<()> {
    write_message(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
}

fn read_messages(sender: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut has_begun = false;
    loop {
        let mut line = Vec::new();
        match (&mut input).take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 => return Ok(()),
            MAX_MESSAGE_BYTES if !line.ends_with(b"\n") => {
                input.skip_until(b'\n')?;
                write_error(&Value::Null, INVALID_REQUEST, "send less: the message is over 128 MiB")?;
                continue;
            }
            _ => {}
        }
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
        match serde_json::from_slice::<ClientJsonRpcMessage>(line) {
            Ok(message) => {
                let is_request = matches!(message, ClientJsonRpcMessage::Request(_));
                let opens = |method: &str| memchr::memmem::find(line, method.as_bytes()).is_some();
                has_begun = has_begun || (is_request && (opens("\"initialize\"") || opens("/protocolVersion\"")));
                if (is_request || has_begun) && sender.blocking_send(message).is_err() {
                    return Ok(());
                }
            }
            Err(_) if line.is_empty() => {}
            Err(error) => match serde_json::from_slice::<Value>(line) {
                // Nobody waits for an answer to a notification.
                Ok(message) if message["method"].is_string() && message.get("id").is_none() => {}
                Ok(message) => {
                    write_error(&message["id"], INVALID_REQUEST, &format!("not a JSON-RPC request: {error}"))?
                }
                Err(error) => write_error(&Value::Null, PARSE_ERROR, &format!("not JSON: {error}"))?,
            },
        }
    }
}
