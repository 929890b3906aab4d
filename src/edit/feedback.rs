//! What an edit leaves to do: uses that it may have broken, names that no longer resolve, and tests to run.
//!
//! Who used a symbol is asked before the write, when it still resolves. The rest is asked afterwards, without the lock.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::content::Change;
use super::draft::{Draft, as_overlay};
use super::{Caller, earlier, reach, unresolved};
use crate::analysis::diff::{self, How, LineDiff, SymbolChange, Versions};
use crate::analysis::navigation::{self, Confidence, Meaning, Role, Target};
use crate::analysis::{graph, hierarchy, symbols};
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::db::{File, SymbolRef};
use crate::syntax::{Kind, Language};
use crate::text::{self, Span};
use crate::workspace::{Asker, Document, Snapshot};

/// Each costs a search for its uses.
const MAX_FOLLOWED_SYMBOLS: usize = 40;

#[derive(Clone, Serialize)]
pub struct Place {
    pub path: RelPath,
    pub line: u32,
    /// The symbol around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The name that stands there.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
    #[serde(skip)]
    column: u32,
}

/// A symbol whose users may have to follow.
#[derive(Clone, Serialize)]
pub struct Affected {
    pub symbol: String,
    /// `signature` or `removed`.
    pub change: &'static str,
    /// Those on lines that the edit did not touch.
    pub callers: Vec<Place>,
}

#[derive(Default, Serialize)]
pub struct Feedback {
    pub affected: Vec<Affected>,
    pub unresolved: Vec<Place>,
    #[serde(flatten)]
    pub tests: reach::Tests,
    /// How many changed symbols were not followed.
    #[serde(skip)]
    pub unfollowed: usize,
}

/// The part of the feedback that has to be gathered first.
#[derive(Default)]
pub struct Prepared {
    files: Vec<Versions>,
    symbols: Vec<SymbolChange>,
    affected: Vec<Affected>,
    unfollowed: usize,
    /// Of the files that went away.
    importers: Vec<RelPath>,
}

fn place(snapshot: &Snapshot, file: File, span: Span, confidence: Option<Confidence>) -> Place {
    let (facts, text) = (snapshot.facts(file), snapshot.text(file));
    let line = text.line_of(span.start);
    Place {
        path: snapshot.path(file).clone(),
        line,
        symbol: graph::enclosing(facts, span.start).map(|id| symbols::name_in_file(facts, id)),
        text: text::prefix(text.slice(span), 80).to_owned(),
        confidence: confidence.filter(|&confidence| confidence == Confidence::Possible),
        column: span.start - text.line_start(line),
    }
}

/// Whether two signatures differ in nothing but `renamed` names, and the colon of a shorthand that was spelled out.
fn differ_by_rename(was: &str, is: &str, renamed: &[String]) -> bool {
    let is_kept =
        |token: &&str| *token != ":" && !renamed.iter().flat_map(|it| diff::tokens(it)).any(|it| it == *token);
    !renamed.is_empty() && diff::tokens(was).filter(is_kept).eq(diff::tokens(is).filter(is_kept))
}

