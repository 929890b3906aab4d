//! Where the person is, what they have open, and what they edited last.

use serde::Serialize;

use super::NO_EDITOR;
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::text::tokens::{Budget, Page};
use crate::tools::{Answer, Context};
use crate::workspace::{Asker, Attached, Document, Focus, Snapshot};

const EDITED_SYMBOLS: usize = 5;
const LISTED_FILES: usize = 30;
const MAX_LINE_BYTES: usize = 400;

#[derive(Serialize)]
pub struct State {
    /// The one that the person used last comes first.
    editors: Vec<Editor>,
}

#[derive(Serialize)]
struct Editor {
    name: String,
    /// Whether the editor reports its cursor. If not, `active` is where it last edited or asked.
    reports_cursor: bool,
    active: Option<Active>,
    /// The active file is outside the root, or holds secrets.
    active_is_hidden: bool,
    open: Vec<RelPath>,
    unsaved: Vec<RelPath>,
    last_edited: Vec<String>,
}

#[derive(Serialize)]
struct Active {
    path: RelPath,
    line: Option<u32>,
    /// In characters, from 1.
    column: Option<usize>,
    symbol: Option<String>,
    /// The cursor's line.
    text: Option<String>,
    selection: Option<Selection>,
}

#[derive(Serialize)]
struct Selection {
    line: u32,
    end_line: u32,
    text: String,
}

pub fn collect(context: &Context) -> Result<State> {
    let (workspace, mut buffers) = (context.workspace, context.workspace.buffers());
    buffers.retain(|buffer| workspace.shows_agents(&buffer.path));
    let describe = |editor: &Attached| {
        let own = || buffers.iter().filter(|buffer| buffer.editor == editor.id);
        let focus = editor.presence.focus.as_ref().filter(|focus| workspace.shows_agents(&focus.path));
        let is_open = |path: &RelPath| own().any(|buffer| buffer.path == *path);
        let typed_at: Vec<_> =
            editor.presence.typed_at.iter().filter(|(path, _)| workspace.shows_agents(path)).collect();
        let ask = |snapshot: &Snapshot| {
            let mut last_edited = Vec::new();
            for (path, offset) in &typed_at {
                let address = snapshot.document(path).ok().and_then(|document| enclosing(&document, *offset));
                last_edited.extend(address.filter(|address| !last_edited.contains(address)));
            }
            last_edited.truncate(EDITED_SYMBOLS);
            Editor {
                name: editor.link.name(),
                reports_cursor: editor.link.has_extension(),
                active: focus
                    .map(|focus| active(focus, snapshot.document(&focus.path).ok().filter(|_| is_open(&focus.path)))),
                active_is_hidden: focus.is_none() && editor.presence.focus.is_some(),
                open: own().map(|buffer| buffer.path.clone()).collect(),
                unsaved: own().filter(|buffer| buffer.unsaved).map(|buffer| buffer.path.clone()).collect(),
                last_edited,
            }
        };
        // It fails for an editor that has just left.
        workspace.query(Asker::Editor(editor.id), &|| context.control.is_cancelled(), ask).ok()
    };
    Ok(State { editors: workspace.editors().iter().filter_map(describe).collect() })
}

fn enclosing(document: &Document, offset: u32) -> Option<String> {
    Some(symbols::address(&document.path, &document.facts, document.facts.enclosing(offset)?))
}

fn active(focus: &Focus, document: Option<Document>) -> Active {
    let path = focus.path.clone();
    let Some((cursor, document)) = focus.cursor.zip(document) else {
        return Active { path, line: None, column: None, symbol: None, text: None, selection: None };
    };
    let (text, selected) = (&document.text, document.text.slice(focus.selection));
    let (line, (first, last)) = (text.line_of(cursor), symbols::lines_of(text, focus.selection));
    // A selection of whole lines starts in the indentation, and a cursor may stand just past a symbol's end.
    let start = focus.selection.start + (selected.len() - selected.trim_start().len()) as u32;
    let is_at_end = selected.is_empty()
        && text.get(start as usize..).is_some_and(|rest| rest.is_empty() || rest.starts_with(['\r', '\n']));
    let start = if is_at_end && start > text.line_start(line) { start - 1 } else { start };
    Active {
        path,
        line: Some(line),
        column: text.get(text.line_start(line) as usize..cursor as usize).map(|before| before.chars().count() + 1),
        symbol: enclosing(&document, start),
        text: Some(crate::text::prefix(text.line(line), MAX_LINE_BYTES).to_owned()),
        selection: (!selected.is_empty()).then(|| Selection { line: first, end_line: last, text: selected.to_owned() }),
    }
}

fn listed(title: &str, names: &[impl ToString]) -> Option<String> {
    let more = names.len().checked_sub(LISTED_FILES + 1).map(|rest| format!("… {} more", rest + 1));
    let shown: Vec<String> = names.iter().take(LISTED_FILES).map(ToString::to_string).chain(more).collect();
    (!shown.is_empty()).then(|| format!("{title}: {}", shown.join(", ")))
}

impl Editor {
    fn headline(&self) -> String {
        let Some(Active { path, line, column, symbol, .. }) = &self.active else {
            let file = if self.active_is_hidden { "a file that agents are not shown" } else { "no file is active" };
            return format!("{}: {file}", self.name);
        };
        let cursor = line.zip(*column).map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
        let symbol = symbol.as_ref().map(|symbol| format!(" in {symbol}")).unwrap_or_default();
        let doubt = if self.reports_cursor { "" } else { " (its last edit or request; it reports no cursor)" };
        format!("{}: {path}{cursor}{symbol}{doubt}", self.name)
    }
}

impl Answer for State {
    fn render(&self, budget: Budget) -> String {
        if self.editors.is_empty() {
            return NO_EDITOR.into();
        }
        let mut page = Page::new(budget, 25);
        for editor in &self.editors {
            let saved: Vec<_> = editor.open.iter().filter(|path| !editor.unsaved.contains(path)).collect();
            let open = if editor.unsaved.is_empty() { "open" } else { "also open" };
            let lists =
                [listed("unsaved", &editor.unsaved), listed(open, &saved), listed("last edited", &editor.last_edited)];
            let mut lines: Vec<String> =
                std::iter::once(editor.headline()).chain(lists.into_iter().flatten()).collect();
            let mut rest = "raise `budget`".to_owned();
            match &editor.active {
                Some(Active { path, selection: Some(Selection { line, end_line, text }), .. }) => {
                    rest = format!("read {path}:{line}-{end_line}");
                    lines.push(format!("selected, {path}:{line}-{end_line}:"));
                    lines.extend((*line..).zip(text.lines()).map(|(number, text)| format!("{number} {text}")));
                }
                Some(Active { line: Some(line), text: Some(text), .. }) if !text.trim().is_empty() => {
                    lines.insert(1, format!("{line} {text}"));
                }
                _ => {}
            }
            if !lines.iter().all(|line| page.push(line)) {
                page.note(&format!("… cut: {rest}"));
                break;
            }
        }
        page.finish()
    }
}
