//! Notes as Markdown, for a team to review and commit.
//!
//! Invariant: a note's text is quoted line by line, so nothing in it can pass for a heading or a field.

use super::{Anchor, Note, checked_id, checked_text};
use crate::base::refusal::{Code, Refusal, Result};

const FORMAT: u32 = 1;
const FORMAT_MARK: &str = "<!-- parsimon notes, format ";

pub fn write(notes: &[Note]) -> String {
    let mut page = format!("# Notes\n\n{FORMAT_MARK}{FORMAT} -->\n");
    for note in notes {
        let saved = jiff::Timestamp::from_second(note.saved).unwrap_or_default();
        page += &format!("\n## {}\n\n", note.id);
        note.text.lines().for_each(|line| page += &format!(">{}{line}\n", if line.is_empty() { "" } else { " " }));
        page += &format!("\n- id: {}\n- saved: {saved}\n", note.id);
        page.extend(note.branch.iter().map(|branch| format!("- branch: {branch}\n")));
        for anchor in &note.anchors {
            let data =
                serde_json::to_string(anchor).unwrap_or_default().replace('<', "\\u003c").replace('>', "\\u003e");
            let field = if anchor.cited { "cites" } else { "about" };
            page += &format!("- {field}: `{}` <!-- {data} -->\n", shown(anchor));
        }
    }
    page
}

pub fn is_export(page: &str) -> bool {
    page.contains(FORMAT_MARK)
}

fn shown(anchor: &Anchor) -> String {
    anchor.label().replace(['\n', '\r', '`'], "?")
}

/// A note as it stands in a file. Its `saved` is 0 and its `id` empty where the file gives none.
#[derive(Default)]
pub struct Written {
    pub note: Note,
    /// What a person wrote after `about:`, which has yet to be found in the code.
    pub unresolved: Vec<String>,
    /// Of its heading.
    pub line: usize,
}

pub fn at_line(line: usize, refusal: Refusal) -> Refusal {
    let cause = refusal.message.trim_end_matches("Nothing was saved.").trim_end_matches(['.', ' ']);
    refusal.code.because(format!("correct line {line}: {cause}. Nothing was imported."))
}

pub fn read(page: &str) -> Result<Vec<Written>> {
    let mut notes: Vec<Written> = Vec::new();
    for (number, line) in (1..).zip(page.lines()) {
        if let Some(format) = line.strip_prefix(FORMAT_MARK) {
            if format.trim_end_matches([' ', '-', '>']).parse().is_ok_and(|format: u32| format <= FORMAT) {
                continue;
            }
            return Err(
                Code::Failed.because(format!("upgrade parsimon; this release reads notes up to format {FORMAT}"))
            );
        }
        if line.starts_with("## ") {
            notes.push(Written { line: number, ..Written::default() });
        } else if let Some(written) = notes.last_mut() {
            written.take(line).map_err(|refusal| at_line(number, refusal))?;
        }
    }
    if notes.is_empty() && !is_export(page) {
        return Err(Code::BadArgument.because("start each note with a `## ` heading; the file has none"));
    }
    for Written { note, line, .. } in &mut notes {
        if note.text.trim().is_empty() {
            return Err(at_line(*line, Code::BadArgument.because("write the note's text below its heading")));
        }
        note.text = checked_text(&note.text).map_err(|refusal| at_line(*line, refusal))?;
    }
    Ok(notes)
}

impl Written {
    fn take(&mut self, line: &str) -> Result<()> {
        let note = &mut self.note;
        match line.strip_prefix("- ").and_then(|field| field.split_once(": ")).map(|(name, value)| (name, value.trim()))
        {
            Some(("id", id)) => note.id = checked_id(id)?.into(),
            Some(("branch", branch)) => note.branch = Some(crate::text::prefix(branch, 200).into()),
            Some(("saved", date)) => {
                let saved = date.parse().or_else(|_| format!("{date}T00:00Z").parse::<jiff::Timestamp>());
                note.saved =
                    saved.map_err(|_| Code::BadArgument.because("write a date such as 2026-01-31"))?.as_second();
            }
            Some((field @ ("about" | "cites"), value)) => {
                let (label, data) = value.rsplit_once("<!--").unwrap_or((value, ""));
                let label = label.trim().trim_matches('`');
                // A reviewer who changed the visible name means that one.
                match serde_json::from_str(data.trim_end_matches("-->")).ok().filter(|it| shown(it) == label) {
                    Some(anchor) => note.anchors.push(Anchor { cited: field == "cites", ..anchor }),
                    None => self.unresolved.push(label.into()),
                }
            }
            _ => {
                note.text += line.strip_prefix("> ").or(line.strip_prefix('>')).unwrap_or(line);
                note.text.push('\n');
            }
        }
        Ok(())
    }
}
