//! What a change breaks: the uses that its symbols had before it, which are still there after it, unchanged.

use std::collections::{HashMap, HashSet};

use super::diff::{self, How, LineDiff, SymbolChange, Versions};
use super::navigation::{self, Confidence, Meaning, Role, Target};
use super::{graph, hierarchy, symbols};
use crate::base::path::RelPath;
use crate::db::SymbolRef;
use crate::syntax::{Kind, Visibility};
use crate::text::{Span, Text, words};
use crate::workspace::Snapshot;

/// Two files belong together when they changed together this often, and in half the commits of the first.
const MIN_SHARED_COMMITS: usize = 3;
const MAX_CALL_TOKENS: usize = 2000;

/// How the earlier uses of a symbol can have been broken.
#[derive(Clone, Copy, PartialEq)]
pub enum Breakage {
    /// It is no longer found under that name, in that place.
    Name,
    /// It takes other arguments, or has another type.
    Signature,
    Visibility,
}

/// A use, or an override, in the old version.
pub struct OldUse {
    path: RelPath,
    line: u32,
    /// Which of the line's occurrences of `name` it is.
    nth: usize,
    name: String,
    /// What follows the name: its arguments, or an override's parameters.
    arguments: Vec<String>,
    /// `None` for what overrides it, and for what it overrides.
    role: Option<Role>,
    confidence: Confidence,
    /// It named a member with code, for which that of an implemented interface is no substitute.
    needs_code: bool,
}

/// A use in the new version that has not been brought along.
pub struct LeftBehind {
    pub path: RelPath,
    pub line: u32,
    pub enclosing: Option<SymbolRef>,
    pub role: Option<Role>,
    pub confidence: Confidence,
}

/// For each changed file, by its old path: its new one, and how its lines went.
pub type Successors<'a> = HashMap<&'a RelPath, (&'a RelPath, &'a LineDiff)>;

pub fn breakage(files: &[Versions], change: &SymbolChange) -> Option<Breakage> {
    let old_place = change.old.filter(|_| !change.with_parent && change.how != How::Body)?;
    let before = files[old_place.file].old.as_ref()?;
    let old = before.facts.symbol(old_place.id);
    let Some((after, new_id)) = change.new.and_then(|new| Some((files[new.file].new.as_ref()?, new.id))) else {
        return Some(Breakage::Name);
    };
    let new = after.facts.symbol(new_id);
    let reach =
        |visibility| [Visibility::Private, Visibility::Restricted].iter().take_while(|&&it| it != visibility).count();
    let (was, is) = (before.text.slice(old.signature), after.text.slice(new.signature));
    let from_name = |signature| diff::tokens(signature).skip_while(|token| *token != old.name).collect::<Vec<_>>();
    let is_container = matches!(new.kind, Kind::Class | Kind::Struct | Kind::Enum | Kind::Interface | Kind::Module);
    let is_fitting = is_container
        || diff::tokens(was).eq(diff::tokens(is))
        || diff::accepts_old_uses(&old.name, was, is)
        || (reach(new.visibility) > reach(old.visibility) && from_name(was) == from_name(is));
    match change.how {
        How::Renamed => Some(Breakage::Name),
        _ if reach(new.visibility) < reach(old.visibility) && from_name(was) == from_name(is) => {
            Some(Breakage::Visibility)
        }
        _ if !is_fitting => Some(Breakage::Signature),
        How::Moved => Some(Breakage::Name),
        _ => None,
    }
}

/// The brackets that follow `offset`, with what is in them.
fn arguments_at(text: &Text, offset: u32) -> Vec<String> {
    let (mut depth, mut taken) = (0, Vec::new());
    for token in diff::tokens(text.get(offset as usize..).unwrap_or_default()).take(MAX_CALL_TOKENS) {
        match token {
            "(" => depth += 1,
            "<" | "[" | "!" if taken.is_empty() => {}
            _ if taken.is_empty() || token == ";" && depth == 0 => break,
            ")" => depth -= 1,
            _ => {}
        }
        taken.push(token.to_owned());
        if token == ")" && depth <= 0 {
            break;
        }
    }
    taken
}

