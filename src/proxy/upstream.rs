//! Where requests go, and the connections that take them there.
//!
//! Invariant: the destination follows from the path that the client was given. It is never guessed from a body or a
//! key, so no provider is sent another's key.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::OnceLock;

use axum::body::Body;
use axum::http::{HeaderMap, Request, Response, Uri};
use hyper::body::Incoming;

use crate::base::http::{self, Sender};
use crate::base::refusal::{Code, OrFail, Result};

/// Codex sends this header when it is signed in to ChatGPT, whose tokens only the second address accepts.
const CHATGPT: (&str, &str) = ("chatgpt-account-id", "https://chatgpt.com/backend-api/codex");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
    Gemini,
}

impl Provider {
    pub const ALL: [Provider; 3] = [Provider::Anthropic, Provider::OpenAi, Provider::Gemini];

    /// The variable from which its clients take their base URL.
    pub fn variable(self) -> &'static str {
        ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"][self as usize]
    }

    fn folder(self) -> &'static str {
        ["/anthropic", "/openai", "/gemini"][self as usize]
    }

    pub fn own_url(self) -> BaseUrl {
        let urls =
            ["https://api.anthropic.com", "https://api.openai.com/v1", "https://generativelanguage.googleapis.com"];
        BaseUrl(Uri::from_static(urls[self as usize]))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BaseUrl(Uri);

impl FromStr for BaseUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<BaseUrl, &'static str> {
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host() != Some("");
        let uri = text.parse().ok().filter(is_web).ok_or("give a URL that starts with http:// or https://")?;
        if text.contains(['?', '#']) || uri.authority().is_some_and(|authority| authority.as_str().contains('@')) {
            return Err("give a URL without a query or credentials; the client's own key is forwarded");
        }
        Ok(BaseUrl(uri))
    }
}

impl BaseUrl {
    fn origin(&self) -> String {
        format!("{}://{}", self.0.scheme_str().unwrap_or_default(), self.0.authority().map_or("", |host| host.as_str()))
    }

    fn folder(&self) -> &str {
        self.0.path().trim_end_matches('/')
    }

    fn is_loopback(&self) -> bool {
        self.0.host().is_some_and(is_loopback)
    }

    fn join(&self, path_and_query: &str) -> String {
        // Clients differ over whether a base URL holds the API's version, so both sides may bring it, or neither.
        let folder = match self.folder().strip_suffix("/v1") {
            Some(without_version) if path_and_query.starts_with("/v1/") => without_version,
            None if *self == Provider::Anthropic.own_url() && path_and_query.starts_with("/messages") => "/v1",
            _ => self.folder(),
        };
        format!("{}{folder}{path_and_query}", self.origin())
    }
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

pub struct Upstream {
    base: BaseUrl,
    /// Made on first use, since it loads the system's certificates.
    sender: OnceLock<Result<Sender>>,
}

impl Upstream {
    fn new(base: BaseUrl) -> Upstream {
        Upstream { base, sender: OnceLock::new() }
    }

    /// An error names the host alone, since a query string may hold a key.
    pub async fn send(&self, path_and_query: &str, mut request: Request<Body>) -> Result<Response<Incoming>> {
        *request.uri_mut() = self.base.join(path_and_query).parse().or_fail("address the request")?;
        let send = self.sender.get_or_init(|| http::connect(&self.base.0)).as_ref().map_err(Clone::clone)?;
        send(request).await.map_err(|error| {
            Code::Failed.because(format!("could not reach {}: {}", self.base.origin(), http::root_cause(&error)))
        })
    }
}

/// Each upstream with the folder under which the proxy offers it.
pub struct Routes {
    upstreams: Vec<(&'static str, Upstream)>,
    chatgpt: Upstream,
}

impl Routes {
    pub fn to_one(base: BaseUrl) -> Routes {
        Routes::new(vec![("", Upstream::new(base))])
    }

    pub fn to_providers() -> Routes {
        Routes::to_each(Provider::ALL.map(|provider| (provider, provider.own_url())))
    }

    pub fn to_each(bases: impl IntoIterator<Item = (Provider, BaseUrl)>) -> Routes {
        Routes::new(bases.into_iter().map(|(provider, base)| (provider.folder(), Upstream::new(base))).collect())
    }

    fn new(upstreams: Vec<(&'static str, Upstream)>) -> Routes {
        Routes { upstreams, chatgpt: Upstream::new(BaseUrl(Uri::from_static(CHATGPT.1))) }
    }

    /// What a provider's clients must be given as their base URL.
    pub fn base_url(&self, provider: Provider, origin: &str) -> String {
        let folder = match &self.upstreams[..] {
            [("", only)] if provider == Provider::OpenAi && only.base.folder().is_empty() => "/v1",
            [("", _)] => "",
            _ => provider.folder(),
        };
        format!("{origin}{folder}")
    }

    pub fn lead_to_port(&self, port: u16) -> bool {
        self.upstreams
            .iter()
            .any(|(_, upstream)| upstream.base.is_loopback() && upstream.base.0.port_u16() == Some(port))
    }

    /// The upstream for a path, and the rest of that path.
    pub fn find<'a>(&self, path_and_query: &'a str, headers: &HeaderMap) -> Option<(&Upstream, &'a str)> {
        self.upstreams.iter().find_map(|(folder, upstream)| {
            let rest = path_and_query.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            let is_chatgpt = upstream.base == Provider::OpenAi.own_url() && headers.contains_key(CHATGPT.0);
            Some((if is_chatgpt && !folder.is_empty() { &self.chatgpt } else { upstream }, rest))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is sent here: only addresses are worked out.
    #[test]
    fn each_folder_leads_to_its_own_provider() {
        let routes = Routes::to_providers();
        let address = |path, headers: &HeaderMap| routes.find(path, headers).map(|(to, rest)| to.base.join(rest));
        let (none, mut signed_in) = (HeaderMap::new(), HeaderMap::new());
        signed_in.insert(CHATGPT.0, "1".parse().unwrap());
        assert_eq!(address("/anthropic/v1/messages?a=b", &none).unwrap(), "https://api.anthropic.com/v1/messages?a=b");
        assert_eq!(address("/openai/responses", &none).unwrap(), "https://api.openai.com/v1/responses");
        assert_eq!(address("/openai/v1/responses", &none).unwrap(), "https://api.openai.com/v1/responses");
        assert_eq!(address("/openai/responses", &signed_in).unwrap(), format!("{}/responses", CHATGPT.1));
        assert_eq!(address("/anthropic/messages", &none).unwrap(), "https://api.anthropic.com/v1/messages");
        assert_eq!(address("/v1/messages", &none), None);
        assert_eq!(address("/anthropical", &none), None);
    }
}
