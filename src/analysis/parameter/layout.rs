//! Where a new item goes in a list, so that it is laid out as its neighbours are.

use crate::syntax::lists::{Enclosure, List};
use crate::text::{Span, Text, margin};

pub type Insertions = Vec<(Span, String)>;

fn at(offset: u32, text: String) -> (Span, String) {
    (Span { start: offset, end: offset }, text)
}

/// A line break and the item's indentation, if it starts its line.
fn line_break(text: &Text, list: &List, item: Span) -> Option<String> {
    let start = text.line_start(text.line_of(item.start)) as usize;
    let before = &text[start..item.start as usize];
    let (indentation, rest) = before.split_at(margin(before).len());
    let is_first =
        rest.is_empty() || rest.starts_with("/*") && rest.find("*/").map(|at| at + 2) == Some(rest.trim_end().len());
    (is_first && list.enclosure == Enclosure::Parentheses).then(|| format!("\n{indentation}"))
}

pub fn append(text: &Text, list: &List, new: &str) -> Insertions {
    let Some(&last) = list.items.last() else { return vec![at(list.inside.start, new.to_owned())] };
    match (list.enclosure, line_break(text, list, last), list.last_comma) {
        (Enclosure::Bare, ..) => vec![at(last.start, "(".into()), at(last.end, format!(", {new})"))],
        (Enclosure::Shared, ..) => {
            let start = list.items.first().map_or(last.start, |first| first.start);
            vec![at(start, "(".into()), at(last.end, format!("), {new}"))]
        }
        (_, Some(gap), Some(_)) => vec![at(list.tail, format!("{gap}{new},"))],
        (_, Some(gap), None) => vec![at(last.end, ",".into()), at(list.tail, format!("{gap}{new}"))],
        (_, None, Some(comma)) => vec![at(comma, format!(" {new},"))],
        (_, None, None) => vec![at(last.end, format!(", {new}"))],
    }
}

/// As `append`, but before Python's `**kwargs`.
pub fn append_keyword(text: &Text, list: &List, new: &str) -> Insertions {
    match list.items.iter().find(|&&item| text.slice(item).starts_with("**")) {
        Some(&item) => {
            vec![at(item.start, format!("{new},{}", line_break(text, list, item).as_deref().unwrap_or(" ")))]
        }
        None => append(text, list, new),
    }
}
