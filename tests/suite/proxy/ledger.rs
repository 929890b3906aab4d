//! The provider's usage, the client's own cache breaks, and what is never recorded.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::rig::{Rig, Upstream, reply};
use super::talk::{Api, Talk, log};

/// Each says 10 plain tokens in, 900 read from the cache and 5 out. Those that can also say 90 written.
fn events(api: Api) -> Vec<String> {
    let details = json!({"cached_tokens": 900, "cache_write_tokens": 90});
    let events = match api {
        Api::Anthropic => vec![
            json!({"message": {"usage": {"input_tokens": 10, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 90}}}),
            json!({"usage": {"input_tokens": null, "output_tokens": 5}}),
        ],
        Api::Chat => vec![
            json!({"usage": {"prompt_tokens": 1000, "prompt_tokens_details": details, "completion_tokens": 5}}),
            json!({"usage": null}),
        ],
        Api::Responses => {
            vec![
                json!({"response": {"usage": {"input_tokens": 1000, "input_tokens_details": details, "output_tokens": 5}}}),
            ]
        }
        Api::Gemini => vec![
            json!({"usageMetadata": {"promptTokenCount": 910}}),
            json!({"usageMetadata": {"promptTokenCount": 910, "cachedContentTokenCount": 900, "candidatesTokenCount": 2, "thoughtsTokenCount": 3}}),
        ],
    };
    events.iter().map(ToString::to_string).collect()
}

#[test]
fn the_ledger_takes_the_providers_figures_and_does_not_claim_its_cache() {
    let upstream = Upstream::answering(|request, stream| {
        let events = events(Api::ALL.into_iter().find(|api| request.head.contains(api.path())).unwrap());
        if request.header("accept").is_some() {
            let text: String = events.iter().map(|event| format!("event: e\r\ndata: {event}\r\n\r\n")).collect();
            reply(stream, "200 OK\r\ncontent-type: text/event-stream", &text);
        } else {
            reply(stream, "200 OK\r\ncontent-type: application/json", &format!("[{}]", events.join(",\n")));
        }
    });
    let rig = Rig::with(upstream, "");
    for api in Api::ALL {
        for headers in [&["accept: text/event-stream"][..], &[]] {
            rig.post(api.path(), headers, Talk::new(api, &[]).body.to_string());
        }
    }
    let account = rig.account(8);
    assert_eq!(account["usage"], json!({"input": 80, "cache_read": 7200, "cache_write": 540, "output": 40}));
    assert_eq!([&account["removed_bytes"], &rig.sandbox.json(&["savings"])["measured"]["saved_bytes"]], [0, 0]);
}

#[test]
fn a_digest_is_a_measured_saving_once() {
    let rig = Rig::new("");
    let (mut talk, output) = (Talk::new(Api::Anthropic, &["Bash"]), log(0, 600));
    let digest = rig.send(talk.run("make", &output)).last_result();
    rig.send(talk.say("Go on."));
    assert_eq!(
        rig.account(2)["removed_bytes"],
        2 * (json!(output).to_string().len() - json!(digest).to_string().len())
    );
    assert_eq!(rig.sandbox.json(&["savings"])["measured"]["saved_bytes"], output.len() - digest.len());
    assert!(rig.sandbox.ok(&["savings"]).contains("\n(none)  "));
}

#[test]
fn a_client_that_breaks_its_own_cache_is_told_where_and_is_not_corrected() {
    let rig = Rig::new("");
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    for minute in [58, 59] {
        talk.body["system"] = format!("You are a careful engineer. The time is 10:{minute}. Be brief.").into();
        assert_eq!(rig.send(talk.run("make", "ok")), talk);
    }
    let place = r#"system: "gineer. The time is 10:58. Be brief." became "gineer. The time is 10:59. Be brief.""#;
    assert_eq!(rig.account(2)["last_cache_break"], place);
    assert!(rig.sandbox.ok(&["savings"]).contains(place));

    talk.messages_mut()[2]["content"][0]["content"] = "[cleared]".into();
    rig.send(talk.run("make", "ok"));
    assert_eq!(rig.account(3)["last_cache_break"], r#"messages[2].content[0].content: "ok" became "[cleared]""#);
}

#[test]
fn a_moving_marker_a_side_question_and_another_conversation_are_no_breaks() {
    let rig = Rig::new("");
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    let mut marked = talk.run("make", "ok").clone();
    marked.messages_mut()[0]["content"] =
        json!([{"type": "text", "text": "Mend the build.", "cache_control": {"type": "ephemeral"}}]);
    let mut other = Talk::new(Api::Anthropic, &["Read"]);
    other.messages_mut()[0]["content"] = "Review this.".into();
    for request in [&marked, &other, &*talk.clone().say("Suggest a title."), &*talk.run("make", "ok")] {
        rig.send(request);
    }
    assert_eq!(rig.account(4)["client_cache_breaks"], 0);
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn assert_nowhere(rig: &Rig, text: &str) {
    let files = files(&rig.sandbox.home);
    assert!(files.iter().any(|path| path.ends_with("decisions.db")));
    for path in files {
        let bytes = std::fs::read(&path).unwrap_or_default();
        assert!(memchr::memmem::find(&bytes, text.as_bytes()).is_none(), "{}", path.display());
    }
}

#[test]
fn keys_are_forwarded_and_written_nowhere() {
    let rig = Rig::new("");
    let body = Talk::new(Api::Gemini, &["Bash"]).run("make", &log(0, 600)).body.to_string();
    let headers = ["x-api-key: hush1", "authorization: bearer hush2", "x-goog-api-key: hush3"];
    rig.post(&format!("{}?key=hush4", Api::Gemini.path()), &headers, body);
    assert_eq!(rig.upstream.next().head.matches("hush").count(), 4);
    rig.account(1);
    assert_nowhere(&rig, "hush");
}

#[test]
fn with_tracking_off_no_output_is_changed_or_kept() {
    let (rig, output) = (Rig::new("[tracking]\nenabled = false"), log(0, 600).replace("ok", "\x1b[32mok\x1b[0m"));
    assert_eq!(rig.send(Talk::new(Api::Chat, &["Bash"]).run("make", &output)).last_result(), output);
    assert_nowhere(&rig, "checking unit");
}
