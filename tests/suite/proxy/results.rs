//! Which bytes of a request change, and into what.

use serde_json::{Value, json};

use super::rig::Rig;
use super::talk::{Api, FACT, Talk, log, source};

#[track_caller]
fn assert_digested(result: &str) {
    assert!(result.len() < 2000 && result.contains(FACT) && result.contains("read receipt:"), "{result}");
}

#[test]
fn each_api_gets_a_digest_whose_receipt_holds_the_rest() {
    let rig = Rig::new("");
    for api in Api::ALL {
        let result = rig.send(Talk::new(api, &["Bash"]).run("make", &log(api as usize, 600))).last_result();
        assert_digested(&result);
        let detail = format!("unit {}.123 ... ok", api as usize);
        assert!(!result.contains(&detail) && rig.redeem(&result).contains(&detail));
    }
}

#[test]
fn every_other_byte_goes_out_as_it_came() {
    let (rig, long) = (Rig::new(""), json!(log(0, 600)));
    let before = format!(
        r#"{{ "seed" : 1e400, "n": 123456789012345678901234567890, "a\u00e9": "\ud83d", "system": {long},
        "tools": [{{"name": "Bash", "description": {long}}}], "messages": [
        {{"role": "user", "content": [{{"type": "text", "text": {long}}}]}},
        {{"role": "assistant", "content": [{{"type": "thinking", "thinking": {long}, "signature": "c2ln"}},
          {{"type": "server_tool_use", "id": "s", "name": "web_search", "input": {{}}}},
          {{"type": "web_search_tool_result", "tool_use_id": "s", "content": {long}}},
          {{"type": "tool_use", "id": "t", "name": "Bash", "input": {{"command": "make", "note": {long}}}}}]}},
        {{"role": "user", "content": [{{"type": "from_the_future", "content": {long}}},
          {{"tool_use_id": "t", "content": [{{"type": "image", "source": {{"data": {long}}}}}, {{"type": "text", "text": "#
    );
    let after = r#" }], "type": "tool_result", "cache_control": {"type": "ephemeral"}}]}] }"#;
    let forwarded = rig.forwarded("/v1/messages?beta=true", format!("{before}{long}{after}"));
    let result = forwarded.text().strip_prefix(&before).unwrap().strip_suffix(after).unwrap();
    assert_digested(&serde_json::from_str::<String>(result).unwrap());
}

#[test]
fn what_the_agent_needs_word_for_word_is_left_whole() {
    let rig = Rig::new("[proxy]\nkeep_tools = ['mine']");
    let prose: String =
        (0..90).map(|_| "You can pass a handler to the client, and it is called for each of the events.\n").collect();
    let cases = [
        ("Bash", json!({"command": "make"}), log(0, 40)),
        ("Bash", json!({"command": "./print-module"}), source("parse")),
        ("mcp__forge__blob", json!({}), json!({"path": "a.py", "content": source("parse")}).to_string()),
        ("Read", json!({"file_path": "notes.md"}), log(1, 600)),
        ("Bash", json!({"command": "cd docs && sed -n 1,600p notes.md"}), log(2, 600)),
        ("Bash", json!({"command": "parsimon read receipt:0123456789"}), log(3, 600)),
        ("read", json!({"targets": ["receipt:0123456789"]}), log(4, 600)),
        ("mcp__parsimon__search", json!({"query": "unit"}), log(5, 600)),
        ("Bash", json!({"command": "make"}), log(6, 600) + "[full output: parsimon read receipt:0123456789]"),
        ("AskUserQuestion", json!({}), log(7, 600)),
        ("mine", json!({}), log(8, 600)),
    ];
    for api in Api::ALL {
        for (tool, input, output) in &cases {
            let sent = rig.send(Talk::new(api, &["Bash"]).call(tool, input.clone(), output)).last_result();
            assert!(sent == *output, "{api:?} {tool} {input}: {sent}");
        }
    }
    let page =
        rig.send(Talk::new(Api::Chat, &["Bash"]).call("docs", json!({}), &prose.replace('\n', " "))).last_result();
    assert_eq!(page, prose.replace('\n', " "));
    for (tool, input) in [("Read", json!({"file_path": "build.log"})), ("mcp__ci__job_log", json!({}))] {
        assert_digested(&rig.send(Talk::new(Api::Gemini, &["Bash"]).call(tool, input, &log(9, 600))).last_result());
    }
}

#[test]
fn a_setting_digests_files_too() {
    let rig = Rig::new("[proxy]\ndigest_source = true");
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    assert_digested(&rig.send(talk.call("Read", json!({"file_path": "notes.md"}), &log(0, 600))).last_result());
}

#[test]
fn a_receipt_is_named_in_the_way_that_this_agent_can_redeem() {
    let mut rig = Rig::new("");
    let sent =
        |rig: &Rig, tools, seed| rig.send(Talk::new(Api::Anthropic, tools).run("make", &log(seed, 600))).last_result();
    assert!(sent(&rig, &["Bash", "mcp__parsimon__read"], 0).contains("[full output: mcp__parsimon__read receipt:"));
    assert!(sent(&rig, &["Bash", "read"], 1).contains("parsimon read receipt:"));
    assert_eq!(sent(&rig, &["read", "mcp__other__search"], 2), log(2, 600));
    rig.restart("[proxy]\nshell_tools = ['local']");
    assert_eq!(sent(&rig, &["Bash"], 3), log(3, 600));
    assert_digested(&sent(&rig, &["local"], 4));
}

#[test]
fn an_agent_that_cannot_redeem_loses_nothing() {
    let rig = Rig::new("");
    let sent =
        |output: &str| rig.send(Talk::new(Api::Chat, &["lookup"]).call("lookup", json!({}), output)).last_result();
    let rows: Value = (0..200).map(|n| json!({"id": n, "name": "two  spaces \\\" and a quote\\"})).collect();
    assert_eq!(sent(&serde_json::to_string_pretty(&rows).unwrap()), rows.to_string());
    assert_eq!(sent(&log(0, 300).replace("ok", "\x1b[32mok\x1b[0m")), log(0, 300));
    assert_eq!(
        sent(&format!("start\n{}end", "retrying\n".repeat(400))),
        "start\nretrying\n[the line above 399 more times]\nend"
    );
}

#[test]
fn what_a_client_wraps_around_an_output_stays() {
    let rig = Rig::new("");
    let (before, after) = ("Exit code 2\n", "\n\n<system-reminder>\nThe user wrote: use clang\n</system-reminder>");
    let wrapped = format!("{before}{}{after}", log(0, 600));
    let sent = rig.send(Talk::new(Api::Anthropic, &["Bash"]).run("make", &wrapped)).last_result();
    assert_digested(sent.strip_prefix(before).unwrap().strip_suffix(after).unwrap());

    let wrapped = json!({"exit_code": 2, "output": log(1, 600)}).to_string();
    let sent = rig.send(Talk::new(Api::Responses, &["Bash"]).run("make", &wrapped)).last_result();
    let sent: Value = serde_json::from_str(&sent).unwrap();
    assert_eq!(sent["exit_code"], 2);
    assert_digested(sent["output"].as_str().unwrap());
}

#[test]
fn gemini_data_is_digested_as_a_whole() {
    let rig = Rig::new("");
    let mut talk = Talk::new(Api::Gemini, &["Bash"]);
    talk.call("jobs", json!({}), "");
    let job = |n| json!({"id": n, "state": if n == 217 { "failed" } else { "done" }});
    talk.messages_mut()[2]["parts"][0]["functionResponse"]["response"] =
        json!({"jobs": (0..600).map(job).collect::<Value>()});
    let sent = rig.send(&talk).last_result();
    assert!(sent.len() < 4000 && sent.contains("failed") && rig.redeem(&sent).contains(r#""id":"#), "{sent}");
}

#[test]
fn a_history_that_the_provider_keeps_is_digested_but_its_fetch_backs_are_not() {
    let rig = Rig::new("");
    let sent = |output: &str| {
        let mut talk = Talk::new(Api::Responses, &["Bash"]);
        talk.run("unseen", output).messages_mut().drain(..2);
        talk.body["previous_response_id"] = "resp_1".into();
        rig.send(&talk).last_result()
    };
    let digest = sent(&log(0, 600));
    assert_digested(&digest);
    let original = rig.redeem(&digest);
    assert_eq!(sent(&original), original);
}

#[test]
fn an_agent_that_fetches_everything_back_gets_no_more_digests() {
    let rig = Rig::new("");
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    let mut digests = 0;
    for turn in 0..6 {
        if let Some((_, fetch)) = rig.send(talk.run("make", &log(turn, 600))).last_result().split_once("[full output: ")
        {
            digests += 1;
            talk.run(fetch.trim_end_matches(']'), &log(turn, 600));
        }
    }
    assert_eq!(digests, 3);
}

#[test]
fn compress_answers_on_the_same_port() {
    let rig = Rig::new("");
    let answer =
        rig.post("/compress", &[], json!({"text": log(0, 600), "command": "make", "exit_code": 2}).to_string()).json();
    assert!(answer["left_out"] == true && answer["text"].as_str().unwrap().contains(FACT), "{answer}");
    assert!(rig.redeem(&format!("receipt:{}", answer["receipt"].as_str().unwrap())).contains("unit 0.123 "));
    assert_eq!(
        rig.post("/compress", &[], r#"{"text": "ok"}"#).json(),
        json!({"text": "ok", "left_out": false, "receipt": null})
    );
    for (body, cause) in
        [("plain", "`text`"), (r#"{"txt": ""}"#, "`txt`"), (r#"{"text": "", "budget": 1}"#, "`budget`")]
    {
        let refused = rig.post("/compress", &[], body);
        assert!(refused.status() == 400 && refused.text().contains(cause), "{}", refused.text());
    }
    assert!(rig.upstream.got_nothing_more());
}
