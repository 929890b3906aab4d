//! One edit after another, applied to the draft.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::content::Content;
use super::draft::Draft;
use super::matching::Tolerance;
use super::symbol::Action;
use super::{Caller, Edit, documents, lines, matching, refactor, rewrite, slips};
use crate::analysis::rename;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::SymbolRef;
use crate::syntax::model::Flags;
use crate::syntax::{Language, SymbolId};
use crate::text::{Encoding, Text, counted};
use crate::workspace::{Asker, Document, Snapshot};

pub fn apply(draft: &mut Draft, edit: &Edit, base: Option<&str>) -> Result<()> {
    match *edit {
        Edit::Text { path, old, new, all } => {
            let path = if old.is_empty() { draft.path(path) } else { draft.existing_path(path) }?;
            replace_text(draft, &path, old, new, all, base)
        }
        Edit::Content { path, content } => write_whole(draft, &draft.path(path)?, content, base),
        Edit::Symbol { ref symbol, action } => edit_symbol(draft, symbol, action, base),
        Edit::Within { ref symbol, old, new, all } => replace_within(draft, symbol, old, new, all, base),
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
    if draft.has_made_already(path, old, new) {
        draft.remark(path, "an earlier rename or move had made one of the edits");
        return Ok(());
    }
    let (places, tolerances) = draft.change(path, base, |text| {
        documents::replace(path, text, old, new, all).map(|it| (it.text, (it.places, it.tolerances)))
    })?;
    report_match(draft, path, &tolerances, all.then_some(places));
    Ok(())
}

/// As `replace_text`, in the lines of one symbol.
fn replace_within(draft: &mut Draft, given: &str, old: &str, new: &str, all: bool, base: Option<&str>) -> Result<()> {
    let caller = draft.caller;
    let (path, address) = draft.query(|snapshot| {
        (caller.find_symbol)(snapshot, given)
            .map(|it| (snapshot.path(it.file).clone(), symbols::address_of(snapshot, it)))
    })??;
    let (places, tolerances) = draft.change(&path, base, |text| {
        let (document, id) = find_again(caller, &path, text, &address)?;
        if document.language.is_some_and(Language::is_notebook) {
            return Err(Code::BadArgument.because("pass `old` and `new` with `path` alone; this is a notebook"));
        }
        let (first, last) = symbols::lines_of(text, symbols::full_span(text, document.facts.symbol(id)));
        let (start, end) = (text.line_start(first) as usize, text.line_start(last + 1) as usize);
        // Blank lines stand in for those above, so that a refusal gives the file's numbers.
        let above = lines::ending_at(text, start).unwrap_or("\n").repeat(first as usize - 1);
        let replaced = matching::replace(&path, &Text::new(above.clone() + &text[start..end]), old, new, all)?;
        let written = replaced.text.strip_prefix(&above).ok_or_else(|| {
            Code::NoMatch.because(format!("pass `old` and `new` with `path` alone; `old` starts above {address}"))
        })?;
        Ok(([&text[..start], written, &text[end..]].concat(), (replaced.places, replaced.tolerances)))
    })?;
    report_match(draft, &path, &tolerances, all.then_some(places));
    Ok(())
}

fn report_match(draft: &mut Draft, path: &RelPath, tolerances: &BTreeSet<Tolerance>, places: Option<usize>) {
    if !tolerances.is_empty() {
        let names: Vec<&str> = tolerances.iter().map(|tolerance| tolerance.name()).collect();
        draft.remark(path, format!("matched ignoring {}", names.join(", ")));
    }
    if let Some(places) = places {
        draft.count(path, places);
    }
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
    let force = draft.caller.force;
    draft.change(path, base, |text| {
        if !force {
            slips::check_nothing_is_elided(path, text, content)?;
        }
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
        let deletes = matches!(action, Action::Delete);
        let mut all = caller.find_alike(snapshot, given, |all| deletes && are_accessors(snapshot, all))?;
        let found = all[0];
        if !snapshot.facts(found.file).is_listed(found.id) {
            return Err(Code::BadArgument
                .because(format!("use `old` and `new`, or `rename`; `{given}` has no declaration of its own")));
        }
        if deletes {
            all.extend(rename::stand_ins(snapshot, found));
        }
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
        let (document, id) = find_again(caller, path, text, address)?;
        let (edited, mut remarks) = documents::apply(&document, id, action)?;
        if !matches!(action, Action::Delete) && edited != text[..] {
            let after = parsed(caller, path, &Arc::new(Text::new(edited.clone())))?;
            if matches!(action, Action::Replace(new) if !new.trim().is_empty()) && !caller.force {
                slips::check_nothing_is_elided(path, text, &edited)?;
                slips::check_it_declares(&document, id, &after)?;
            }
            remarks.extend(slips::doubled(&document, &after));
        }
        Ok((edited, remarks))
    })?;
    remarks.into_iter().for_each(|remark| draft.remark(path, remark));
    Ok(())
}

fn parsed(caller: &Caller, path: &RelPath, text: &Arc<Text>) -> Result<Document> {
    caller.workspace.requery(Asker::Agent, caller.cancelled, |it| it.document_of(path, text.clone()))
}

/// The symbol at `address`, in the text to which the edit applies.
fn find_again(caller: &Caller, path: &RelPath, text: &Arc<Text>, address: &str) -> Result<(Document, SymbolId)> {
    let document = parsed(caller, path, text)?;
    let found = symbols::find_in(&document.facts, path, &SymbolPath::parse(address));
    match found[..] {
        [id] => Ok((document, id)),
        _ => Err(Code::NoMatch.because(format!("read {path} again; it has changed, and {address} with it"))),
    }
}

/// Whether they are the getter and the setter of one property.
fn are_accessors(snapshot: &Snapshot, all: &[SymbolRef]) -> bool {
    let holder = |it: &SymbolRef| (it.file, symbols::symbol(snapshot, *it).parent);
    all.iter().all(|it| {
        let facts = snapshot.facts(it.file);
        let mut defs = facts.model.defs().zip(&facts.places);
        holder(it) == holder(&all[0])
            && defs.any(|((_, def), place)| place.symbol == Some(it.id) && def.flags.has(Flags::GETTER))
    })
}
