//! The occurrences of a name that an edit leaves, and how likely each is to matter.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::family::Family;
use super::{FileEdits, Subject, accessors, rules};
use crate::analysis::navigation::{self, Confidence, Role, Target};
use crate::analysis::text_search::current_text;
use crate::base::path::RelPath;
use crate::db::{self, File, modules};
use crate::syntax::model::{Expr, Flags};
use crate::syntax::rules::Modules;
use crate::syntax::{Form, Language};
use crate::text::{self, Span, Text, words};
use crate::workspace::{Needle, Snapshot};

const MAX_LINE_BYTES: usize = 100;

/// An occurrence of the old name that stays.
#[derive(Clone, Serialize)]
pub struct Left {
    pub path: RelPath,
    pub line: u32,
    /// `possible` for a use that may mean the symbol, and `mention` for a word in a string, a comment or other text.
    pub kind: &'static str,
    pub text: String,
    #[serde(skip)]
    reading: Reading,
}

/// How a mention reads. Few are shown, so those that a program may act on come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    /// A whole string, or the name of an argument.
    Key,
    Text,
    Prose,
}

impl Reading {
    fn of(path: &RelPath, text: &Text, span: Span) -> Reading {
        let (before, after) = (text.get(..span.start as usize), text.get(span.end as usize..));
        let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
        let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
        match is_for_people(path, text, span.start) {
            true => Reading::Prose,
            false if is_quoted || after.starts_with('=') => Reading::Key,
            false => Reading::Text,
        }
    }
}

