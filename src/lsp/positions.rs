//! Between byte offsets and the protocol's lines and columns, in the unit that the editor chose.

use std::cell::OnceCell;
use std::sync::Arc;

use lsp_types::{Position, PositionEncodingKind, Range, TextDocumentContentChangeEvent};
use ropey::Rope;

use crate::text::{Span, Text};
use crate::workspace::TextChange;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Unit {
    pub fn of(kind: &PositionEncodingKind) -> Option<Unit> {
        [Unit::Utf8, Unit::Utf16, Unit::Utf32].into_iter().find(|unit| unit.kind() == *kind)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Unit::Utf8 => PositionEncodingKind::UTF8,
            Unit::Utf16 => PositionEncodingKind::UTF16,
            Unit::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Unit::Utf8 => character.len_utf8(),
            Unit::Utf16 => character.len_utf16(),
            Unit::Utf32 => 1,
        }
    }

    /// The bytes of a line that lie before a column. A column past the end means the end.
    fn bytes_before(self, line: impl Iterator<Item = char>, column: u32) -> usize {
        let (mut line, mut columns, mut bytes) = (line.peekable(), 0, 0);
        while let Some(character) = line.next() {
            columns += self.width(character);
            if columns > column as usize || character == '\n' || (character == '\r' && line.peek() == Some(&'\n')) {
                break;
            }
            bytes += character.len_utf8();
        }
        bytes
    }

    pub fn offset_in(self, rope: &Rope, position: Position) -> usize {
        let number = position.line as usize;
        rope.get_line(number).map_or(rope.len_bytes(), |line| {
            rope.line_to_byte(number) + self.bytes_before(line.chars(), position.character)
        })
    }

    pub fn change_of(self, rope: &Rope, event: TextDocumentContentChangeEvent) -> TextChange {
        let bytes = event.range.map_or(0..rope.len_bytes(), |range| {
            let (start, end) = (self.offset_in(rope, range.start), self.offset_in(rope, range.end));
            start.min(end)..start.max(end)
        });
        TextChange { bytes, text: event.text }
    }
}

/// Positions in one text.
pub struct Positions {
    text: Arc<Text>,
    unit: Unit,
    /// The end of each character that is not ASCII, and by how much bytes outnumber columns up to there.
    /// Counting along the line each time would be quadratic in a minified file.
    surplus: OnceCell<Vec<(u32, u32)>>,
}

impl Positions {
    pub fn new(text: Arc<Text>, unit: Unit) -> Positions {
        Positions { text, unit, surplus: OnceCell::new() }
    }

    pub fn offset(&self, position: Position) -> u32 {
        let line = position.line.saturating_add(1);
        self.text.line_start(line) + self.unit.bytes_before(self.text.line(line).chars(), position.character) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize) as u32;
        let line = self.text.line_of(offset);
        Position::new(line - 1, self.columns_before(offset) - self.columns_before(self.text.line_start(line)))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    fn columns_before(&self, offset: u32) -> u32 {
        let surplus = self.surplus.get_or_init(|| {
            if self.unit == Unit::Utf8 || self.text.is_ascii() {
                return Vec::new();
            }
            let wide = self.text.char_indices().filter(|(_, character)| !character.is_ascii());
            wide.scan(0, |total, (start, character)| {
                *total += character.len_utf8() - self.unit.width(character);
                Some(((start + character.len_utf8()) as u32, *total as u32))
            })
            .collect()
        });
        let passed = surplus.partition_point(|&(end, _)| end <= offset);
        offset - passed.checked_sub(1).map_or(0, |last| surplus[last].1)
    }
}
