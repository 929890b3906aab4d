//! The HTTP side: takes a request on loopback, forwards it, and relays the response.
//!
//! Invariant: each piece of a response is passed on as it arrives, and whatever goes wrong with a body, the client's own
//! is forwarded.

use std::io::{self, Read};
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, Version, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use futures::{StreamExt, stream};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::task::spawn_blocking;

use super::account::{Account, Changes, Reporter};
use super::breaks::Recent;
use super::compress;
use super::dialect::Endpoint;
use super::rewrite::Rewriter;
use super::settings::ProxySettings;
use super::upstream::{self, Routes, Upstream};
use super::usage::Meter;
use crate::base::refusal::{Code, OrFail, Refusal, Result};

/// A larger body is streamed through unread. The providers refuse one long before this.
const MAX_BODY_BYTES: usize = 128 << 20;
/// Headers that belong to one connection.
const HOP_HEADERS: [&str; 9] = [
    "connection",
    "keep-alive",
    "proxy-connection",
    "proxy-authorization",
    "te",
    "transfer-encoding",
    "upgrade",
    "expect",
    "host",
];

pub struct Listener {
    socket: TcpListener,
    port: u16,
}

struct Proxy {
    routes: Routes,
    rewriter: Rewriter,
    recent: Mutex<Recent>,
    reporter: Arc<Reporter>,
}

impl Listener {
    pub async fn bind(port: u16) -> Result<Listener> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|error| {
            Code::Failed.because(format!("choose another --port, or 0 for any; could not listen on {port}: {error}"))
        })?;
        Ok(Listener { port: socket.local_addr().or_fail("learn the port")?.port(), socket })
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn serve(
        self,
        routes: Routes,
        settings: ProxySettings,
        reporter: Arc<Reporter>,
    ) -> Result<impl Future<Output = io::Result<()>> + Send> {
        if routes.lead_to_port(self.port) {
            return Err(
                Code::BadArgument.because("give the provider's address as the upstream; that one is the proxy's own")
            );
        }
        let proxy = Proxy { routes, rewriter: Rewriter::new(settings)?, recent: Mutex::default(), reporter };
        let router = axum::Router::new().fallback(answer).with_state(Arc::new(proxy));
        Ok(axum::serve(self.socket.tap_io(|stream| drop(stream.set_nodelay(true))), router).into_future())
    }
}

async fn answer(State(proxy): State<Arc<Proxy>>, request: Request) -> Response {
    if !is_local(request.headers()) {
        let refusal = Code::OutOfScope.because("call the proxy as 127.0.0.1 or localhost, and not from a web page");
        return refuse(StatusCode::FORBIDDEN, &refusal);
    }
    if request.method() == Method::POST && request.uri().path() == "/compress" {
        return compress(proxy, request).await.unwrap_or_else(|refusal| match refusal.code {
            Code::BadArgument => refuse(StatusCode::BAD_REQUEST, &refusal),
            Code::TooLarge => refuse(StatusCode::PAYLOAD_TOO_LARGE, &refusal),
            _ => refuse(StatusCode::INTERNAL_SERVER_ERROR, &refusal),
        });
    }
    let target = request.uri().path_and_query().map_or("/", |target| target.as_str()).to_owned();
    let Some((upstream, rest)) = proxy.routes.find(&target, request.headers()) else {
        let refusal =
            Code::NoMatch.because("use a base URL that ends in /anthropic, /openai or /gemini, or pass --upstream");
        return refuse(StatusCode::NOT_FOUND, &refusal);
    };
    let endpoint = Endpoint::at(request.uri().path());
    let wants_a_socket =
        request.headers().get(header::UPGRADE).is_some_and(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"));
    let outcome = match endpoint {
        // A socket's frames would escape the stored decisions. This status makes Codex use HTTP at once.
        Some(_) if wants_a_socket => {
            return refuse(StatusCode::UPGRADE_REQUIRED, &Code::BadArgument.because("send this request over HTTP"));
        }
        None if wants_a_socket => tunnel(upstream, rest, request).await,
        Some(endpoint) if request.method() == Method::POST => converse(&proxy, endpoint, upstream, rest, request).await,
        _ => forward(upstream, rest, request).await,
    };
    outcome.unwrap_or_else(|refusal| {
        proxy.reporter.warn(refusal.message.clone());
        refuse(StatusCode::BAD_GATEWAY, &refusal)
    })
}

/// A web page can reach loopback too, by its own address or by a name that it controls.
fn is_local(headers: &HeaderMap) -> bool {
    let names_loopback = |value: &HeaderValue| {
        Uri::try_from(value.as_bytes()).is_ok_and(|uri| uri.host().is_some_and(upstream::is_loopback))
    };
    let is_a_page = |origin: &&HeaderValue| origin.as_bytes().starts_with(b"http") || *origin == "null";
    headers.get(header::HOST).into_iter().chain(headers.get(header::ORIGIN).filter(is_a_page)).all(names_loopback)
}

/// In the shape that all the providers' libraries can show.
fn refuse(status: StatusCode, refusal: &Refusal) -> Response {
    let error = json!({"type": refusal.code.name(), "message": format!("parsimon proxy: {}", refusal.message)});
    json_response(status, &json!({"type": "error", "error": error}))
}

fn json_response(status: StatusCode, value: &serde_json::Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], value.to_string()).into_response()
}

async fn compress(proxy: Arc<Proxy>, request: Request) -> Result<Response> {
    let Ok(body) = gather(request.into_body()).await else {
        return Err(Code::TooLarge.because(format!("send a whole body of at most {} MiB", MAX_BODY_BYTES >> 20)));
    };
    let answer =
        spawn_blocking(move || compress::answer(&body, &proxy.rewriter.rules)).await.or_fail("digest the text")?;
    Ok(json_response(StatusCode::OK, &answer?))
}

