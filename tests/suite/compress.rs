//! `parsimon compress`: captured outputs with the facts that they must keep, and each kind of content.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox};

#[track_caller]
fn compress_in(sandbox: &Sandbox, flags: &[&str], input: impl AsRef<[u8]>) -> String {
    Output::of(sandbox.command(&["compress"]).args(flags), input.as_ref()).ok()
}

/// The digest, which must hold each of `kept` and be within `max_bytes`.
#[track_caller]
fn check(flags: &[&str], input: &str, kept: &[&str], max_bytes: usize) -> String {
    let digest = compress_in(&Sandbox::new(""), flags, input);
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for fact in kept {
        assert!(spaced(&digest).contains(&spaced(fact)), "lost `{fact}` with {flags:?}:\n{digest}");
    }
    assert!(digest.len() <= max_bytes.min(input.len()), "{} bytes with {flags:?}:\n{digest}", digest.len());
    digest
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A different word for each number.
fn word(number: usize) -> String {
    number
        .to_string()
        .bytes()
        .map(|digit| ["ka", "lo", "mi", "nu", "po", "ru", "si", "to", "vu", "wy"][usize::from(digit - b'0')])
        .collect()
}

#[test]
fn captured_outputs_keep_their_facts_with_and_without_their_command() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outputs");
    let labels = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let labels: Vec<_> = labels.filter(|path| path.extension().is_some_and(|extension| extension == "json")).collect();
    assert!(labels.len() > 25);
    for path in labels {
        let label: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let output = std::fs::read_to_string(path.with_extension("txt")).unwrap();
        let facts: Vec<&str> = label["must_keep"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let (command, exit_code) = (label["command"].as_str().unwrap(), label["exit_code"].to_string());
        check(&["--command", command, "--exit-code", &exit_code], &output, &facts, 4000);
        check(&["--exit-code", &exit_code], &output, &facts, 4500);
    }
}

#[test]
fn small_output_passes_byte_for_byte() {
    let sandbox = Sandbox::new("");
    for input in ["", "ok", "\x1b[31mred\x1b[0m\r\n"] {
        assert_eq!(compress_in(&sandbox, &[], input), input);
    }
}

#[test]
fn encodings_and_line_endings_give_the_same_digest() {
    let sandbox = Sandbox::new("");
    let text = lines(300, |n| if n == 150 { "error: café is closed".into() } else { format!("stored row {n}") });
    let digest = |bytes: Vec<u8>| compress_in(&sandbox, &[], bytes).split("[full output").next().unwrap().to_owned();
    let utf16 = std::iter::once(0xFEFF).chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let latin1 = text.chars().map(|c| c as u8).collect();
    for variant in [text.replace('\n', "\r\n").into(), format!("\u{FEFF}{text}").into(), utf16, latin1] {
        assert_eq!(digest(variant), digest(text.clone().into()));
    }
}

#[test]
fn noise_from_an_unknown_tool_shrinks_and_an_unworded_failure_stays() {
    let noise = lines(3000, |n| format!("  Baking {} v1.{n} (layers/{})", word(n), word(n * 7)));
    check(&["--exit-code", "0"], &noise, &["left out"], 2000);
    let passing = lines(4000, |n| format!("  ✓ {} handles an error in {} ({n} ms)", word(n), word(n + 5)));
    check(&["--exit-code", "0"], &(passing + "4000 passing\n"), &["4000 passing"], 2000);
    let failing = format!("{noise}the oven is 40 degrees too cold\n{noise}");
    check(&["--command", "tsc", "--exit-code", "1"], &failing, &["the oven is 40 degrees too cold"], 2000);
}

#[test]
fn a_flood_keeps_its_rare_lines_under_their_own_numbers() {
    let mut log = String::new();
    for n in 0..130_000 {
        match n {
            40_000 => {
                log += "Traceback (most recent call last):\n  File \"job.py\", line 9, in run\n    go()\nKeyError: 'pier'\n"
            }
            60_000 => log += "12:00:00 INFO switching to the standby gauge\n",
            90_000 => log += "12:00:00 INFO id=1 \"GET /tides/90 HTTP/1.1\" 503 in 4 ms, sent from the cache\n",
            _ => writeln!(log, "12:00:00 INFO id={n:x} \"GET /tides/{n} HTTP/1.1\" 200 in 4 ms, sent from the cache")
                .unwrap(),
        }
    }
    let sandbox = Sandbox::new("");
    let digest = compress_in(&sandbox, &[], log + "stopped\n");
    for fact in [
        "KeyError: 'pier'",
        "job.py\", line 9",
        "standby gauge",
        "/tides/90 HTTP/1.1\" 503",
        "\nstopped\n",
        "of 130004 lines",
    ] {
        assert!(digest.contains(fact) && digest.len() < 2500, "{fact}\n{digest}");
    }
    let receipt = &digest[digest.find("receipt:").unwrap()..][..18];
    assert!(sandbox.ok(&["read", &format!("{receipt}:60004")]).contains("standby gauge"));
}

#[test]
fn json_stays_valid_and_keeps_failed_and_odd_items() {
    let item = |n: usize| match n {
        70 | 300 => json!({"id": n, "state": {"phase": "done", "error": format!("gauge {} is dry", word(n))}, "ms": 5}),
        200 => json!({"id": n, "state": {"phase": "paused", "error": null}, "ms": 5}),
        _ => json!({"id": n, "state": {"phase": "done", "error": null}, "ms": if n == 250 { 88_000 } else { n % 9 }}),
    };
    let items: Vec<Value> = (0..400).map(item).collect();
    let document = format!("{{\"serial\": 123456789012345678901234567890, \"items\": {:#}}}", json!(items));
    let facts = ["gauge toka is dry", "\"id\":300", "\"id\":200", "88000", "\"id\":399", "of 400 items"];
    let digest = check(&[], &document, &[&facts[..], &["123456789012345678901234567890", "receipt:"]].concat(), 1500);
    serde_json::from_str::<Value>(&digest).unwrap();
    let digest = check(&[], &lines(400, |n| item(n).to_string()), &facts, 1500);
    assert!(digest.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{digest}");
    check(
        &["--command", "curl -i x"],
        &format!("HTTP/1.1 200 OK\r\nserver: x\r\n\r\n{document}"),
        &["200 OK", facts[0]],
        1500,
    );
}

#[test]
fn source_becomes_an_outline_and_prose_the_passages_asked_for() {
    let body = lines(30, |n| format!("        total = total + {}(self.depth, {n})", word(n)));
    let source =
        lines(12, |n| format!("class {}:\n    def read_{n}(self, total):\n{body}        return total\n", word(n)));
    let outline =
        check(&[], &source, &["1 class ka:", "36 def read_1(self, total):", "def read_11", "outline of"], 1200);
    assert!(!outline.contains("self.depth"));

    let filler = |n| {
        format!("{} is the name of a part that you can see in the yard, and it is kept for {}.\n", word(n), word(n + 1))
    };
    let prose = lines(200, |n| if n == 120 { "The valve opens at nine bars of pressure.\n".into() } else { filler(n) });
    check(&["--query", "when do valves open"], &prose, &["nine bars"], 1000);
    assert!(!check(&[], &prose, &["ka is the name", "lowywy is the name"], 4000).contains("nine bars"));
}

#[test]
fn a_users_rule_applies_through_wrappers_and_cannot_hide_an_error() {
    let sandbox = Sandbox::new("");
    sandbox
        .configure("[[digest.rules]]\nname = 'bake'\ncommands = ['bake all']\nnoise = ['^step ']\nkeep = ['row 77$']");
    let input = lines(400, |n| if n == 9 { "step nine failed".into() } else { format!("step row {n}") });
    let digest = compress_in(&sandbox, &["--command", "cd x && uv run bake all"], &input);
    assert!(
        digest.contains("step row 77\n") && digest.contains("nine failed") && !digest.contains("row 0"),
        "{digest}"
    );
    assert!(!compress_in(&sandbox, &["--command", "bake one"], &input).contains("step row 77\n"));

    sandbox.configure("[[digest.rules]]\nname = 'bake'\ncommands = ['bake']\nnoise = ['(']");
    let output = Output::of(&mut sandbox.command(&["compress"]), input.as_bytes());
    assert!(output.stderr.contains("correct the rule `bake`") && output.stdout.contains("nine failed"), "{output:?}");
}
