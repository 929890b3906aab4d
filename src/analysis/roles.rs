//! What a file is for, which decides how high its hits rank.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Serialize;

use crate::base::path::RelPath;
use crate::db::{self, Db, File, View};
use crate::syntax::{Language, generated};

/// In the order of ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Source,
    /// Documents, settings and translations.
    Text,
    Example,
    Test,
    /// Generated, minified or copied from elsewhere.
    Generated,
}

const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__", "spec", "specs", "testdata", "e2e", "__mocks__"];
const EXAMPLE_FOLDERS: &[&str] =
    &["example", "examples", "_examples", "samples", "demo", "demos", "benches", "benchmarks"];
const FOREIGN_FOLDERS: &[&str] =
    &["vendor", "vendored", "third_party", "third-party", "generated", "__generated__", "dist"];
const GENERATED_ENDS: &[&str] = &[
    ".min.js",
    ".min.css",
    ".map",
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
    ".pb.go",
    "_pb2.py",
    "_pb2_grpc.py",
    ".pb.c",
    ".pb.h",
    ".pb.cc",
    ".min.mjs",
    ".g.dart",
    ".freezed.dart",
    ".g.cs",
    ".Designer.cs",
    ".designer.cs",
    ".lock.json",
    ".lock.hcl",
    ".snap",
    ".svg",
];
/// For the files in no parsed language, which depends on the build.
const TEXT_EXTENSIONS: &[&str] =
    &["md", "rst", "txt", "adoc", "po", "pot", "json", "yaml", "yml", "toml", "xml", "csv", "ini", "cfg", "log"];

pub fn of_path(path: &RelPath) -> Role {
    let name = path.file_name();
    let folders = &path[..path.len() - name.len()];
    let is_in = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
    let is_text = || path.extension().is_some_and(|extension| TEXT_EXTENSIONS.contains(&extension));
    if is_in(FOREIGN_FOLDERS) || GENERATED_ENDS.iter().any(|end| name.ends_with(end)) {
        Role::Generated
    } else if is_in(TEST_FOLDERS) || folders.split('/').any(is_test_target) || is_named_as_test(name) {
        Role::Test
    } else if is_in(EXAMPLE_FOLDERS) && !folders.contains("/main/") {
        // Maven's `src/main/java/com/example` is source.
        Role::Example
    } else if Language::of_path(path).map_or_else(is_text, |language| !language.holds_code()) {
        Role::Text
    } else {
        Role::Source
    }
}

/// As .NET, Swift and Gradle name them: `Shop.Tests`, `Tests`, `androidTest`.
fn is_test_target(folder: &str) -> bool {
    folder.ends_with("Tests") || folder.ends_with("Test")
}

pub fn is_named_as_test(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.starts_with("test_")
        || name.ends_with(".bats")
        || ["tests", "conftest"].contains(&stem)
        || ["_test", "_unittest", "_tests", ".test", ".spec", "_spec", "-spec", "Test", "Tests"]
            .iter()
            .any(|end| stem.ends_with(end))
}

/// As `of_path`, but a generator's mark near the top, or minified lines, also make a file generated.
pub fn of_file(path: &RelPath, text: &str) -> Role {
    if generated::is_generated(text) { Role::Generated } else { of_path(path) }
}

/// As `of_file`, but `.gitattributes` has the last word. It takes the file's facts.
#[salsa::tracked(returns(copy))]
pub fn of(db: &dyn Db, view: View, file: File) -> Role {
    let path = file.path(db);
    declared(
        db,
        view,
        path,
        if db::facts_in_passing(db, view, file).is_generated { Role::Generated } else { of_path(path) },
    )
}

/// `role`, unless the attribute `linguist-generated` says otherwise.
pub fn declared(db: &dyn Db, view: View, path: &RelPath, role: Role) -> Role {
    let by_file = |&file: &File| {
        let (rules, folder) = (attribute_rules(db, view, file), file.path(db).parent()?);
        let last = *rules.globs.matches(path[folder.len()..].trim_start_matches('/')).last()?;
        Some(rules.lines[last].1)
    };
    match attribute_files(db, view, db.file(&path.parent().unwrap_or_default())).iter().find_map(by_file) {
        Some(true) => Role::Generated,
        Some(false) if role == Role::Generated => Role::Source,
        _ => role,
    }
}

/// Those in and above a folder that speak of the attribute, the nearest first.
#[salsa::tracked(returns(deref))]
fn attribute_files(db: &dyn Db, view: View, folder: File) -> Vec<File> {
    let folder = folder.path(db);
    let own = folder.join(".gitattributes").and_then(|path| db::file_at(db, view, &path));
    let own = own.filter(|&file| !attribute_rules(db, view, file).lines.is_empty());
    let above = folder.parent().map_or(&[][..], |parent| attribute_files(db, view, db.file(&parent)));
    own.into_iter().chain(above.iter().copied()).collect()
}

struct AttributeRules {
    /// Each pattern, and whether it sets the attribute or clears it.
    lines: Vec<(String, bool)>,
    globs: GlobSet,
}

impl PartialEq for AttributeRules {
    fn eq(&self, other: &Self) -> bool {
        self.lines == other.lines
    }
}

#[salsa::tracked]
fn attribute_rules(db: &dyn Db, view: View, file: File) -> AttributeRules {
    let (text, mut lines, mut globs) =
        (db::text(db, view, file).unwrap_or_default(), Vec::new(), GlobSetBuilder::new());
    for mut words in text.lines().filter(|line| !line.starts_with('#')).map(str::split_whitespace) {
        let Some(pattern) = words.next() else { continue };
        let is_set = words.find_map(|word| match word {
            "linguist-generated" | "linguist-generated=true" => Some(true),
            "-linguist-generated" | "linguist-generated=false" => Some(false),
            _ => None,
        });
        let anchored =
            if pattern.contains('/') { pattern.trim_start_matches('/').into() } else { format!("**/{pattern}") };
        if let Some((is_set, glob)) = is_set.zip(GlobBuilder::new(&anchored).literal_separator(true).build().ok()) {
            globs.add(glob);
            lines.push((anchored, is_set));
        }
    }
    AttributeRules { lines, globs: globs.build().unwrap_or_default() }
}
