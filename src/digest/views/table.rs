//! Tables, aligned or delimited: the header, the first and last rows, the rows that stand out, and each column's spread.

use super::{Input, fitting, strays};
use crate::digest::outliers::{self, Cell};
use crate::digest::rules::View;
use crate::digest::template::{self, grouped};
use crate::digest::wording::{self, Tone};
use crate::digest::{relevance, shorten};

const MIN_ROWS: usize = 10;

pub fn digest(input: &Input) -> Option<String> {
    let lines: Vec<&str> = input.texts().filter(|line| line.contains(char::is_alphanumeric)).collect();
    let splitters: [fn(&str) -> Vec<&str>; 5] = [
        |line| line.split('\t').collect(),
        |line| line.trim().trim_matches(['|', '│']).split(['|', '│']).map(str::trim).collect(),
        comma_separated,
        |line| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect(),
        |line| line.split_ascii_whitespace().collect(),
    ];
    let is_named = input.named.contains(&View::Table);
    let (start, names, split) = splitters.iter().enumerate().find_map(|(nth, split)| {
        let (is_aligned, is_by_words) = (nth >= 3, nth == 4);
        (0..lines.len().saturating_sub(MIN_ROWS).min(3)).find_map(|start| {
            let names = split(lines[start]);
            let is_header = names.iter().all(|name| name.len() < 40 && template::measure(name).is_none())
                && (!is_aligned
                    || names.iter().all(|name| !name.starts_with(char::is_lowercase) && !name.contains(':')))
                && (!is_by_words || !lines[start].contains(char::is_lowercase));
            let fits = |cells: usize| {
                if is_by_words { cells >= names.len() } else { cells.abs_diff(names.len()) <= usize::from(is_aligned) }
            };
            let sample = || lines[start + 1..].iter().take(200);
            let is_regular = || {
                sample().filter(|line| split(line).len() >= 2 && fits(split(line).len())).count() * 10
                    >= sample().count() * 9
            };
            let is_wide = names.len() >= if is_aligned && !is_named { 3 } else { 2 };
            (is_wide && (is_header || (nth == 0 && is_named)) && is_regular()).then_some((start, names, split))
        })
    })?;
    let rows = &lines[start + 1..];
    let text = |at: usize| shorten::line(&shorten::squeezed(rows[at]), 260).into_owned();
    let mut out = strays(lines[..start].to_vec());
    out.push(shorten::line(&shorten::squeezed(lines[start]), 400).into_owned());
    if fitting(0..rows.len(), |at| text(at).len() + 1, input.content_room() * 2 / 3).len() == rows.len() {
        out.extend((0..rows.len()).map(text));
        return Some(out.join("\n"));
    }
    let cells = rows.iter().enumerate().flat_map(|(row, line)| {
        split(line).into_iter().take(names.len().min(40)).enumerate().map(move |(column, value)| Cell {
            row,
            column,
            value,
            weight: 1,
        })
    });
    let survey = outliers::survey(cells, rows.len());
    let troubled =
        grouped((0..rows.len()).filter(|&at| wording::tone(rows[at]).0 != Tone::Calm), |&at| template::kind(rows[at]));
    let order = (0..3)
        .chain(rows.len() - 2..rows.len())
        .chain(relevance::nearest(input.query, rows).into_iter().take(20))
        .chain(troubled.iter().map(|same| same[0]).take(20))
        .chain(survey.odd_rows().take(16))
        .chain(troubled.iter().flatten().copied())
        .chain(if input.room.aim == input.room.most { 0..rows.len() } else { 0..8 });
    let shown = fitting(order, |at| text(at).len() + 1, input.content_room() * 4 / 5);
    out.extend(shown.iter().map(|&at| text(at)));
    let spreads: Vec<String> =
        survey.columns.iter().map(|(column, spread)| format!("{}: {}", names[*column], spread.describe())).collect();
    let spreads = shorten::list(&spreads, "; ", input.content_room() / 8);
    out.push(format!(
        "[{} of {} rows: the first, the last and those that stand out. {spreads}]",
        shown.len(),
        rows.len()
    ));
    Some(out.join("\n"))
}

fn comma_separated(line: &str) -> Vec<&str> {
    let mut in_quotes = false;
    let is_separator = move |c: char| {
        in_quotes ^= c == '"';
        c == ',' && !in_quotes
    };
    // A comma that a space follows is more likely a sentence's.
    if line.matches(", ").count() == line.matches(',').count() {
        vec![line]
    } else {
        line.split(is_separator).collect()
    }
}
