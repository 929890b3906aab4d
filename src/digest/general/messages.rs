//! Ranks failures and warnings. Those of one kind are shown once, and a note says where the others are.

use rustc_hash::FxHashMap;

use super::classify::{self, Role};
use super::plan::{Plan, Rank};
use super::records::{Record, Row};
use super::{excerpts, repeats};
use crate::digest::template::grouped;
use crate::digest::{patterns, places, shorten, template};

/// So few failures of a kind are all shown in full.
const FEW: usize = 4;
/// Failures beyond this many keep their message and place, and lose the rest of their context.
const EXPLAINED: usize = 12;

pub fn rank(rows: &[Row], records: &[Record], has_failed: bool, plan: &mut Plan) {
    let mut explained = 0;
    for kind in grouped(records, |record| (rows[record.title].report, record.role, template::kind(record.message))) {
        let weight = |records: &[&Record]| records.iter().map(|record| rows[record.rows.start].weight).sum::<usize>();
        let first = kind[0];
        let is_failure = first.role.is_failure();
        let mut variants = grouped(kind.iter().copied(), |record| variant(rows, record));
        // The odd one out is the likeliest to matter.
        if is_failure && variants.iter().filter(|variant| weight(variant) < FEW).count() <= 8 {
            variants.sort_by_key(|variant| weight(variant).min(FEW));
        }
        let shown: Vec<&Record> = match first.role {
            Role::Warning => {
                variants.iter().take(if variants.len() <= 3 { 3 } else { 1 }).map(|same| same[0]).collect()
            }
            _ if weight(&kind) <= FEW => kind.clone(),
            Role::Heading => variants.iter().take(EXPLAINED).map(|same| same[0]).collect(),
            _ => variants.iter().take(if variants.len() <= 8 { 8 } else { 3 }).map(|same| same[0]).collect(),
        };
        kind.iter().for_each(|record| plan.ranks[record.rows.clone()].fill(Rank::Folded));
        // A file's name comes with the first message under it that is shown.
        let under_files = kind.iter().map(|record| &rows[record.title]);
        let files =
            under_files.filter(|row| classify::bare_line_number(row.text).is_some()).filter_map(|row| row.parent);
        files.filter(|&file| rows[file].role == Role::Plain).for_each(|file| plan.ranks[file] = Rank::Folded);
        for (index, record) in shown.iter().enumerate() {
            let rank = match index {
                _ if !is_failure => Rank::Notable,
                0 => Rank::Failure,
                _ if shown.len() <= FEW => Rank::Cause,
                _ => Rank::Further,
            };
            // How much of a test's report is shown is for `reports` to decide.
            let is_reported = rows[record.title].report.is_some();
            explained += usize::from(is_failure && record.rows.len() > 1 && !is_reported);
            // In a failed run, uneasy wording is often the only statement of the cause.
            let may_be_cause = has_failed && !classify::states_warning(rows[record.title].text);
            rank_record(
                rows,
                record,
                rank,
                if is_failure { is_reported || explained <= EXPLAINED } else { may_be_cause },
                plan,
            );
        }
        // A message that came many times gets its own note. What is left of the kind goes below the last one shown.
        let is_shown = |record: &Record| shown.iter().any(|other| other.title == record.title);
        let last = shown.iter().max_by_key(|record| record.title).unwrap_or(&first);
        let mut rest: Vec<&Record> = Vec::new();
        for same in &variants {
            let hidden: Vec<&Record> = same.iter().copied().filter(|record| !is_shown(record)).collect();
            if is_shown(same[0]) && same[0].title != last.title {
                add_note(rows, same[0], &hidden, plan);
            } else {
                rest.extend(hidden);
            }
        }
        add_note(rows, last, &rest, plan);
    }
}

