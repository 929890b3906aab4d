//! The commands that run just some tests, in each language's usual runner.

mod runners;

use std::collections::{BTreeMap, BTreeSet};

use crate::db::{Db, File, View};
use crate::syntax::SymbolId;
use crate::text::counted;

/// A test function, or a whole test file where the tests have no names of their own, as in `it("…", …)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub file: File,
    pub symbol: Option<SymbolId>,
}

/// `2 tests and 1 test file`, of which the file may hold any number of tests.
pub fn counted_tests(all: usize, whole_files: usize) -> String {
    match (all - whole_files, whole_files) {
        (named, 0) => counted(named, "test"),
        (0, files) => counted(files, "test file"),
        (named, files) => format!("{} and {}", counted(named, "test"), counted(files, "test file")),
    }
}

/// A command line up to its selectors, and how those are joined onto it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Runner {
    start: String,
    joining: Joining,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Joining {
    Words,
    EachAfter(&'static str),
    Commas(&'static str),
    /// One argument after `flag`: the selectors as alternatives, between two fixed texts.
    Within {
        flag: &'static str,
        before: &'static str,
        between: &'static str,
        after: &'static str,
    },
}

fn quoted(word: &str) -> String {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./:=,".contains(&byte));
    match word {
        _ if is_plain => word.into(),
        _ if !word.contains('\'') => format!("'{word}'"),
        _ => shlex::try_quote(word).unwrap_or_default().into(),
    }
}

/// To be run from the root. A language with no usual runner, such as C, gets none.
pub fn commands(db: &dyn Db, view: View, tests: &[Test]) -> Vec<String> {
    let mut selectors: BTreeMap<Runner, BTreeSet<String>> = BTreeMap::new();
    for (runner, selector) in tests.iter().filter_map(|&test| runners::select(db, view, test)) {
        selectors.entry(runner).or_default().extend(selector);
    }
    let command = |(Runner { start, joining }, selectors): (Runner, BTreeSet<String>)| {
        let selectors: Vec<String> = selectors.into_iter().collect();
        let words = match joining {
            _ if selectors.is_empty() => Vec::new(),
            Joining::Words => selectors,
            Joining::EachAfter(flag) => selectors.into_iter().flat_map(|it| [flag.into(), it]).collect(),
            Joining::Commas(flag) => vec![format!("{flag}{}", selectors.join(","))],
            Joining::Within { flag, before, between, after } => {
                let argument = format!("{before}{}{after}", selectors.join(between));
                [flag.into(), argument].into_iter().filter(|word: &String| !word.is_empty()).collect()
            }
        };
        words.iter().fold(start, |line, word| format!("{line} {}", quoted(word)))
    };
    selectors.into_iter().map(command).collect()
}