/// `snapshot` shows the old version.
pub fn old_uses(snapshot: &Snapshot, symbol: SymbolRef, breakage: Breakage) -> Vec<OldUse> {
    let (db, view, defined) = (snapshot.db(), snapshot.view(), symbols::symbol(snapshot, symbol));
    let mut references = navigation::references(db, view, Target::of_symbol(db, view, symbol));
    let folder = snapshot.path(symbol.file).parent();
    references.retain(|it| match breakage {
        Breakage::Name => true,
        Breakage::Signature => it.role != Role::Import,
        Breakage::Visibility if snapshot.path(it.file).ends_with(".java") => snapshot.path(it.file).parent() != folder,
        Breakage::Visibility => it.file != symbol.file,
    });
    let mut sites: Vec<_> = references.iter().map(|it| (it.file, it.span, Some(it.role), it.confidence)).collect();
    if defined.kind == Kind::Method && breakage != Breakage::Visibility {
        let relatives = hierarchy::impls(db, view, symbol).into_iter().chain(hierarchy::supers(db, view, symbol));
        sites.extend(relatives.map(|it| (it.file, it.span, None, it.confidence)));
    }
    let has_code = defined.kind == Kind::Method && !defined.is_declaration;
    let direct: HashSet<_> =
        references.iter().filter(|it| has_code && it.through.is_none()).map(|it| (it.file, it.span)).collect();
    let describe = |(file, span, role, confidence): (_, Span, _, _)| {
        let text = snapshot.text(file);
        let (line, name) = (text.line_of(span.start), text.slice(span));
        let before = text.slice(Span { start: text.line_start(line), end: span.start });
        let (path, nth) = (snapshot.path(file).clone(), words::occurrences(before, name).count());
        OldUse {
            path,
            line,
            nth,
            name: name.to_owned(),
            arguments: arguments_at(&text, span.end),
            role,
            confidence,
            needs_code: direct.contains(&(file, span)),
        }
    };
    sites.into_iter().filter(|(_, span, ..)| span.start < span.end).map(describe).collect()
}

/// `snapshot` shows the new version. Sure uses come first.
pub fn left_behind(snapshot: &Snapshot, uses: &[OldUse], breakage: Breakage, went: &Successors) -> Vec<LeftBehind> {
    let mut found: Vec<LeftBehind> = uses.iter().filter_map(|old| still_there(snapshot, old, breakage, went)).collect();
    found.sort_by_key(|it| (it.confidence == Confidence::Possible, it.role == Some(Role::Import)));
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert((it.path.clone(), it.line)));
    found
}

fn still_there(snapshot: &Snapshot, old: &OldUse, breakage: Breakage, went: &Successors) -> Option<LeftBehind> {
    let changed = went.get(&old.path);
    let (path, lines) =
        changed.map_or((&old.path, old.line..old.line + 1), |(path, diff)| (path, diff.successors(old.line)));
    let file = snapshot.file(path)?;
    let (text, facts) = (snapshot.text(file), snapshot.facts(file));
    let is_kept = |line: u32| changed.is_none_or(|(_, diff)| diff.is_kept(line));
    let is_broken = |span: &Span| match breakage {
        Breakage::Signature => arguments_at(&text, span.end) == old.arguments,
        _ if breakage == Breakage::Visibility || old.role.is_none() => true,
        _ => navigation::uses_in(snapshot.db(), snapshot.view(), file, *span).first().is_some_and(|site| {
            match site.meaning {
                Meaning::Targets(ref targets) => old.needs_code && targets.iter().all(|it| is_promise(snapshot, it)),
                // The change may have put something from an outside package in its place.
                Meaning::Outside => !facts.imports.iter().any(|import| {
                    let (first, last) = symbols::lines_of(&text, import.statement);
                    !(first..=last).all(is_kept)
                        && words::occurrences(text.slice(import.statement), &old.name).next().is_some()
                }),
                Meaning::Unknown | Meaning::Unresolved => true,
            }
        }),
    };
    let spans = lines.flat_map(|line| {
        let (start, is_kept) = (text.line_start(line) as usize, is_kept(line));
        let offsets = words::occurrences(text.line(line), &old.name).enumerate();
        offsets
            .filter(move |(nth, _)| !is_kept || *nth == old.nth)
            .map(move |(_, at)| Span::from(start + at..start + at + old.name.len()))
    });
    let span = spans.into_iter().find(is_broken)?;
    let enclosing = graph::enclosing(facts, span.start).map(|id| SymbolRef { file, id });
    Some(LeftBehind {
        path: path.clone(),
        line: text.line_of(span.start),
        enclosing,
        role: old.role,
        confidence: old.confidence,
    })
}

