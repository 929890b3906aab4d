//! Which files a view has, and the text, tree and facts of each.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use super::{Content, Db, File, Origin, Source, View};
use crate::base::path::RelPath;
use crate::syntax::embedded::cells;
use crate::syntax::{self, Facts, Flows, Language, Parsed};
use crate::text::{Text, words};

/// A buffer that takes longer is reported as unparsed.
const LIVE_PARSE_LIMIT: Duration = Duration::from_secs(5);

#[salsa::tracked(returns(copy))]
pub fn source(db: &dyn Db, view: View, file: File) -> Option<Source> {
    let path = file.path(db);
    view.overlays(db).get(path).copied().unwrap_or_else(|| view.disk(db).sources(db).get(path).copied())
}

/// The file at `path`, if the view has one. A query that asks depends on this answer alone, not on the other files.
pub fn file_at(db: &dyn Db, view: View, path: &RelPath) -> Option<File> {
    let file = db.file(path);
    exists(db, view, file).then_some(file)
}

#[salsa::tracked(returns(copy))]
fn exists(db: &dyn Db, view: View, file: File) -> bool {
    source(db, view, file).is_some()
}

/// Every path in or below `folder`, sorted. A query that asks reruns whenever any file comes or goes.
pub fn paths_within<'db>(db: &'db dyn Db, view: View, folder: &str) -> Vec<&'db RelPath> {
    let overlays = view.overlays(db);
    let on_disk = view.disk(db).sources(db).range::<str, _>((Bound::Included(folder), Bound::Unbounded));
    let mut paths: Vec<&RelPath> = on_disk
        .map(|(path, _)| path)
        .take_while(|path| path.starts_with(folder))
        .filter(|path| !overlays.contains_key(*path))
        .chain(overlays.iter().filter(|(_, source)| source.is_some()).map(|(path, _)| path))
        .filter(|path| path.is_within(folder))
        .collect();
    paths.sort();
    paths
}

#[salsa::tracked(returns(copy))]
pub fn language(db: &dyn Db, view: View, file: File) -> Option<Language> {
    source(db, view, file)?.content(db).language()
}

/// In bytes, without reading the file.
pub fn size(db: &dyn Db, view: View, file: File) -> u64 {
    match source(db, view, file).map(|source| source.content(db)) {
        Some(Content::Stored(stored)) => stored.size(),
        Some(Content::Live(live)) => live.rope.len_bytes() as u64,
        _ => 0,
    }
}

/// `None` for a file that is missing, binary, too large or unreadable.
pub fn text(db: &dyn Db, view: View, file: File) -> Option<Arc<Text>> {
    source_text(db, source(db, view, file)?)
}

#[salsa::tracked(returns(clone), lru = 256)]
fn source_text(db: &dyn Db, source: Source) -> Option<Arc<Text>> {
    match source.content(db) {
        Content::Gone => None,
        Content::Stored(stored) => db.store().text(stored),
        Content::Live(live) => Some(Arc::new(Text::new(&live.rope))),
    }
}

/// The tree of an open buffer. Closed files have none in this process.
pub fn parsed(db: &dyn Db, view: View, file: File) -> Option<Arc<Parsed>> {
    source_parsed(db, source(db, view, file)?)
}

// Trees cannot be compared, and a keystroke changes this one anyway.
#[salsa::tracked(returns(clone), no_eq)]
fn source_parsed(db: &dyn Db, source: Source) -> Option<Arc<Parsed>> {
    let Content::Live(live) = source.content(db) else { return None };
    let (language, text, started) = (live.language?, source_text(db, source)?, Instant::now());
    let give_up = || started.elapsed() > LIVE_PARSE_LIMIT;
    let mut parsed = None;
    db.store().guard_parse(&text, &mut || parsed = syntax::parse(language, &text, live.previous.as_ref(), &give_up));
    let parsed = Arc::new(parsed?);
    Some(live.latest.get_or_init(|| parsed).clone())
}

/// Empty for a file in no parsed language. They hold positions, so every keystroke in the file changes them.
pub fn facts(db: &dyn Db, view: View, file: File) -> &Arc<Facts> {
    static NONE: LazyLock<Arc<Facts>> = LazyLock::new(Arc::default);
    source(db, view, file).map_or(&NONE, |source| source_facts(db, source))
}

/// As `facts`, for a question that passes through many files. Salsa frees nothing while a question runs, so what
/// `facts` loads stays until its end, whereas this goes with its last holder.
pub fn facts_in_passing(db: &dyn Db, view: View, file: File) -> Arc<Facts> {
    match source(db, view, file).map(|source| source.content(db)) {
        Some(Content::Stored(stored)) if matches!(stored.origin, Origin::Disk { .. }) => db.store().facts(db, stored),
        _ => facts(db, view, file).clone(),
    }
}

