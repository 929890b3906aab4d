//! Rewriting every match of a structural pattern.
//!
//! Invariant: code is dropped only where the pattern spells it out or a variable stands for it.

use std::ops::Range;

use super::draft::Draft;
use super::indent::{self, Reindent};
use super::lines::{self, indentation, start_of_line};
use crate::analysis::pattern_search;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::syntax::Language;
use crate::syntax::pattern::{self, Match};
use crate::text::{Text, counted};

/// Matches inside more matches than this are left.
const MAX_NESTING: usize = 64;
const LISTED_PLACES: usize = 10;

/// Which files a `path` means.
pub struct Selection {
    pub keeps: Box<dyn Fn(&RelPath) -> bool>,
    pub named: Option<RelPath>,
}

pub fn rewrite(draft: &mut Draft, path: &str, pattern: &str, new: &str, base: Option<&str>) -> Result<()> {
    let is_bound =
        |name: &str| !pattern::is_anonymous(name) && pattern::variables(pattern).any(|(_, bound)| bound == name);
    if let Some((range, _)) = pattern::variables(new).find(|(_, name)| !is_bound(name)) {
        return Err(Code::BadArgument
            .because(format!("use only the pattern's named variables in `new`; it binds no `{}`", &new[range])));
    }
    let Selection { keeps, named } = (draft.caller.select)(path)?;
    let candidates = draft.query(|snapshot| pattern_search::candidates(snapshot, pattern, &keeps, named.as_ref()))?;
    let found = pattern_search::find(pattern, candidates, &|| false)?;
    let (mut rewritten, mut left) = (0, Vec::new());
    for (file, matches) in &found.files {
        let places = |text: &Text, matches: &[Match]| -> Vec<String> {
            let left = matches.iter().filter(|it| it.holds_more).map(|it| text.line_of(it.range.start as u32));
            left.map(|line| format!("\n  {}:{line} {}", file.path, lines::shown(text.line(line).trim()))).collect()
        };
        if matches.iter().all(|it| it.holds_more) {
            left.extend(places(&file.text, matches));
            continue;
        }
        let (count, places) =
            draft.change(&file.path, base.filter(|_| named.as_ref() == Some(&file.path)), |text| {
                let again =
                    if *text == file.text { None } else { Some(find_in(&file.path, file.language, text, pattern)?) };
                let matches = again.as_ref().unwrap_or(matches);
                let whole: Vec<&Match> = matches.iter().filter(|it| !it.holds_more).collect();
                let rewriter = Rewriter { text, new: new.trim(), backticks: !file.path.has_extension(&["py"]) };
                Ok((rewriter.within(0..text.len(), &whole, 0), (whole.len(), places(text, matches))))
            })?;
        draft.count(&file.path, count);
        rewritten += count;
        left.extend(places);
    }
    let listed = left.iter().take(LISTED_PLACES).map(String::as_str).collect::<String>();
    match (rewritten, left.len()) {
        (0, 0) => {
            return Err(Code::NoMatch.because(match found.skipped {
                Some(skipped) => {
                    format!("use `old` and `new`; nothing matches in what was searched of {path}: {skipped}")
                }
                None => format!("try it with `search` in mode pattern; nothing in {path} matches"),
            }));
        }
        (0, _) => {
            let message =
                "add `$$$REST` or the missing words to the pattern; every match holds more, which would be lost";
            return Err(Code::NoMatch.because(format!("{message}{listed}")));
        }
        (_, 0) => {}
        (_, count) => {
            draft.notes.push(format!("left {}, holding more than the pattern:{listed}", counted(count, "place")))
        }
    }
    draft.notes.extend(found.skipped);
    Ok(())
}

fn find_in(path: &RelPath, language: Language, text: &str, pattern: &str) -> Result<Vec<Match>> {
    let compiled = pattern_search::compile(pattern, vec![language])?;
    let found = compiled.values().find_map(|it| pattern_search::find_in(it, pattern, language, text));
    let found = found.map(|(matches, _)| matches).filter(|found| !found.is_empty());
    found.ok_or_else(|| Code::NoMatch.because(format!("read {path} again; it has changed, and no longer matches")))
}

struct Rewriter<'a> {
    text: &'a str,
    new: &'a str,
    backticks: bool,
}

impl Rewriter<'_> {
    /// A part of the text with the matches in it rewritten.
    fn within(&self, range: Range<usize>, matches: &[&Match], nesting: usize) -> String {
        let (mut result, mut copied) = (String::new(), range.start);
        let first = matches.partition_point(|it| it.range.start < range.start);
        for (index, found) in matches.iter().enumerate().skip(first).take_while(|(_, it)| it.range.start < range.end) {
            if found.range.start >= copied && found.range.end <= range.end && nesting < MAX_NESTING {
                result.push_str(&self.text[copied..found.range.start]);
                let written = self.replacement(found, &matches[index + 1..], nesting);
                let ending = written.contains('\n').then(|| lines::ending_at(self.text, found.range.start)).flatten();
                result.push_str(&lines::with_ending(&written, ending));
                copied = found.range.end;
            }
        }
        result + &self.text[copied..range.end]
    }

    fn indentation_at(&self, offset: usize) -> &str {
        indentation(&self.text[start_of_line(self.text, offset)..])
    }

    /// Moves the lines after the first from one depth to another.
    fn shifted(&self, text: &str, from: &str, to: &str) -> String {
        let reindent = Reindent::new(vec![(from, to)], text, self.text);
        let lines = text.split('\n').zip(indent::inside_literals(text, self.backticks)).enumerate();
        let shifted = lines.map(|(index, (line, is_literal))| match line.trim_end_matches('\r') {
            line if index == 0 || is_literal => line.to_owned(),
            line => reindent.line(line),
        });
        shifted.collect::<Vec<_>>().join("\n")
    }

    fn replacement(&self, found: &Match, later: &[&Match], nesting: usize) -> String {
        let margin = || self.indentation_at(found.range.start);
        let template = if self.new.contains('\n') { self.shifted(self.new, "", margin()) } else { self.new.to_owned() };
        let (mut result, mut copied) = (String::new(), 0);
        for (range, name) in pattern::variables(&template) {
            result.push_str(&template[copied.min(range.start)..range.start]);
            copied = range.end;
            let capture = found.captures.get(name).cloned().unwrap_or_default();
            let captured = self.within(capture.clone(), later, nesting + 1);
            if captured.is_empty() {
                // An empty list takes one of its commas with it.
                match template[copied..].strip_prefix(',') {
                    Some(rest) => copied = template.len() - rest.trim_start_matches(' ').len(),
                    None => result.truncate(result.trim_end().strip_suffix(',').map_or(result.len(), str::len)),
                }
            } else if captured.contains('\n') {
                let depth = result.rsplit_once('\n').map_or(margin(), |(_, line)| indentation(line));
                let shifted = self.shifted(&captured, self.indentation_at(capture.start), depth);
                result += &shifted;
            } else {
                result += &captured;
            }
        }
        result + &template[copied..]
    }
}
