//! Checking on the renamed workspace that no name has changed its meaning.

use std::collections::BTreeMap;

use super::{FileEdits, Renaming, collision, subject_at};
use crate::analysis::navigation::{self, Meaning};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::{self, DefRef};
use crate::syntax::injections;
use crate::text::{Span, words};
use crate::workspace::Snapshot;

/// The name of a renamed definition, in the new text.
pub(super) fn anchor(
    snapshot: &Snapshot,
    members: &[DefRef],
    files: &[FileEdits],
    new: &str,
) -> Option<(RelPath, u32)> {
    let (file, start) = members
        .iter()
        .find_map(|it| it.file().map(|file| (file, snapshot.facts(file).places[it.id as usize].name.end)))?;
    let edited = files.iter().find(|edited| edited.file == file)?;
    let (own, written) = edited.edits.iter().rfind(|(span, _)| span.start < start)?;
    let earlier = edited.edits.iter().take_while(|(span, _)| span < own);
    let shift: i64 = earlier.map(|(span, new)| new.len() as i64 - i64::from(span.end - span.start)).sum();
    Some((edited.path.clone(), (i64::from(own.start) + shift) as u32 + written.rfind(new)? as u32))
}

impl Renaming {
    pub fn needs_verifying(&self) -> bool {
        self.anchor.is_some()
    }

    pub fn moved<'a>(&'a self, path: &'a RelPath) -> &'a RelPath {
        self.moves.iter().find(|(from, _)| from == path).map_or(path, |(_, to)| to)
    }

    /// Given the workspace after the rename, checks that the new name means the definition at the renamed places and
    /// no others. That finds every way to shadow a namesake, be shadowed by one, or come to override one.
    pub fn verify(&self, after: &Snapshot) -> Result<()> {
        let Some((file, offset)) =
            self.anchor.as_ref().and_then(|(path, at)| Some((after.file(self.moved(path))?, *at)))
        else {
            return Ok(());
        };
        let mut surplus: BTreeMap<(&RelPath, u32), i32> = BTreeMap::new();
        let family = subject_at(after, file, offset)?.family(after, true);
        for &(file, span, _) in &family.sites {
            *surplus.entry((after.path(file), after.text(file).line_of(span.start))).or_default() += 1;
        }
        for edited in &self.files {
            for (span, _) in edited.edits.iter().filter(|(span, _)| !self.exported.contains(&(edited.file, *span))) {
                *surplus.entry((self.moved(&edited.path), edited.text.line_of(span.start))).or_default() -= 1;
            }
        }
        // In a macro that does not parse, a name of another length may be left without any meaning.
        let is_unread = |path: &RelPath, line: u32| {
            let Some(file) = after.file(path).filter(|_| path.has_extension(&["rs"])) else { return false };
            let (text, language) = (after.text(file), db::language(after.db(), after.view(), file));
            let macros = language.map(|it| injections::holding(it, &text, &self.new)).unwrap_or_default();
            let start = text.line_start(line);
            words::occurrences(text.line(line), &self.new).map(|at| start + at as u32).all(|at| {
                let uses = navigation::uses_in(after.db(), after.view(), file, Span { start: at, end: at + 1 });
                macros.iter().any(|it| it.has_error && it.span.contains(at))
                    && !uses.iter().any(|used| matches!(used.meaning, Meaning::Targets(_)))
            })
        };
        match surplus.into_iter().find(|&((path, line), count)| count > 0 || count < 0 && !is_unread(path, line)) {
            Some(((path, line), 1..)) => Err(collision(&self.new, &format!("{path}:{line}"))),
            Some(((path, line), _)) => Err(Code::Conflict
                .because(format!("choose another name; at {path}:{line}, `{}` would mean something else", self.new))),
            None => Ok(()),
        }
    }
}
