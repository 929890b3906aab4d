//! Digests for kinds of content that have a structure of their own.
//!
//! Invariant: a view checks the content itself and declines what it does not recognise. A rule that names a view only
//! makes it readier to accept.

mod commits;
mod diff;
mod hits;
mod html;
pub mod json;
mod paths;
mod prose;
pub mod source;
mod table;

use super::Room;
use super::rules::View;
use super::terminal::Line;
use super::wording::{self, Tone};

pub struct Input<'a> {
    pub lines: &'a [Line<'a>],
    /// The lines, joined.
    pub text: &'a str,
    pub query: Option<&'a str>,
    pub room: Room,
    /// The views that rules name for the command.
    pub named: &'a [View],
}

impl Input<'_> {
    fn texts(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.lines.iter().map(|line| &*line.text)
    }

    /// Content is what was asked for, so it gets more room than a build's chatter.
    fn content_room(&self) -> usize {
        (self.room.aim * 3).min(self.room.most)
    }
}

/// `None` when the output is not of its kind.
type Digester = fn(&Input) -> Option<String>;

pub fn digest(input: &Input, has_failed: bool) -> Option<String> {
    // After a failure, only the command can tell a listing from an error report that quotes one.
    let views: [(View, Digester); 9] = [
        (View::Json, json::digest_embedded),
        (View::Commits, commits::digest),
        (View::Diff, diff::digest),
        (View::Html, html::digest),
        (View::Hits, hits::digest),
        (View::Paths, paths::digest),
        (View::Source, source::digest),
        (View::Table, table::digest),
        (View::Prose, prose::digest),
    ];
    let is_tried = |view: &View| !has_failed || input.named.contains(view) || matches!(view, View::Json | View::Html);
    views.iter().filter(|(view, _)| is_tried(view)).find_map(|(_, digest)| digest(input))
}

/// The lines that a view could not place, errors first, as they may be why the listing is incomplete.
fn strays(mut lines: Vec<&str>) -> Vec<String> {
    const SHOWN: usize = 8;
    lines.retain(|line| !line.trim().is_empty());
    lines.sort_by_cached_key(|line| wording::tone(line).0 == Tone::Calm);
    let mut shown: Vec<String> = lines.iter().take(SHOWN).map(|line| super::shorten::line(line, 240).into()).collect();
    shown.extend((lines.len() > SHOWN).then(|| format!("[left out {} other lines]", lines.len() - SHOWN)));
    shown
}

/// Takes indexes in their order of merit while their costs fit, and returns them in the order of the text.
fn fitting(by_merit: impl IntoIterator<Item = usize>, cost: impl Fn(usize) -> usize, mut room: usize) -> Vec<usize> {
    let mut taken = std::collections::BTreeSet::new();
    for index in by_merit {
        if !taken.contains(&index) {
            let Some(left) = room.checked_sub(cost(index)) else { break };
            room = left;
            taken.insert(index);
        }
    }
    taken.into_iter().collect()
}
