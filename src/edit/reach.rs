//! The tests that reach a change, as far as a look at a few files shows. Every edit pays for this, so it is bounded.

use std::collections::VecDeque;

use serde::Serialize;

use crate::analysis::graph::{self, Link, Site};
use crate::analysis::navigation::{self, Confidence, Role, Target};
use crate::analysis::test_commands::{self, Test};
use crate::analysis::{roles, symbols};
use crate::db::{self, SymbolRef, modules};
use crate::workspace::Snapshot;

const MAX_DEPTH: u32 = 4;
/// Counted once for each name that is looked for in a file.
const MAX_TEST_FILES: usize = 16;
const MAX_OTHER_FILES: usize = 8;
/// Until the index is warm, each name costs a scan of the workspace.
const MAX_COLD_FILES: usize = 2000;

#[derive(Default, Serialize)]
pub struct Tests {
    pub tests: Vec<String>,
    pub test_commands: Vec<String>,
    /// There may be others, which `graph` finds.
    pub more_tests: bool,
}

pub fn can_look_up_names(snapshot: &Snapshot) -> bool {
    snapshot.is_warm() || db::paths_within(snapshot.db(), snapshot.view(), "").len() <= MAX_COLD_FILES
}

pub fn tests(snapshot: &Snapshot, changed: &[SymbolRef]) -> Tests {
    let (db, view) = (snapshot.db(), snapshot.view());
    if !changed.is_empty() && !can_look_up_names(snapshot) {
        return Tests { more_tests: true, ..Tests::default() };
    }
    let (mut found, mut seen) = (Vec::<Test>::new(), changed.to_vec());
    let mut pending: VecDeque<(SymbolRef, u32)> = changed.iter().map(|&symbol| (symbol, 1)).collect();
    let (mut room, mut was_cut) = ([MAX_TEST_FILES, MAX_OTHER_FILES], false);
    while let Some((of, depth)) = pending.pop_front() {
        let symbol = symbols::symbol(snapshot, of);
        if symbol.is_test && symbol.kind.is_callable() {
            found.push(Test { file: of.file, symbol: Some(of.id) });
            continue;
        }
        if room[1] == 0 && (depth > 1 || room[0] == 0) {
            was_cut = true;
            continue;
        }
        // A constructor runs where its class is called.
        let name = if symbol.kind == crate::syntax::Kind::Constructor
            && let Some(class) = symbol.parent
        {
            &snapshot.facts(of.file).symbol(class).name
        } else {
            &symbol.name
        };
        let mut files = db::files_mentioning(db, view, name.clone()).to_vec();
        let home = snapshot.path(of.file);
        files.sort_by_cached_key(|&file| {
            (file != of.file, std::cmp::Reverse(modules::closeness(snapshot.path(file), home)))
        });
        for file in files {
            let room = &mut room[usize::from(roles::of_path(snapshot.path(file)) != roles::Role::Test)];
            if *room == 0 {
                was_cut = true;
                continue;
            }
            *room -= 1;
            for used in navigation::references_in(db, view, Target::of_symbol(db, view, of), file) {
                let to = graph::enclosing(snapshot.facts(file), used.span.start).map(|id| SymbolRef { file, id });
                let site = Some(Site { file, span: used.span, role: used.role });
                let link = Link { from: of, to, site, via: None, confidence: used.confidence, depth };
                match (graph::test_at(db, view, &link), to) {
                    _ if used.role == Role::Import || used.confidence == Confidence::Possible => {}
                    (Some(test), _) => found.push(test),
                    (None, Some(to)) if depth < MAX_DEPTH && !seen.contains(&to) => {
                        seen.push(to);
                        pending.push_back((to, depth + 1));
                    }
                    _ => {}
                }
            }
        }
    }
    let mut listed = std::collections::HashSet::new();
    found.retain(|&test| listed.insert(test));
    let name = |test: &Test| match test.symbol {
        Some(id) => symbols::address_of(snapshot, SymbolRef { file: test.file, id }),
        None => snapshot.path(test.file).to_string(),
    };
    Tests {
        tests: found.iter().map(name).collect(),
        test_commands: test_commands::commands(db, view, &found),
        more_tests: was_cut,
    }
}
