//! A change as a reviewer needs it: what it breaks, what it reaches, and what tests it.

mod render;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::changes::{Changes, MAX_COMPARED_FILES};
use super::condensed::Gain;
use super::range::Range;
use super::summary::{self, FileSummary, SymbolSummary};
use super::{Request, condensed, revision};
use crate::analysis::diff::{self, How, Place, SymbolChange};
use crate::analysis::graph::{self, Relation};
use crate::analysis::navigation::{self, Confidence, Role};
use crate::analysis::review::{self, Breakage, Companion, LeftBehind, OldUse};
use crate::analysis::test_commands::{self, Test};
use crate::analysis::{roles, symbols};
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::db::SymbolRef;
use crate::git::Repository;
use crate::syntax::{Language, Visibility};
use crate::text;
use crate::tools::Context;
use crate::workspace::{Document, Snapshot};

/// Each costs a search for its uses.
const MAX_EXAMINED: usize = 300;
/// Each costs a walk of its own.
const MAX_CHECKED_FOR_TESTS: usize = 60;
const IMPACT_DEPTH: u32 = 2;

#[derive(Default, Serialize)]
pub struct Review {
    range: String,
    /// The callers left behind by all of `breaking`.
    results: Vec<Site>,
    total: usize,
    breaking: Vec<Break>,
    /// For each file, how many of its symbols use the changed ones, directly or through one other.
    impact: BTreeMap<RelPath, usize>,
    tests: Vec<String>,
    commands: Vec<String>,
    untested: Vec<String>,
    usually_changed_too: Vec<Companion>,
    files: Vec<FileSummary>,
    notes: Vec<String>,
    /// Of a brief review, which prints these in the place of tests, impact and symbols.
    #[serde(skip)]
    changed_lines: Option<Vec<String>>,
    /// The signatures whose whole change `breaking` tells.
    #[serde(skip)]
    told: Vec<Gain>,
}

#[derive(Serialize)]
struct Break {
    /// Its address before the change, or the path of a file that was renamed.
    symbol: String,
    text: String,
    public: bool,
    left_behind: usize,
    /// What a brief review says in the place of `text`. `None` for a prototype whose definition says it all.
    #[serde(skip)]
    brief: Option<String>,
    /// Only annotations changed, in a language that runs the same without them.
    #[serde(skip)]
    is_retyped: bool,
}

#[derive(Serialize)]
struct Site {
    path: RelPath,
    line: u32,
    symbol: Option<String>,
    confidence: Confidence,
    text: String,
    /// The `symbol` of its entry in `breaking`.
    breaks_on: String,
    /// It overrides the changed method, or is overridden by it.
    is_override: bool,
}

/// What the old version knows: the uses of each symbol that may be broken, and the importers of each renamed file.
#[derive(Default)]
struct Before<'a> {
    uses: Vec<(&'a SymbolChange, Breakage, Vec<OldUse>)>,
    importers: Vec<(&'a RelPath, &'a RelPath, Vec<RelPath>)>,
}

