//! Taking an edit back, around whatever has changed since.

use super::content::Content;
use super::draft::Draft;
use super::journal::{EditId, Journal, Record};
use super::merge;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};

/// `given` is an id or `last`.
pub fn find(journal: &Journal, draft: &mut Draft, given: &str) -> Result<(EditId, Record)> {
    let id = match given.trim() {
        // `undo: true` can mean nothing else.
        "last" | "true" => last(journal, draft)?.ok_or_else(|| {
            Code::NoMatch.because("pass the id of an edit; this client has made none that still stands")
        })?,
        id => EditId::parse(id)
            .ok_or_else(|| Code::BadArgument.because("pass `last`, or an id such as e41, as `undo`"))?,
    };
    Ok((id, journal.record(id)?))
}

/// Passes over the edits that were taken back by other means, such as git, unless all were.
fn last(journal: &Journal, draft: &mut Draft) -> Result<Option<EditId>> {
    let standing = journal.standing(draft.caller.client)?;
    for (index, &id) in standing.iter().enumerate() {
        let mut trial = Draft::new(draft.caller);
        if plan(&mut trial, id, &journal.record(id)?, false).is_err() || !trial.take_changes().is_empty() {
            draft.notes.extend((index > 0).then(|| format!("passed over {}, which is undone already", standing[0])));
            return Ok(Some(id));
        }
    }
    Ok(standing.first().copied())
}

/// With `force`, a file that cannot be merged is put back as it was. The undo is an edit too, so that loses nothing.
pub fn plan(draft: &mut Draft, id: EditId, record: &Record, force: bool) -> Result<()> {
    let conflict = |path: &RelPath, what: String| {
        Code::Conflict
            .because(format!("edit {path} instead, or pass `force` to put it back as it was; since {id}, {what}"))
    };
    let mut moved_back = Vec::new();
    for file in &record.files {
        let origin = record.files.iter().find(|origin| file.moved_from.as_ref() == Some(&origin.path));
        let (path, now) = (&file.path, draft.file(&file.path)?.after.clone());
        let [before, after] = [&file.before, &file.after].map(|entry| Content::from(entry.clone()));
        let earlier = origin.map_or_else(|| before.clone(), |origin| origin.before.clone().into());
        if now.is_like(&before) {
            continue;
        }
        let restored = match (after.text(), earlier.text(), now.text()) {
            _ if now.is_like(&after) => Ok(earlier.clone()),
            (Some(after), Some(earlier), Some(text)) => match merge::merge(after, earlier, text) {
                Ok(merged) => {
                    draft.remark(origin.map_or(path, |origin| &origin.path), "later changes kept");
                    Ok(now.with_text(merged))
                }
                Err(overlap) => Err(conflict(
                    path,
                    format!("line {} has changed{}", overlap.line, overlap.both_sides("undo would write")),
                )),
            },
            _ => Err(conflict(path, format!("it has been {}", if now.is_absent() { "deleted" } else { "written" }))),
        };
        let restored = if force { restored.unwrap_or(earlier) } else { restored? };
        let entry = draft.file(path)?;
        entry.after = match (origin, restored) {
            (Some(origin), restored) => {
                moved_back.push((&origin.path, path, restored));
                before
            }
            // Its mode may have been changed on purpose since.
            (None, Content::Text { text, .. }) if now.text().is_some() => now.with_text(text.to_string()),
            (None, restored) => restored,
        };
    }
    for (origin, from, content) in moved_back {
        let entry = draft.file(origin)?;
        (entry.after, entry.moved_from) = (content, Some(from.clone()));
    }
    Ok(())
}
