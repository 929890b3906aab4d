//! One edit after another, applied to the draft.

use super::content::Content;
use super::draft::Draft;
use super::symbol::Action;
use super::{Edit, documents, lines, refactor, rewrite};
use crate::analysis::rename;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::SymbolRef;
use crate::text::{Encoding, Text, counted};
use crate::workspace::Asker;

pub fn apply(draft: &mut Draft, edit: &Edit, base: Option<&str>) -> Result<()> {
    match *edit {
        Edit::Text { path, old, new, all } => {
            let path = if old.is_empty() { draft.path(path) } else { draft.existing_path(path) }?;
            replace_text(draft, &path, old, new, all, base)
        }
        Edit::Content { path, content } => write_whole(draft, &draft.path(path)?, content, base),
        Edit::Symbol { ref symbol, action } => edit_symbol(draft, symbol, action, base),
        Edit::Rename { ref symbol, name } => refactor::rename(draft, symbol, name.trim()),
        Edit::Parameter { ref symbol, parameter, argument } => {
            refactor::add_parameter(draft, symbol, parameter, argument)
        }
        Edit::Pattern { path, pattern, new } => rewrite::rewrite(draft, path, pattern, new, base),
        Edit::Delete { path } => {
            let path = draft.path_of_entry(path)?;
            if let Some(base) = draft.stale_base(&path, base)? {
                return Err(Code::Conflict
                    .because(format!("read {path} again before deleting it; it has changed since {base}")));
            }
            refactor::take(draft, &path).map(drop)
        }
        Edit::Move { path, to } => refactor::move_file(draft, &draft.path_of_entry(path)?, to),
    }
}

fn replace_text(draft: &mut Draft, path: &RelPath, old: &str, new: &str, all: bool, base: Option<&str>) -> Result<()> {
    // A copy of a file's first line may bring its byte order mark along.
    let has_mark = matches!(draft.file(path)?.after, Content::Text { encoding, .. } if encoding != Encoding::Utf8);
    let [old, new] = [old, new].map(|text| text.strip_prefix('\u{FEFF}').filter(|_| has_mark).unwrap_or(text));
    if old.is_empty() {
        let now = &draft.file(path)?.after;
        return if now.is_absent() || now.text().is_some_and(|text| text.is_empty()) {
            write_whole(draft, path, new, base)
        } else {
            Err(Code::BadArgument
                .because(format!("pass the text to replace as `old`, or `content` to overwrite {path}")))
        };
    }
    let (places, tolerances) = draft.change(path, base, |text| {
        documents::replace(path, text, old, new, all).map(|it| (it.text, (it.places, it.tolerances)))
    })?;
    if !tolerances.is_empty() {
        let names: Vec<&str> = tolerances.iter().map(|tolerance| tolerance.name()).collect();
        draft.remark(path, format!("matched ignoring {}", names.join(", ")));
    }
    if all {
        draft.count(path, places);
    }
    Ok(())
}

fn write_whole(draft: &mut Draft, path: &RelPath, content: &str, base: Option<&str>) -> Result<()> {
    let Content::Text { encoding, .. } = draft.file(path)?.after else {
        if let Some(base) = base {
            return Err(Code::Conflict.because(format!("leave out `base` to create {path}; it is gone since {base}")));
        }
        return draft
            .set_text(path, documents::whole(path, &Text::default(), content).unwrap_or_else(|| content.to_owned()));
    };
    if base.is_none()
        && !draft.caller.force
        && super::open_files::unsaved_buffer(draft.caller.workspace, path).is_some()
    {
        return Err(Code::Conflict.because(format!(
            "read {path} and pass its digest as `base`, or pass `force`; `content` would replace unsaved typing"
        )));
    }
    let content = content.strip_prefix('\u{FEFF}').filter(|_| encoding != Encoding::Utf8).unwrap_or(content);
    draft.change(path, base, |text| {
        if let Some(notebook) = documents::whole(path, text, content) {
            return Ok((notebook, ()));
        }
        // Endings of the caller's own are meant. Plain ones only say that it did not know the file's.
        let uses_crlf = text.matches("\r\n").count() * 2 > text.matches('\n').count();
        Ok((lines::with_ending(content, (uses_crlf && !content.contains('\r')).then_some("\r\n")).into_owned(), ()))
    })
}

fn edit_symbol(draft: &mut Draft, given: &str, action: Action, base: Option<&str>) -> Result<()> {
    let caller = draft.caller;
    let targets: Vec<(RelPath, String, bool)> = draft.query(|snapshot| {
        let found = (caller.find_symbol)(snapshot, given)?;
        let mut all = if matches!(action, Action::Delete) { rename::stand_ins(snapshot, found) } else { Vec::new() };
        all.push(found);
        // From the last, since an address counts the overloads before it.
        all.sort_by_key(|it| (snapshot.path(it.file), std::cmp::Reverse(it.id)));
        all.dedup();
        let target =
            |it: SymbolRef| (snapshot.path(it.file).clone(), symbols::address_of(snapshot, it), it.file == found.file);
        Ok(all.into_iter().map(target).collect())
    })??;
    for (path, address, is_home) in &targets {
        edit_at(draft, path, address, action, base.filter(|_| *is_home))?;
    }
    if targets.len() > 1 {
        draft.notes.push(format!("deleted {} with it", counted(targets.len() - 1, "declaration")));
    }
    Ok(())
}

fn edit_at(draft: &mut Draft, path: &RelPath, address: &str, action: Action, base: Option<&str>) -> Result<()> {
    let caller = draft.caller;
    let remarks = draft.change(path, base, |text| {
        let document =
            caller.workspace.requery(Asker::Agent, caller.cancelled, |it| it.document_of(path, text.clone()))?;
        match symbols::find_in(&document.facts, path, &SymbolPath::parse(address))[..] {
            [id] => documents::apply(&document, id, action),
            _ => Err(Code::NoMatch.because(format!("read {path} again; it has changed, and {address} with it"))),
        }
    })?;
    remarks.into_iter().for_each(|remark| draft.remark(path, remark));
    Ok(())
}
