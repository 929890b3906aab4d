//! Everything that passes through: paths, headers, errors, streams and sockets.

use std::io::{BufRead, Read, Write};
use std::sync::{Arc, Barrier};

use super::rig::{Message, Proxy, Rig, Upstream, open, post, reply};
use super::talk::{Api, Talk, log};
use crate::support::{Sandbox, wait_until};

const STREAM_HEAD: &[u8] = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n";

fn chunk(text: &str) -> Vec<u8> {
    format!("{:x}\r\n{text}\r\n", text.len()).into_bytes()
}

#[test]
fn other_paths_and_all_headers_pass_through() {
    let rig = Rig::new("");
    let body = Talk::new(Api::Anthropic, &["Bash"]).run("make", &log(0, 600)).body.to_string();
    let headers = ["x-api-key: key", "anthropic-beta: a,b", "accept-encoding: gzip", "connection: x-hop", "x-hop: 1"];
    Message::read(&mut open("PUT", &format!("{}/v1/files/a%20b?after=%2F", rig.proxy.url), &headers, body.as_bytes()));
    let got = rig.upstream.next();
    assert!(got.head.starts_with("PUT /v1/files/a%20b?after=%2F HTTP/1.1") && got.text() == body, "{}", got.head);
    assert!(headers[..3].iter().all(|header| got.head.contains(header)) && !got.head.contains("x-hop"), "{}", got.head);
    assert_eq!(got.header("host"), rig.upstream.url.strip_prefix("http://"));
}

#[test]
fn an_upstream_may_have_a_folder() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let proxy = Proxy::start(&sandbox, &format!("{}/api/v1/", upstream.url));
    for path in ["/v1/responses", "/responses"] {
        post(&format!("{}{path}", proxy.url), &[], "{}");
        assert!(upstream.next().head.starts_with("POST /api/v1/responses "));
    }
}

#[test]
fn a_body_that_is_not_understood_is_forwarded_unchanged() {
    let (rig, mut random) = (Rig::new(""), fastrand::Rng::with_seed(3));
    let deep = format!(r#"{{"messages": {0}{1}, "input": {0}{1}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    for api in Api::ALL {
        let whole = Talk::new(api, &["Bash"]).run("make", &log(0, 600)).body.to_string();
        let cut = &whole.as_bytes()[..random.usize(1..whole.len())];
        let half_a_character = whole.replace("unit 0.5 ", "\\ud83d");
        let odd = r#"{"messages": [1, {"content": 2}], "input": {"a": []}, "contents": [{"parts": "x"}], "tools": 3}"#;
        for body in [b"", &b"\xff\xfe{"[..], b"[]", cut, deep.as_bytes(), odd.as_bytes(), half_a_character.as_bytes()] {
            assert!(rig.forwarded(api.path(), body).body == body);
        }
    }
    assert_eq!(rig.sandbox.read(rig.sandbox.home.join("proxy.log")), "");
}

#[test]
fn a_zstd_body_is_digested_and_stays_zstd() {
    let rig = Rig::new("");
    let body = Talk::new(Api::Responses, &["Bash"]).run("make", &log(0, 600)).body.to_string();
    rig.post("/v1/responses", &["content-encoding: zstd"], zstd::encode_all(body.as_bytes(), 1).unwrap());
    let plain = zstd::decode_all(&rig.upstream.next().body[..]).unwrap();
    assert!(plain.len() < 3000 && String::from_utf8(plain).unwrap().contains("receipt:"));
}

