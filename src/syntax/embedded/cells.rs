//! A notebook as the plain text of its cells, and back.
//!
//! Each cell follows a line such as `# %% cell 2, markdown`. Blank lines stand in for outputs and metadata, so that in a
//! notebook as Jupyter writes it, every line of a cell has the number that it has in the file.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use serde_json::json;

use super::notebook::{Cell, Notebook};
use crate::syntax::Language;
use crate::text::{ContentHash, Span, Text, counted, margin};

const MARK: &str = "# %%";

pub struct Cells {
    pub text: String,
    /// For each character of a cell, its offset in the file and in `text`.
    places: Vec<(u32, u32)>,
    notebook: Notebook,
    /// The line before each cell.
    headings: Vec<String>,
}

impl Cells {
    /// `None` for a text that is not a notebook.
    pub fn of(file: &Text) -> Option<Cells> {
        let notebook = Notebook::read(file)?;
        let (mut text, mut places, mut headings, mut line) = (String::new(), Vec::new(), Vec::new(), 1);
        for (number, cell) in (1..).zip(&notebook.cells) {
            let first = file.line_of(cell.letters.first().map_or(cell.source.end as u32, |&(at, _)| at));
            let padding = first.saturating_sub(line + 1);
            let heading = heading(number, cell);
            text.extend(["\n".repeat(padding as usize).as_str(), &heading, "\n"]);
            line += padding + 1;
            for &(at, letter) in &cell.letters {
                places.push((at, text.len() as u32));
                text.push(letter);
                line += u32::from(letter == '\n');
            }
            places.push((cell.source.end as u32, text.len() as u32));
            if !text.ends_with('\n') {
                text.push('\n');
                line += 1;
            }
            headings.push(heading);
        }
        Some(Cells { text, places, notebook, headings })
    }

    /// Where a span of the file lies in `text`.
    pub fn span(&self, in_file: Span) -> Span {
        let place = |offset: u32| {
            let next = self.places.get(self.places.partition_point(|&(at, _)| at < offset));
            next.map_or(self.text.len() as u32, |&(_, at)| at)
        };
        // The parser was shown `\"\"\"` as three quotes and three blanks, so what it ended there ends too soon.
        let (before, after) = self.text.split_at(place(in_file.end) as usize);
        let is_cut = before.ends_with('"') && after.starts_with('"');
        let rest = if is_cut { after.len() - after.trim_start_matches('"').len() } else { 0 };
        Span { start: place(in_file.start), end: (before.len() + rest) as u32 }
    }

    /// The notebook in which the cells read as `edited`. A heading that is gone takes its cell along, and a new one
    /// starts a cell. Outputs, metadata and untouched cells keep their bytes.
    pub fn written_to(&self, file: &str, edited: &str) -> String {
        let cells = &self.notebook.cells;
        let sources: Vec<String> = cells.iter().map(Cell::text).collect();
        let inner_marks: HashSet<&str> = sources.iter().flat_map(|it| it.lines()).filter(|it| is_heading(it)).collect();
        let mut parts: Vec<(&str, String)> = vec![("", String::new())];
        for line in edited.split_inclusive('\n') {
            let bare = line.trim_end_matches(['\r', '\n']);
            match parts.last_mut() {
                Some((_, source)) if !is_heading(bare) || inner_marks.contains(bare) => *source += line,
                _ => parts.push((bare, String::new())),
            }
        }
        parts.retain(|(heading, source)| !heading.is_empty() || !source.trim().is_empty());
        let (layout, mut taken) = (Layout::of(file, &self.notebook), HashSet::new());
        let mut write = |(index, (heading, source)): (usize, &(&str, String))| {
            let source = source.trim_end_matches(['\r', '\n']);
            let Some(old) = self.cell_under(heading).filter(|&old| taken.insert(old)) else {
                let id = self.notebook.has_ids.then(|| ContentHash::of(format!("{file}{index}")).digest());
                return layout.new_cell(heading, source, id);
            };
            let Cell { whole, source: place, .. } = &cells[old];
            if source == sources[old].trim_end_matches(['\r', '\n']) {
                return file[whole.clone()].to_owned();
            }
            let written = if file[place.clone()].starts_with('"') {
                json!(source).to_string()
            } else {
                layout.indented(&json!(source.split_inclusive('\n').collect::<Vec<_>>()), 3)
            };
            [&file[whole.start..place.start], &written, &file[place.end..whole.end]].concat()
        };
        let written: Vec<String> = parts.iter().enumerate().map(&mut write).collect();
        let (replaced, list): (Range<usize>, _) = match (cells.first(), cells.last()) {
            (Some(first), Some(last)) if !written.is_empty() => (first.whole.start..last.whole.end, ["", ""]),
            _ => (self.notebook.list.clone(), ["[", "]"]),
        };
        let between = match &cells[..] {
            [first, second, ..] => file[first.whole.end..second.whole.start].to_owned(),
            _ => format!(",{}", layout.line_break(2)),
        };
        [&file[..replaced.start], list[0], &written.join(&between), list[1], &file[replaced.end..]].concat()
    }

