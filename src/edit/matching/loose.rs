//! A text without the differences that matching tolerates, and the way back to its bytes.

use std::ops::Range;

use crate::edit::lines::is_blank;

#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    Endings,
    /// Also no blanks around a line, single spaces within it, and plain quotes and dashes.
    Loose,
}

pub fn plain(character: char) -> char {
    match character {
        '‘' | '’' | '‚' | '‛' | '′' => '\'',
        '“' | '”' | '„' | '‟' | '″' => '"',
        '\u{2010}'..='\u{2015}' | '−' => '-',
        other => other,
    }
}

pub struct Canonical<'a> {
    source: &'a str,
    strength: Strength,
    text: String,
    /// For each byte of `text`, where its character starts in `source`.
    origins: Vec<u32>,
}

impl<'a> Canonical<'a> {
    pub fn of(source: &'a str, strength: Strength) -> Canonical<'a> {
        let (mut text, mut origins) = (String::with_capacity(source.len()), Vec::with_capacity(source.len()));
        let mut push = |character: char, origin: usize| {
            text.push(character);
            origins.resize(text.len(), origin as u32);
        };
        let (mut blank_since, mut in_line) = (None, false);
        for (at, character) in source.char_indices() {
            match character {
                '\n' => {
                    push('\n', at - usize::from(source[..at].ends_with('\r')));
                    (blank_since, in_line) = (None, false);
                }
                '\r' if source[at..].starts_with("\r\n") => {}
                _ if strength == Strength::Endings => push(character, at),
                _ if is_blank(character) => blank_since = blank_since.or(in_line.then_some(at)),
                _ => {
                    blank_since.take().into_iter().for_each(|since| push(' ', since));
                    push(plain(character), at);
                    in_line = true;
                }
            }
        }
        Canonical { source, strength, text, origins }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The places of `old` in the source. A loose place has no blanks at either end, and splits no word.
    pub fn find(mut self, old: &str, all: bool) -> Vec<Range<usize>> {
        let needle = Canonical::of(old, self.strength).text;
        let is_loose = self.strength == Strength::Loose;
        if is_loose && !self.text.ends_with('\n') {
            self.text.push('\n');
            self.origins.push(self.source.len() as u32);
        }
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let splits_word = |at: usize| self.text[..at].ends_with(is_word) && self.text[at..].starts_with(is_word);
        super::starts(&self.text, &needle, all)
            .map(|start| start..start + needle.len())
            .filter(|place| !is_loose || !(splits_word(place.start) || splits_word(place.end)))
            .map(|place| self.origins[place.start] as usize..self.end_of(self.origins[place.end - 1] as usize))
            .collect()
    }

    fn end_of(&self, start: usize) -> usize {
        let rest = &self.source[start..];
        start + if rest.starts_with("\r\n") { 2 } else { rest.chars().next().map_or(0, char::len_utf8) }
    }
}
