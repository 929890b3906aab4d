//! The places in the workspace that match a structural pattern.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::text_search::current_text;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::syntax::pattern::{self, Match, Pattern};
use crate::syntax::{Language, injections};
use crate::text::{Text, counted, words};
use crate::workspace::{Needle, Snapshot};

const MAX_PATTERN_BYTES: usize = 8 << 10;
const LISTED_PLACES: usize = 10;

pub struct Candidate {
    pub path: RelPath,
    pub text: Arc<Text>,
    pub language: Language,
    /// Matching parses in this process, which is safe only for a text that a worker has parsed.
    is_safe: bool,
}

pub struct Found {
    pub files: Vec<(Candidate, Vec<Match>)>,
    /// Says which files and macros could not be searched, if any.
    pub skipped: Option<String>,
}

/// The files that hold every word of the pattern. `named` is searched even if it is ignored.
pub fn candidates(
    snapshot: &Snapshot,
    pattern: &str,
    keeps: &dyn Fn(&RelPath) -> bool,
    named: Option<&RelPath>,
) -> Vec<Candidate> {
    let fixed = without_variables(pattern);
    let wanted: Vec<&str> = words::words(&fixed).collect();
    let longest = wanted.iter().max_by_key(|word| word.len());
    let mut files = snapshot.text_candidates(&longest.map_or(Needle::Anything, |&word| Needle::Word(word.into())));
    files.retain(|(path, content)| keeps(path) && content.language().is_some_and(Language::holds_code));
    let holds_all = |text: &Arc<Text>| wanted.iter().all(|word| words::occurrences(text, word).next().is_some());
    let paths: Vec<RelPath> = files
        .into_par_iter()
        .filter(|(_, content)| current_text(content).is_ok_and(|it| holds_all(&it)))
        .map(|it| it.0)
        .collect();
    snapshot.prefetch(&paths.iter().filter_map(|path| snapshot.file(path)).collect::<Vec<_>>());
    let ignored = named.filter(|path| snapshot.file(path).is_none());
    let documents = paths.iter().chain(ignored).filter_map(|path| snapshot.document(path).ok());
    documents
        .filter_map(|it| {
            Some(Candidate {
                is_safe: it.facts.failure.is_none(),
                language: it.language.filter(|it| it.holds_code())?,
                path: it.path,
                text: it.text,
            })
        })
        .collect()
}

pub fn compile(pattern: &str, languages: Vec<Language>) -> Result<HashMap<Language, Pattern>> {
    if pattern.len() > MAX_PATTERN_BYTES {
        return Err(Code::TooLarge.because("let `$$$` stand for a part of it; the pattern is over 8 KiB"));
    }
    // COBOL's scanner never returns from a last line of under six columns, and no limit can interrupt a scanner.
    let usable = languages.iter().filter(|language| language.name() != "cobol");
    let compiled: HashMap<_, _> = usable.filter_map(|&it| Some((it, Pattern::new(pattern, it)?))).collect();
    if compiled.is_empty() {
        let names: Vec<&str> = languages.iter().map(|language| language.name()).take(8).collect();
        return Err(Code::BadArgument.because(format!(
            "write the pattern as one whole expression, statement or definition, such as `f($A, $$$REST)`; \
             it is none in {}",
            names.join(", ")
        )));
    }
    Ok(compiled)
}

/// Needs no snapshot, so typing in an editor never restarts it.
pub fn find(pattern: &str, candidates: Vec<Candidate>, cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Found> {
    let is_present =
        |language: &Language| candidates.is_empty() || candidates.iter().any(|it| it.language == *language);
    let compiled = compile(pattern, Language::all().filter(|it| it.holds_code()).filter(is_present).collect())?;
    let search = |file: Candidate| {
        let compiled = compiled.get(&file.language).filter(|_| !cancelled())?;
        let found = file.is_safe.then(|| find_in(compiled, pattern, file.language, &file.text)).flatten();
        found.as_ref().is_none_or(|(matches, unread)| matches.len() + unread.len() > 0).then_some((file, found))
    };
    let (mut files, mut skipped, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    for (file, found) in candidates.into_par_iter().filter_map(search).collect::<Vec<_>>() {
        let Some((matches, offsets)) = found else {
            skipped.push(file.path);
            continue;
        };
        unread.extend(offsets.into_iter().map(|at| format!("{}:{}", file.path, file.text.line_of(at))));
        files.extend((!matches.is_empty()).then_some((file, matches)));
    }
    unread.dedup();
    let skipped = skipped
        .first()
        .map(|first| format!("{} too large or deep to search, such as {first}", counted(skipped.len(), "file")));
    let unread = (!unread.is_empty()).then(|| {
        let (listed, more) = (unread[..unread.len().min(LISTED_PLACES)].join(", "), unread.len() > LISTED_PLACES);
        let lines = counted(unread.len(), "line");
        format!("{lines} in macros that do not parse may match too: {listed}{}", if more { ", …" } else { "" })
    });
    Ok(Found { files, skipped: skipped.into_iter().chain(unread).reduce(|first, second| format!("{first}; {second}")) })
}

/// The matches in a text and in its macros, and where the pattern's longest word stands in a macro that does not parse.
pub fn find_in(compiled: &Pattern, pattern: &str, language: Language, text: &str) -> Option<(Vec<Match>, Vec<u32>)> {
    let (mut matches, fixed) = (compiled.find(text)?, without_variables(pattern));
    let word = words::words(&fixed).max_by_key(|word| word.len()).unwrap_or_default();
    let mut starts: Vec<usize> = if word.is_empty() { Vec::new() } else { words::occurrences(text, word).collect() };
    // Each match accounts for as many as the pattern spells out.
    if !word.is_empty() && starts.len() <= matches.len() * words::occurrences(&fixed, word).count() {
        return Some((matches, Vec::new()));
    }
    let macros = injections::holding(language, text, word);
    for injection in &macros {
        let (start, written) = (injection.span.start as usize, &text[injection.span.range()]);
        // The macro's own brackets are no tuple, and a part of it that was read as other text is not what it seems.
        let is_written = |it: &Match| {
            (it.range.start > 0 || language.name() != "rust")
                && written.get(it.range.clone()) == injection.code.get(it.range.clone())
        };
        let placed = |range: Range<usize>| range.start + start..range.end + start;
        matches.extend(compiled.find(&injection.code)?.into_iter().filter(is_written).map(|it| Match {
            range: placed(it.range),
            captures: it.captures.into_iter().map(|(name, range)| (name, placed(range))).collect(),
            holds_more: it.holds_more,
        }));
    }
    matches.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end), it.holds_more));
    matches.dedup_by_key(|it| it.range.clone());
    starts.retain(|&at| {
        let innermost = macros.iter().filter(|it| it.span.contains(at as u32)).max_by_key(|it| it.span.start);
        innermost.is_some_and(|it| it.has_error) && !matches.iter().any(|it| it.range.contains(&at))
    });
    Some((matches, starts.into_iter().map(|at| at as u32).collect()))
}

fn without_variables(pattern: &str) -> String {
    let mut fixed = pattern.to_owned();
    pattern::variables(pattern).for_each(|(range, _)| fixed.replace_range(range.clone(), &" ".repeat(range.len())));
    fixed
}
