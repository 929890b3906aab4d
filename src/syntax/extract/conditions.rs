//! Whether code under a condition belongs to a usual build: on Linux, with optional features on.
//!
//! One reader serves `#if`, `#[cfg(…)]` and `//go:build`. The answer only ranks definitions of one name.

use super::MAX_DEPTH;
use super::marks::{Mark, Marks};
use crate::syntax::model::Flags;
use crate::syntax::query::{Part, Tag};
use crate::text::{Span, words};

const HOLDING: [&str; 12] =
    ["unix", "linux", "gnuc", "gnu", "stdc", "posix", "x86_64", "amd64", "little", "64", "test", "debug_assertions"];
const FEATURE_WORDS: [&str; 7] = ["have", "has", "config", "use", "enable", "with", "feature"];

/// A conditional's node holds its alternative too.
pub fn extent(mark: &Mark) -> Span {
    let alternative = mark.tagged(Tag::Unless).next().filter(|_| mark.tag == Tag::When);
    Span { end: alternative.map_or(mark.span.end, |alternative| alternative.start), ..mark.span }
}

/// The flags that a mark gives to the definitions in its span. `None` if it is no condition.
pub fn flags(marks: &Marks, mark: &Mark) -> Option<Flags> {
    let is_met = || {
        let is_negated = mark.settings.name == Some("not");
        mark.part(Part::Condition).is_none_or(|condition| {
            let (written, after) = (marks.slice(condition), marks.slice(Span { start: condition.end, ..mark.span }));
            holds(written) != is_negated || (is_negated || written.starts_with('!')) && is_guard(written, after)
        })
    };
    match mark.tag {
        Tag::When if !is_met() => Some(Flags::UNLIKELY),
        Tag::Unless if is_met() => Some(Flags::UNLIKELY | Flags::FALLBACK),
        Tag::Unless => Some(Flags::FALLBACK),
        Tag::Shim => Some(Flags::SHIM),
        _ => None,
    }
}

/// Whether the next line defines what a condition asks for. A guard such as `_LINUX_A_H` is no feature.
fn is_guard(condition: &str, after: &str) -> bool {
    let defined = after.trim_start().strip_prefix('#').and_then(|it| it.trim_start().strip_prefix("define"));
    defined.and_then(|it| words::words(it).next()).is_some_and(|name| words::words(condition).last() == Some(name))
}

pub fn holds(condition: &str) -> bool {
    let start = ["cfg(", "go:build"].iter().find_map(|mark| Some(condition.find(mark)? + mark.len())).unwrap_or(0);
    Reader { rest: &condition[start..], depth: 0 }.either()
}

struct Reader<'a> {
    rest: &'a str,
    depth: u32,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\\');
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        self.eat("");
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        word
    }

    fn either(&mut self) -> bool {
        let mut holds = self.both();
        while self.eat("||") {
            holds |= self.both();
        }
        holds
    }

    fn both(&mut self) -> bool {
        let mut holds = self.term();
        while self.eat("&&") {
            holds &= self.term();
        }
        holds
    }

    fn term(&mut self) -> bool {
        self.depth += 1;
        let holds = self.depth < MAX_DEPTH && self.unbounded_term();
        self.depth -= 1;
        holds
    }

    fn unbounded_term(&mut self) -> bool {
        if self.eat("!") {
            return !self.term();
        }
        let word = self.word();
        if self.eat("(") {
            let mut operands = vec![self.either()];
            while self.eat(",") && !self.rest.trim_start().starts_with(')') {
                operands.push(self.either());
            }
            self.eat(")");
            return match word {
                "not" => !operands[0],
                "all" => !operands.contains(&false),
                _ => operands.contains(&true),
            };
        }
        if word == "defined" {
            return self.term();
        }
        // A version is taken to be recent, and a key to have its usual value.
        for (operator, when_set) in
            [(">=", true), (">", true), ("<=", false), ("<", false), ("==", true), ("!=", false)]
        {
            if self.eat(operator) {
                self.word();
                return is_set(word) == when_set;
            }
        }
        if self.eat("=") && self.eat("\"") {
            let value = self.word();
            self.eat("\"");
            return is_set(word) || is_set(value);
        }
        is_set(word)
    }
}

fn is_set(name: &str) -> bool {
    let name = name.trim_matches('_').to_ascii_lowercase();
    let is_listed = |word: &str| FEATURE_WORDS.contains(&word) || (HOLDING.contains(&word) && word != "test");
    name.parse::<u32>()
        .map_or(HOLDING.contains(&name.as_str()) || name.starts_with("go1") || name.split('_').any(is_listed), |n| {
            n > 0
        })
}
