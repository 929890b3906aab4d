//! Reading a receipt for `read`: whole, by line range, or filtered. It streams, since a receipt can hold gigabytes.

use std::collections::BTreeSet;
use std::io::{BufRead, Read};
use std::ops::RangeInclusive;

use regex::{Regex, RegexBuilder};

use crate::base::refusal::{Code, OrFail, Result};
use crate::digest::{self, Relevance};
use crate::store::receipts;
use crate::text::{self, counted};
use crate::tools::notation::parse_range;

pub const PREFIX: &str = "receipt:";
/// A longer line is read in pieces, each under the line's number.
const PIECE_BYTES: u64 = 1 << 20;
/// A part, which BM25 ranks, is this many lines or bytes, whichever is less.
const PART_LINES: usize = 4;
const PART_BYTES: usize = 1000;
const MAX_PARTS: usize = 12;
/// How much of a long line is shown around a match.
const WINDOW_BYTES: usize = 400;

pub struct Request<'a> {
    /// `receipt:ID` or `receipt:ID:10-40`.
    pub target: &'a str,
    pub query: Option<&'a str>,
    /// Whether colour and redraws stay in.
    pub is_raw: bool,
    pub max_bytes: usize,
}

pub struct Excerpt {
    /// `receipt:ID`.
    pub name: String,
    pub text: String,
    /// The lines that were asked for, and how many the receipt has.
    pub range: RangeInclusive<u32>,
    pub lines: u32,
    pub note: Option<String>,
}

pub fn read(request: &Request) -> Result<Excerpt> {
    let rest = request.target.strip_prefix(PREFIX).unwrap_or(request.target);
    let (id, range) = rest.split_once(':').map_or((rest, None), |(id, range)| (id, Some(range)));
    let (first, last) = range.map_or(Some((1, u32::MAX)), parse_range).ok_or_else(|| {
        Code::BadArgument.because(format!("pass a range such as receipt:{id}:10-40, with lines counted from 1"))
    })?;
    let receipt = Receipt { id, range: first..=last, is_raw: request.is_raw && request.query.is_none() };
    let mut text = String::new();
    let (lines, note) = match request.query {
        Some(query) => receipt.filter(query, request.max_bytes, &mut text)?,
        None => {
            let mut first_left_out = None;
            let lines = receipt.scan(|number, line| {
                if text.len() < request.max_bytes {
                    text.push_str(line);
                } else {
                    first_left_out.get_or_insert(number);
                }
            })?;
            (lines, first_left_out.map(|_| "too long for one answer".to_owned()))
        }
    };
    if first > lines.max(1) {
        return Err(Code::BadArgument.because(format!("pass a range within receipt:{id}:1-{lines}")));
    }
    Ok(Excerpt { name: format!("{PREFIX}{id}"), text, range: first..=lines.min(last), lines, note })
}

struct Receipt<'a> {
    id: &'a str,
    range: RangeInclusive<u32>,
    is_raw: bool,
}

impl Receipt<'_> {
    /// Visits the lines in range, with their endings, and returns how many lines there are in all.
    fn scan(&self, mut visit: impl FnMut(u32, &str)) -> Result<u32> {
        let mut reader = receipts::open(self.id)?;
        let (mut number, mut is_line_open) = (0u32, false);
        let mut piece = Vec::new();
        loop {
            piece.clear();
            let read = (&mut reader).take(PIECE_BYTES).read_until(b'\n', &mut piece);
            if read.or_fail(format_args!("read receipt {}", self.id))? == 0 {
                return Ok(number);
            }
            number = number.saturating_add(u32::from(!is_line_open));
            is_line_open = !piece.ends_with(b"\n");
            if !self.range.contains(&number) {
                continue;
            }
            let line = text::decode(&piece)
                .filter(|_| !is_line_open)
                .map_or_else(|| String::from_utf8_lossy(&piece), |(line, _)| line);
            match line.strip_suffix('\n').filter(|_| !self.is_raw).map(digest::plain_line) {
                Some(std::borrow::Cow::Owned(plain)) => visit(number, &(plain + "\n")),
                _ => visit(number, &line),
            }
        }
    }

    /// The lines that match `query` as a regex or as text, else the parts that are nearest to its words.
    fn filter(&self, query: &str, max_bytes: usize, text: &mut String) -> Result<(u32, Option<String>)> {
        let compile = |it: &str| RegexBuilder::new(it).case_insensitive(!query.contains(char::is_uppercase)).build();
        let literal = Some(regex::escape(query)).filter(|literal| literal != query);
        for pattern in [query].into_iter().chain(literal.as_deref()).flat_map(compile) {
            let mut matches = 0;
            let lines = self.scan(|number, line| {
                let line = line.trim_end_matches('\n');
                matches += usize::from(pattern.is_match(line));
                if text.len() < max_bytes {
                    windows(line, &pattern).for_each(|window| *text += &format!("{number}: {window}\n"));
                }
            })?;
            if matches > 0 {
                return Ok((lines, Some(format!("{} with a match", counted(matches, "line")))));
            }
        }
        let mut relevance = Relevance::to(query);
        self.scan_parts(|_, part| relevance.add(part))?;
        let best: BTreeSet<usize> = relevance.best().into_iter().take(MAX_PARTS).collect();
        let mut index = 0;
        let lines = self.scan_parts(|first, part| {
            if best.contains(&index) {
                (first..).zip(part.lines()).for_each(|(number, line)| *text += &format!("{number}: {line}\n"));
            }
            index += 1;
        })?;
        let note = match best.len() {
            0 => "nothing matches the query: try fewer or other words".to_owned(),
            count => format!("no line matches, so the {} nearest to the query", counted(count, "part")),
        };
        Ok((lines, Some(note)))
    }

    /// Visits each part with the number of its first line.
    fn scan_parts(&self, mut visit: impl FnMut(u32, &str)) -> Result<u32> {
        let (mut part, mut first, mut count) = (String::new(), 0, 0);
        let lines = self.scan(|number, mut line| {
            while !line.is_empty() {
                let piece = text::prefix(line, PART_BYTES);
                line = &line[piece.len()..];
                first = if part.is_empty() { number } else { first };
                part.push_str(piece);
                count += 1;
                if count == PART_LINES || part.len() >= PART_BYTES - 4 {
                    visit(first, &std::mem::take(&mut part));
                    count = 0;
                }
            }
        })?;
        visit(first, &part);
        Ok(lines)
    }
}

/// A matching line whole, or of a long one the text around its first matches.
fn windows<'a>(line: &'a str, pattern: &'a Regex) -> impl Iterator<Item = String> + 'a {
    let mut shown_until = None;
    let windows = pattern.find_iter(line).filter_map(move |found| {
        if shown_until.is_some_and(|end| found.start() < end || end == line.len()) {
            return None;
        }
        let reach = if line.len() <= WINDOW_BYTES * 2 { line.len() } else { WINDOW_BYTES / 2 };
        let start = line.floor_char_boundary(found.start().saturating_sub(reach));
        let end = line.ceil_char_boundary(found.end().min(found.start() + WINDOW_BYTES * 4) + reach);
        shown_until = Some(end);
        Some([if start > 0 { "…" } else { "" }, &line[start..end], if end < line.len() { "…" } else { "" }].concat())
    });
    windows.take(20)
}
