//! MCP over HTTP on loopback. Any local process or web page can reach a port, so it takes a token and refuses pages.

use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::Options;
use super::server::Server;
use crate::base::refusal::{OrFail, Result};

pub fn serve_http(options: Options, port: u16) -> Result<()> {
    let token = match std::env::var("PARSIMON_HTTP_TOKEN") {
        Ok(token) if !token.is_empty() => token,
        _ => {
            let mut random = [0; 32];
            getrandom::fill(&mut random).or_fail("make a token")?;
            blake3::Hash::from_bytes(random).to_string()
        }
    };
    // Newer clients have no sessions, so all who hold the token count as one client.
    let server = Server::new(&options)?;
    let client = server.session.client.clone();
    super::run_until_stopped(&options, &client, async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .await
            .or_fail(format!("listen on port {port}"))?;
        let address = listener.local_addr().or_fail("learn the port")?;
        let origins = [format!("http://{address}"), format!("http://localhost:{}", address.port())];
        let config = StreamableHttpServerConfig::default().with_allowed_origins(origins).enforce_origin_validation();
        let service =
            StreamableHttpService::new(move || Ok(server.clone()), Arc::new(LocalSessionManager::default()), config);
        let expected = blake3::hash(format!("Bearer {token}").as_bytes());
        let router = axum::Router::new()
            .nest_service("/mcp", service)
            .layer(middleware::from_fn_with_state(expected, authorize));
        println!("url: http://{address}/mcp\ntoken: {token}");
        axum::serve(listener, router).await.or_fail("serve HTTP")
    })
}

/// Hashes compare in constant time.
async fn authorize(State(expected): State<blake3::Hash>, request: Request, next: Next) -> Response {
    match request.headers().get(header::AUTHORIZATION) {
        Some(given) if blake3::hash(given.as_bytes()) == expected => next.run(request).await,
        _ if request.headers().contains_key(header::ORIGIN) => StatusCode::FORBIDDEN.into_response(),
        _ => (StatusCode::UNAUTHORIZED, "send the token that was printed at start, as `Authorization: Bearer TOKEN`\n")
            .into_response(),
    }
}
