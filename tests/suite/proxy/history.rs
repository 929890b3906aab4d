//! What was sent once is sent the same way for ever.

use serde_json::json;

use super::rig::{Proxy, Rig, Upstream, post};
use super::talk::{Api, Talk, log, source};
use crate::support::Sandbox;

const SETTINGS: [&str; 6] = [
    "",
    "[proxy]\nmin_bytes = 500\ndigest_source = true",
    "[proxy]\nmin_bytes = 1000000",
    "[proxy]\nshell_tools = []",
    "[proxy]\nkeep_tools = ['Bash']",
    "[tracking]\nenabled = false",
];

#[test]
fn the_forwarded_prefix_survives_restarts_settings_retries_and_rewinds() {
    let (mut rig, mut random) = (Rig::new(""), fastrand::Rng::with_seed(12));
    let mut talks: Vec<[Talk; 2]> = (0..12).map(|n| [(); 2].map(|()| Talk::new(Api::ALL[n % 4], &["Bash"]))).collect();
    let mut digests = 0;
    for round in 0..12 {
        rig.restart(SETTINGS[round % SETTINGS.len()]);
        for (n, [talk, seen]) in talks.iter_mut().enumerate() {
            let seed = round * 100 + n;
            match random.u8(..8) {
                0 => {}
                1 if talk.messages().len() > 3 => {
                    let length = talk.messages().len() - 2;
                    talk.messages_mut().truncate(length);
                    seen.messages_mut().truncate(length);
                }
                2 => drop(talk.call("Read", json!({"file_path": "a.py"}), &source(&format!("f{seed}")))),
                _ => drop(talk.run("make", &log(seed, random.usize(5..400)))),
            }
            let sent = rig.send(talk);
            assert!(sent.messages().starts_with(seen.messages()), "conversation {n} changed in round {round}");
            digests += sent.results().iter().filter(|result| result.contains("receipt:")).count();
            *seen = sent;
        }
    }
    assert!(digests > 50, "{digests}");
}

#[test]
fn a_conversation_that_began_elsewhere_keeps_its_old_results() {
    let rig = Rig::new("");
    for api in Api::ALL {
        let (old, new) = (log(api as usize, 600), log(9, 600));
        let mut talk = Talk::new(api, &["Bash"]);
        let results = rig.send(talk.run("make", &old).run("make", &new)).results();
        assert!(results[0] == old && results[1].contains("receipt:"));
        talk.messages_mut().truncate(3);
        assert_eq!(rig.send(&talk).last_result(), old);
    }
}

#[test]
fn a_decision_holds_when_the_client_escapes_differently_or_drops_its_tools() {
    let rig = Rig::new("");
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    let first = rig.send(talk.run("make", &log(0, 600))).last_result();
    talk.body["tools"] = json!([]);
    for path in ["/v1/messages", "/v1/messages/count_tokens"] {
        let body = rig.forwarded(path, talk.body.to_string().replace("\\n", "\\u000a")).json();
        assert_eq!(Talk { api: talk.api, body }.last_result(), first);
    }
}

/// The row is what the first release wrote, with a text that no release would make.
#[test]
fn the_first_stored_format_is_replayed_word_for_word() {
    let (sandbox, upstream, output) = (Sandbox::new(""), Upstream::new(), log(0, 600));
    let path = sandbox.parsimon_home().join("state/proxy/decisions.db");
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let store = rusqlite::Connection::open(&path).unwrap();
    let tables = "CREATE TABLE decisions (key BLOB PRIMARY KEY, sent TEXT, receipt TEXT, is_final INTEGER NOT NULL);
        CREATE TABLE conversations (key BLOB PRIMARY KEY, seen_at INTEGER NOT NULL) WITHOUT ROWID; PRAGMA user_version = 1";
    store.execute_batch(tables).unwrap();
    let key = blake3::hash(&[&6u64.to_le_bytes()[..], b"call_1", output.as_bytes()].concat());
    store.execute("INSERT INTO decisions VALUES (?, 'an older digest', NULL, 0)", [&key.as_bytes()[..16]]).unwrap();
    let rig = Rig { proxy: Proxy::start(&sandbox, &upstream.url), upstream, sandbox };
    assert_eq!(rig.send(Talk::new(Api::Chat, &["Bash"]).run("make", &output)).last_result(), "an older digest");

    store.execute_batch("PRAGMA user_version = 99").unwrap();
    let refused = rig.sandbox.run(&["proxy", "--port", "0", "--upstream", &rig.upstream.url]);
    assert!(refused.status == 1 && refused.stderr.contains("upgrade parsimon"), "{refused:?}");
}

#[test]
fn two_proxies_that_race_send_the_same() {
    let rig = Rig::new("");
    rig.sandbox.configure("[proxy]\nmin_bytes = 1000000");
    let other = Proxy::start(&rig.sandbox, &rig.upstream.url);
    for seed in 0..10 {
        let body = &Talk::new(Api::Chat, &["Bash"]).run("make", &log(seed, 200)).body.to_string();
        std::thread::scope(|scope| {
            for url in [&rig.proxy.url, &other.url] {
                scope.spawn(move || post(&format!("{url}/v1/chat/completions"), &[], body));
            }
        });
        assert_eq!(rig.upstream.next().text(), rig.upstream.next().text());
    }
}

#[test]
fn a_receipt_that_expired_is_back_with_the_next_request() {
    let rig = Rig::new("");
    let mut talk = Talk::new(Api::Anthropic, &["Bash"]);
    let digest = rig.send(talk.run("make", &format!("Exit code 2\n{}", log(0, 600)))).last_result();
    std::fs::remove_dir_all(rig.sandbox.parsimon_home().join("state/receipts")).unwrap();
    rig.send(talk.say("Go on."));
    assert!(rig.redeem(&digest).contains("unit 0.123 "));
}

#[test]
fn a_result_goes_out_whole_and_stays_so_when_its_decision_or_receipt_cannot_be_stored() {
    let rig = Rig::new("");
    let (state, mut talk) = (rig.sandbox.parsimon_home().join("state"), Talk::new(Api::Anthropic, &["Bash"]));
    rig.sandbox.write(state.join("receipts"), "not a folder");
    assert_eq!(rig.send(talk.run("make", &log(0, 600))).last_result(), log(0, 600));
    std::fs::remove_file(state.join("receipts")).unwrap();
    let digest = rig.send(talk.run("make", &log(1, 600))).last_result();

    let store = rusqlite::Connection::open(state.join("proxy/decisions.db")).unwrap();
    store
        .execute_batch("CREATE TRIGGER full BEFORE INSERT ON decisions BEGIN SELECT raise(ABORT, 'disk full'); END")
        .unwrap();
    let expected = [log(0, 600), digest, log(2, 600)];
    assert_eq!(rig.send(talk.run("make", &log(2, 600))).results(), expected);
    assert!(rig.sandbox.read(rig.sandbox.home.join("proxy.log")).contains("disk full"));
    store.execute_batch("DROP TRIGGER full").unwrap();
    assert_eq!(rig.send(&talk).results(), expected);
}
