//! What to try when no symbol has the name that was asked for.

use super::graph::{self, Relation};
use super::name_match::{Fit, Matcher};
use super::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::db::{File, SymbolRef};
use crate::workspace::Snapshot;

const SUGGESTED_NAMES: usize = 5;
const MIN_NAME_BYTES: usize = 3;

/// The text of the refusal.
pub fn instead_of(snapshot: &Snapshot, given: &str) -> String {
    let file_at = |path: &str| snapshot.file(&RelPath::default().join(path)?);
    let wanted = SymbolPath::parse_among(given, &|path| file_at(path).is_some());
    let file = wanted.path.and_then(file_at);
    let wanted = if file.is_some() { wanted } else { SymbolPath::parse(given) };
    if let Some(path) = file.map(|file| snapshot.path(file)) {
        match snapshot.document(path).map(|document| document.facts.failure.clone()) {
            Err(reason) => return format!("name another file; {path} has no symbols, as {reason}"),
            Ok(Some(failure)) => return format!("read it by lines; {path} was not parsed, as {failure}"),
            Ok(None) => {}
        }
    }
    let mut near = inherited(snapshot, &wanted, file);
    let remark = if near.is_empty() { "" } else { ": it is inherited" };
    if near.is_empty() {
        near = file.map_or_else(|| anywhere(snapshot, wanted.name), |file| in_file(snapshot, wanted.name, file));
    }
    let near: Vec<String> = near.iter().take(SUGGESTED_NAMES).map(|&it| symbols::address_of(snapshot, it)).collect();
    match file {
        _ if !near.is_empty() => format!("did you mean {}? No symbol is called `{given}`{remark}", near.join(", ")),
        Some(file) => format!("read {} in mode outline; no symbol is called `{given}`", snapshot.path(file)),
        None => format!("look for it with `search`; nothing is called `{given}`"),
    }
}

/// For each type that the qualifiers name, the member of that name in its nearest supertype that has one.
fn inherited(snapshot: &Snapshot, wanted: &SymbolPath, file: Option<File>) -> Vec<SymbolRef> {
    let written = wanted.qualifiers.join(".");
    let mut owners = symbols::find_in_code(snapshot, &SymbolPath::parse(&written));
    owners.retain(|&it| symbols::symbol(snapshot, it).kind.is_type() && file.is_none_or(|file| file == it.file));
    let member_of = |base: SymbolRef| {
        let facts = snapshot.facts(base.file);
        let (id, _) = facts
            .definitions()
            .chain(facts.unlisted())
            .find(|(_, it)| it.name == wanted.name && it.parent == Some(base.id))?;
        Some(SymbolRef { file: base.file, id })
    };
    let mut members = Vec::new();
    for &owner in owners.iter().take(SUGGESTED_NAMES) {
        let depth = Relation::Supers.default_depth();
        let supers = graph::explore(snapshot.db(), snapshot.view(), &[owner], Relation::Supers, depth).links;
        members.extend(supers.iter().find_map(|link| member_of(link.to?)).filter(|it| !members.contains(it)));
    }
    members
}

/// The near names of that file, then the very name in others.
fn in_file(snapshot: &Snapshot, name: &str, file: File) -> Vec<SymbolRef> {
    let matcher = Matcher::new(name);
    let mut near: Vec<_> =
        snapshot.facts(file).definitions().filter_map(|(id, it)| Some((matcher.fit(&it.name)?, id))).collect();
    near.sort_unstable();
    let elsewhere = symbols::find_in_code(snapshot, &SymbolPath::named(name)).into_iter().filter(|it| it.file != file);
    near.into_iter().take(SUGGESTED_NAMES - 1).map(|(_, id)| SymbolRef { file, id }).chain(elsewhere).collect()
}

/// A cold index offers only names that start alike, which a scan can find.
fn anywhere(snapshot: &Snapshot, name: &str) -> Vec<SymbolRef> {
    if name.len() < MIN_NAME_BYTES {
        return Vec::new();
    }
    let worst = if snapshot.is_warm() { Fit::Scattered } else { Fit::Prefix };
    symbols::search(snapshot, &SymbolPath::named(name), worst, &|_| true).into_iter().map(|(found, _)| found).collect()
}
