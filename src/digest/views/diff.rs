//! A unified diff: every file named, its changed lines while they fit, and generated files only counted.

use rustc_hash::FxHashMap;

use super::{Input, strays};
use crate::digest::{shorten, template};

/// What comes before the first file, such as a commit's message.
const MAX_PREAMBLE_LINES: usize = 40;

#[derive(Default)]
struct File<'a> {
    path: &'a str,
    /// What the headers say beyond the path, and any commit that follows the last hunk.
    remarks: Vec<&'a str>,
    trailer: Vec<&'a str>,
    /// Hunk headers, changes and context.
    lines: Vec<&'a str>,
}

pub fn digest(input: &Input) -> Option<String> {
    let (preamble, files) = parse(input)?;
    let has_generated = files.iter().any(|file| is_generated(file.path));
    if input.text.len() <= input.content_room() && !has_generated {
        return Some(input.text.to_owned());
    }
    let mut out: Vec<String> =
        preamble.iter().take(MAX_PREAMBLE_LINES).map(|line| shorten::line(line, 200).into()).collect();
    let mut first_with_change: FxHashMap<u64, usize> = FxHashMap::default();
    let mut repeats: Vec<Vec<&str>> = vec![Vec::new(); files.len()];
    let mut distinct: Vec<usize> = Vec::new();
    for (at, file) in files.iter().enumerate() {
        let changes = template::grouped(file.lines.iter().filter(|line| is_change(line)), |line| **line);
        let change = template::hash((changes.iter().map(|same| same[0]).collect::<Vec<_>>(), &file.remarks));
        match *first_with_change.entry(change).or_insert(at) {
            first if first != at && !changes.is_empty() && file.trailer.is_empty() => repeats[first].push(file.path),
            _ => distinct.push(at),
        }
    }
    let room = (input.content_room() * 3 / 2).min(input.room.most).saturating_sub(out.concat().len() + 200);
    // Small changes get their room first, since one line of a large rewrite says little.
    let mut by_size = distinct.clone();
    by_size.sort_by_cached_key(|&at| body(&files[at], 0).concat().len());
    let crowd = by_size.split_off(by_size.len().min((room / 120).max(1)));
    let mut left = room.saturating_sub(if crowd.is_empty() { 0 } else { room / 5 });
    let with_context: usize =
        by_size.iter().map(|&at| heading(&files[at]).len() + body(&files[at], 1).join("\n").len()).sum();
    let context = usize::from(with_context <= left);
    let mut sections: Vec<(usize, String)> = Vec::new();
    for (index, &at) in by_size.iter().enumerate() {
        let mut section = section(&files[at], context, left / (by_size.len() - index));
        if !repeats[at].is_empty() {
            section += &format!(
                "\n[the same change in {} more: {}]",
                repeats[at].len(),
                shorten::paths(&repeats[at], ", ", 400)
            );
        }
        left = left.saturating_sub(section.len() + 1);
        sections.push((at, section));
    }
    sections.sort();
    out.extend(sections.into_iter().map(|(_, section)| section));
    if !crowd.is_empty() {
        let paths: Vec<&str> =
            crowd.iter().flat_map(|&at| repeats[at].iter().copied().chain([files[at].path])).collect();
        out.push(format!("[also changed: {}]", shorten::paths(&paths, ", ", room / 6)));
    }
    let (added, removed) = files.iter().map(counts).fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    out.push(format!("[{}, +{added} -{removed}; left out most context]", crate::text::counted(files.len(), "file")));
    Some(out.join("\n"))
}

