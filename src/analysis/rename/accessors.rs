//! Uses that spell a member in another way: between Kotlin and Java, and in the lookups of a Python ORM.

use super::family::Family;
use crate::analysis::text_search::current_text;
use crate::db::{self, DefRef, Entity, File, Miss};
use crate::syntax::Kind;
use crate::syntax::model::FILE;
use crate::text::{Span, words};
use crate::workspace::{Needle, Snapshot};

/// Those that may mean a member of the family.
pub fn spelled_otherwise(snapshot: &Snapshot, family: &Family, name: &str) -> Vec<(File, Span)> {
    let mut found = Vec::new();
    let Some((member, home)) = family.members.first().and_then(|&it| Some((it, it.file()?))) else { return found };
    let (def, path) = (snapshot.facts(home).model.def(member.id), snapshot.path(home));
    if path.has_extension(&["kt"]) {
        let property = name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase));
        let mut spellings = vec![name.to_owned()];
        if def.sort.is_variable() {
            let rest = with_first(property.unwrap_or(name), str::to_uppercase);
            spellings.extend([format!("get{rest}"), format!("set{rest}")]);
        }
        for spelling in spellings.iter().filter(|_| !def.sort.is_type()) {
            found.extend(from_java(snapshot, family, spelling, def.parent == FILE));
        }
    } else if path.has_extension(&["java"]) && def.is(Kind::Method) {
        let property = name.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase));
        let property = property.map(|rest| with_first(rest, str::to_lowercase));
        found.extend(property.into_iter().flat_map(|it| from_kotlin(snapshot, &family.members, &it)));
    } else if path.has_extension(&["py"]) && def.is(Kind::Field) {
        found.extend(in_lookups(snapshot, family, name));
    }
    found
}

fn with_first(name: &str, change: fn(&str) -> String) -> String {
    let (first, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
    change(first) + rest
}

fn files_with(snapshot: &Snapshot, word: &str, extension: &str) -> Vec<File> {
    let mut files = db::files_mentioning(snapshot.db(), snapshot.view(), word.to_owned()).to_vec();
    files.retain(|&file| snapshot.path(file).has_extension(&[extension]));
    files
}

fn names_holder(text: &str, family: &Family) -> bool {
    family.outside.holders.iter().any(|holder| words::occurrences(text, holder).next().is_some())
}

/// Java sees a property as its accessors, and the top of `A.kt` as the class `AKt`. Neither is resolved.
fn from_java(snapshot: &Snapshot, family: &Family, spelling: &str, is_top_level: bool) -> Vec<(File, Span)> {
    let mut found = Vec::new();
    for file in files_with(snapshot, spelling, "java") {
        let (facts, text) = (snapshot.facts(file), snapshot.text(file));
        let is_acquainted =
            if is_top_level { words::words(&text).any(|it| it.ends_with("Kt")) } else { names_holder(&text, family) };
        for (index, resolved) in db::uses_named(snapshot.db(), snapshot.view(), file, spelling.to_owned()) {
            let may_be_it = is_acquainted || !is_top_level && resolved.miss != Miss::Outside;
            found.extend((resolved.entities.is_empty() && may_be_it).then(|| (file, facts.uses[*index as usize].span)));
        }
    }
    found
}

/// Kotlin reads `getSize()` as `size`.
fn from_kotlin(snapshot: &Snapshot, members: &[DefRef], property: &str) -> Vec<(File, Span)> {
    let is_member = |it: &Entity| matches!(it, Entity::Def(def) if members.contains(def));
    let in_file = |file: File| {
        let uses = db::uses_named(snapshot.db(), snapshot.view(), file, property.to_owned()).iter();
        uses.filter(move |(_, resolved)| resolved.entities.iter().any(is_member))
            .map(move |(index, _)| (file, snapshot.facts(file).uses[*index as usize].span))
    };
    files_with(snapshot, property, "kt").into_iter().flat_map(in_file).collect()
}

/// `filter(title__contains="x")` and `filter(book__title="x")`, in files that name the type.
fn in_lookups(snapshot: &Snapshot, family: &Family, name: &str) -> Vec<(File, Span)> {
    let mut found = Vec::new();
    let needle = Needle::Any(vec![Needle::Part(format!("{name}__")), Needle::Part(format!("__{name}"))]);
    for (path, content) in snapshot.text_candidates(&needle) {
        let Some(file) = snapshot.file(&path).filter(|_| path.has_extension(&["py"])) else { continue };
        let Some(text) = current_text(&content).ok().filter(|text| names_holder(text, family)) else { continue };
        for word in words::words(&text).filter(|it| *it != name && !it.starts_with('_') && it.contains(name)) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let is_lookup = word.split("__").any(|part| part == name) && text[start + word.len()..].starts_with('=');
            found.extend(is_lookup.then(|| (file, Span::from(start..start + word.len()))));
        }
    }
    found
}
