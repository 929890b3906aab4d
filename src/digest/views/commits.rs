//! A git log: the newest commits with their messages and files, and a line for each of the next.

use super::{Input, fitting};
use crate::digest::rules::View;
use crate::digest::{relevance, shorten};

const DETAILED: usize = 3;

#[derive(Default)]
struct Commit<'a> {
    id: &'a str,
    refs: &'a str,
    author: &'a str,
    date: String,
    is_merge: bool,
    message: Vec<&'a str>,
    files: Vec<&'a str>,
}

pub fn digest(input: &Input) -> Option<String> {
    let commits = parse(input).or_else(|| parse_one_line_each(input)).filter(|commits| commits.len() > 1)?;
    let has_patches = input.text.contains("\ndiff --git ");
    if has_patches && commits.len() <= 5 {
        return None;
    }
    let describe = |at: usize| {
        let commit = &commits[at];
        let merge = if commit.is_merge { "(merge)" } else { "" };
        let author = if at > 0 && commits[at - 1].author == commit.author { "" } else { commit.author };
        let subject = shorten::line(commit.message.first().unwrap_or(&""), 160);
        let by = if author.is_empty() { String::new() } else { format!("<{author}>") };
        let parts = [crate::text::prefix(commit.id, 10), &commit.date, commit.refs, merge, &subject, &by];
        let mut text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
        if at < DETAILED {
            let body = commit.message.get(1..).unwrap_or_default().join(" ");
            for detail in [shorten::line(&body, 240).into_owned(), shorten::paths(&commit.files, ", ", 160)] {
                text.extend((!detail.is_empty()).then(|| format!("\n  {detail}")));
            }
        }
        text
    };
    let asked = relevance::nearest(input.query, commits.iter().map(|commit| commit.message.join(" ")));
    let is_landmark = |at: &usize| {
        let message = &commits[*at].message;
        !commits[*at].refs.is_empty()
            || message.iter().any(|line| line.starts_with("Revert") || line.starts_with("BREAKING"))
    };
    let order = (0..commits.len().min(10))
        .chain(asked.into_iter().take(10))
        .chain((0..commits.len()).filter(is_landmark).take(6));
    let shown = fitting(
        order.chain([commits.len() - 1]).chain(0..commits.len()),
        |at| describe(at).len() + 1,
        input.content_room() * 2 / 3,
    );
    let mut out = Vec::new();
    for (index, &at) in shown.iter().enumerate() {
        let skipped = at - index.checked_sub(1).map_or(0, |before| shown[before] + 1);
        out.extend((skipped > 0).then(|| format!("… {skipped} more")));
        out.push(describe(at));
    }
    let rest = if has_patches { "patches, bodies" } else { "bodies" };
    out.push(format!("[{} of {} commits; left out most {rest} and file lists]", shown.len(), commits.len()));
    Some(out.join("\n"))
}

fn is_id(word: &str) -> bool {
    word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn parse<'a>(input: &'a Input) -> Option<Vec<Commit<'a>>> {
    let mut commits: Vec<Commit> = Vec::new();
    for line in input.texts() {
        let header = line.strip_prefix("commit ").map(|rest| rest.split_once(' ').unwrap_or((rest, "")));
        if let Some((id, refs)) = header.filter(|(id, _)| is_id(id)) {
            commits.push(Commit { id, refs, ..Commit::default() });
            continue;
        }
        let commit = commits.last_mut()?;
        if let Some(path) = line.strip_prefix("diff --git ").and_then(|paths| paths.rsplit(" b/").next()) {
            commit.files.push(path);
        } else if let Some(author) = line.strip_prefix("Author:") {
            commit.author = author.split('<').next().unwrap_or("").trim();
        } else if let Some(date) = line.strip_prefix("Date:") {
            let parsed = jiff::civil::DateTime::strptime("%a %b %e %T %Y %z", date.trim());
            commit.date = parsed.map_or_else(|_| date.trim().to_owned(), |parsed| parsed.date().to_string());
        } else if line.starts_with("    ") && commit.files.is_empty() {
            commit.message.extend(Some(line.trim()).filter(|line| !line.is_empty()));
        } else if line.starts_with("fatal: ") {
            return None;
        } else {
            commit.is_merge |= line.starts_with("Merge: ");
            let stat = line.split_once(" | ").map(|(path, _)| path.trim()).filter(|path| !path.contains(' '));
            commit.files.extend(stat.filter(|_| line.starts_with(' ')));
        }
    }
    Some(commits)
}

fn parse_one_line_each<'a>(input: &'a Input) -> Option<Vec<Commit<'a>>> {
    let parse = |line: &'a str| {
        let (id, subject) = line.split_once(' ').filter(|(id, _)| is_id(id))?;
        Some(Commit { id, message: vec![subject], ..Commit::default() })
    };
    input.named.contains(&View::Commits).then(|| input.texts().map(parse).collect())?
}
