//! The graph facts that `search` and `read` mention in passing.
//!
//! They are extras, so each is worked out only where that is cheap: on a warm index, for a name in few files.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use super::notation::clipped;
use crate::analysis::navigation::{self, Confidence, Meaning};
use crate::analysis::test_commands::counted_tests;
use crate::analysis::{graph, symbols};
use crate::db::{self, File, SymbolRef};
use crate::syntax::rules::Modules;
use crate::text::counted;
use crate::workspace::Snapshot;

const MAX_CALLER_CANDIDATES: usize = 40;
const MAX_IMPORTER_CANDIDATES: usize = 500;
const MAX_USED_SYMBOLS: usize = 12;
const MAX_SIGNATURE_BYTES: usize = 140;

pub const COLD_NOTE: &str = "no counts while indexing";

#[derive(Default, Serialize)]
pub struct Usage {
    /// Outside tests.
    pub callers: usize,
    pub possible_callers: usize,
    /// Those that call it directly.
    pub tests: usize,
    /// How many of `tests` are whole files.
    #[serde(skip)]
    test_files: usize,
}

fn is_cheap(snapshot: &Snapshot, name: &str, max_files: usize) -> bool {
    snapshot.is_warm() && db::files_mentioning(snapshot.db(), snapshot.view(), name.to_owned()).len() <= max_files
}

impl Usage {
    pub fn of(snapshot: &Snapshot, found: SymbolRef) -> Option<Usage> {
        let (db, view, symbol) = (snapshot.db(), snapshot.view(), symbols::symbol(snapshot, found));
        if !symbol.kind.is_callable() || !is_cheap(snapshot, &symbol.name, MAX_CALLER_CANDIDATES) {
            return None;
        }
        let (mut usage, mut tests) = (Usage::default(), HashSet::new());
        for link in graph::callers(db, view, found) {
            match graph::test_at(db, view, &link) {
                _ if link.confidence == Confidence::Possible => usage.possible_callers += 1,
                Some(test) => usage.tests += usize::from(tests.insert(test)),
                None => usage.callers += 1,
            }
        }
        usage.test_files = tests.iter().filter(|test| test.symbol.is_none()).count();
        usage.possible_callers += graph::unparsed_users(db, view, found).len();
        Some(usage)
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&counted(self.callers, "caller"))?;
        if self.possible_callers > 0 {
            write!(f, ", {} possible", self.possible_callers)?;
        }
        if self.tests > 0 {
            write!(f, ", {}", counted_tests(self.tests, self.test_files))?;
        }
        Ok(())
    }
}

/// The files that import `file`, sorted.
pub fn importers(snapshot: &Snapshot, file: File) -> Option<Vec<File>> {
    let (db, view) = (snapshot.db(), snapshot.view());
    // Next to nothing includes a C source file, and making sure would load every file that holds its stem.
    let is_native = db::language(db, view, file)?.rules().family() == Some(Modules::NATIVE);
    if is_native && !db::modules::include::is_header(snapshot.path(file)) {
        return None;
    }
    let stem = snapshot.path(file).file_name().split('.').next()?;
    is_cheap(snapshot, stem, MAX_IMPORTER_CANDIDATES).then(|| navigation::importers(db, view, file))
}

/// The symbols, defined elsewhere in the workspace, that `found` surely uses.
pub fn used_symbols(snapshot: &Snapshot, found: SymbolRef) -> Vec<SymbolRef> {
    let span = symbols::symbol(snapshot, found).span;
    let mut used: Vec<SymbolRef> = Vec::new();
    for site in navigation::uses_in(snapshot.db(), snapshot.view(), found.file, span) {
        let Meaning::Targets(targets) = site.meaning else { continue };
        let Some(target) = targets.first().and_then(|target| target.symbol_ref()) else { continue };
        let is_inside = target.file == found.file && span.covers(symbols::symbol(snapshot, target).span);
        if !is_inside && !used.contains(&target) {
            used.push(target);
        }
    }
    used
}

/// The address and signature of each function and type among `used_symbols`.
pub fn used_signatures(snapshot: &Snapshot, found: SymbolRef) -> Vec<String> {
    let mut used = used_symbols(snapshot, found);
    let kind = |it: SymbolRef| symbols::symbol(snapshot, it).kind;
    used.retain(|&it| kind(it).is_callable() || kind(it).is_type());
    // A function's signature tells more than a type's.
    used.sort_by_key(|&it| !kind(it).is_callable());
    let describe = |&target: &SymbolRef| {
        let (facts, signature) = (
            snapshot.facts(target.file),
            symbols::signature(&snapshot.text(target.file), symbols::symbol(snapshot, target)),
        );
        let place = if target.file == found.file {
            symbols::name_in_file(facts, target.id)
        } else {
            symbols::address_of(snapshot, target)
        };
        format!("{place}: {}", clipped(&signature, MAX_SIGNATURE_BYTES))
    };
    let mut lines: Vec<String> = used.iter().take(MAX_USED_SYMBOLS).map(describe).collect();
    if used.len() > MAX_USED_SYMBOLS {
        lines.push(format!("… {} more: `graph` callees", used.len() - MAX_USED_SYMBOLS));
    }
    lines
}
