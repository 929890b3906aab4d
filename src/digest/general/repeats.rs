//! Folds ordinary lines that share a template, and picks out the odd ones among them.

use rustc_hash::FxHashMap;

use super::classify::Role;
use super::excerpts;
use super::plan::{Plan, Rank};
use super::records::Row;
use crate::digest::outliers::{self, Cell};
use crate::digest::template::{self, VARIABLE, grouped};
use crate::digest::{patterns, shorten};

const MIN_FOLDED: usize = 6;
/// A test's own frames look alike, and each still tells something.
const MIN_FOLDED_FRAMES: usize = 16;
/// Lines that share only their first word need more company before they are taken for noise.
const MIN_BY_FIRST_WORD: usize = 16;
/// Bounds the comparisons for output in which no two lines are alike.
const MAX_CLUSTERS_PER_SHAPE: usize = 24;
const MAX_ODD: usize = 8;

/// `loose` are the rows that belong to no record.
pub fn fold(rows: &[Row], loose: &[usize], plan: &mut Plan) {
    let of_role = |wanted: &'static [Role]| loose.iter().copied().filter(|&at| wanted.contains(&rows[at].role));
    let weight = |members: &[usize]| members.iter().map(|&at| rows[at].weight).sum::<usize>();
    let mut unfolded = Vec::new();
    let may_fold = |&at: &usize| match rows[at].role {
        Role::Excerpt => rows[at].report.is_none() && !excerpts::is_marked(rows[at].text, rows.get(at + 1)),
        Role::Frame => rows[at].report.is_none() || !patterns::LIBRARY.is_match(rows[at].text),
        _ => true,
    };
    let foldable = of_role(&[Role::Plain, Role::Frame, Role::Excerpt]).filter(may_fold);
    for members in grouped(foldable, |&at| rows[at].report).into_iter().flat_map(|it| clusters(rows, it.into_iter())) {
        let is_trace = rows[members[0]].report.is_some() && rows[members[0]].role == Role::Frame;
        if weight(&members) >= if is_trace { MIN_FOLDED_FRAMES } else { MIN_FOLDED } {
            fold_cluster(rows, &members, plan);
        } else {
            unfolded.extend(members.into_iter().filter(|&at| rows[at].report.is_none()));
        }
    }
    unfolded.sort_unstable();
    let first_word = |&at: &usize| template::masked(rows[at].text).next().filter(|word| word.len() > 3);
    for members in grouped(unfolded.into_iter().filter(|at| first_word(at).is_some()), first_word) {
        if members.len() >= MIN_BY_FIRST_WORD {
            members[1..].iter().for_each(|&at| plan.ranks[at] = Rank::Filler);
        }
    }
    fold_counts(rows, of_role(&[Role::Summary]), plan);
    fold_items(rows, of_role(&[Role::Item]), plan);
}

/// Groups lines by template, then joins templates of one shape that agree in most of their words.
fn clusters(rows: &[Row], members: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let mut templates = grouped(members, |&at| template::hash(template::masked(rows[at].text).collect::<Vec<_>>()));
    templates.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let mut clusters: Vec<(Vec<&str>, Vec<usize>)> = Vec::new();
    let mut by_shape: FxHashMap<(usize, &str), Vec<usize>> = FxHashMap::default();
    for members in templates {
        let words: Vec<&str> = template::masked(rows[members[0]].text).collect();
        let lead =
            words.first().copied().filter(|_| !words.iter().skip(1).all(|word| *word == VARIABLE) || words.len() < 4);
        let candidates = by_shape.entry((words.len(), lead.unwrap_or(VARIABLE))).or_default();
        let is_close = |other: &[&str]| {
            let differing = words.iter().zip(other).filter(|(a, b)| a != b).count();
            let shared_words = words.iter().zip(other).filter(|(a, b)| a == b && **a != VARIABLE).count();
            differing <= (words.len() / 4).max(1) && (shared_words >= differing || words.len() >= 4)
        };
        match candidates.iter().find(|&&cluster| is_close(&clusters[cluster].0)) {
            Some(&cluster) => clusters[cluster].1.extend(members),
            None => {
                if candidates.len() < MAX_CLUSTERS_PER_SHAPE {
                    candidates.push(clusters.len());
                }
                clusters.push((words, members));
            }
        }
    }
    clusters.iter_mut().for_each(|(_, members)| members.sort_unstable());
    clusters.into_iter().map(|(_, members)| members).collect()
}

fn fold_cluster(rows: &[Row], members: &[usize], plan: &mut Plan) {
    let odd = odd_ones(rows, members);
    let regular: Vec<usize> = members.iter().copied().filter(|at| !odd.contains(at)).collect();
    regular.iter().for_each(|&at| plan.ranks[at] = Rank::Folded);
    odd.iter().for_each(|&at| plan.ranks[at] = Rank::Notable);
    let Some(&first) = regular.first() else { return };
    let count = regular.iter().map(|&at| rows[at].weight).sum::<usize>() - 1;
    let is_scaffolding = match rows[first].role {
        Role::Plain => !rows[first].text.contains(char::is_alphanumeric),
        role => role != Role::Frame || rows[first].report.is_none(),
    };
    plan.ranks[first] = if is_scaffolding { Rank::Dropped } else { Rank::Ordinary };
    // A short list of names costs little, and is often what was asked for.
    let names = (count <= 40).then(|| {
        let differences = regular[1..].iter().map(|&at| difference(rows[first].text, rows[at].text));
        differences.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(", ")
    });
    plan.notes[first] = (count > 0).then(|| match names.filter(|names| (1..=320).contains(&names.len())) {
        Some(names) => format!("[+{count} like it: {names}]"),
        None => format!("[+{count} like it]"),
    });
}