/// Equal for records that say the same thing in different places.
fn variant(rows: &[Row], record: &Record) -> u64 {
    if record.role == Role::Heading {
        return template::hash(rows[record.rows.clone()].iter().map(|row| row.text).collect::<Vec<_>>());
    }
    let label = |row: &Row| row.text.rsplit_once('^').map(|(_, label)| template::hash(label));
    let details = rows[record.rows.clone()].iter().skip(1).filter(|_| record.role != Role::Warning).filter_map(|row| {
        match row.role {
            Role::Excerpt => label(row),
            Role::Change => Some(template::hash(row.text)),
            Role::Frame if record.place.is_none() => Some(template::hash(row.text)),
            Role::Plain | Role::Error if row.text.contains(": ") => Some(template::without_numbers(row.text)),
            _ => None,
        }
    });
    let message =
        if record.place.is_some() { template::hash(record.message) } else { template::without_numbers(record.message) };
    template::hash((message, details.collect::<Vec<_>>()))
}

fn rank_record(rows: &[Row], record: &Record, rank: Rank, explain: bool, plan: &mut Plan) {
    let start = record.rows.start;
    let (strong, weak) = match explain {
        true => (rank.max(Rank::Cause), Rank::Notable),
        false if record.role.is_failure() => (rank.max(Rank::Further), Rank::Filler),
        false => (Rank::Filler, Rank::Dropped),
    };
    let own_frames: Vec<usize> = record
        .rows
        .clone()
        .filter(|&at| rows[at].role == Role::Frame && !patterns::LIBRARY.is_match(rows[at].text))
        .collect();
    let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
    let (mut telling, mut others) = (0, 0);
    for at in start + 1..record.rows.end {
        let row = &rows[at];
        let count = seen.entry(template::hash(row.text)).or_default();
        *count += 1;
        plan.needs[at] = Some(start);
        plan.ranks[at] = match row.role {
            Role::Blank | Role::Noise => Rank::Dropped,
            role if role.is_quoted() => continue,
            Role::Frame => match own_frames.binary_search(&at) {
                Ok(0) if record.place.is_none() => strong.min(rank.max(Rank::Cause)),
                Ok(depth) if *count == 1 && (depth < 4 || depth + 3 >= own_frames.len()) => strong,
                Ok(_) if *count == 1 => Rank::Filler,
                // With no frame of the project's own, the innermost is the only clue.
                Err(_) if own_frames.is_empty() && at == start + 1 && record.role != Role::Heading => weak,
                _ => Rank::Dropped,
            },
            Role::Plain if rows[at - 1].role == Role::Frame && row.indent > rows[at - 1].indent => {
                plan.ranks[at - 1].max(weak)
            }
            _ if at == start + 1 && record.place.is_some() && places::places(row.text).next().is_some() => rank,
            Role::Excerpt if excerpts::is_marked(row.text, rows.get(at + 1)) => {
                telling += 1;
                if telling <= 8 { strong } else { Rank::Filler }
            }
            Role::Excerpt => Rank::Dropped,
            _ if is_telling(row) || others < 4 => {
                *(if is_telling(row) { &mut telling } else { &mut others }) += 1;
                if telling <= 24 { strong } else { Rank::Ordinary }
            }
            _ => {
                others += 1;
                if others <= 12 { weak } else { weak.max(Rank::Ordinary) }
            }
        };
    }
    excerpts::rank_suggestions(rows, record, plan);
    if record.role == Role::Heading {
        fold_repeated_parts(rows, record, plan);
    }
    plan.ranks[start] = rank;
    plan.ranks[record.title] = rank;
    // A message under a file's name, or a test under its suite's, means little alone.
    plan.needs[start] = rows[start].parent.filter(|&parent| {
        classify::bare_line_number(rows[start].text).is_some()
            || (rows[parent].role == Role::Plain && start - parent < 4)
    });
}

