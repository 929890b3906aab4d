//! The lines of an answer that say what is left to do.

use std::fmt::Write;

use crate::analysis::rename::Left;
use crate::analysis::test_commands::counted_tests;
use crate::edit::{Feedback, Place};
use crate::text::counted;

const LISTED_PLACES: usize = 10;
const LISTED_POSSIBLE: usize = 20;
const LISTED_MENTIONS: usize = 6;
const LISTED_TESTS: usize = 5;
const MAX_COMMAND_BYTES: usize = 300;

fn list<T>(title: String, items: &[T], most: usize, rest: &str, line: impl Fn(&T) -> String) -> Option<String> {
    let mut text = title;
    for item in items.iter().take(most) {
        let _ = write!(text, "\n  {}", line(item));
    }
    if items.len() > most {
        let _ = write!(text, "\n  … {} more: {rest}", items.len() - most);
    }
    (!items.is_empty()).then_some(text)
}

fn caller(place: &Place) -> String {
    let symbol = place.symbol.as_ref().map(|symbol| format!(" {symbol}")).unwrap_or_default();
    format!("{}:{}{symbol}{}", place.path, place.line, if place.confidence.is_some() { " (possible)" } else { "" })
}

/// The most urgent first.
pub fn paragraphs(left: &[Left], feedback: &Feedback, is_brief: bool) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let (possible, mentions): (Vec<&Left>, Vec<&Left>) = left.iter().partition(|left| left.kind == "possible");
    let quoted = |left: &&Left| format!("{}:{} {}", left.path, left.line, left.text);
    let rest = "`search` for the name";
    let title = format!("left {}, to check:", counted(possible.len(), "possible use"));
    paragraphs.extend(list(title, &possible, LISTED_POSSIBLE, rest, quoted));
    for affected in &feedback.affected {
        let (title, rest) = match affected.change {
            "signature" => {
                (format!("{} changed its signature; callers not edited:", affected.symbol), "`graph` lists them")
            }
            _ => (format!("{} is gone; uses not edited:", affected.symbol), "`search` for the name"),
        };
        paragraphs.extend(list(title, &affected.callers, LISTED_PLACES, rest, caller));
    }
    if feedback.unfollowed > 0 {
        paragraphs
            .push(format!("the uses of {} were not checked", counted(feedback.unfollowed, "more changed symbol")));
    }
    let name = |place: &Place| format!("{}:{} {}", place.path, place.line, place.text);
    paragraphs.extend(list(
        "names that no longer resolve:".into(),
        &feedback.unresolved,
        LISTED_PLACES,
        "--json lists them",
        name,
    ));
    let title = format!("left {} in strings, comments or other text:", counted(mentions.len(), "mention"));
    paragraphs.extend(list(title, &mentions, LISTED_MENTIONS, rest, quoted));
    if is_brief {
        return paragraphs;
    }

    let tests = &feedback.tests;
    let commands = tests.test_commands.join("; ");
    let count = counted_tests(tests.tests.len(), tests.tests.iter().filter(|test| !test.contains('#')).count());
    let count = format!("{}{count}", if tests.more_tests { "at least " } else { "" });
    if !commands.is_empty() && commands.len() <= MAX_COMMAND_BYTES {
        paragraphs.push(format!("reached by {count}: {commands}"));
    } else {
        paragraphs.extend(list(
            format!("reached by {count}:"),
            &tests.tests,
            LISTED_TESTS,
            "`graph` with relation tests",
            String::clone,
        ));
    }
    paragraphs
}
