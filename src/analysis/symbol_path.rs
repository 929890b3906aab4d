//! How a symbol is written, and which symbols of a file that means.
//!
//! A name may hold anything: `C# notes`, `a:hover`, `tool.ruff`. So the text is first compared as it stands, and only
//! then taken apart.

use crate::base::path::RelPath;
use crate::syntax::{Facts, Kind, SymbolId};

/// Bounds the places at which one text is tried as a path or as a name.
const MAX_SPLITS: usize = 8;

/// `name`, `Type.name`, `Type::name` or `PATH#Type.name`, with `@2` for the second of several in one file.
pub struct SymbolPath<'a> {
    pub path: Option<&'a str>,
    pub qualifiers: Vec<&'a str>,
    pub name: &'a str,
    pub nth: Option<usize>,
    /// The text as given, and its part after the path.
    whole: &'a str,
    written: &'a str,
}

fn numbered(text: &str) -> (&str, Option<usize>) {
    text.rsplit_once('@').and_then(|(rest, number)| Some((rest, Some(number.parse().ok()?)))).unwrap_or((text, None))
}

impl<'a> SymbolPath<'a> {
    /// Every symbol of exactly this name.
    pub fn named(name: &'a str) -> SymbolPath<'a> {
        SymbolPath { path: None, qualifiers: Vec::new(), name, nth: None, whole: "", written: "" }
    }

    /// Goes by the looks of the text. Where the files are known, `parse_among` is surer.
    pub fn parse(text: &'a str) -> SymbolPath<'a> {
        let text = text.trim();
        // JavaScript's private names start with `#`, so that one may follow the separator or a dot.
        let places = text.match_indices('#').map(|(at, _)| at);
        let mut separators = places.filter(|&at| at > 0 && !text[..at].ends_with(['.', '#', ':', ' ']));
        let has_extension = |&at: &usize| text[..at].rsplit('/').next().is_some_and(|name| name.contains('.'));
        SymbolPath::split(text, separators.clone().find(has_extension).or(separators.next()).map(|at| at..at + 1))
    }

    /// It has a path only if what stands before a `#` is a file, or before pytest's `::` or a plain `:`.
    pub fn parse_among(text: &'a str, is_file: &dyn Fn(&str) -> bool) -> SymbolPath<'a> {
        let text = text.trim();
        let mut places = text.match_indices('#').map(|(at, _)| at).take(MAX_SPLITS);
        let colons = || {
            // A script called `build` must not hide `build::run`.
            let at = text.find(':').filter(|&at| text[..at].contains(['.', '/']) && is_file(&text[..at]))?;
            Some(at..at + if text[at..].starts_with("::") { 2 } else { 1 })
        };
        SymbolPath::split(text, places.find(|&at| at > 0 && is_file(&text[..at])).map(|at| at..at + 1).or_else(colons))
    }

    fn split(whole: &'a str, separator: Option<std::ops::Range<usize>>) -> SymbolPath<'a> {
        let (path, written) = separator.map_or((None, whole), |at| (Some(&whole[..at.start]), &whole[at.end..]));
        let (rest, nth) = numbered(written.trim_end_matches("()"));
        // A computed name, such as `[Symbol.iterator]`, keeps its dots.
        let computed = rest.find('[').filter(|_| rest.ends_with(']')).unwrap_or(rest.len());
        let mut qualifiers: Vec<&str> = rest[..computed].split("::").flat_map(|part| part.split('.')).collect();
        let name = &rest[computed - qualifiers.pop().map_or(0, str::len)..];
        SymbolPath { path, qualifiers, name, nth, whole, written }
    }

    /// What the symbol's own name could be, other than `name`.
    pub fn other_names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for text in [numbered(self.written).0, self.written] {
            let starts = std::iter::once(0).chain(text.rmatch_indices('.').map(|(at, _)| at + 1).take(MAX_SPLITS));
            names.extend(starts.map(|start| &text[start..]).filter(|name| !name.is_empty() && *name != self.name));
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Text whose words a file must hold to have the symbol.
    pub(super) fn last_words(&self) -> &'a str {
        if self.name.len() < 3 && !self.written.is_empty() { numbered(self.written).0 } else { self.name }
    }

    /// Whether the text is the very end of this full name.
    pub(super) fn spells(&self, full_name: &str) -> bool {
        full_name.ends_with(self.written)
    }

    /// How the qualifiers fit: `Some(true)` if they spell out everything around the symbol.
    pub(super) fn qualifies(&self, facts: &Facts, path: &RelPath, id: SymbolId) -> Option<bool> {
        let full = facts.qualified_name(id);
        let mut around = full[..full.len() - facts.symbol(id).name.len()].split_terminator('.').rev().peekable();
        let mut wanted = self.qualifiers.iter().rev().peekable();
        while let Some(part) = around.next_if(|_| wanted.peek().is_some()) {
            wanted.next_if(|&&wanted| wanted == part)?;
        }
        // What is left may name the module, as in `http.headers.parse` or `crate::sync::Mutex`.
        let is_whole = around.peek().is_none() && wanted.peek().is_none();
        let mut modules = path.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
        wanted.all(|&part| part == "crate" || modules.any(|module| module == part)).then_some(is_whole)
    }
}

/// The symbols of one file that `wanted` may mean.
pub fn find_in(facts: &Facts, path: &RelPath, wanted: &SymbolPath) -> Vec<SymbolId> {
    let after_path = wanted.whole.strip_prefix(path.as_str()).and_then(|rest| rest.strip_prefix('#'));
    let (written, has_path) = (after_path.unwrap_or(wanted.written), after_path.is_some() || wanted.path.is_some());
    let those = |fits: &dyn Fn(SymbolId, &str) -> Option<bool>, nth: Option<usize>| {
        let mut found: Vec<_> = facts.definitions().filter_map(|(id, it)| Some((id, fits(id, &it.name)?))).collect();
        // With a path, a full name is an address: `a.py#run` is the function, even beside `A.run`.
        if has_path && found.iter().any(|&(_, is_whole)| is_whole) {
            found.retain(|&(_, is_whole)| is_whole);
        }
        let mut ids: Vec<SymbolId> = found.into_iter().map(|(id, _)| id).collect();
        if let Some(nth) = nth {
            let mut counts = std::collections::HashMap::new();
            ids.retain(|&id| *counts.entry(facts.qualified_name(id)).and_modify(|it| *it += 1).or_insert(1) == nth);
        }
        Some(ids).filter(|ids| !ids.is_empty())
    };
    let as_written = |(written, nth): (&str, Option<usize>)| {
        let fits = |id, name: &str| {
            let full = written.ends_with(name).then(|| facts.qualified_name(id))?;
            let around = full.strip_suffix(written)?;
            (around.is_empty() || around.ends_with('.')).then_some(around.is_empty())
        };
        those(&fits, nth)
    };
    let by_parts = |id, name: &str| (name == wanted.name).then(|| wanted.qualifies(facts, path, id))?;
    let by_anchor = |id, name: &str| {
        (has_path && facts.symbol(id).kind == Kind::Section && anchor(name) == anchor(written)).then_some(false)
    };
    let found = as_written((written, None)).or_else(|| as_written(numbered(written)));
    let found = found.or_else(|| those(&by_parts, wanted.nth)).or_else(|| those(&by_anchor, None));
    found.unwrap_or_else(|| if has_path { unlisted_in(facts, path, wanted) } else { Vec::new() })
}

/// The fields of one file that `wanted` may mean, among those that no outline lists.
pub(super) fn unlisted_in(facts: &Facts, path: &RelPath, wanted: &SymbolPath) -> Vec<SymbolId> {
    let fields = facts.unlisted().filter(|(_, it)| it.name == wanted.name && wanted.nth.is_none_or(|nth| nth == 1));
    fields.map(|(id, _)| id).filter(|&id| wanted.qualifies(facts, path, id).is_some()).collect()
}

/// A heading as a link spells it: `Adding a language` is `adding-a-language`.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches(['#', ' ']).chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect()
}

/// Its place, from 1, among the symbols of its file that have the same full name. `None` if it is the only one.
pub(super) fn ordinal(facts: &Facts, id: SymbolId) -> Option<usize> {
    let (name, full) = (&facts.symbol(id).name, facts.qualified_name(id));
    // `[a] b = 1` and `a.b = 1` have one full name.
    let may_be = |other: &str| name.ends_with(other) || other.ends_with(name.as_str());
    let namesakes = facts.definitions().filter(|(other, it)| may_be(&it.name) && facts.qualified_name(*other) == full);
    let namesakes: Vec<SymbolId> = namesakes.map(|(other, _)| other).collect();
    namesakes.iter().position(|&other| other == id).filter(|_| namesakes.len() > 1).map(|position| position + 1)
}