/// A test that goes on after a failed check may print the same located message, details and all, several times over.
fn fold_repeated_parts(rows: &[Row], record: &Record, plan: &mut Plan) {
    let body: Vec<usize> = record.rows.clone().skip(1).collect();
    let parts: Vec<&[usize]> = body.chunk_by(|_, &next| rows[next].parent != Some(record.rows.start)).collect();
    let texts = |part: &[usize]| part.iter().map(|&at| rows[at].text).collect::<Vec<_>>();
    for same in parts.chunk_by(|a, b| rows[a[0]].role.is_failure() && texts(a) == texts(b)).filter(|it| it.len() > 1) {
        same[1..].iter().copied().flatten().for_each(|&at| plan.ranks[at] = Rank::Folded);
        plan.notes[same[0][0]] = Some(format!("[{} times]", same.len()));
    }
}

/// A line that gives a value, a cause or a place.
pub fn is_telling(row: &Row) -> bool {
    const WORDS: [&str; 14] = [
        "expect",
        "Expect",
        "Received",
        "ctual",
        "left",
        "right",
        "want",
        "got",
        "assert",
        "Assert",
        "but was",
        "Caused by",
        "symbol",
        "required",
    ];
    let text = row.text.trim_start();
    matches!(row.role, Role::Error | Role::Finding)
        || text.starts_with(['-', '+', '>'])
        || text.starts_with("E ")
        || WORDS.iter().any(|word| text.contains(word))
}

fn add_note(rows: &[Row], shown: &Record, hidden: &[&Record], plan: &mut Plan) {
    let weight = |record: &&Record| rows[record.rows.start].weight;
    let count = hidden.iter().map(weight).sum::<usize>() + weight(&shown) - 1;
    if count == 0 {
        return;
    }
    let limit = match shown.role {
        Role::Heading => 900,
        Role::Warning => 110,
        _ if hidden.len() <= 30 => 500,
        _ => 300,
    };
    let mut entries: Vec<String> = Vec::new();
    let (mut last_path, mut is_bare) = ("", true);
    let folder = shown.place.and_then(|(path, _)| Some(&path[..=path.rfind('/')?])).filter(|folder| folder.len() > 12);
    let short = |path: &str| folder.and_then(|folder| path.strip_prefix(folder)).unwrap_or(path).to_owned();
    for record in hidden.iter().take(200) {
        let differs = repeats::difference(shown.message, record.message);
        let is_new = !differs.is_empty() && !entries.contains(&differs);
        match (record.place, entries.last_mut()) {
            (Some((path, line)), Some(entry)) if path == last_path && entry.len() < limit / 2 => {
                let joint = if is_bare && differs.is_empty() { "," } else { ", :" };
                *entry += format!("{joint}{line} {differs}").trim_end();
            }
            (Some((path, line)), _) => {
                last_path = path;
                entries.push(format!("{}:{line} {differs}", short(path)).trim_end().to_owned());
            }
            (None, _) => entries.extend(is_new.then(|| differs.clone())),
        }
        is_bare = differs.is_empty();
    }
    let listed = shorten::list(&entries, "; ", limit);
    let files = grouped(hidden.iter().filter_map(|record| record.place), |place| place.0);
    // The count of the rest is of entries, so it would mislead beside the count of records.
    let listed = listed.rsplit_once("; … ").map_or(listed.clone(), |(start, _)| {
        let names = files.iter().map(|places| short(places[0].0));
        let unnamed: Vec<String> = names.filter(|name| !start.contains(name)).take(4).collect();
        let also = if (1..4).contains(&unnamed.len()) { format!(" also in {}", unnamed.join(", ")) } else { "".into() };
        format!("{start}; …{also}")
    });
    let spread = if files.len() > 1 { format!(" in {} files", files.len()) } else { String::new() };
    let colon = if listed.is_empty() { "" } else { ": " };
    let has_place_below =
        shown.rows.len() > 1 && shown.place.is_some() && shown.message == rows[shown.title].text.trim_start();
    let anchor = if has_place_below { shown.rows.start + 1 } else { shown.title };
    plan.notes[anchor] = Some(format!("[+{count} like it{spread}{colon}{listed}]"));
}
