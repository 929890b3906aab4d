//! Three-way merge by lines. Unlike git's, it takes changes to neighbouring lines: only an overlap is a conflict.

use std::fmt::Write;

use super::lines::{self, Hunk};

const SHOWN_LINES: usize = 12;

/// Two different changes to the same lines.
#[derive(Debug, PartialEq)]
pub struct Overlap {
    /// In `theirs`.
    pub line: usize,
    ours: Vec<String>,
    theirs: Vec<String>,
}

impl Overlap {
    pub fn both_sides(&self, our_title: &str) -> String {
        let mut text = String::new();
        for (title, side) in [("the file now has", &self.theirs), (our_title, &self.ours)] {
            let _ = write!(text, "\n{title}:{}", if side.is_empty() { " nothing there" } else { "" });
            for line in side.iter().take(SHOWN_LINES) {
                let _ = write!(text, "\n  {}", lines::shown(line));
            }
            if side.len() > SHOWN_LINES {
                let _ = write!(text, "\n  … {} more", side.len() - SHOWN_LINES);
            }
        }
        text
    }
}

fn overlap(a: &Hunk, b: &Hunk) -> bool {
    // Two insertions at one place have no order.
    a.old == b.old || (a.old.start < b.old.end && b.old.start < a.old.end)
}

pub fn merge(base: &str, ours: &str, theirs: &str) -> Result<String, Overlap> {
    if base == theirs || ours == theirs {
        return Ok(ours.to_owned());
    }
    let (base, ours, theirs) = (lines::split(base), lines::split(ours), lines::split(theirs));
    let (our_hunks, their_hunks) = (lines::hunks(&base, &ours), lines::hunks(&base, &theirs));
    let (mut our_hunks, mut their_hunks) = (our_hunks.iter().peekable(), their_hunks.iter().peekable());
    let (mut merged, mut copied) = (Vec::<&str>::new(), 0);
    loop {
        let (hunk, side) = match (our_hunks.peek().copied(), their_hunks.peek().copied()) {
            (Some(our), Some(their)) if overlap(our, their) => {
                let (our_lines, their_lines) = (&ours[our.new.clone()], &theirs[their.new.clone()]);
                if our.old != their.old || our_lines != their_lines {
                    let owned = |side: &[&str]| side.iter().map(|&line| line.to_owned()).collect();
                    return Err(Overlap {
                        line: their.new.start + 1,
                        ours: owned(our_lines),
                        theirs: owned(their_lines),
                    });
                }
                our_hunks.next();
                (their_hunks.next(), &theirs)
            }
            (Some(our), Some(their)) if (their.old.start, their.old.end) < (our.old.start, our.old.end) => {
                (their_hunks.next(), &theirs)
            }
            (Some(_), _) => (our_hunks.next(), &ours),
            (None, _) => (their_hunks.next(), &theirs),
        };
        let Some(hunk) = hunk else { break };
        merged.extend(&base[copied..hunk.old.start]);
        merged.extend(&side[hunk.new.clone()]);
        copied = hunk.old.end;
    }
    merged.extend(&base[copied..]);
    // One side may have dropped the final newline of a line after which the other added more.
    let ending = base.first().and_then(|line| lines::ending_at(line, 0)).unwrap_or("\n");
    let last = merged.len().saturating_sub(1);
    let ended = |(index, line): (usize, &&str)| if index == last || line.ends_with('\n') { "" } else { ending };
    Ok(merged.iter().enumerate().flat_map(|item| [*item.1, ended(item)]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_to_different_lines_all_survive() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..500 {
            let [mut base, mut ours, mut theirs, mut expected] = [const { String::new() }; 4];
            for number in 0..random.usize(1..12) {
                let line = format!("line {number}\n");
                let changed = ["".to_owned(), format!("new {number}\n"), format!("new {number}\nmore {number}\n")];
                let (changed, side) = (&changed[random.usize(..3)], random.usize(..4));
                base += &line;
                ours += if side == 0 { changed } else { &line };
                theirs += if side == 1 { changed } else { &line };
                expected += if side < 2 { changed } else { &line };
            }
            assert_eq!(merge(&base, &ours, &theirs), Ok(expected));
        }
    }

    #[test]
    fn only_differing_changes_to_one_place_conflict() {
        assert_eq!(merge("a\nb\nc\n", "a\nB\nc\n", "z\na\nB\nc\n").unwrap(), "z\na\nB\nc\n");
        assert_eq!(merge("a\nb\n", "a\nx\n", "z\na\ny\n").unwrap_err().line, 3);
        assert!(merge("a\n", "a\nx\n", "a\ny\n").is_err());
        assert!(merge("a\nb\nc\nd\n", "a\nb\nx\nc\nd\n", "a\nd\n").is_err());
        assert_eq!(merge("a\nb\n", "a\nB", "a\nb\nc\n").unwrap(), "a\nB\nc\n");
    }
}