#[salsa::tracked(lru = 1024)]
fn source_facts(db: &dyn Db, source: Source) -> Arc<Facts> {
    let content = source.content(db);
    let Some(language) = content.language() else { return Arc::default() };
    if let Content::Stored(stored) = content {
        return db.store().facts(db, stored);
    }
    Arc::new(match source_parsed(db, source).zip(source_text(db, source)) {
        Some((parsed, text)) => syntax::extract(language, &text, &parsed),
        None => Facts::failed("parsing took too long"),
    })
}

/// Only renames ask, so these are not among the facts. A text that a worker could not parse is not tried here.
#[salsa::tracked(lru = 256)]
pub fn flows(db: &dyn Db, view: View, file: File) -> Flows {
    let find = || {
        let (language, text, started) = (language(db, view, file)?, text(db, view, file)?, Instant::now());
        let parsed = syntax::parse(language, &text, None, &|| started.elapsed() > LIVE_PARSE_LIMIT)?;
        syntax::flows(language, &text, &parsed)
    };
    facts(db, view, file).failure.is_none().then(find).flatten().unwrap_or_default()
}

/// Has the workers start on all of `files`, so that asking for their facts one by one waits less.
/// Inside a query, it makes the query depend on the content of each.
pub fn prefetch(db: &dyn Db, view: View, files: &[File]) {
    let stored = files.iter().filter_map(|&file| match source(db, view, file)?.content(db) {
        Content::Stored(stored) => Some(stored.clone()),
        _ => None,
    });
    db.store().prefetch(stored.collect());
}

/// The files of code that hold `name` as a word, sorted by path. Warm or cold, the answer is the same.
#[salsa::tracked(returns(deref), lru = 4096)]
pub fn files_mentioning(db: &dyn Db, view: View, name: String) -> Vec<File> {
    let disk = view.disk(db);
    disk.generation(db);
    with_overlays(db, view, db.store().mentioning(db, disk, &name), |source| mentions(db, source, name.clone()))
}

/// At least the files of code with a symbol called `name`, sorted by path. None of them is parsed for this.
#[salsa::tracked(returns(deref), lru = 4096)]
pub fn files_maybe_defining(db: &dyn Db, view: View, name: String) -> Vec<File> {
    let disk = view.disk(db);
    disk.generation(db);
    let candidates = db.store().maybe_defining(db, disk, &name);
    with_overlays(db, view, candidates, |source| mentions(db, source, words::longest(&name).into()))
}

/// The files of code with a symbol called `name`, sorted by path. When cold, this parses every file that mentions it.
#[salsa::tracked(returns(deref), lru = 4096)]
pub fn files_defining(db: &dyn Db, view: View, name: String) -> Vec<File> {
    let mut files = files_maybe_defining(db, view, name.clone()).to_vec();
    let on_disk: Vec<File> =
        files.iter().copied().filter(|file| !view.overlays(db).contains_key(file.path(db))).collect();
    prefetch(db, view, &on_disk);
    files.retain(|&file| defines(db, view, file, name.clone()));
    files
}

fn with_overlays(db: &dyn Db, view: View, on_disk: Vec<RelPath>, keep: impl Fn(Source) -> bool) -> Vec<File> {
    let overlays = view.overlays(db);
    let mut paths: BTreeSet<&RelPath> = on_disk.iter().filter(|path| !overlays.contains_key(*path)).collect();
    paths.extend(overlays.iter().filter(|(_, source)| source.is_some_and(&keep)).map(|(path, _)| path));
    paths.into_iter().map(|path| db.file(path)).collect()
}

#[salsa::tracked(returns(copy))]
fn mentions(db: &dyn Db, source: Source, name: String) -> bool {
    let language = source.content(db).language();
    let is_in = |text: Arc<Text>| words::occurrences(&cells::searchable(language, &text), &name).next().is_some();
    language.is_some_and(Language::holds_code) && source_text(db, source).is_some_and(is_in)
}

#[salsa::tracked(returns(copy))]
fn defines(db: &dyn Db, view: View, file: File, name: String) -> bool {
    facts_in_passing(db, view, file).definitions().any(|(_, symbol)| symbol.name == name)
}

/// One symbol of one file. The id holds only as long as the file's facts do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SymbolRef {
    pub file: File,
    pub id: syntax::SymbolId,
}