fn odd_ones(rows: &[Row], members: &[usize]) -> Vec<usize> {
    let cells = members.iter().flat_map(|&row| {
        let weight = rows[row].weight;
        template::tokens(rows[row].text).enumerate().map(move |(column, value)| Cell { row, column, value, weight })
    });
    outliers::survey(cells, members.iter().map(|&at| rows[at].weight).sum()).odd_rows().take(MAX_ODD).collect()
}

/// The tokens of `other` that `shown` lacks, without times of day.
pub fn difference(shown: &str, other: &str) -> String {
    let known: Vec<&str> = template::tokens(shown).collect();
    let is_clock = |token: &str| token.matches(':').count() >= 2 && token.starts_with(|c: char| c.is_ascii_digit());
    let is_progress = |token: &str| token.ends_with("%]") || token == "[";
    let new = template::tokens(other).filter(|token| !known.contains(token) && !is_clock(token) && !is_progress(token));
    shorten::line(new.map(without_odd_brackets).collect::<Vec<_>>().join(" ").trim_end_matches([',', ';']), 120)
        .into_owned()
}

fn without_odd_brackets(token: &str) -> &str {
    const OPENING: [char; 3] = ['(', '[', '{'];
    const CLOSING: [char; 3] = [')', ']', '}'];
    match (token.contains(OPENING), token.contains(CLOSING)) {
        (true, false) => token.trim_start_matches(OPENING),
        (false, true) => token.trim_end_matches([',', ';']).trim_end_matches(CLOSING),
        _ => token,
    }
}

/// Many lines of counts, one for each package or test binary, become the last of them and their sums.
fn fold_counts(rows: &[Row], summaries: impl Iterator<Item = usize>, plan: &mut Plan) {
    for members in grouped(summaries, |&at| template::kind(rows[at].text)) {
        if members.len() <= 4 {
            members.iter().for_each(|&at| plan.ranks[at] = Rank::Further);
            continue;
        }
        let mut sums: Vec<(&str, u64)> = Vec::new();
        for &at in &members {
            plan.ranks[at] = Rank::Folded;
            let words: Vec<&str> =
                template::tokens(rows[at].text).map(|word| word.trim_matches([',', ';', '.', '(', ')'])).collect();
            for pair in words.windows(2) {
                let (number, name) = match pair[0].strip_suffix(':') {
                    Some(name) if pair[1].parse::<u64>().is_ok() && words.len() > 4 => (pair[1], name),
                    _ => (pair[0], pair[1]),
                };
                let Ok(number @ 1..) = number.parse::<u64>() else { continue };
                match sums.iter_mut().find(|(known, _)| known.trim_end_matches('s') == name.trim_end_matches('s')) {
                    Some((_, sum)) => *sum = sum.saturating_add(number),
                    None if !name.ends_with(':') && !template::is_variable(name) => sums.push((name, number)),
                    None => {}
                }
            }
        }
        let last = members[members.len() - 1];
        let count = members.iter().map(|&at| rows[at].weight).sum::<usize>();
        let sums: Vec<String> = sums.iter().map(|(name, sum)| format!("{sum} {name}")).collect();
        plan.ranks[last] = Rank::Further;
        plan.notes[last] = Some(match sums.is_empty() || count > members.len() {
            true => format!("[+{} like it above]", count - 1),
            false => {
                format!("[+{} like it above; these {count} add up to {}]", count - 1, shorten::list(&sums, ", ", 160))
            }
        });
    }
}

/// Lists that a rule wants named, such as the files of `git status`.
fn fold_items(rows: &[Row], items: impl Iterator<Item = usize>, plan: &mut Plan) {
    let label = |at: usize| rows[at].text.trim().rsplit_once([' ', '\t']).map_or("", |(label, _)| label).trim_end();
    let name = |at: usize| rows[at].text.trim().rsplit([' ', '\t']).next().unwrap_or("");
    for members in grouped(items, |&at| (rows[at].parent, rows[at].indent, template::kind(label(at)))) {
        let first = members[0];
        plan.needs[first] = rows[first].parent;
        members
            .iter()
            .for_each(|&at| plan.ranks[at] = if members.len() <= MIN_FOLDED { Rank::Further } else { Rank::Folded });
        if members.len() > MIN_FOLDED {
            let rest = &members[1..];
            let listed = if rest.iter().all(|&at| label(at) == label(first)) {
                shorten::paths(&rest.iter().map(|&at| name(at)).collect::<Vec<_>>(), ", ", 700)
            } else {
                shorten::list(
                    &rest.iter().map(|&at| difference(rows[first].text, rows[at].text)).collect::<Vec<_>>(),
                    ", ",
                    700,
                )
            };
            plan.ranks[first] = Rank::Further;
            plan.notes[first] = Some(format!("[+{} like it: {listed}]", rest.len()));
        }
    }
}
