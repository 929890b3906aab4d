//! The salsa inputs and their bookkeeping.
//!
//! Only the text of a buffer has low durability, so a keystroke lets every query over closed files skip revalidation.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use salsa::{Durability, Setter};

use super::buffers::{Editor, EditorId};
use crate::base::path::RelPath;
use crate::db::{Content, Database, Disk, Origin, Overlays, Source, Sources, Stamp, Stored, View};
use crate::text::ContentHash;

pub struct Inputs {
    pub db: Database,
    disk: Disk,
    /// The disk, under the last-edited unsaved buffer of each file.
    pub agents_view: View,
    pub editors: BTreeMap<EditorId, Editor>,
    /// The buffers in `agents_view`, each with the hash that its file had on disk when they parted.
    pub unsaved: Arc<BTreeMap<RelPath, Option<ContentHash>>>,
    /// Rises with each editor and each edit, to tell which came last.
    pub clock: u64,
    spare_sources: Vec<Source>,
    spare_views: Vec<View>,
}

impl Inputs {
    pub fn new(db: Database) -> Inputs {
        let disk = Disk::builder(Sources::new(), 0).durability(Durability::MEDIUM).new(&db);
        let agents_view = View::builder(disk, Overlays::new()).durability(Durability::MEDIUM).new(&db);
        let (editors, unsaved, spare_sources, spare_views) = Default::default();
        Inputs { db, disk, agents_view, editors, unsaved, clock: 0, spare_sources, spare_views }
    }

    fn stamp_of(&self, source: Source) -> Option<Stamp> {
        match source.content(&self.db) {
            Content::Stored(stored) => match stored.origin {
                Origin::Disk { stamp, .. } => Some(stamp),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn stamp(&self, path: &RelPath) -> Option<Stamp> {
        self.stamp_of(*self.disk.sources(&self.db).get(path)?)
    }

    pub fn stamps_within<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (RelPath, Stamp)> + 'a {
        (self.disk.sources(&self.db).range::<str, _>((Bound::Included(folder), Bound::Unbounded)))
            .take_while(move |(path, _)| path.starts_with(folder))
            .filter(move |(path, _)| path.is_within(folder))
            .filter_map(|(path, &source)| Some((path.clone(), self.stamp_of(source)?)))
    }

    /// `None` deletes the file.
    pub fn set_disk(&mut self, changes: &[(RelPath, Option<Arc<Stored>>)]) {
        let generation = self.disk.generation(&self.db) + 1;
        self.disk.set_generation(&mut self.db).to(generation);
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (path, stored) in changes {
            match (self.disk.sources(&self.db).get(path).copied(), stored.clone().map(Content::Stored)) {
                (Some(source), Some(content)) => self.set_content(source, content),
                (None, Some(content)) => added.push((path.clone(), self.new_source(content))),
                (Some(source), None) => removed.push((path, source)),
                (None, None) => {}
            }
        }
        if added.is_empty() && removed.is_empty() {
            return;
        }
        let mut sources = self.disk.set_sources(&mut self.db).to(Sources::new());
        for (path, source) in removed {
            sources.remove(path);
            self.free_source(source);
        }
        sources.extend(added);
        self.disk.set_sources(&mut self.db).to(sources);
    }

    pub fn set_content(&mut self, source: Source, content: Content) {
        let durability = durability_of(&content);
        source.set_content(&mut self.db).with_durability(durability).to(content);
    }

    pub fn new_source(&mut self, content: Content) -> Source {
        let Some(source) = self.spare_sources.pop() else {
            let durability = durability_of(&content);
            return Source::builder(content).durability(durability).new(&self.db);
        };
        self.set_content(source, content);
        source
    }

    pub fn free_source(&mut self, source: Source) {
        self.set_content(source, Content::Gone);
        self.spare_sources.push(source);
    }

    pub fn set_overlays(&mut self, view: View, overlays: Overlays) {
        if *view.overlays(&self.db) != overlays {
            view.set_overlays(&mut self.db).to(overlays);
        }
    }

    pub fn new_view(&mut self) -> View {
        (self.spare_views.pop())
            .unwrap_or_else(|| View::builder(self.disk, Overlays::new()).durability(Durability::MEDIUM).new(&self.db))
    }

    pub fn free_view(&mut self, view: View) {
        self.set_overlays(view, Overlays::new());
        self.spare_views.push(view);
    }
}

fn durability_of(content: &Content) -> Durability {
    if matches!(content, Content::Live(_)) { Durability::LOW } else { Durability::MEDIUM }
}