    fn cell_under(&self, heading: &str) -> Option<usize> {
        let number = heading.strip_prefix(MARK)?.strip_prefix(" cell ")?.split(',').next()?;
        let index = number.parse::<usize>().ok()?.checked_sub(1)?;
        self.headings.get(index).filter(|old| kind_under(old) == kind_under(heading)).map(|_| index)
    }
}

/// The text in which to look for a file's words. In a notebook's JSON, `\tname` is the word `tname`, and outputs are noise.
pub fn searchable(language: Option<Language>, text: &str) -> Cow<'_, str> {
    let cells = language.filter(|it| it.is_notebook()).and_then(|_| Cells::of(&Text::new(text)));
    cells.map_or(text.into(), |cells| cells.text.into())
}

fn heading(number: usize, cell: &Cell) -> String {
    match (cell.kind.as_str(), cell.outputs) {
        ("code", 0) => format!("{MARK} cell {number}"),
        ("code", outputs) => format!("{MARK} cell {number}, {} not shown", counted(outputs, "output")),
        (kind, _) => format!("{MARK} cell {number}, {}", if kind == "markdown" { kind } else { "raw" }),
    }
}

pub fn is_heading(line: &str) -> bool {
    line.starts_with(MARK)
}

fn kind_under(heading: &str) -> &'static str {
    ["markdown", "raw"].into_iter().find(|kind| heading.trim_end_matches([']', ' ']).ends_with(kind)).unwrap_or("code")
}

/// The lines of a text of cells, counted from 0, without the blank ones that stand in for outputs.
pub fn unpadded(text: &str) -> Vec<(u32, &str)> {
    let mut lines: Vec<(u32, &str)> = Vec::new();
    for (index, line) in (0..).zip(text.split_inclusive('\n')) {
        while is_heading(line) && lines.pop_if(|(_, last)| *last == "\n").is_some() {}
        lines.push((index, line));
    }
    while lines.pop_if(|(_, last)| *last == "\n").is_some() {}
    lines
}

/// How the file's JSON is laid out.
struct Layout<'a> {
    /// Empty for a file on one line.
    ending: &'a str,
    indent: &'a str,
}

impl<'a> Layout<'a> {
    fn of(file: &'a str, notebook: &Notebook) -> Layout<'a> {
        let Some((above, line)) = file[..notebook.list.start].rsplit_once('\n') else {
            return Layout { ending: "", indent: "" };
        };
        let ending = if above.ends_with('\r') { "\r\n" } else { "\n" };
        Layout { ending, indent: margin(line) }
    }

    fn line_break(&self, depth: usize) -> String {
        [self.ending, &self.indent.repeat(depth)].concat()
    }

    fn indented(&self, value: &serde_json::Value, depth: usize) -> String {
        let pretty = serde_json::to_string_pretty(value).unwrap_or_default();
        let line = |(index, line): (usize, &str)| {
            let level = margin(line).len() / 2;
            if index == 0 { line.to_owned() } else { self.line_break(depth + level) + line.trim_start() }
        };
        pretty.lines().enumerate().map(line).collect()
    }

    fn new_cell(&self, heading: &str, source: &str, id: Option<String>) -> String {
        let kind = kind_under(heading);
        let source: Vec<&str> = source.split_inclusive('\n').collect();
        let mut cell = json!({"cell_type": kind, "execution_count": null, "id": id, "metadata": {}, "outputs": [], "source": source});
        if let Some(fields) = cell.as_object_mut() {
            fields.retain(|key, _| match key.as_str() {
                "execution_count" | "outputs" => kind == "code",
                "id" => id.is_some(),
                _ => true,
            });
        }
        self.indented(&cell, 2)
    }
}