pub fn prepare(draft: &Draft, changes: &[Change]) -> Result<Prepared> {
    let (Caller { workspace, cancelled, .. }, followed) = (*draft.caller, &draft.followed);
    let is_origin = |path: &RelPath| changes.iter().any(|change| change.moved_from.as_ref() == Some(path));
    let is_code = |change: &Change| {
        let text = change.after.text().or(change.before.text()).map_or("", |text| text);
        workspace.scope().language(&change.path, text).is_some_and(Language::holds_code)
    };
    let code = changes.iter().filter(|it| is_code(it) && !(it.after.is_absent() && is_origin(&it.path)));
    let code: Vec<&Change> = code.collect();
    let files: Vec<Versions> = workspace.requery(Asker::Agent, cancelled, |snapshot| {
        let versions = |change: &&Change| {
            let (old_path, old) = (change.moved_from.as_ref().unwrap_or(&change.path), earlier(changes, change).text());
            let new = change.after.text().map(|text| snapshot.document_of(&change.path, text.clone()));
            Versions { old: old.map(|text| snapshot.document_of(old_path, text.clone())), new }
        };
        code.iter().map(versions).collect()
    })?;
    let symbols = diff::symbol_changes(&files);
    let signature =
        |document: &Option<Document>, id| document.as_ref().map(|it| symbols::signature(&it.text, it.facts.symbol(id)));
    let breaking = symbols.iter().filter(|change| !change.with_parent).filter_map(|change| {
        let (old, new) = (change.old?, change.new);
        let document = files[old.file].old.as_ref()?;
        let symbol = document.facts.symbol(old.id);
        let still_fits = || {
            let (was, is) = (signature(&files[old.file].old, old.id)?, signature(&files[new?.file].new, new?.id)?);
            // The last one left of `const a = …, b = …` takes over the keyword.
            let is_declarator = symbol.kind == Kind::Function && symbol.signature.start == symbol.name_span.start;
            let fits = diff::accepts_old_uses(&symbol.name, &was, &is)
                || is_declarator && is.ends_with(&was)
                || differ_by_rename(&was, &is, &draft.renamed);
            Some(was != is && fits)
        };
        match change.how {
            How::Signature if followed.contains(&symbols::address(&document.path, &document.facts, old.id)) => None,
            How::Signature if symbol.kind.is_callable() && still_fits() != Some(true) => {
                Some((document, old.id, "signature"))
            }
            How::Removed | How::Renamed | How::Moved => Some((document, old.id, "removed")),
            _ => None,
        }
    });
    let mut breaking: Vec<_> = breaking.collect();
    // Neighbours in Go and Java need no import, so they may miss what a file takes along to another folder.
    for (old, new) in files.iter().filter_map(|file| file.old.as_ref().zip(file.new.as_ref())) {
        if old.path.parent() != new.path.parent() && matches!(old.path.extension(), Some("go" | "java")) {
            breaking.extend(
                old.facts.definitions().filter(|(_, it)| it.parent.is_none()).map(|(id, _)| (old, id, "removed")),
            );
        }
    }
    let unfollowed = breaking.len().saturating_sub(MAX_FOLLOWED_SYMBOLS);
    let gone: Vec<&RelPath> =
        changes.iter().filter(|change| change.after.is_absent()).map(|change| &change.path).collect();
    if breaking.is_empty() && gone.is_empty() {
        return Ok(Prepared { files, symbols, ..Prepared::default() });
    }
    let (affected, importers) = workspace.query(Asker::Agent, cancelled, |snapshot| {
        let (db, view) = (snapshot.db(), snapshot.view());
        let affected = breaking.iter().take(MAX_FOLLOWED_SYMBOLS).filter_map(|&(document, id, change)| {
            let found =
                SymbolRef { file: snapshot.file(&document.path).filter(|&it| snapshot.text(it) == document.text)?, id };
            let mut uses = navigation::references(db, view, Target::of_symbol(db, view, found));
            uses.retain(|it| {
                if change == "removed" { it.confidence > Confidence::Possible } else { it.role != Role::Import }
            });
            uses.sort_by_key(|it| it.confidence == Confidence::Possible);
            let overrides = if change == "removed" { Vec::new() } else { hierarchy::impls(db, view, found) };
            let overrides = overrides.into_iter().map(|it| place(snapshot, it.file, it.span, None));
            let callers =
                overrides.chain(uses.into_iter().map(|it| place(snapshot, it.file, it.span, Some(it.confidence))));
            let unparsed = graph::unparsed_users(db, view, found).into_iter().filter_map(|file| {
                let name = &document.facts.symbol(id).name;
                let start = text::words::occurrences(&snapshot.text(file), name).next()?;
                Some(place(snapshot, file, (start..start + name.len()).into(), Some(Confidence::Possible)))
            });
            let callers = callers.chain(unparsed).collect();
            Some(Affected { symbol: symbols::name_in_file(&document.facts, id), change, callers })
        });
        let importers =
            gone.iter().filter_map(|path| snapshot.file(path)).flat_map(|file| navigation::importers(db, view, file));
        (affected.collect(), importers.map(|file| snapshot.path(file).clone()).collect())
    })?;
    Ok(Prepared { files, symbols, affected, unfollowed, importers })
}

