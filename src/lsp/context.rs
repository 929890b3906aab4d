//! What a handler has in hand: a snapshot, the document asked about, and the way from spans to locations.

use std::cell::RefCell;
use std::rc::Rc;

use lsp_types::{Location, Position, Range, Url};
use rustc_hash::FxHashMap;

use super::positions::Positions;
use super::session::Session;
use crate::db::File;
use crate::text::Span;
use crate::workspace::{Document, Snapshot};

pub struct Context<'a> {
    pub session: &'a Session,
    pub snapshot: &'a Snapshot,
    pub document: Document,
    pub positions: Positions,
    pub places: Places<'a>,
}

/// Locations in any file.
pub struct Places<'a> {
    session: &'a Session,
    snapshot: &'a Snapshot,
    files: RefCell<FxHashMap<File, Option<Rc<Place>>>>,
}

pub struct Place {
    pub uri: Url,
    pub positions: Positions,
}

impl<'a> Context<'a> {
    pub fn new(session: &'a Session, snapshot: &'a Snapshot, document: Document) -> Context<'a> {
        let positions = Positions::new(document.text.clone(), session.agreed().unit);
        Context { session, snapshot, document, positions, places: Places::new(session, snapshot) }
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.positions.offset(position)
    }

    pub fn range(&self, span: Span) -> Range {
        self.positions.range(span)
    }
}

impl<'a> Places<'a> {
    pub fn new(session: &'a Session, snapshot: &'a Snapshot) -> Places<'a> {
        Places { session, snapshot, files: RefCell::default() }
    }

    pub fn of(&self, file: File) -> Option<Rc<Place>> {
        let place = || {
            let uri = self.session.uri(self.snapshot.path(file))?;
            Some(Rc::new(Place {
                uri,
                positions: Positions::new(self.snapshot.text(file), self.session.agreed().unit),
            }))
        };
        self.files.borrow_mut().entry(file).or_insert_with(place).clone()
    }

    pub fn location(&self, file: File, span: Span) -> Option<Location> {
        self.of(file).map(|place| Location::new(place.uri.clone(), place.positions.range(span)))
    }
}