fn parse<'a>(input: &'a Input) -> Option<(Vec<&'a str>, Vec<File<'a>>)> {
    let lines: Vec<&str> = input.texts().collect();
    let (mut preamble, mut files) = (Vec::new(), Vec::<File>::new());
    for (at, &line) in lines.iter().enumerate() {
        let ahead = |distance: usize, start: &str| lines.get(at + distance).and_then(|line| line.strip_prefix(start));
        let new_name = ahead(1, "+++ ").filter(|_| line.starts_with("--- ") && ahead(2, "@@").is_some());
        if let Some(paths) = line.strip_prefix("diff --git ").or_else(|| line.strip_prefix("diff --cc ")) {
            files.push(File { path: paths.rsplit(" b/").next().unwrap_or(paths), ..File::default() });
        } else if let Some(name) = new_name.filter(|_| files.last().is_none_or(|file| !file.lines.is_empty())) {
            files.push(File { path: name.split('\t').next().unwrap_or(name), ..File::default() });
        } else if let Some(file) = files.last_mut() {
            let in_hunk = !file.lines.is_empty()
                && file.trailer.is_empty()
                && (line.is_empty() || line.starts_with([' ', '+', '-', '\\']));
            if in_hunk || line.starts_with("@@") {
                file.lines.push(line);
            } else if !file.lines.is_empty() {
                file.trailer.extend(Some(line).filter(|line| !line.starts_with("diff ")));
            } else if !["index ", "--- ", "+++ ", "similarity ", "rename to "]
                .iter()
                .any(|start| line.starts_with(start))
            {
                file.remarks.push(line);
            }
        } else if !line.trim().is_empty() {
            preamble.push(line);
        }
    }
    let is_commit = preamble.first().is_some_and(|line| line.starts_with("commit "));
    let in_hunks: usize = files.iter().map(|file| file.lines.len() + 4).sum();
    (in_hunks * 2 > lines.len() && (is_commit || preamble.len() <= MAX_PREAMBLE_LINES)).then_some((preamble, files))
}

fn is_generated(path: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        ".lock",
        "-lock.json",
        "-lock.yaml",
        "shrinkwrap.json",
        "go.sum",
        ".min.js",
        ".min.css",
        ".js.map",
        ".pb.go",
        "_pb2.py",
    ];
    ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn is_change(line: &str) -> bool {
    line.starts_with(['+', '-']) || line.starts_with(" +") || line.starts_with(" -")
}

fn counts(file: &File) -> (usize, usize) {
    let count = |sign: char| file.lines.iter().filter(|line| line.starts_with(sign)).count();
    (count('+'), count('-'))
}

fn heading(file: &File) -> String {
    let (added, removed) = counts(file);
    let generated = is_generated(file.path).then_some("generated, left out");
    let remarks: String = file
        .remarks
        .iter()
        .copied()
        .chain(generated)
        .take(4)
        .map(|remark| format!(", {}", shorten::line(remark, 160)))
        .collect();
    format!("=== {} (+{added} -{removed}{remarks})", file.path)
}

fn body(file: &File, context: usize) -> Vec<String> {
    let lines = if is_generated(file.path) { &[] } else { &file.lines[..] };
    let is_near = |at: usize| {
        lines[at.saturating_sub(context)..lines.len().min(at + context + 1)].iter().any(|line| is_change(line))
    };
    let is_shown = |at: &usize| lines[*at].starts_with("@@") || (is_near(*at) && !lines[*at].trim().is_empty());
    (0..lines.len()).filter(is_shown).map(|at| shorten::line(lines[at], 200).into()).collect()
}

/// A file within `room`. When its changes do not fit, the small hunks go first and the large ones keep their start.
fn section(file: &File, context: usize, room: usize) -> String {
    let body = body(file, context);
    let hunks: Vec<&[String]> = body.chunk_by(|_, next| !next.starts_with("@@")).collect();
    // Hunks that differ only in their numbers are the bulk of a mechanical change.
    let shape = |hunk: &[String]| template::without_numbers(&hunk[1..].concat());
    let mut order: Vec<(usize, usize)> = Vec::new();
    for alike in template::grouped(0..hunks.len(), |&at| shape(hunks[at])) {
        order.extend(
            alike
                .iter()
                .enumerate()
                .flat_map(|(nth, &at)| (0..hunks[at].len()).map(move |line| (at, line + nth.min(9) * 8))),
        );
    }
    let mut next_line: Vec<usize> =
        hunks.iter().scan(0, |next, hunk| Some(std::mem::replace(next, *next + hunk.len()))).collect();

    order.sort_by_key(|&(at, depth)| (depth / 8, at, depth));
    let by_merit = order.iter().map(|&(at, _)| {
        next_line[at] += 1;
        next_line[at] - 1
    });
    let mut out = vec![heading(file)];
    let shown = super::fitting(by_merit, |at| body[at].len() + 1, room.saturating_sub(out[0].len()));
    let mut next = 0;
    for at in shown.into_iter().chain([body.len()]) {
        let skipped = body[next..at].iter().filter(|line| is_change(line)).count();
        out.extend((skipped > 0).then(|| format!("… {}", crate::text::counted(skipped, "changed line"))));
        out.extend(body.get(at).cloned());
        next = at + 1;
    }
    out.extend(strays(file.trailer.clone()));
    out.join("\n")
}
