//! The opt-in policy for long conversations.

use serde_json::json;

use super::rig::{Rig, Upstream, reply};
use super::talk::{Api, Talk, source};

const LONG: &str = "[proxy]\npolicy = 'long'\n";

fn read<'a>(talk: &'a mut Talk, name: &str) -> &'a mut Talk {
    let text = source(&format!("{name}{}", talk.api as usize));
    talk.call("Read", json!({"file_path": format!("src/{name}.py")}), &text)
}

/// The lifetime of a cache is hours for most providers, so the last visit is moved into the past.
fn let_the_cache_expire(rig: &Rig) {
    let store = rusqlite::Connection::open(rig.sandbox.parsimon_home().join("state/proxy/decisions.db")).unwrap();
    store.execute_batch("UPDATE conversations SET seen_at = seen_at - 100000").unwrap();
}

fn removed(talk: &Talk) -> Vec<usize> {
    talk.results().iter().enumerate().filter(|(_, result)| result.contains(" removed as ")).map(|(at, _)| at).collect()
}

/// The first result is superseded, but too small a part of the whole to pay for rewriting a warm cache.
fn with_a_superseded_read(rig: &Rig, api: Api, tools: &[&str]) -> Talk {
    let mut talk = Talk::new(api, tools);
    rig.send(read(&mut talk, "app"));
    talk.call("Read", json!({"file_path": "src/app.py"}), &source("edited"));
    for name in ["b", "c", "d"] {
        assert_eq!(rig.send(read(&mut talk, name)), talk);
    }
    talk
}

#[test]
fn a_superseded_result_gives_way_once_the_cache_is_cold_and_for_good() {
    let mut rig = Rig::new(LONG);
    for api in Api::ALL {
        rig.restart(LONG);
        let mut talk = with_a_superseded_read(&rig, api, &["Bash"]);
        let_the_cache_expire(&rig);
        let sent = rig.send(talk.say("I am back."));
        assert_eq!(removed(&sent), [0]);
        assert!(rig.redeem(&sent.results()[0]).contains(&format!("def app{}_79", api as usize)));
        rig.restart("");
        assert_eq!(rig.send(&talk), sent);
    }
}

#[test]
fn nothing_gives_way_by_default_without_a_way_to_redeem_or_after_signed_thinking() {
    for api in Api::ALL {
        for (settings, tools, signs) in [("", &["Bash"], false), (LONG, &["Read"], false), (LONG, &["Bash"], true)] {
            let rig = Rig::new(settings);
            let unsigned = with_a_superseded_read(&rig, api, tools);
            let mut talk = unsigned.clone();
            if signs {
                talk.sign();
            }
            // The second is a branch without the thinking, which must not change what the first has signed.
            for talk in [&talk, &unsigned] {
                let_the_cache_expire(&rig);
                assert_eq!(&rig.send(talk), talk);
            }
        }
    }
}

#[test]
fn errors_references_and_the_task_keep_an_old_result() {
    let rig = Rig::new(&format!("{LONG}cache_read_price = 0.0"));
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    for name in ["forgotten", "mentioned", "invoices"] {
        read(&mut talk, name);
    }
    talk.call("AskUserQuestion", json!({}), &source("answer"));
    for (status, name) in [(0, "passed"), (1, "failed")] {
        talk.run(name, &format!("Exit code {status}\n{}", source(name)));
    }
    for turn in 0..20 {
        talk.run(if turn == 17 { "wc -l src/mentioned.py" } else { "true" }, "ok");
    }
    talk.say("Now look at invoices0_7 and invoices0_8.");
    assert_eq!(rig.send(&talk), talk);
    let_the_cache_expire(&rig);
    assert_eq!(removed(&rig.send(&talk)), [0, 4]);
}

#[test]
fn a_warm_cache_is_rewritten_only_when_that_pays_and_the_writes_count_against_us() {
    let usage = r#"{"usage": {"cache_creation_input_tokens": 1000}}"#;
    let changes_at = |price: f64| {
        let upstream =
            Upstream::answering(move |_, stream| reply(stream, "200 OK\r\ncontent-type: application/json", usage));
        let rig = Rig::with(upstream, &format!("{LONG}cache_read_price = {price}"));
        let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
        let turn = (1..=30).find(|_| !removed(&rig.send(read(&mut talk, "app"))).is_empty());
        (turn, rig.account(turn.unwrap_or(30))["extra_cache_write"].as_u64().unwrap())
    };
    let (turn, extra) = changes_at(0.1);
    assert!(turn.is_some_and(|turn| turn > 6) && (1..1000).contains(&extra), "{turn:?} {extra}");
    assert_eq!(changes_at(0.01), (None, 0));
}