/// Where one stands, and its `kind`.
pub type Leftover = (RelPath, Arc<Text>, Span, &'static str);

impl Left {
    pub(super) fn at(path: RelPath, text: &Text, span: Span, kind: &'static str) -> Left {
        let line = text.line_of(span.start);
        let reading = if kind == "mention" { Reading::of(&path, text, span) } else { Reading::Key };
        Left { path, line, kind, reading, text: text::prefix(text.line(line).trim(), MAX_LINE_BYTES).to_owned() }
    }

    /// Possible uses come first, and a line stands once.
    pub(super) fn sort(left: &mut Vec<Left>) {
        left.sort_by(|a, b| (&a.path, a.line, b.kind, a.reading).cmp(&(&b.path, b.line, a.kind, b.reading)));
        left.dedup_by(|a, b| (a.kind, &a.path, a.line) == (b.kind, &b.path, b.line));
        left.sort_by_key(|left| (left.kind == "mention", left.reading));
    }
}

/// Whether `at` lies in prose, a translation or a line of comment.
pub fn is_for_people(path: &RelPath, text: &Text, at: u32) -> bool {
    let (language, line) = (Language::of_path(path), text.line(text.line_of(at)).trim_start());
    let is_prose = language.map_or(path.has_extension(&["txt", "rst", "adoc", "po"]), |it| it.form() == Form::Prose);
    let marks = language.map_or(&["#"][..], Language::comments);
    let is_directive = ["#[", "#![", "#include", "//go:", "/// <reference"].iter().any(|it| line.starts_with(it));
    is_prose || !is_directive && (line.starts_with("* ") || marks.iter().any(|mark| line.starts_with(mark)))
}

/// The lines as they will stand.
pub fn as_edited(leftovers: Vec<Leftover>, files: &[FileEdits]) -> Vec<Left> {
    let mut edited: FxHashMap<&RelPath, Text> = FxHashMap::default();
    let mut left = Vec::new();
    for (path, text, span, kind) in leftovers {
        let Some(file) = files.iter().find(|it| it.path == path) else {
            left.push(Left::at(path, &text, span, kind));
            continue;
        };
        let earlier = file.edits.iter().take_while(|(edit, _)| edit.end <= span.start);
        let start = earlier.fold(span.start, |start, (edit, new)| start + new.len() as u32 - (edit.end - edit.start));
        let text = edited.entry(&file.path).or_insert_with(|| Text::new(file.new_text()));
        left.push(Left::at(path, text, Span { start, end: start + (span.end - span.start) }, kind));
    }
    Left::sort(&mut left);
    left
}

/// The occurrences of the old name that may matter and are not renamed.
pub fn leftovers(snapshot: &Snapshot, subject: &Subject, family: &Family) -> Vec<Leftover> {
    let (db, view, name) = (snapshot.db(), snapshot.view(), subject.name.as_str());
    let mut possible = family.unknown.clone();
    if !subject.is_member(snapshot) {
        // Most forms of use cannot mean a function or a local, and the search for references knows which.
        let target = subject.def.file().map(|file| (file, snapshot.facts(file).places[subject.def.id as usize]));
        let target = target.map(|(file, place)| Target {
            file,
            span: place.name,
            symbol: place.symbol,
            confidence: Confidence::Exact,
        });
        let references: Vec<_> =
            target.into_iter().flat_map(|target| navigation::references(db, view, target)).collect();
        let spans: FxHashSet<(File, Span)> = references.iter().map(|it| (it.file, it.span)).collect();
        possible.retain(|place| spans.contains(place));
    }
    possible.extend(family.outside.fixed.iter().chain(&family.outside.doubtful));
    possible.extend(family.members.iter().filter_map(|&member| rules::unmarked_override(snapshot, member)));
    possible.extend(accessors::spelled_otherwise(snapshot, family, name));
    let mut found: Vec<_> = possible
        .into_iter()
        .map(|(file, span)| (snapshot.path(file).clone(), snapshot.text(file), span, "possible"))
        .collect();
    found.extend(loose_arguments(snapshot, subject, family));
    let longest = words::words(name).max_by_key(|word| word.len());
    let texts: Vec<(RelPath, Arc<Text>)> = match subject.reach {
        Some(_) => vec![(snapshot.path(subject.home).clone(), snapshot.text(subject.home))],
        None => {
            (snapshot.text_candidates(&longest.map_or(Needle::Anything, |word| Needle::Word(word.into()))).into_iter())
                .filter_map(|(path, content)| Some((path, current_text(&content).ok()?)))
                .collect()
        }
    };
    for (path, text) in texts {
        let file = snapshot.file(&path);
        let starts = words::occurrences(&text, name).map(|start| start as u32).filter(|&start| {
            subject.reach.is_none_or(|reach| reach.contains(start))
                && file.is_none_or(|it| {
                    !family.understood.contains(&(it, start)) && !is_in_module_path(snapshot, subject, it, start)
                })
        });
        for span in starts.map(|start| Span { start, end: start + name.len() as u32 }) {
            let is_used = subject.system == Modules::Cargo && is_placeholder(&path, &text, span);
            found.push((path.clone(), text.clone(), span, if is_used { "possible" } else { "mention" }));
        }
    }
    found
}

/// Arguments that bear a field's name and match no parameter: `replace(box, width=1)`, `filter(title="x")`. They are
/// `possible` in a file that knows the field or its type.
fn loose_arguments(snapshot: &Snapshot, subject: &Subject, family: &Family) -> Vec<Leftover> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let def = subject.def.file().map(|file| snapshot.facts(file).model.def(subject.def.id));
    let is_data = def.is_some_and(|def| def.sort.is_variable() || def.flags.has(Flags::GETTER));
    if family.loose_arguments.is_empty() || !is_data || !subject.is_member(snapshot) {
        return Vec::new();
    }
    let mut knowing: FxHashSet<File> = family.sites.iter().map(|&(file, ..)| file).collect();
    knowing.extend(family.outside.holders.iter().flat_map(|holder| db::files_mentioning(db, view, holder.clone())));
    let leftover = |&(file, span): &(File, Span)| {
        let kind = if knowing.contains(&file) { "possible" } else { "mention" };
        (snapshot.path(file).clone(), snapshot.text(file), span, kind)
    };
    family.loose_arguments.iter().map(leftover).collect()
}

/// Whether `offset` lies in the path of an import, where a word names a file and no symbol.
fn is_in_module_path(snapshot: &Snapshot, subject: &Subject, file: File, offset: u32) -> bool {
    matches!(subject.system, Modules::Node | Modules::Python)
        && modules::system_of(snapshot.db(), snapshot.view(), file) == Some(subject.system)
        && {
            let facts = snapshot.facts(file);
            facts.uses[..facts.uses.partition_point(|used| used.span.start <= offset)].last().is_some_and(|used| {
                used.span.contains(offset)
                    && used.role == Role::Import
                    && matches!(facts.model.expr(used.expr), Expr::Module { .. })
            })
        }
}

/// `{name}` in a string that some macro of Rust may format.
fn is_placeholder(path: &RelPath, text: &Text, span: Span) -> bool {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    path.has_extension(&["rs"])
        && before.ends_with('{')
        && !before.ends_with("{{")
        && after.starts_with(['}', ':'])
        && !text.line(text.line_of(span.start)).trim_start().starts_with("//")
}
