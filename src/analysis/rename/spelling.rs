//! What TypeScript and Java say about a name in ways that the facts do not hold.

use super::Subject;
use super::family::Family;
use crate::analysis::navigation::{self, Confidence, Target};
use crate::db::{DefRef, File};
use crate::syntax::rules::Modules;
use crate::text::{Span, words};
use crate::workspace::Snapshot;

/// How far back an open bracket is looked for.
const MAX_BYTES: usize = 16 << 10;

/// The text up to and including the innermost bracket of `pair` that is open at the end of `before`.
fn opened(before: &str, pair: [u8; 2]) -> Option<&str> {
    let mut depth = 0;
    let mut brackets = before.bytes().enumerate().rev().take(MAX_BYTES).filter(|(_, byte)| pair.contains(byte));
    let is_open = |&(_, byte): &(usize, u8)| {
        depth += if byte == pair[0] { -1 } else { 1 };
        depth < 0
    };
    brackets.find(is_open).map(|(at, _)| &before[..=at])
}

/// Whether `offset` lies directly in `declare global {…}` or `declare module "…" {…}`.
pub fn is_in_augmentation(text: &str, offset: u32) -> bool {
    let head = opened(&text[..offset as usize], *b"{}").and_then(|head| head.lines().last()).unwrap_or_default();
    ["declare global", "declare module '", "declare module \""].iter().any(|it| head.trim_start().starts_with(it))
}

/// A string that may select the member, in a file that defines or uses it: `a['name']`, a list of keys, `Pick<A, 'name'>`.
pub fn as_key(snapshot: &Snapshot, subject: &Subject, family: &Family) -> Option<(File, Span)> {
    if subject.system != Modules::Node || !subject.is_member(snapshot) {
        return None;
    }
    let mut files: Vec<File> = family.sites.iter().map(|&(file, ..)| file).collect();
    files.dedup();
    files.into_iter().find_map(|file| {
        let text = snapshot.text(file);
        let is_key = |&start: &usize| {
            let quoted = text[..start].strip_suffix(['\'', '"']);
            let after = text[start + subject.name.len()..].strip_prefix(['\'', '"']);
            let Some((before, after)) = quoted.zip(after) else { return false };
            let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
            // In a list of keys, only other strings stand between the bracket and this one.
            let list = opened(before, *b"[]").is_some_and(|head| !before[head.len()..].contains(['(', '{']));
            let picked = opened(line, *b"<>").is_some_and(|head| head.ends_with("Pick<") || head.ends_with("Omit<"));
            let is_code = !line.starts_with('*') && !line.contains("//");
            is_code
                && (list || picked || after.starts_with(" in "))
                && !family.understood.contains(&(file, start as u32))
        };
        let start = words::occurrences(&text, &subject.name).find(is_key)? as u32;
        Some((file, Span { start, end: start + subject.name.len() as u32 }))
    })
}

/// Where an annotation leaves out the name of its element `value`, as in `@Tag("a")`, if `member` is that element.
pub fn unnamed_values(snapshot: &Snapshot, member: DefRef) -> Vec<(File, u32)> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let annotation = member.file().filter(|&file| snapshot.path(file).has_extension(&["java"])).and_then(|file| {
        let model = &snapshot.facts(file).model;
        let is_element = model.def_name(member.id) == "value" && model.def(member.id).sort.is_callable();
        is_element.then(|| Target::of_def(db, view, member.with(model.def(member.id).parent), Confidence::Exact))?
    });
    let unnamed = |used: navigation::Reference| {
        let text = snapshot.text(used.file);
        let is_name = |it: char| it.is_alphanumeric() || "_$.".contains(it);
        let is_applied = text[..used.span.start as usize].trim_end_matches(is_name).ends_with('@');
        let value = text[used.span.end as usize..].trim_start().strip_prefix('(')?.trim_start();
        let start = (text.len() - value.len()) as u32;
        let facts = snapshot.facts(used.file);
        let next = facts.uses.get(facts.uses.partition_point(|it| it.span.start < start));
        // Only comments can stand before the first name of a pair.
        let is_named = next.is_some_and(|next| {
            let after = text[next.span.end as usize..].trim_start();
            (next.span.start == start || value.starts_with('/')) && after.starts_with('=') && !after.starts_with("==")
        });
        let is_sure = used.confidence > Confidence::Possible;
        (is_applied && is_sure && !is_named && !value.starts_with(')')).then_some((used.file, start))
    };
    annotation.into_iter().flat_map(|it| navigation::references(db, view, it)).filter_map(unnamed).collect()
}
