//! Edits of files that an editor has open. They go to its buffer, around whatever the person types meanwhile.
//!
//! Invariant: an edit is sent for one version of a buffer. When the editor has moved on, it is merged and sent again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{lines, merge};
use crate::base::path::RelPath;
use crate::text::Span;
use crate::workspace::{BufferState, EditorId, EditorLink, Unanswered, Workspace};

/// Editors hold changes back for a moment, 150 ms in Neovim's case.
const CHANGE_DELAY: Duration = Duration::from_millis(750);
const MAX_CHASE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_micros(250);

/// The buffer that stands for a file.
pub struct OpenFile<'a> {
    workspace: &'a Workspace,
    link: Arc<dyn EditorLink>,
    editor: EditorId,
    path: RelPath,
    pub was_unsaved: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the person has just typed on line {0}, which this edit changes too")]
    Overlap(usize),
    #[error("its buffer keeps changing")]
    Restless,
    #[error("it was closed meanwhile")]
    Closed,
    #[error("the editor did not answer, and may yet apply this file's change")]
    Silent,
    #[error(transparent)]
    Editor(Unanswered),
}

/// An edit that a buffer has taken.
pub struct Landed {
    /// The version that holds it and no typing of the person's, if there is one.
    untouched: Option<i32>,
}

/// The buffer that agents see in place of the file.
pub fn unsaved_buffer(workspace: &Workspace, path: &RelPath) -> Option<BufferState> {
    let unsaved = workspace.buffers().into_iter().filter(|buffer| buffer.path == *path && buffer.unsaved);
    unsaved.max_by_key(|buffer| buffer.edited).filter(|_| workspace.shows_agents(path))
}

impl<'a> OpenFile<'a> {
    /// `None` when the file on disk is to be written. A clean buffer that is behind `on_disk` is the editor's to reload.
    pub fn find(
        workspace: &'a Workspace,
        path: &RelPath,
        on_disk: impl Fn() -> Option<String>,
    ) -> Option<OpenFile<'a>> {
        let mut editors = workspace.editors();
        editors.retain(|editor| editor.link.takes_edits());
        editors.sort_by_key(|editor| !editor.link.has_extension());
        let buffer = unsaved_buffer(workspace, path).or_else(|| {
            let is_current = |buffer: &BufferState| {
                buffer.unsaved || on_disk().is_some_and(|text| text.lines().eq(buffer.rope.to_string().lines()))
            };
            editors.iter().filter_map(|editor| workspace.buffer(editor.id, path)).find(is_current)
        })?;
        let link = editors.into_iter().find(|editor| editor.id == buffer.editor)?.link;
        Some(OpenFile { workspace, link, editor: buffer.editor, path: path.clone(), was_unsaved: buffer.unsaved })
    }

    fn buffer(&self) -> Result<BufferState, Failure> {
        self.workspace.buffer(self.editor, &self.path).ok_or(Failure::Closed)
    }

    /// Makes the change from `before` to `after` in the buffer.
    pub fn change(&self, before: &str, after: &str) -> Result<Landed, Failure> {
        self.workspace.update_presence(self.editor, |presence| presence.being_edited = Some(self.path.clone()));
        let started = Instant::now();
        let outcome = loop {
            match self.try_change(before, after) {
                Err(Failure::Restless) if started.elapsed() < MAX_CHASE => {}
                outcome => break outcome,
            }
        };
        self.workspace.update_presence(self.editor, |presence| presence.being_edited = None);
        outcome
    }

    fn try_change(&self, before: &str, after: &str) -> Result<Landed, Failure> {
        let buffer = self.buffer()?;
        let now = buffer.rope.to_string();
        let [before, after] = in_style_of(&now, [before, after]);
        let merged = merge::merge(&before, &after, &now)
            .or_else(|overlap| merge_within_lines(&before, &after, &now).ok_or(Failure::Overlap(overlap.line)))?;
        let edits = differences(&now, &merged);
        if edits.is_empty() {
            return Ok(Landed { untouched: None });
        }
        let has_moved = || self.buffer().map_or(true, |later| later.version != buffer.version);
        match self.link.apply(&buffer, &edits) {
            Ok(()) => {}
            Err(Unanswered::Refused(_)) if wait_until(has_moved) => return Err(Failure::Restless),
            Err(Unanswered::Silent) => return Err(Failure::Silent),
            Err(cause) => return Err(Failure::Editor(cause)),
        }
        // The next read must see the edit. And Neovim by itself says "applied" of an edit that it dropped as outdated.
        let version = || self.workspace.version_with_text(&buffer, &merged);
        let is_in_buffer = || {
            let later = self.buffer().map(|later| later.rope.to_string()).unwrap_or_default();
            merge::merge(&now, &merged, &later).is_ok_and(|again| again.lines().eq(later.lines()))
        };
        let is_trusted = self.link.has_extension();
        if wait_until(|| has_moved() && (is_trusted || version().is_some() || is_in_buffer())) || is_trusted {
            Ok(Landed { untouched: version().filter(|_| before == now) })
        } else if has_moved() {
            Err(Failure::Restless)
        } else {
            Err(Failure::Editor(Unanswered::Refused("its buffer did not change".into())))
        }
    }

    /// Saves a buffer that holds nothing of the person's. Returns what the agent must know if it stays unsaved.
    pub fn save(&self, landed: &Landed) -> Option<&'static str> {
        let is_saved = || self.buffer().is_ok_and(|buffer| !buffer.unsaved);
        match landed.untouched {
            _ if is_saved() => None,
            _ if self.was_unsaved => Some("unsaved in the editor, as it was, so commands do not see this edit"),
            _ if !self.link.has_extension() => {
                Some("unsaved in the editor: ask the user to save it before commands read it")
            }
            Some(version) if self.link.save(&self.path, version) => {
                wait_until(|| self.buffer().map_or(true, |buffer| !buffer.unsaved || buffer.version != version));
                None
            }
            _ => Some(
                "unsaved in the editor, which could not save it or has new typing, so commands do not see this edit",
            ),
        }
    }
}

