//! Spends the budget on the best rows, and prints them in their own order with the gaps marked.

use std::ops::Range;

use super::classify::Role;
use super::plan::{Plan, Rank};
use super::records::Row;
use crate::digest::{Room, shorten};
use crate::text::counted;

/// What a gap's marker and the closing line are assumed to cost.
const GAP_BYTES: usize = 8;
const CLOSING_BYTES: usize = 90;

pub fn print(rows: &[Row], plan: &Plan, room: Room) -> String {
    let mut limit = room.most.saturating_sub(CLOSING_BYTES);
    loop {
        let text = render(rows, plan, &choose(rows, plan, room, limit), room);
        if text.len() <= room.most || limit == 0 {
            return text;
        }
        limit = limit.saturating_sub((text.len() - room.most).max(limit / 20));
    }
}

fn shown(row: &Row, rank: Rank, room: Room) -> String {
    let limit = match rank {
        Rank::Verdict => 1100,
        Rank::Failure | Rank::Cause => 600,
        Rank::Further | Rank::Notable => 320,
        _ => 200,
    };
    let text = shorten::line(row.text, limit.min(room.most / 3));
    // In a compared value spacing can be the very difference, and a label has to stay under what it points at.
    let is_value = row.role == Role::Plain && rank == Rank::Cause && !text.ends_with("---") && !text.ends_with("===");
    let is_assertion = row.role == Role::Error && row.report.is_some();
    let is_verbatim = is_value || is_assertion || row.role == Role::Excerpt || row.role.is_quoted();
    if is_verbatim { text.into_owned() } else { shorten::squeezed(&text) }
}

fn choose(rows: &[Row], plan: &Plan, room: Room, limit: usize) -> Vec<bool> {
    let cost = |at: usize| {
        shown(&rows[at], plan.ranks[at], room).len()
            + plan.notes[at].as_ref().map_or(0, |note| note.len() + 3)
            + GAP_BYTES
    };
    let mut chosen = vec![false; rows.len()];
    let mut used = 0;
    let has_failures = rows.iter().any(|row| row.role.is_failure());
    let is_short = rows.iter().map(|row| row.text.len() * row.weight).sum::<usize>() < room.aim * 20;
    for rank in [Rank::Verdict, Rank::Failure, Rank::Cause, Rank::Further, Rank::Notable, Rank::Ordinary, Rank::Filler]
    {
        let mut candidates: Vec<usize> = (0..rows.len()).filter(|&at| plan.ranks[at] == rank && !chosen[at]).collect();
        let all_fit = |extra: usize| {
            candidates.iter().try_fold(0, |sum, &at| Some(sum + cost(at)).filter(|&sum| sum <= extra)).is_some()
        };
        let ceiling = match rank {
            // Leave the first failures room for their causes.
            Rank::Failure => limit * 3 / 4,
            Rank::Verdict | Rank::Cause | Rank::Further => limit,
            Rank::Notable => (used + room.aim).max(room.aim),
            // Part of a long run of unlike lines is hardly more use than a glimpse of it, but all of a short one is.
            Rank::Ordinary if all_fit(room.aim * 2) && (has_failures || is_short) => limit,
            Rank::Ordinary => (used + room.aim / 3).max(room.aim),
            _ => room.aim * 3 / 4,
        };
        match rank {
            Rank::Verdict => candidates.reverse(),
            // When they cannot all fit, stated errors come before findings, and the last as well as the first.
            Rank::Failure => {
                let mut turns: Vec<(usize, usize)> = candidates.iter().copied().enumerate().collect();
                turns.sort_by_key(|&(nth, at)| (rows[at].role == Role::Finding, nth.min((candidates.len() - nth) * 3)));
                candidates = turns.into_iter().map(|(_, at)| at).collect();
            }
            Rank::Ordinary | Rank::Filler => candidates.sort_by_key(|&at| (at * 2).min(rows.len() - at)),
            _ => {}
        }
        let mut refused = 0;
        for at in candidates {
            let chain = std::iter::successors(Some(at), |&at| plan.needs[at]);
            let wanted: Vec<usize> = chain.filter(|&at| !chosen[at]).collect();
            let price: usize = wanted.iter().map(|&at| cost(at)).sum();
            if used + price <= ceiling.min(limit) {
                used += price;
                wanted.iter().for_each(|&at| chosen[at] = true);
            } else if refused == 3 {
                break;
            } else {
                refused += 1;
            }
        }
    }
    chosen
}

