//! One-line descriptions of what is not text, and the listing of a folder.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::path::RelPath;
use crate::db;
use crate::text::counted;
use crate::workspace::Snapshot;

pub fn describe_binary(path: &Path) -> String {
    let size = indicatif::HumanBytes(path.metadata().map_or(0, |metadata| metadata.len()));
    let format = path.extension().map(|extension| extension.to_string_lossy().to_uppercase() + " ").unwrap_or_default();
    match imagesize::size(path) {
        Ok(image) => format!("{format}image, {}x{} pixels, {size}", image.width, image.height),
        Err(_) => format!("binary {format}file, {size}"),
    }
}

/// Its files, and its folders with how many files each holds.
pub fn list_folder(snapshot: &Snapshot, folder: &RelPath) -> String {
    let mut entries: BTreeMap<(bool, &str), usize> = BTreeMap::new();
    for path in db::paths_within(snapshot.db(), snapshot.view(), folder) {
        let rest = path[folder.len()..].trim_start_matches('/');
        *entries.entry(rest.split_once('/').map_or((true, rest), |(name, _)| (false, name))).or_default() += 1;
    }
    if entries.is_empty() {
        return "no indexed files: it is empty or ignored".into();
    }
    let line = |((is_file, name), files): ((bool, &str), usize)| {
        if is_file { name.to_owned() } else { format!("{name}/ {}", counted(files, "file")) }
    };
    entries.into_iter().map(line).collect::<Vec<_>>().join("\n")
}