fn wait_until(is_so: impl Fn() -> bool) -> bool {
    let (started, mut pause) = (Instant::now(), POLL);
    while !is_so() {
        if started.elapsed() > CHANGE_DELAY {
            return false;
        }
        std::thread::sleep(pause);
        pause = (pause * 2).min(POLL * 40);
    }
    true
}

/// An editor may hold a file with other line endings than the disk has, or add a final newline.
fn in_style_of(buffer: &str, texts: [&str; 2]) -> [String; 2] {
    let (ending, before) = (lines::ending_at(buffer, 0), texts[0]);
    let is_restyled = before != buffer && (lines::ending_at(before, 0) != ending || before.lines().eq(buffer.lines()));
    let adds_newline = buffer.ends_with('\n') && !before.ends_with('\n');
    texts.map(|text| {
        let last = ending.filter(|_| adds_newline && !text.ends_with('\n')).unwrap_or_default();
        lines::with_ending(text, ending.filter(|_| is_restyled)).into_owned() + last
    })
}

/// For a person who keeps typing on the very line that an edit changes. `None` if the two changes touch.
fn merge_within_lines(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let mut all = [differences(base, ours), differences(base, theirs)].concat();
    all.sort();
    let are_apart = all.windows(2).all(|pair| pair[0].0.end < pair[1].0.start);
    are_apart.then(|| lines::splice(base, all.iter().map(|(span, text)| (span.range(), text))))
}

/// The smallest replacements, so that the cursor and marks stay where they are.
pub fn differences(old: &str, new: &str) -> Vec<(Span, String)> {
    // Neovim adds an empty line when text is inserted after the final newline, so no edit reaches past that.
    let without_ending = |ending| old.strip_suffix(ending).zip(new.strip_suffix(ending));
    let is_bare = |(old, new): &(&str, &str)| !old.ends_with('\r') && !new.ends_with('\r');
    let (old, new) = without_ending("\r\n").or(without_ending("\n").filter(is_bare)).unwrap_or((old, new));
    let (old_lines, new_lines) = (lines::split(old), lines::split(new));
    let (mut start, mut line) = (0, 0);
    let narrowed = |hunk: lines::Hunk| {
        start += old_lines[line..hunk.old.start].iter().map(|line| line.len()).sum::<usize>();
        line = hunk.old.start;
        let (old, new) = (old_lines[hunk.old].concat(), new_lines[hunk.new].concat());
        // The protocol has no position between the two characters of a CRLF.
        let same_start = same_bytes(old.chars().zip(new.chars()));
        let same_start = same_start - usize::from(old[..same_start].ends_with('\r'));
        let same_end = same_bytes(old[same_start..].chars().rev().zip(new[same_start..].chars().rev()));
        let splits_ending = |text: &str| same_end > 0 && text[..text.len() - same_end].ends_with('\r');
        let same_end = same_end
            - usize::from(
                old[old.len() - same_end..].starts_with('\n') && (splits_ending(&old) || splits_ending(&new)),
            );
        (Span::from(start + same_start..start + old.len() - same_end), new[same_start..new.len() - same_end].to_owned())
    };
    lines::hunks(&old_lines, &new_lines).into_iter().map(narrowed).collect()
}

fn same_bytes(pairs: impl Iterator<Item = (char, char)>) -> usize {
    pairs.take_while(|(old, new)| old == new).map(|(character, _)| character.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_rebuild_the_new_text_and_split_no_line_ending() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut text = || -> String {
            (0..random.usize(..12)).map(|_| ["a", "é", "😀", "\n", "\r\n"][random.usize(..5)]).collect()
        };
        for _ in 0..5000 {
            let (old, new) = (text(), text());
            let edits = differences(&old, &new);
            assert_eq!(lines::splice(&old, edits.iter().map(|(span, text)| (span.range(), text))), new);
            let mut bounds = edits.iter().flat_map(|(span, _)| [span.start, span.end]);
            assert!(bounds.all(|at| !old[..at as usize].ends_with('\r')), "{old:?} to {new:?}");
        }
    }
}