/// Whether an interface only declares it.
fn is_promise(snapshot: &Snapshot, target: &Target) -> bool {
    let facts = snapshot.facts(target.file);
    target.symbol.map(|id| facts.symbol(id)).is_some_and(|symbol| {
        (symbol.is_declaration || symbol.kind == Kind::Field)
            && symbol.parent.is_some_and(|parent| facts.symbol(parent).kind == Kind::Interface)
    })
}

/// The imports of `importer` that lead nowhere, and that name the file which was at `old_path`.
pub fn broken_imports(snapshot: &Snapshot, importer: &RelPath, old_path: &RelPath) -> Vec<LeftBehind> {
    let Some(file) = snapshot.file(importer) else { return Vec::new() };
    let (text, old_words) = (snapshot.text(file), words::words(old_path).collect::<Vec<_>>());
    let imports = navigation::imported_files(snapshot.db(), snapshot.view(), file).iter();
    let broken = imports.filter(|import| {
        let names = if import.unresolved.is_empty() && import.files.is_empty() {
            std::slice::from_ref(&import.module)
        } else {
            &import.unresolved
        };
        names.iter().any(|name| {
            words::words(name).count() > 0 && words::words(name).all(|word| old_words.contains(&word) || word == "js")
        })
    });
    let site = |import: &navigation::ImportedFiles| LeftBehind {
        path: importer.clone(),
        line: text.line_of(import.statement.start),
        enclosing: None,
        role: Some(Role::Import),
        confidence: Confidence::Exact,
    };
    broken.map(site).collect()
}

/// A file that did not change, although it mostly does when `with` does.
#[derive(serde::Serialize)]
pub struct Companion {
    pub path: RelPath,
    pub with: RelPath,
    pub together: usize,
    pub commits: usize,
}

/// `history` holds the files of each commit. The most faithful companions come first.
pub fn companions(history: &[Vec<RelPath>], changed: &HashSet<&RelPath>) -> Vec<Companion> {
    let (mut commits, mut together) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for files in history {
        for with in files.iter().filter(|file| changed.contains(file)) {
            *commits.entry(with).or_default() += 1;
            files
                .iter()
                .filter(|file| !changed.contains(file))
                .for_each(|path| *together.entry((path, with)).or_default() += 1);
        }
    }
    let usual =
        together.into_iter().filter(|&((_, with), count)| count >= MIN_SHARED_COMMITS && count * 2 >= commits[with]);
    let mut found: Vec<Companion> = usual
        .map(|((path, with), together)| Companion {
            path: path.clone(),
            with: with.clone(),
            together,
            commits: commits[with],
        })
        .collect();
    found.sort_by_key(|it| {
        (std::cmp::Reverse((it.together * 100 / it.commits, it.together)), it.path.clone(), it.with.clone())
    });
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert(it.path.clone()));
    found
}