#[test]
fn a_rate_limit_is_relayed_and_not_retried() {
    let (head, body) = ("429 Too Many Requests\r\nretry-after: 7\r\nx-should-retry: true", r#"{"error": "slow down"}"#);
    let rig = Rig::with(Upstream::answering(move |_, stream| reply(stream, head, body)), "");
    let got = rig.post("/v1/messages", &[], "{}");
    assert_eq!(
        (got.status(), got.header("retry-after"), got.header("x-should-retry"), got.text()),
        (429, Some("7"), Some("true"), body)
    );
    rig.upstream.next();
    assert!(rig.upstream.got_nothing_more());
}

/// The upstream sends each piece only after the client has the one before, so holding any back would hang.
#[test]
fn a_stream_is_never_held_back_and_a_broken_one_is_not_passed_off_as_whole() {
    const PIECES: [&str; 3] = ["event: ping\ndata: {}\n\n", "data: {\"half an ev", "ent\": 1}\n\n"];
    let turn = Arc::new(Barrier::new(2));
    let upstreams_turn = turn.clone();
    let upstream = Upstream::answering(move |_, stream| {
        for bytes in [STREAM_HEAD.to_vec()].into_iter().chain(PIECES.map(chunk)) {
            stream.write_all(&bytes).unwrap();
            upstreams_turn.wait();
        }
    });
    let rig = Rig::with(upstream, "");
    let mut response = open("POST", &format!("{}/v1/messages", rig.proxy.url), &[], b"{}");
    assert!(Message::read_head(&mut response).contains("text/event-stream"));
    for piece in PIECES {
        turn.wait();
        assert_eq!(Message::read_chunk(&mut response).unwrap(), piece.as_bytes());
    }
    turn.wait();
    let mut rest = Vec::new();
    let _ = response.read_to_end(&mut rest);
    assert_eq!(rest, b"");
}

#[test]
fn a_client_that_hangs_up_ends_the_upstreams_work() {
    let ended = Arc::new(std::sync::OnceLock::new());
    let upstreams_end = ended.clone();
    let upstream = Upstream::answering(move |_, stream| {
        stream.write_all(STREAM_HEAD).unwrap();
        upstreams_end.get_or_init(|| stream.read(&mut [0]).is_ok());
    });
    let rig = Rig::with(upstream, "");
    Message::read_head(&mut open("POST", &format!("{}/v1/messages", rig.proxy.url), &[], b"{}"));
    wait_until("the upstream's connection closes", || ended.get().is_some());
}

#[test]
fn a_websocket_passes_through_unless_it_would_carry_a_conversation() {
    let upstream = Upstream::answering(|_, stream| {
        stream
            .write_all(b"HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n")
            .unwrap();
        let _ = std::io::copy(&mut &*stream, &mut &*stream);
    });
    let rig = Rig::with(upstream, "");
    let ask =
        |path| open("GET", &format!("{}{path}", rig.proxy.url), &["connection: upgrade", "upgrade: websocket"], b"");
    assert_eq!(Message::read(&mut ask("/v1/responses")).status(), 426);
    let mut socket = ask("/v1/realtime");
    assert!(Message::read_head(&mut socket).contains(" 101 "));
    socket.get_mut().write_all(b"echo\n").unwrap();
    assert_eq!(socket.lines().next().unwrap().unwrap(), "echo");
}

#[test]
fn an_upstream_that_does_not_answer_is_named_without_the_key() {
    let rig = Rig::with(Upstream::answering(|_, _| {}), "");
    let got = rig.post("/v1beta/models/m:generateContent?key=hush", &[], "{}");
    let message = got.json()["error"]["message"].to_string();
    assert!(got.status() == 502 && message.contains(&rig.upstream.url) && !message.contains("hush"), "{message}");
}

#[test]
fn a_web_page_is_turned_away() {
    let rig = Rig::new("");
    for header in ["origin: https://page.example", "origin: null", "host: page.example"] {
        assert_eq!(rig.post("/v1/messages", &[header], "{}").status(), 403, "{header}");
    }
    assert!(rig.upstream.got_nothing_more());
    assert_eq!(rig.post("/v1/messages", &["origin: http://localhost:3000", "host: localhost:1"], "{}").status(), 200);
}

#[test]
fn a_bad_start_names_its_cause() {
    let rig = Rig::new("");
    let check = |port: &str, upstream: &str, status, cause: &str| {
        let refused = rig.sandbox.run(&["proxy", "--port", port, "--upstream", upstream]);
        assert!(
            refused.status == status && refused.stderr.contains(cause) && !refused.stderr.contains("hush"),
            "{refused:?}"
        );
    };
    check(rig.proxy.url.rsplit(':').next().unwrap(), &rig.upstream.url, 1, "choose another --port");
    check("0", rig.upstream.url.strip_prefix("http://").unwrap(), 2, "starts with http://");
    check("0", &format!("{}/?key=hush", rig.upstream.url), 2, "without a query");
    rig.sandbox.configure("[proxy]\nmin_bytes = 1");
    check("0", &rig.upstream.url, 1, "`min_bytes` must be at least 500");
}
