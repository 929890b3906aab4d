//! Long lines and long lists, cut to size with a word on what is gone.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::wording::{self, Tone};
use crate::text::{margin, prefix};

/// Keeps the start and the end of a long line, and the place between them that speaks of an error.
pub fn line(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit + 40 {
        return text.into();
    }
    let head = prefix(text, limit * 2 / 3);
    let tail_start = text.ceil_char_boundary(text.len() - limit / 3);
    let (middle, tail) = (&text[head.len()..tail_start], &text[tail_start..]);
    match wording::tone(middle) {
        (Tone::Alarmed, _) if middle.len() <= limit => text.into(),
        (Tone::Alarmed, at) => {
            let start = middle.floor_char_boundary(at.saturating_sub(limit / 6));
            let window = prefix(&middle[start..], limit / 2);
            [head, &cut(&middle[..start]), window, &cut(&middle[start + window.len()..]), tail].concat().into()
        }
        _ => [head, &cut(middle), tail].concat().into(),
    }
}

/// The mark for a part of a line, or the part itself if that is no longer.
fn cut(part: &str) -> String {
    let mark = format!(" [… {} bytes] ", part.len());
    if mark.len() < part.len() { mark } else { part.to_owned() }
}

/// Without padding and ruled lines. Indentation stays.
pub fn squeezed(text: &str) -> String {
    let body = text.trim();
    let mut out = prefix(margin(text), 12).to_owned();
    let (mut previous, mut run) = ('\0', 0);
    for c in body.chars() {
        run = if c == previous { run + 1 } else { 1 };
        previous = c;
        let allowed = match c {
            ' ' => 2,
            '=' | '-' | '_' | '!' | '*' | '#' | '~' | '^' | '.' | '⎯' | '─' | '━' | '═' => 4,
            _ => usize::MAX,
        };
        if run <= allowed {
            out.push(c);
        }
    }
    out
}

/// As many items as fit in `limit` bytes, then the number of the rest.
pub fn list<T: AsRef<str>>(items: &[T], separator: &str, limit: usize) -> String {
    let mut out = String::new();
    for (index, item) in items.iter().enumerate() {
        let item = item.as_ref();
        if index > 0 {
            out.push_str(separator);
        }
        if out.len() + item.len() > limit {
            if index > 0 {
                return format!("{out}… {} more", items.len() - index);
            }
            out = format!("{}…", prefix(item, limit));
        } else {
            out.push_str(item);
        }
    }
    out
}

/// Paths by folder: all their names if those fit, else the smaller folders' names and the larger ones' counts.
pub fn paths(paths: &[&str], separator: &str, limit: usize) -> String {
    // A count would say nothing of one flat list.
    if !paths.iter().any(|path| path.trim_end_matches('/').contains('/')) {
        return list(paths, ", ", limit * 3 / 2);
    }
    let deepest = paths.iter().map(|path| path.matches('/').count()).max().unwrap_or(0).clamp(1, 12);
    let mut entries = Vec::new();
    for depth in (1..=deepest).rev() {
        let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in paths {
            let cut = path.trim_end_matches('/').match_indices('/').take(depth).last().map_or(0, |(at, _)| at + 1);
            folders.entry(&path[..cut]).or_default().push(&path[cut..]);
        }
        let counted =
            |folder: &str, count: usize| format!("{} ({count})", if folder.is_empty() { "./" } else { folder });
        entries = folders.iter().map(|(folder, names)| counted(folder, names.len())).collect();
        let mut used: usize = entries.iter().map(|entry| entry.len() + separator.len()).sum();
        if used > limit && folders.len() < paths.len() || used > limit * 2 {
            continue;
        }
        let mut by_size: Vec<_> = folders.iter().enumerate().collect();
        by_size.sort_by_key(|(_, (_, names))| names.len());
        for (index, (folder, names)) in by_size {
            let named = match &names[..] {
                [name] => format!("{folder}{name}"),
                _ if folder.is_empty() => names.join(", "),
                _ => format!("{folder}{{{}}}", names.join(",")),
            };
            if names.len() == 1 || used + named.len() <= limit + entries[index].len() {
                used = used + named.len() - entries[index].len();
                entries[index] = named;
            }
        }
        break;
    }
    list(&entries, separator, limit + limit / 4)
}
