//! What a file is worth before any question: its role, the files beside it, and how widely its names are used.

use std::collections::{HashMap, HashSet};

use super::chunks::Style;
use super::index::Entry;
use super::question::Question;
use crate::analysis::roles::{self, Role};
use crate::base::path::RelPath;
use crate::db::{self, Db, View};
use crate::syntax::{Facts, Visibility};
use crate::text::terms;

/// Files that stand for their folder.
const INDEX_NAMES: &[&str] = &["mod", "index", "__init__", "init"];
const OLD_FOLDERS: &[&str] = &["legacy", "deprecated", "compat", "_compat", "thirdparty"];
const PAGE_EXTENSIONS: &[&str] = &["md", "mdx", "rst", "txt", "adoc", "html", "css"];

const OFFERED_NAMES: usize = 4;
const CENTRALITY_BOOST: f32 = 0.06;

/// What the other paths of the workspace say about a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Siblings {
    /// A header or a stub, with the code in a file of the same name.
    declares_another: bool,
    /// In a folder such as `v1`, with a `v2` beside it.
    is_superseded: bool,
}

pub fn siblings(paths: &[&RelPath]) -> Vec<Siblings> {
    let all: HashSet<&str> = paths.iter().map(|path| path.as_str()).collect();
    let mut latest = HashMap::<&str, u32>::new();
    for (parent, version) in paths.iter().filter_map(|path| version_of(path)) {
        latest.entry(parent).and_modify(|latest| *latest = version.max(*latest)).or_insert(version);
    }
    let declarations: [(&str, &[&str]); 4] =
        [(".h", &["c", "cc", "cpp", "m"]), (".hpp", &["cc", "cpp"]), (".d.ts", &["js"]), (".pyi", &["py"])];
    let of = |path: &&RelPath| Siblings {
        declares_another: declarations.iter().any(|(own, others)| {
            path.strip_suffix(own).is_some_and(|stem| others.iter().any(|it| all.contains(&*format!("{stem}.{it}"))))
        }),
        is_superseded: version_of(path).is_some_and(|(parent, version)| version < latest[parent]),
    };
    paths.iter().map(of).collect()
}

/// The first folder such as `v2`, as the path before it and its number.
fn version_of(path: &str) -> Option<(&str, u32)> {
    let mut starts = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
    starts.find_map(|at| Some((&path[..at], path[at..].split_once('/')?.0.strip_prefix('v')?.parse().ok()?)))
}

#[derive(Clone, Copy)]
pub struct Standing {
    role: Role,
    is_page: bool,
    is_old: bool,
    declares_another: bool,
}

impl Standing {
    pub fn of(path: &RelPath, text: &str, facts: &Facts, siblings: Siblings) -> Standing {
        let role = match roles::of_file(path, text) {
            Role::Test if is_about_tests(path, facts) => Role::Source,
            role => role,
        };
        let is_page = is_page(path);
        Standing {
            role: role.max(if is_page { Role::Text } else { Role::Source }),
            is_page,
            is_old: siblings.is_superseded || path.split('/').any(|folder| OLD_FOLDERS.contains(&folder)),
            declares_another: siblings.declares_another,
        }
    }

    /// Data and generated files can be huge, and their start says what they are.
    pub fn indexed_bytes(self) -> usize {
        match self.role {
            Role::Generated => 32 << 10,
            Role::Text if !self.is_page => 16 << 10,
            _ => 4 << 20,
        }
    }

    pub fn is_worth_embedding(self) -> bool {
        self.role == Role::Source && !self.declares_another
    }

    pub fn weight(self, question: &Question) -> f32 {
        let by_role = match self.role {
            Role::Source => 1.0,
            Role::Text if self.is_page && question.wants_docs => 1.1,
            Role::Text => 0.6,
            Role::Example if question.wants_examples => 1.1,
            Role::Example => 0.5,
            Role::Test if question.asks_for_tests => 1.2,
            Role::Test if question.wants_tests => 0.75,
            Role::Test => 0.4,
            Role::Generated if question.wants_generated => 1.0,
            Role::Generated => 0.3,
        };
        let by_age = if self.is_old && !question.wants_old { 0.75 } else { 1.0 };
        by_role * by_age * if self.declares_another { 0.8 } else { 1.0 }
    }
}

/// `test_runner.py`, among the sources and with no test in it, is part of the product.
fn is_about_tests(path: &RelPath, facts: &Facts) -> bool {
    let is_among_sources = || path.join("../a").is_some_and(|sibling| roles::of_path(&sibling) == Role::Source);
    path.file_name().starts_with("test_") && !facts.symbols.iter().any(|symbol| symbol.is_test) && is_among_sources()
}

fn is_page(path: &RelPath) -> bool {
    path.extension().is_some_and(|extension| PAGE_EXTENSIONS.contains(&extension))
}

pub fn style(path: &RelPath, facts: &Facts) -> Style {
    match path.extension() {
        Some("md" | "mdx") => Style::Markdown,
        _ if is_page(path) || roles::of_path(path) == Role::Text => Style::Plain,
        // Where a parse went well, whatever lies outside its symbols defines nothing.
        _ if !facts.symbols.is_empty() && facts.errors.is_empty() => Style::Plain,
        _ => Style::Code,
    }
}

/// The name is without its extension, and that of the folder for a file that stands for it.
pub fn folders_and_name(path: &RelPath) -> (&str, &str) {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let name = name.trim_start_matches('.');
    let name = name.rsplit_once('.').map_or(name, |(name, _)| name);
    if INDEX_NAMES.contains(&name) && !folders.is_empty() {
        return folders.rsplit_once('/').unwrap_or(("", folders));
    }
    (folders, name)
}

/// The file's largest public definitions. A name of one word is left out, since most of its uses mean something else.
pub fn offered_names(facts: &Facts) -> Vec<String> {
    let mut offered: Vec<_> = (facts.definitions().map(|(_, symbol)| symbol))
        .filter(|it| it.parent.is_none() && it.visibility != Visibility::Private && terms::parts(&it.name).len() > 1)
        .filter(|it| it.kind.is_type() || it.kind.is_callable())
        .collect();
    offered.sort_by_key(|symbol| std::cmp::Reverse(symbol.span.range().len()));
    offered.into_iter().take(OFFERED_NAMES).map(|symbol| symbol.name.clone()).collect()
}

/// A factor from 1 up, by the number of files that use what this one offers.
pub fn centrality(db: &dyn Db, view: View, entry: &Entry, file_count: usize) -> f32 {
    let users = entry.offered.iter().map(|name| db::files_mentioning(db, view, name.clone()).len().saturating_sub(1));
    1.0 + CENTRALITY_BOOST * ((users.sum::<usize>() as f32).ln_1p() / (file_count as f32).ln_1p()).min(1.0)
}
