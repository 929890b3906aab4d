//! Which commit last wrote each line of a committed file.

use std::collections::HashMap;

use super::{Commit, Id, Repository, lossy};
use crate::base::path::RelPath;
use crate::base::refusal::Result;

#[derive(Default)]
pub struct Blame {
    pub commits: Vec<Commit>,
    /// From a line's number to an index into `commits`.
    pub lines: HashMap<u32, usize>,
}

impl Repository {
    /// Lines are followed through moves within the file and from other files.
    pub fn blame(&self, commit: &Id, path: &RelPath, first: u32, last: u32) -> Result<Blame> {
        let range = format!("-L{first},{last}");
        let options = ["blame", "--incremental", "--no-textconv", "--encoding=UTF-8", "-M", "-C20", &range];
        let output = lossy(&self.output(&[&options[..], &[&commit.0, "--", path]].concat())?);
        let (mut blame, mut known, mut current, mut seconds) = (Blame::default(), HashMap::new(), None, 0);
        for (key, value) in output.lines().filter_map(|line| line.split_once(' ')) {
            let Some(index) = current else {
                let index = *known.entry(key).or_insert_with(|| {
                    let (author, date, subject, parents, files) = Default::default();
                    blame.commits.push(Commit { id: Id(key.to_owned()), author, date, subject, parents, files });
                    blame.commits.len() - 1
                });
                let numbers: Vec<u32> = value.split(' ').filter_map(|number| number.parse().ok()).collect();
                if let [_, start, count] = numbers[..] {
                    blame.lines.extend((start..start + count).map(|line| (line, index)));
                }
                current = Some(index);
                continue;
            };
            match key {
                "author" => blame.commits[index].author = value.to_owned(),
                "author-time" => seconds = value.parse().unwrap_or_default(),
                "author-tz" => blame.commits[index].date = local_date(seconds, value),
                "summary" => blame.commits[index].subject = value.to_owned(),
                "filename" => current = None,
                _ => {}
            }
        }
        Ok(blame)
    }
}

/// `zone` is written as `-0730`.
fn local_date(seconds: i64, zone: &str) -> String {
    let zone: i64 = zone.parse::<i32>().unwrap_or_default().into();
    let local = jiff::Timestamp::from_second(seconds.saturating_add(zone / 100 * 3600 + zone % 100 * 60));
    local.map(|time| time.strftime("%Y-%m-%d").to_string()).unwrap_or_default()
}