/// The whole of a body, or else the same body to be streamed on.
async fn gather(body: Body) -> std::result::Result<Bytes, Body> {
    let (mut rest, mut pieces, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while let Some(piece) = rest.next().await {
        match piece {
            Ok(piece) if length + piece.len() <= MAX_BODY_BYTES => {
                length += piece.len();
                pieces.push(piece);
            }
            last => return Err(Body::from_stream(stream::iter(pieces.into_iter().map(Ok).chain([last])).chain(rest))),
        }
    }
    Ok(pieces.concat().into())
}

fn drop_hop_headers(headers: &mut HeaderMap) {
    let named = headers.get(header::CONNECTION).and_then(|names| names.to_str().ok()).unwrap_or_default().to_owned();
    for name in named.split(',').map(str::trim).chain(HOP_HEADERS) {
        headers.remove(name);
    }
}

async fn forward(upstream: &Upstream, target: &str, mut request: Request) -> Result<Response> {
    drop_hop_headers(request.headers_mut());
    *request.version_mut() = Version::HTTP_11;
    let mut response = upstream.send(target, request).await?.map(Body::new);
    drop_hop_headers(response.headers_mut());
    *response.version_mut() = Version::HTTP_11;
    Ok(response)
}

async fn tunnel(upstream: &Upstream, target: &str, mut request: Request) -> Result<Response> {
    let near = hyper::upgrade::on(&mut request);
    request.headers_mut().remove(header::HOST);
    let mut response = upstream.send(target, request).await?;
    if response.status() == StatusCode::SWITCHING_PROTOCOLS {
        let far = hyper::upgrade::on(&mut response);
        tokio::spawn(async {
            if let Ok((near, far)) = tokio::try_join!(near, far) {
                let _ = tokio::io::copy_bidirectional(&mut TokioIo::new(near), &mut TokioIo::new(far)).await;
            }
        });
    }
    Ok(response.map(Body::new))
}

async fn converse(
    proxy: &Arc<Proxy>,
    endpoint: Endpoint,
    upstream: &Upstream,
    target: &str,
    request: Request,
) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let (body, changes) = match gather(body).await {
        Ok(original) => {
            let (proxy, path, body) = (proxy.clone(), parts.uri.path().to_owned(), original.clone());
            let is_zstd = parts.headers.get(header::CONTENT_ENCODING).is_some_and(|encoding| encoding == "zstd");
            let prepared = spawn_blocking(move || proxy.prepare(endpoint, &path, body, is_zstd)).await;
            let (changed, changes) = prepared.ok().flatten().unwrap_or_default();
            let body = changed.unwrap_or(original);
            parts.headers.insert(header::CONTENT_LENGTH, body.len().into());
            (Body::from(body), changes)
        }
        Err(unread) => (unread, Changes::default()),
    };
    if endpoint.only_counts {
        return forward(upstream, target, Request::from_parts(parts, body)).await;
    }
    // The usage could not be read from a compressed response.
    parts.headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
    let mut account = Account::open(proxy.reporter.clone(), endpoint.dialect, changes);
    let response = forward(upstream, target, Request::from_parts(parts, body)).await?;
    let kind = response.headers().get(header::CONTENT_TYPE);
    let is_json = kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    account.meter = response.status().is_success().then(|| Meter::new(endpoint.dialect, !is_json));
    let metered = move |piece: &std::result::Result<Bytes, axum::Error>| {
        // Borrowing the whole account makes it live, and end, with the stream.
        let account = &mut account;
        if let (Some(meter), Ok(piece)) = (&mut account.meter, piece) {
            meter.feed(piece);
        }
    };
    Ok(response.map(|body| Body::from_stream(body.into_data_stream().inspect(metered))))
}

impl Proxy {
    /// The body to send if it differs, and what was done. `None` when the body is not understood.
    fn prepare(&self, endpoint: Endpoint, path: &str, body: Bytes, is_zstd: bool) -> Option<(Option<Bytes>, Changes)> {
        let body = if is_zstd { unpack(&body)? } else { body };
        let text = std::str::from_utf8(&body).ok()?;
        let conversation = endpoint.dialect.read(path, text)?;
        let rewritten = self.rewriter.rewrite(endpoint, text, &conversation);
        if let Some(trouble) = rewritten.as_ref().map_or_else(Some, |rewritten| rewritten.trouble.as_ref()) {
            self.reporter.warn(format!("results were forwarded whole: {}", trouble.message));
        }
        let rewritten = rewritten.unwrap_or_default();
        let changes = Changes {
            model: conversation.model.to_string(),
            removed_bytes: rewritten.body.as_ref().map_or(0, |shorter| text.len() as i64 - shorter.len() as i64),
            shrunk: rewritten.shrunk,
            cache_loss: rewritten.cache_loss,
            cache_break: if endpoint.only_counts {
                None
            } else {
                self.recent.lock().note(endpoint.dialect, &body, text, &conversation)
            },
        };
        let changed = match rewritten.body {
            Some(changed) if is_zstd => Some(zstd::bulk::compress(changed.as_bytes(), 1).ok()?.into()),
            changed => changed.map(Bytes::from),
        };
        Some((changed, changes))
    }
}

fn unpack(packed: &[u8]) -> Option<Bytes> {
    let mut plain = Vec::new();
    zstd::Decoder::new(packed).ok()?.take(MAX_BODY_BYTES as u64 + 1).read_to_end(&mut plain).ok()?;
    (plain.len() <= MAX_BODY_BYTES).then(|| plain.into())
}