pub fn gather(context: &Context, repository: &Repository, request: &Request, is_json: bool) -> Result<Review> {
    let range = Range::of(repository, request, true)?;
    // All of the change is loaded even under `path`, since a caller outside it may have been brought along.
    let changes = Changes::load(context, repository, range.candidates(context, repository)?, MAX_COMPARED_FILES)?;
    let differing = changes.files.iter().flat_map(|file| file.old_path.iter().chain([&file.path]));
    let (within, note) = request.place(context, differing)?;
    let is_wanted = |change: &&SymbolChange| {
        change.new.iter().chain(&change.old).any(|it| within.holds(&changes.files[it.file].path))
    };
    let wanted: Vec<&SymbolChange> = changes.symbols.iter().filter(is_wanted).collect();
    let mut risky: Vec<_> =
        wanted.iter().filter_map(|&change| Some((change, review::breakage(&changes.versions, change)?))).collect();
    let unexamined = risky.drain(MAX_EXAMINED.min(risky.len())..).count();
    let renamed = changes.files.iter().filter(|file| within.holds(&file.path));
    let renamed: Vec<_> = renamed.filter_map(|file| Some((file.old_path.as_ref()?, &file.path))).collect();

    let look_back = |snapshot: &Snapshot| {
        let uses = risky.iter().filter_map(|&(change, breakage)| {
            let symbol = found_again(snapshot, changes.old_of(change.old?)?, change.old?)?;
            Some((change, breakage, review::old_uses(snapshot, symbol, breakage)))
        });
        let importers = renamed.iter().filter_map(|&(old, new)| {
            let importers = navigation::importers(snapshot.db(), snapshot.view(), snapshot.file(old)?).into_iter();
            Some((old, new, importers.map(|file| snapshot.path(file).clone()).collect()))
        });
        Before { uses: uses.collect(), importers: importers.collect() }
    };
    let before = match risky.len() + renamed.len() {
        0 => Before::default(),
        _ => revision::at(context, repository, &range.base.clone().into(), |context| context.query(look_back))?,
    };
    // The walks for tests and impact take longer than all the rest, and a brief text has no use for them.
    let is_whole = is_json || !request.brief;
    let history = range.base.as_ref().filter(|_| is_whole && !changes.files.is_empty());
    let history = history.map(|base| repository.recent_changes(Some(base)));
    let changed: HashSet<&RelPath> =
        changes.files.iter().flat_map(|file| file.old_path.iter().chain([&file.path])).collect();
    let history = history.transpose()?.unwrap_or_default();
    let mut found = revision::at(context, repository, &range.head, |context| {
        context.query(|snapshot| {
            let mut found = Review::default();
            let broken = found.add_breaks(snapshot, &changes, &before);
            if is_whole {
                found.add_reach(snapshot, &changes, &wanted, broken);
            }
            found.usually_changed_too = review::companions(&history, &changed);
            found.usually_changed_too.retain(|it| within.holds(&it.with) && snapshot.file(&it.path).is_some());
            found
        })
    })?;
    found.notes.extend((unexamined > 0).then(|| format!("{unexamined} more changes may break callers: pass `path`")));
    found.notes.extend(note.into_iter().chain(summary::secrets_note(changes.secrets)));
    found.changed_lines = request.brief.then(|| condensed::blocks(&changes, &within, &found.told));
    found.files = summary::files(&changes);
    found.files.retain(|file| within.holds(&file.path));
    Ok(Review { range: range.title, total: found.results.len(), ..found })
}

/// The symbol of a compared document in a view, unless the file has changed in between.
fn found_again(snapshot: &Snapshot, document: &Document, place: Place) -> Option<SymbolRef> {
    let file = snapshot.file(&document.path)?;
    let is_same = snapshot.facts(file).symbols.get(place.id as usize)?.name == document.facts.symbol(place.id).name;
    is_same.then_some(SymbolRef { file, id: place.id })
}

