//! Symbols as languages and their tools write them: `tokio::spawn`, `List#add(E)`, `(*Repo).Push`, `struct stat`,
//! `App\Cart`.
//!
//! These readings come only after the text as it stands has found nothing, so they never make a name ambiguous.

use super::symbols::{self, SymbolPath};
use crate::db::{SymbolRef, modules};
use crate::syntax::model::FILE;
use crate::syntax::rules::Modules;
use crate::syntax::{Kind, Visibility};
use crate::workspace::Snapshot;

const TYPE_WORDS: &[&str] = &["struct", "union", "enum", "class", "interface", "trait", "type"];
const FUNCTION_WORDS: &[&str] = &["fn", "def", "func", "function"];
const MAX_PACKAGE_PARTS: usize = 8;

pub fn find(snapshot: &Snapshot, given: &str) -> Vec<SymbolRef> {
    let given = given.trim();
    let (fits, written): (fn(Kind) -> bool, _) = match given.split_once(' ') {
        Some((word, rest)) if TYPE_WORDS.contains(&word) => (Kind::is_type, rest),
        Some((word, rest)) if FUNCTION_WORDS.contains(&word) => (Kind::is_callable, rest),
        _ if given.ends_with('!') => (|kind| kind == Kind::Macro, given.trim_end_matches('!')),
        _ => (|kind| !kind.is_of_document(), given),
    };
    let plain = plain(written);
    let wanted = SymbolPath::parse(&plain);
    let mut found = if plain == given { Vec::new() } else { symbols::find_in_code(snapshot, &wanted) };
    if found.is_empty() {
        found = in_package(snapshot, &wanted);
    }
    if found.is_empty() && plain != given {
        found = symbols::find_unlisted(snapshot, &wanted);
    }
    found.retain(|&it| fits(symbols::symbol(snapshot, it).kind));
    found
}

/// Without type arguments, parameters and the marks of a Go receiver, and with `.` for `#` and for PHP's separators.
fn plain(written: &str) -> String {
    let written = written.trim_start_matches('\\').replace("::$", ".").replace("->", ".").replace('\\', ".");
    let parameters = written.match_indices('(').map(|(at, _)| at).find(|&at| at > 0 && !written[..at].ends_with('.'));
    let (mut plain, mut depth) = (String::new(), 0_u32);
    for c in written[..parameters.unwrap_or(written.len())].chars() {
        match c {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            '(' | '*' | ')' => {}
            _ if depth > 0 => {}
            '#' => plain.push('.'),
            _ => plain.push(c),
        }
    }
    // What `Vec::<T>::new` leaves.
    plain.replace("::::", "::")
}

/// Takes the first qualifiers for a crate, or for a package that is not called like its folder.
fn in_package(snapshot: &Snapshot, wanted: &SymbolPath) -> Vec<SymbolRef> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let after = |parts: usize| {
        let (package, rest) = wanted.qualifiers.split_at(parts);
        let (package, rest) = (package.join("."), [rest, &[wanted.name]].concat().join("."));
        let is_rust = |file| modules::system_of(db, view, file) == Some(Modules::Cargo);
        let folder_of = |file| modules::cargo::package_of(db, view, snapshot.path(file)).filter(|_| is_rust(file));
        let of_crate = modules::cargo::library(db, view, &package).and_then(folder_of);
        let mut inner = SymbolPath::parse(&rest);
        inner.nth = wanted.nth;
        let mut found = symbols::find_in_code(snapshot, &inner);
        found.retain(|it| {
            let facts = snapshot.facts(it.file);
            let is_in_package = facts.model.def_name(FILE).replace('\\', ".") == package
                || (of_crate.is_some() && folder_of(it.file) == of_crate);
            is_in_package && rest.ends_with(&facts.qualified_name(it.id))
        });
        // A package's name is used from outside it, where only what is public can be meant.
        let is_offered = |it: &SymbolRef| {
            let symbol = symbols::symbol(snapshot, *it);
            symbol.visibility == Visibility::Public && symbol.kind != Kind::Module
        };
        if found.iter().any(is_offered) {
            found.retain(is_offered);
        }
        found
    };
    (1..=wanted.qualifiers.len().min(MAX_PACKAGE_PARTS)).map(after).find(|it| !it.is_empty()).unwrap_or_default()
}
