//! Fetches a model's files from the Hugging Face hub, or from the mirror that `HF_ENDPOINT` names.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, Response, StatusCode, Uri, header};
use futures::StreamExt;

use super::source::{POOLING, Source, TOKENIZER, WEIGHTS};
use crate::base::refusal::{Code, OrFail, Result};
use crate::base::{http, platform};

const DEFAULT_HUB: &str = "https://huggingface.co";
const MAX_REDIRECTS: usize = 8;
const MAX_SILENCE: Duration = Duration::from_secs(120);

/// Told of a file's name, the bytes that have come and how many there are.
type OnProgress<'a> = &'a dyn Fn(&str, u64, Option<u64>);

/// Each file appears whole or not at all, and the weights come last, so a model that has them is complete.
pub fn download(source: &Source, on_progress: OnProgress) -> Result<()> {
    let Some(name) = &source.hub_name else {
        return Err(Code::BadArgument.because("name a model as OWNER/NAME under [embeddings]; it names a folder"));
    };
    let hub = std::env::var("HF_ENDPOINT").ok().filter(|hub| !hub.is_empty()).unwrap_or_else(|| DEFAULT_HUB.into());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().or_fail("start the download")?;
    let fetch = |file: &str| {
        let address = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        runtime.block_on(save(&address, &source.folder.join(file), &|done, total| on_progress(file, done, total)))
    };
    let missing = |file: &str| Code::NoMatch.because(format!("name a model with an ONNX export; {name} has no {file}"));
    if !fetch(TOKENIZER)? {
        return Err(missing(TOKENIZER));
    }
    fetch(POOLING)?;
    if fetch(WEIGHTS[0])? || fetch(WEIGHTS[1])? { Ok(()) } else { Err(missing(WEIGHTS[0])) }
}

/// Returns whether the hub has the file.
async fn save(address: &str, path: &Path, on_progress: &dyn Fn(u64, Option<u64>)) -> Result<bool> {
    let (fetching, writing) = (format!("download {address}"), format!("write {}", path.display()));
    let response = follow(address.parse().or_fail(&fetching)?).await.or_fail(&fetching)?;
    match response.status() {
        StatusCode::OK => {}
        StatusCode::NOT_FOUND => return Ok(false),
        status => return Err(format!("the server answered {status}")).or_fail(&fetching),
    }
    let total = response.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let folder = path.parent().unwrap_or(path);
    platform::create_private_dir(folder).or_fail(&writing)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder).or_fail(&writing)?;
    let (mut body, mut done) = (response.into_body().into_data_stream(), 0);
    while let Some(bytes) = tokio::time::timeout(MAX_SILENCE, body.next()).await.or_fail(&fetching)? {
        let bytes = bytes.or_fail(&fetching)?;
        staged.write_all(&bytes).or_fail(&writing)?;
        done += bytes.len() as u64;
        on_progress(done, total);
    }
    staged.persist(path).or_fail(&writing)?;
    Ok(true)
}

type Failure = Box<dyn std::error::Error>;

async fn follow(mut address: Uri) -> std::result::Result<Response<Body>, Failure> {
    for _ in 0..MAX_REDIRECTS {
        let response = tokio::time::timeout(MAX_SILENCE, get(address.clone())).await??;
        let Some(next) = response.headers().get(header::LOCATION).filter(|_| response.status().is_redirection()) else {
            return Ok(response);
        };
        let mut next = next.to_str()?.parse::<Uri>()?.into_parts();
        next.scheme = next.scheme.or(address.scheme().cloned());
        next.authority = next.authority.or(address.authority().cloned());
        let next = Uri::from_parts(next)?;
        if address.scheme_str() == Some("https") && next.scheme_str() != Some("https") {
            return Err("it was redirected away from HTTPS".into());
        }
        address = next;
    }
    Err("it was redirected too often".into())
}

async fn get(address: Uri) -> std::result::Result<Response<Body>, Failure> {
    let send = http::connect(&address).map_err(|refusal| refusal.message)?;
    let response = send(Request::get(address).body(Body::empty())?).await;
    Ok(response.map_err(|error| http::root_cause(&error))?.map(Body::new))
}