impl Review {
    /// Returns the symbols in which something was left behind.
    fn add_breaks(&mut self, snapshot: &Snapshot, changes: &Changes, before: &Before) -> Vec<SymbolRef> {
        let went =
            changes.files.iter().map(|file| (file.old_path.as_ref().unwrap_or(&file.path), (&file.path, &file.lines)));
        let (went, mut breaks, mut seen) = (went.collect::<review::Successors>(), Vec::new(), HashSet::new());
        for (change, breakage, uses) in &before.uses {
            let Some((old, document)) = change.old.and_then(|old| Some((old, changes.old_of(old)?))) else { continue };
            let (facts, left) = (&document.facts, review::left_behind(snapshot, uses, *breakage, &went));
            let is_public = |id| {
                facts.symbol(id).visibility == Visibility::Public || facts.symbol(id).kind == crate::syntax::Kind::Impl
            };
            let is_source = roles::of_path(&document.path) == roles::Role::Source && !facts.symbol(old.id).is_test;
            let public =
                is_source && !facts.symbol(old.id).kind.is_of_document() && facts.ancestry(old.id).all(is_public);
            let (summary, new_path) =
                (summary::symbol(changes, change), &changes.files[change.new.unwrap_or(old).file].path);
            let text = summary.as_ref().map(|it| describe(it, new_path)).unwrap_or_default();
            let (gain, retyped) = (Gain::of(changes, change), retyped(changes, change));
            let is_retyped = retyped.is_some();
            let text = retyped.unwrap_or(text);
            let brief = match (&gain, summary) {
                (Some(gain), _) => format!("now also takes `{}`", gain.parameters),
                (_, Some(it)) if it.change == How::Renamed && *new_path == document.path => {
                    format!("renamed to {}", it.symbol)
                }
                _ => text.clone(),
            };
            let is_first = seen.insert((old.file, facts.qualified_name(old.id), left.len()));
            if is_first && (public || !left.is_empty()) {
                self.told.extend(gain);
                let symbol = symbols::address(&document.path, facts, old.id);
                let entry = Break { symbol, text, public, left_behind: left.len(), brief: Some(brief), is_retyped };
                breaks.push((entry, facts.symbol(old.id).is_declaration, left));
            }
        }
        for (old, new, importers) in &before.importers {
            let now = |importer| went.get(importer).map_or(importer, |(path, _)| *path);
            let left: Vec<_> = importers.iter().flat_map(|it| review::broken_imports(snapshot, now(it), old)).collect();
            let (symbol, text) = (old.to_string(), format!("renamed to {new}"));
            let brief = Some(text.clone());
            let entry = Break { symbol, text, public: false, left_behind: left.len(), brief, is_retyped: false };
            breaks.extend((!left.is_empty()).then_some((entry, false, left)));
        }
        breaks.sort_by_key(|(entry, _, left)| (entry.is_retyped, Reverse(left.iter().map(|it| it.confidence).max())));
        let mut broken = Vec::new();
        let story = |entry: &Break, left: &[LeftBehind]| {
            let places: Vec<_> = left.iter().map(|it| (it.path.clone(), it.line)).collect();
            (entry.symbol.rsplit('#').next().map(str::to_owned), entry.brief.clone(), places)
        };
        let defined = breaks.iter().filter(|(_, is_declaration, _)| !is_declaration);
        let told: HashSet<_> = defined.map(|(entry, _, left)| story(entry, left)).collect();
        for (mut entry, is_declaration, left) in breaks {
            if is_declaration && told.contains(&story(&entry, &left)) {
                entry.brief = None;
            }
            broken.extend(left.iter().filter(|it| it.confidence > Confidence::Possible).filter_map(|it| it.enclosing));
            self.results.extend(left.iter().map(|left| site(snapshot, left, &entry.symbol)));
            self.breaking.push(entry);
        }
        broken
    }

