//! The client with which the proxy and the model's download reach a server.

use std::error::Error;
use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, Uri};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::legacy::{Client, ResponseFuture};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioTimer};

use super::refusal::{Code, OrFail, Result};

/// Only connecting has a limit. A model may think for as long as its client will wait.
const CONNECT_LIMIT: Duration = Duration::from_secs(30);
const KEEPALIVE: Duration = Duration::from_secs(30);

pub type Sender = Box<dyn Fn(Request<Body>) -> ResponseFuture + Send + Sync>;

/// A client for the host of `address`. For HTTPS it loads the system's certificates, and obeys `HTTPS_PROXY`.
pub fn connect(address: &Uri) -> Result<Sender> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    tcp.set_connect_timeout(Some(CONNECT_LIMIT));
    if address.scheme_str() == Some("http") {
        return Ok(sender(tcp));
    }
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but the other provider is a large C build")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = HttpsConnectorBuilder::new().with_provider_and_native_roots(provider);
    let tls = tls.or_fail("load the system's certificates")?.https_only().enable_http1();
    let Some(gateway) = Matcher::from_env().intercept(address) else {
        return Ok(sender(tls.wrap_connector(tcp)));
    };
    if gateway.uri().scheme_str() != Some("http") {
        return Err(Code::Failed.because("set HTTPS_PROXY to an http:// address; no other kind is supported"));
    }
    let mut tunnel = Tunnel::new(gateway.uri().clone(), tcp);
    if let Some(credentials) = gateway.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    Ok(sender(tls.wrap_connector(tunnel)))
}

fn sender(connector: impl Connect + Clone + Send + Sync + 'static) -> Sender {
    let client = Client::builder(TokioExecutor::new()).pool_timer(TokioTimer::new()).build(connector);
    Box::new(move |request| client.request(request))
}

/// The client's own message is only "client error".
pub fn root_cause(error: &dyn Error) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