impl Prepared {
    pub fn finish(self, caller: &Caller, changes: &[Change]) -> Result<Feedback> {
        if self.files.is_empty() && self.importers.is_empty() {
            return Ok(Feedback::default());
        }
        let trial = caller.dry_run.then(|| caller.workspace.trial(changes.iter().map(as_overlay).collect(), true));
        let diffs: Vec<LineDiff> = (self.files.iter())
            .map(|file| {
                let [old, new] = [&file.old, &file.new].map(|side| side.as_ref().map_or("", |document| &document.text));
                LineDiff::new(old, new)
            })
            .collect();
        caller.workspace.query(trial.as_ref().map_or(Asker::Agent, |it| it.asker()), caller.cancelled, |snapshot| {
            // Another client may have changed a file again by now.
            let current = |index: usize| {
                let document = self.files[index].new.as_ref()?;
                snapshot.file(&document.path).filter(|&file| snapshot.text(file) == document.text)
            };
            let affected = self.still_affected(snapshot, &diffs);
            let mut unresolved: Vec<Place> = self.lost_imports(snapshot);
            for (index, file) in (0..self.files.len()).filter_map(|index| Some((index, current(index)?))) {
                let spans = unresolved::newly(snapshot, file, self.files[index].old.as_ref(), &diffs[index]);
                unresolved.extend(spans.into_iter().map(|span| place(snapshot, file, span, None)));
            }
            let mut listed: BTreeSet<(RelPath, u32)> =
                affected.iter().flat_map(|it| &it.callers).map(|place| (place.path.clone(), place.line)).collect();
            unresolved.retain(|place| listed.insert((place.path.clone(), place.line)));
            let changed = self.symbols.iter().filter(|change| !change.with_parent).filter_map(|change| change.new);
            let changed: Vec<SymbolRef> =
                changed.filter_map(|it| Some(SymbolRef { file: current(it.file)?, id: it.id })).collect();
            Feedback { affected, unresolved, tests: reach::tests(snapshot, &changed), unfollowed: self.unfollowed }
        })
    }

    fn still_affected(&self, snapshot: &Snapshot, diffs: &[LineDiff]) -> Vec<Affected> {
        if self.affected.is_empty() {
            return Vec::new();
        }
        let moved = self.files.iter().zip(diffs).filter_map(|(file, diff)| {
            let lines: BTreeMap<u32, u32> = diff.kept_lines().map(|(new, old)| (old, new)).collect();
            Some((&file.old.as_ref()?.path, (file.new.as_ref().map(|new| &new.path), lines)))
        });
        let moved: HashMap<_, _> = moved.collect();
        let resolves = |place: &Place| {
            snapshot.file(&place.path).is_some_and(|file| {
                let offset = snapshot.text(file).line_start(place.line) + place.column;
                let uses =
                    navigation::uses_in(snapshot.db(), snapshot.view(), file, Span { start: offset, end: offset + 1 });
                uses.iter().any(|used| matches!(used.meaning, Meaning::Targets(_)))
            })
        };
        let mut affected = self.affected.clone();
        let mut listed = BTreeSet::new();
        for symbol in &mut affected {
            // Overloads share their uses.
            let name = symbol.symbol.split('@').next().unwrap_or_default().to_owned();
            symbol.callers.retain_mut(|place| {
                if let Some((path, lines)) = moved.get(&place.path) {
                    let Some((&path, &line)) = path.as_ref().zip(lines.get(&place.line)) else { return false };
                    (place.path, place.line) = (path.clone(), line);
                }
                (symbol.change != "removed" || !resolves(place))
                    && listed.insert((name.clone(), place.path.clone(), place.line))
            });
        }
        affected.retain(|symbol| !symbol.callers.is_empty());
        affected
    }

    fn lost_imports(&self, snapshot: &Snapshot) -> Vec<Place> {
        let files = self.importers.iter().filter_map(|path| snapshot.file(path));
        let in_file = |file: File| {
            let imports = navigation::imported_files(snapshot.db(), snapshot.view(), file).iter();
            let lost = imports.filter(|import| !import.unresolved.is_empty());
            lost.map(move |import| Place {
                text: import.unresolved.join(", "),
                ..place(snapshot, file, import.statement, None)
            })
        };
        files.flat_map(in_file).collect()
    }
}