    fn add_reach(&mut self, snapshot: &Snapshot, changes: &Changes, wanted: &[&SymbolChange], broken: Vec<SymbolRef>) {
        let (db, view) = (snapshot.db(), snapshot.view());
        let now = wanted.iter().filter(|change| !(change.with_parent && change.how == How::Moved));
        let now = now.filter_map(|change| found_again(snapshot, changes.new_of(change.new?)?, change.new?));
        let is_test = |it: &SymbolRef| {
            symbols::symbol(snapshot, *it).is_test && symbols::symbol(snapshot, *it).kind.is_callable()
        };
        let (own_tests, changed): (Vec<SymbolRef>, Vec<SymbolRef>) = now.partition(is_test);
        let (broken_tests, broken): (Vec<SymbolRef>, Vec<SymbolRef>) = broken.into_iter().partition(is_test);
        let is_source = |path: &RelPath| roles::of_path(path) != roles::Role::Test;

        let impact = graph::explore(db, view, &changed, Relation::Impact, IMPACT_DEPTH);
        let sure = impact.links.iter().filter(|link| link.confidence > Confidence::Possible);
        let users: HashSet<SymbolRef> = sure.filter_map(|link| link.to).chain(broken.iter().copied()).collect();
        let paths =
            users.iter().filter(|it| !is_test(it)).map(|it| snapshot.path(it.file)).filter(|path| is_source(path));
        paths.for_each(|path| *self.impact.entry(path.clone()).or_default() += 1);

        let reaching =
            |start: &[SymbolRef]| graph::explore(db, view, start, Relation::Tests, Relation::Tests.default_depth());
        let walk = reaching(&[&changed[..], &broken].concat());
        let mut tests: Vec<Test> =
            own_tests.iter().chain(&broken_tests).map(|it| Test { file: it.file, symbol: Some(it.id) }).collect();
        let edited =
            changes.files.iter().filter(|file| !is_source(&file.path)).filter_map(|file| snapshot.file(&file.path));
        let has_unnamed = |&file: &_| {
            !snapshot.facts(file).uses.is_empty() && !snapshot.facts(file).symbols.iter().any(|it| it.is_test)
        };
        tests.extend(edited.filter(has_unnamed).map(|file| Test { file, symbol: None }));
        tests.extend(walk.links.iter().filter_map(|link| graph::test_at(db, view, link)));
        let mut seen = HashSet::new();
        tests.retain(|&test| seen.insert(test));
        self.commands = test_commands::commands(db, view, &tests);
        let address = |test: &Test| {
            let symbol = test.symbol.map(|id| symbols::address_of(snapshot, SymbolRef { file: test.file, id }));
            symbol.unwrap_or_else(|| snapshot.path(test.file).to_string())
        };
        self.tests = tests.iter().map(address).collect();

        let has_code = |it: &&SymbolRef| {
            let (facts, symbol) = (snapshot.facts(it.file), symbols::symbol(snapshot, **it));
            let is_helper = facts.ancestry(it.id).any(|id| facts.symbol(id).is_test);
            symbol.kind.is_callable() && !symbol.is_declaration && !is_helper && is_source(snapshot.path(it.file))
        };
        let direct: HashSet<SymbolRef> = walk.links.iter().map(|link| link.from).collect();
        let mut doubtful: Vec<SymbolRef> =
            changed.iter().filter(has_code).filter(|it| !direct.contains(it)).copied().collect();
        if !walk.links.is_empty() || walk.was_cut {
            let unchecked = doubtful.drain(MAX_CHECKED_FOR_TESTS.min(doubtful.len())..).count();
            self.notes.extend(
                (unchecked > 0)
                    .then(|| format!("{unchecked} changed functions were not checked for tests: pass `path`")),
            );
            doubtful.retain(|&symbol| reaching(&[symbol]).links.is_empty());
        }
        self.untested = doubtful.into_iter().map(|symbol| symbols::address_of(snapshot, symbol)).collect();
        let was_cut = walk.was_cut || impact.was_cut;
        self.notes.extend(
            was_cut.then(|| format!("impact and tests stop after {} symbols: pass `path`", graph::MAX_FOLLOWED)),
        );
    }
}

/// Tells a change of a signature's annotations, where the language runs the same without them.
fn retyped(changes: &Changes, change: &SymbolChange) -> Option<String> {
    let (old, new) = change.old.zip(change.new).filter(|_| change.how == How::Signature)?;
    let (before, after) = (changes.old_of(old)?, changes.new_of(new)?);
    let symbol = after.facts.symbol(new.id);
    let (was, is) = (before.text.slice(before.facts.symbol(old.id).signature), after.text.slice(symbol.signature));
    let parts = diff::retyped_parts(&symbol.name, was, is)
        .filter(|_| matches!(after.language.map(Language::name), Some("python" | "typescript" | "tsx")))?;
    let parts: Vec<String> = parts.into_iter().map(|part| format!(" `{}`", symbols::one_line(part))).collect();
    Some(format!("changed only in its types{}{}", if parts.is_empty() { "" } else { ":" }, parts.join(",")))
}

fn describe(change: &SymbolSummary, new_path: &str) -> String {
    match change.change {
        How::Renamed | How::Moved => format!("{} to {new_path}#{}", summary::word(change.change), change.symbol),
        _ => change.event(),
    }
}

fn site(snapshot: &Snapshot, left: &LeftBehind, breaks_on: &str) -> Site {
    let source = snapshot.file(&left.path).map(|file| snapshot.text(file)).unwrap_or_default();
    let enclosing = left.enclosing.filter(|_| left.role != Some(Role::Import));
    Site {
        path: left.path.clone(),
        line: left.line,
        symbol: enclosing.map(|it| symbols::name_in_file(snapshot.facts(it.file), it.id)),
        confidence: left.confidence,
        text: text::prefix(source.line(left.line).trim(), 100).to_owned(),
        breaks_on: breaks_on.to_owned(),
        is_override: left.role.is_none(),
    }
}
