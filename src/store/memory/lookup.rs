//! Finding notes in a time that hardly depends on how many there are.
//!
//! Scoring every note that holds a common word would grow with the store. So the candidates are the latest notes with
//! each word, and with each run of the rarest words together, which finds an old note that matches well.

use std::collections::BTreeSet;

use super::wording::{self, Wording};
use super::{Key, Memory, Note};
use crate::base::refusal::Result;

const CANDIDATES_PER_LOOKUP: u32 = 40;
const MAX_TERMS: usize = 12;
const NOTES_PER_KEY: u32 = 100;
const RESEMBLING: usize = 20;

/// BM25's `b`, and the terms in a note of usual length.
const LENGTH_EFFECT: f32 = 0.15;
const USUAL_LENGTH: f32 = 15.0;

impl Memory {
    fn numbers(&self, sql: &str, params: impl rusqlite::Params) -> Result<Vec<i64>> {
        let statement = self.connection.prepare_cached(sql);
        self.checked(statement.and_then(|mut it| it.query_map(params, |row| row.get(0))?.collect()))
    }

    /// The latest notes that hold all of `terms`.
    fn holding(&self, terms: &[&str]) -> Result<Vec<i64>> {
        // A term has only letters and digits, so quotes make it plain text.
        let query = terms.iter().map(|term| format!("\"{term}\"")).collect::<Vec<_>>().join(" ");
        self.numbers(
            "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?",
            (query, CANDIDATES_PER_LOOKUP),
        )
    }

    fn numbered(&self, number: i64) -> Result<Option<Note>> {
        Ok(self.select("WHERE number = ?", [number])?.pop())
    }

    /// At most `count` notes, best first, each with the share of the question that it matches.
    pub fn matching(&self, question: &str, count: usize) -> Result<Vec<(f32, Note)>> {
        self.with_terms(&wording::terms_of(question), count)
    }

    pub fn resembling(&self, wording: &Wording) -> Result<Vec<Note>> {
        Ok(self.with_terms(wording.terms(), RESEMBLING)?.into_iter().map(|(_, note)| note).collect())
    }

    fn with_terms(&self, terms: &[String], count: usize) -> Result<Vec<(f32, Note)>> {
        let newest = self.numbers("SELECT coalesce(max(number), 0) FROM notes", [])?[0];
        let mut known: Vec<(f32, &str, Vec<i64>)> = Vec::new();
        let mut total_weight = 0.0;
        for term in terms.iter().take(MAX_TERMS * 4) {
            let holders = self.holding(&[term])?;
            // Of a common word, the latest notes show how dense it is.
            let is_sample = holders.len() == CANDIDATES_PER_LOOKUP as usize;
            let among = holders.last().filter(|_| is_sample).map_or(newest, |oldest| newest - oldest + 1);
            let weight = (1.0 + among.max(1) as f32 / holders.len().max(1) as f32).ln();
            total_weight += weight;
            known.extend((!holders.is_empty()).then_some((weight, term.as_str(), holders)));
        }
        known.sort_by(|a, b| b.0.total_cmp(&a.0));

        let looked_up = &known[..known.len().min(MAX_TERMS)];
        let mut candidates: BTreeSet<i64> = looked_up.iter().flat_map(|(.., holders)| holders).copied().collect();
        // Every note with a rare word is among those already.
        let mut common = looked_up.iter().filter(|(.., holders)| holders.len() == CANDIDATES_PER_LOOKUP as usize);
        let mut together: Vec<&str> = common.next().map(|(_, term, _)| *term).into_iter().collect();
        for (_, term, _) in common {
            together.push(term);
            let with_all = self.holding(&together)?;
            candidates.extend(&with_all);
            if with_all.is_empty() {
                together.pop();
            } else if with_all.len() < CANDIDATES_PER_LOOKUP as usize {
                break;
            }
        }

        let mut select = self.checked(self.connection.prepare_cached("SELECT terms FROM words WHERE rowid = ?"))?;
        let mut scored = Vec::new();
        for number in candidates {
            // Another process may have forgotten it since.
            let held = rusqlite::OptionalExtension::optional(select.query_row([number], |row| row.get::<_, String>(0)));
            let Some(held) = self.checked(held)? else { continue };
            let held: Vec<&str> = held.split(' ').collect();
            let matched: f32 = known.iter().filter(|(_, term, _)| held.contains(term)).map(|(weight, ..)| weight).sum();
            let length = (held.len() as f32 / USUAL_LENGTH).min(4.0);
            scored.push((matched / total_weight / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length), number));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        let best = scored.into_iter().take(count);
        best.filter_map(|(score, number)| Some(self.numbered(number).transpose()?.map(|note| (score, note)))).collect()
    }

    /// The notes with any of these keys, or about something below the folder `within`, latest first.
    pub fn tied_to(&self, keys: &[Key], within: Option<&str>) -> Result<Vec<Note>> {
        let mut numbers = BTreeSet::new();
        for key in keys {
            let sql = "SELECT note FROM ties WHERE key = ? ORDER BY note DESC LIMIT ?";
            numbers.extend(self.numbers(sql, (key.text(), NOTES_PER_KEY))?);
        }
        if let Some(folder) = within {
            let start = Key::Path(folder).text() + if folder.is_empty() { "" } else { "/" };
            let range = (&start, format!("{start}{}", char::MAX), NOTES_PER_KEY * 5);
            numbers.extend(self.numbers("SELECT note FROM ties WHERE key BETWEEN ? AND ? LIMIT ?", range)?);
        }
        numbers.into_iter().rev().filter_map(|number| self.numbered(number).transpose()).collect()
    }

    /// Whether any note is about code, so that a reader need not work out the keys of a file.
    pub fn has_ties(&self) -> Result<bool> {
        Ok(!self.numbers("SELECT note FROM ties LIMIT 1", [])?.is_empty())
    }
}