fn render(rows: &[Row], plan: &Plan, chosen: &[bool], room: Room) -> String {
    let mut out: Vec<String> = Vec::new();
    let mut gap_start = 0;
    for at in (0..rows.len()).filter(|&at| chosen[at]).chain([rows.len()]) {
        // A note or the closing line already tells of the others.
        let is_untold = |&at: &usize| {
            plan.ranks[at] != Rank::Folded
                && !rows[at].role.is_code()
                && !matches!(rows[at].role, Role::Blank | Role::Pass | Role::Noise)
        };
        let gap = || (gap_start..at).filter(is_untold);
        if let (Some(first), Some(last)) = (gap().next(), gap().next_back()) {
            let is_frames = rows[first].role == Role::Frame && gap().all(|at| plan.ranks[at] == Rank::Dropped);
            let frames = gap().filter(|&at| rows[at].role == Role::Frame).count();
            let changes = gap().filter(|&at| rows[at].role == Role::Change).count();
            let changed = if changes > 0 { format!(", {changes} of a diff's changes") } else { String::new() };
            out.push(match (rows[first].number, rows[last].number) {
                _ if is_frames => format!("  [{}]", counted(frames, "more frame")),
                (first, last) if first == last => format!("… line {first}{changed}"),
                (first, last) => format!("… lines {first}-{last}{changed}"),
            });
        } else if is_hole(rows, gap_start..at) {
            out.push("…".into());
        }
        if let Some(row) = rows.get(at) {
            out.push(shown(row, plan.ranks[at], room));
            out.extend(plan.notes[at].iter().map(|note| format!("  {note}")));
        }
        gap_start = at + 1;
    }
    out.extend(closing(rows, plan, chosen));
    out.join("\n")
}

/// Whether the lines on both sides of a gap would seem to follow each other in one block.
fn is_hole(rows: &[Row], gap: Range<usize>) -> bool {
    let Some(above) = rows[..gap.start].last() else { return false };
    let mut hidden = rows[gap.clone()].iter().map(|row| row.role).filter(|&role| role != Role::Blank);
    match (above.role, rows.get(gap.end).map(|row| row.role)) {
        (Role::Excerpt, Some(Role::Excerpt)) => hidden.next() == Some(Role::Excerpt),
        (Role::Change | Role::Context, Some(Role::Change | Role::Context)) => hidden.next() == Some(Role::Surplus),
        // The end of a long statement.
        (Role::Source, _) => above.indent > 0 && hidden.next() == Some(Role::Surplus),
        _ => false,
    }
}

fn closing(rows: &[Row], plan: &Plan, chosen: &[bool]) -> Option<String> {
    let hidden = |wanted: &dyn Fn(usize) -> bool| -> usize {
        (0..rows.len()).filter(|&at| !chosen[at] && wanted(at)).map(|at| rows[at].weight).sum()
    };
    let total = rows.last()?.number;
    let left_out = total.saturating_sub(chosen.iter().filter(|&&is_chosen| is_chosen).count());
    let unfolded = |at: usize| plan.ranks[at] != Rank::Folded;
    let parts = [
        (hidden(&|at| rows[at].role.is_failure() && unfolded(at)), "of errors"),
        (hidden(&|at| rows[at].role == Role::Warning && unfolded(at)), "of warnings"),
        (hidden(&|at| rows[at].role == Role::Pass), "of passing tests"),
        (hidden(&|at| rows[at].role == Role::Noise), "of routine"),
    ];
    let parts: String =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")).collect();
    (left_out > 0).then(|| format!("[left out {left_out} of {total} lines{parts}]"))
}
