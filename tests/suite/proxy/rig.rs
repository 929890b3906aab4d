//! A recording upstream, a running proxy, and just enough HTTP to see bytes as they travel.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use super::talk::Talk;
use crate::support::Sandbox;

/// Only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);

/// A request or a response.
#[derive(Clone, Debug)]
pub struct Message {
    /// The first line as it came, and the headers in lower case.
    pub head: String,
    pub body: Vec<u8>,
}

impl Message {
    pub fn read_head(from: &mut impl BufRead) -> String {
        let mut lines = from.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next().unwrap_or_default();
        lines.fold(first + "\n", |head, line| head + &line.to_lowercase() + "\n")
    }

    /// The next chunk of a chunked body. `None` at its end, or where it breaks off.
    pub fn read_chunk(from: &mut impl BufRead) -> Option<Vec<u8>> {
        let size = usize::from_str_radix(&from.lines().next()?.ok()?, 16).ok().filter(|&size| size > 0)?;
        let mut chunk = vec![0; size + 2];
        from.read_exact(&mut chunk).ok()?;
        Some(chunk[..size].to_vec())
    }

    pub fn read(from: &mut impl BufRead) -> Message {
        let mut message = Message { head: Message::read_head(from), body: Vec::new() };
        if message.header("transfer-encoding").is_some() {
            message.body = std::iter::from_fn(|| Message::read_chunk(from)).flatten().collect();
        } else if let Some(length) = message.header("content-length") {
            from.take(length.parse().unwrap()).read_to_end(&mut message.body).unwrap();
        }
        message
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn status(&self) -> u16 {
        self.head.split(' ').nth(1).unwrap().parse().unwrap()
    }

    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub struct Upstream {
    pub url: String,
    received: Receiver<Message>,
}

impl Upstream {
    pub fn new() -> Upstream {
        Upstream::answering(|_, stream| reply(stream, "200 OK\r\ncontent-type: application/json", "{}"))
    }

    pub fn answering(answer: impl Fn(&Message, &mut TcpStream) + Send + Sync + 'static) -> Upstream {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let ((sender, received), answer) = (channel(), Arc::new(answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (sender, answer) = (sender.clone(), answer.clone());
                std::thread::spawn(move || {
                    let request = Message::read(&mut BufReader::new(&stream));
                    let _ = sender.send(request.clone());
                    answer(&request, &mut stream);
                });
            }
        });
        Upstream { url, received }
    }

    pub fn next(&self) -> Message {
        self.received.recv_timeout(PATIENCE).unwrap()
    }

    pub fn got_nothing_more(&self) -> bool {
        self.received.try_recv().is_err()
    }
}

pub fn reply(stream: &mut impl Write, status_and_headers: &str, body: &str) {
    let length = body.len();
    let response =
        format!("HTTP/1.1 {status_and_headers}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}");
    let _ = stream.write_all(response.as_bytes());
}

/// Sends a request to `url`, and returns the connection for its response.
pub fn open(method: &str, url: &str, headers: &[&str], body: &[u8]) -> BufReader<TcpStream> {
    let (address, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut head = format!("{method} /{path} HTTP/1.1\r\ncontent-length: {}\r\n", body.len());
    if !headers.iter().any(|header| header.starts_with("host:")) {
        head += &format!("host: {address}\r\n");
    }
    head.extend(headers.iter().map(|header| format!("{header}\r\n")));
    stream.write_all(&[head.as_bytes(), b"\r\n", body].concat()).unwrap();
    BufReader::new(stream)
}

pub fn post(url: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Message {
    Message::read(&mut open("POST", url, headers, body.as_ref()))
}

pub struct Proxy {
    pub url: String,
    child: Child,
}

impl Proxy {
    pub fn start(sandbox: &Sandbox, upstream: &str) -> Proxy {
        Proxy::with_env(sandbox, upstream, &[])
    }

    pub fn with_env(sandbox: &Sandbox, upstream: &str, env: &[(&str, &str)]) -> Proxy {
        let log = std::fs::File::options().create(true).append(true).open(sandbox.home.join("proxy.log")).unwrap();
        let mut command = sandbox.command(&["proxy", "--port", "0", "--upstream", upstream]);
        let mut child = command.envs(env.iter().copied()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let greeting = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        let greeting = greeting.unwrap_or_else(|| panic!("{}", sandbox.read(sandbox.home.join("proxy.log")))).unwrap();
        Proxy { url: greeting.strip_prefix("listening on ").unwrap().to_owned(), child }
    }
}

/// Ends it without warning, as a crash would.
impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Rig {
    pub proxy: Proxy,
    pub upstream: Upstream,
    pub sandbox: Sandbox,
}

impl Rig {
    pub fn new(settings: &str) -> Rig {
        Rig::with(Upstream::new(), settings)
    }

    pub fn with(upstream: Upstream, settings: &str) -> Rig {
        let sandbox = Sandbox::new("");
        sandbox.configure(settings);
        Rig { proxy: Proxy::start(&sandbox, &upstream.url), upstream, sandbox }
    }

    pub fn restart(&mut self, settings: &str) {
        self.sandbox.configure(settings);
        self.proxy = Proxy::start(&self.sandbox, &self.upstream.url);
    }

    pub fn post(&self, path: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Message {
        post(&format!("{}{path}", self.proxy.url), headers, body)
    }

    /// What reaches the upstream when this body is sent.
    pub fn forwarded(&self, path: &str, body: impl AsRef<[u8]>) -> Message {
        self.post(path, &[], body);
        self.upstream.next()
    }

    /// The conversation as the model gets it.
    pub fn send(&self, talk: &Talk) -> Talk {
        Talk { api: talk.api, body: self.forwarded(talk.api.path(), talk.body.to_string()).json() }
    }

    /// The whole of the receipt that `text` names.
    pub fn redeem(&self, text: &str) -> String {
        let id = &text.rsplit_once("receipt:").unwrap_or_else(|| panic!("no receipt in {text}")).1[..10];
        self.sandbox.ok(&["read", &format!("receipt:{id}"), "--budget", "100000"])
    }

    /// The ledger's account of the proxy, once it holds this many requests.
    pub fn account(&self, requests: usize) -> Value {
        let account = || self.sandbox.json(&["savings"])["proxy"].take();
        crate::support::wait_until("the ledger has every request", || account()["requests"] == requests);
        account()
    }
}
