//! The inputs. Salsa never frees one, so each is made once and reused.

use std::collections::BTreeMap;

use super::Content;
use crate::base::path::RelPath;

/// A path, whether or not a view has a file there. `Db::file` gives the one `File` of each path.
#[salsa::input(debug)]
pub struct File {
    pub path: RelPath,
}

/// One text: a file on disk, an editor's buffer, or text being tried out.
#[salsa::input(debug)]
pub struct Source {
    pub content: Content,
}

pub type Sources = BTreeMap<RelPath, Source>;

/// The files of the work tree.
#[salsa::input]
pub struct Disk {
    /// Changes only when a file comes or goes.
    pub sources: Sources,
    /// Changes whenever any file does. Queries that ask the name index depend on it.
    #[returns(copy)]
    pub generation: u64,
}

/// `None` hides the file on disk.
pub type Overlays = BTreeMap<RelPath, Option<Source>>;

/// What one asker sees: the disk, with some files replaced, added or hidden.
#[salsa::input]
pub struct View {
    #[returns(copy)]
    pub disk: Disk,
    pub overlays: Overlays,
}
