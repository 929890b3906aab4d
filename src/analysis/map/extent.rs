//! How much a map resolves: the whole workspace, or of a very large one the folder that was asked about.

use crate::base::path::RelPath;
use crate::db::{self, Db, File, View};
use crate::workspace::MAX_PARSED_BYTES;

/// Resolving this much code takes about a minute on two cores, and a gigabyte.
pub const MAX_MAPPED_BYTES: u64 = 256 << 20;

pub fn is_code(db: &dyn Db, view: View, file: File) -> bool {
    db::language(db, view, file).is_some_and(|it| !it.is_document())
}

fn each_code_file<'db>(db: &'db dyn Db, view: View, folder: &str) -> impl Iterator<Item = File> + use<'db> {
    let files = db::paths_within(db, view, folder).into_iter().map(|path| db.file(path));
    files.filter(move |&file| is_code(db, view, file))
}

/// Sorted by path.
#[salsa::tracked(returns(deref))]
pub fn code_files(db: &dyn Db, view: View, folder: RelPath) -> Vec<File> {
    each_code_file(db, view, &folder).collect()
}

#[salsa::tracked(returns(copy))]
pub fn fits(db: &dyn Db, view: View, folder: RelPath) -> bool {
    let sizes = each_code_file(db, view, &folder).map(|file| db::size(db, view, file));
    let mut parsed = sizes.filter(|&size| size <= MAX_PARSED_BYTES as u64);
    parsed.try_fold(MAX_MAPPED_BYTES, u64::checked_sub).is_some()
}

/// The folder whose uses count in a map of `within`.
pub fn around(db: &dyn Db, view: View, within: &RelPath) -> RelPath {
    if fits(db, view, RelPath::default()) { RelPath::default() } else { within.clone() }
}
