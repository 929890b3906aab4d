//! The user's `config.toml`, then the project's `parsimon.toml`.
//!
//! Invariant: a project's file comes from whoever wrote the repository, so it sets only the keys in `PROJECT_KEYS`,
//! none of which runs a command or widens the scope.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Table;

use super::deny::Deny;
use super::home;
use super::refusal::{Code, Result};

pub const PROJECT_FILE: &str = "parsimon.toml";
const PROJECT_KEYS: &[&str] = &["deny", "exclude", "languages"];
/// The tables that refuse a key which they do not know.
const STRICT_SECTIONS: &[&str] = &["digest", "proxy", "savings"];
/// The tables that pass over such a key, and those that they know.
const LENIENT_SECTIONS: &[(&str, &[&str])] =
    &[("editor", &["diagnostics_wait_ms"]), ("embeddings", &["enabled", "model"]), ("tracking", &["enabled"])];
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default)]
pub struct Settings {
    /// Patterns in `.gitignore` syntax to leave out of the index. The project's add to the user's.
    pub exclude: Vec<String>,
    /// Globs for files that may be shown although their names say that they hold secrets.
    pub allow_secrets: Vec<String>,
    /// From globs to the names of languages. The project's replace the user's.
    pub languages: BTreeMap<String, String>,
    /// Commands and paths to refuse. The project's add to the user's.
    pub deny: Deny,
    /// Whether MCP results end with the time.
    pub clock: bool,
    /// How long a daemon without clients stays.
    pub idle_seconds: u64,
    /// Whether to watch the tree. Without it every call checks the files, as a network drive needs.
    pub watch: bool,
    #[serde(flatten)]
    sections: Table,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            exclude: Vec::new(),
            allow_secrets: Vec::new(),
            languages: BTreeMap::new(),
            deny: Deny::default(),
            clock: true,
            idle_seconds: 600,
            watch: true,
            sections: Table::new(),
        }
    }
}

impl Settings {
    pub fn of_user() -> Result<Settings> {
        let path = home::config_file();
        typed(read_table(&path)?, &path)
    }

    pub fn of_project(root: &Path) -> Result<Settings> {
        let path = root.join(PROJECT_FILE);
        let mut table = read_table(&path)?;
        table.retain(|key, _| PROJECT_KEYS.contains(&key));
        let project: Settings = typed(table, &path)?;
        let mut settings = Settings::of_user()?;
        settings.exclude.extend(project.exclude);
        settings.languages.extend(project.languages);
        settings.deny.extend(project.deny);
        Ok(settings)
    }

    /// A sentence for each key that has no effect, which is most often a misspelt one. It is no refusal, since a file
    /// may also serve a newer release.
    pub fn idle_keys(root: &Path) -> Result<Vec<String>> {
        let mut unknown = Vec::new();
        for (name, value) in &Settings::of_user()?.sections {
            match LENIENT_SECTIONS.iter().find(|(section, _)| section == name) {
                Some((_, known)) => {
                    let keys = value.as_table().into_iter().flat_map(Table::keys);
                    unknown
                        .extend(keys.filter(|key| !known.contains(&key.as_str())).map(|key| format!("{name}.{key}")));
                }
                None if STRICT_SECTIONS.contains(&name.as_str()) => {}
                None => unknown.push(name.clone()),
            }
        }
        let project = read_table(&root.join(PROJECT_FILE))?;
        let of_project = project.keys().filter(|key| !PROJECT_KEYS.contains(&key.as_str())).map(|key| {
            format!("`{key}` in {PROJECT_FILE} has no effect: a project sets only {}", PROJECT_KEYS.join(", "))
        });
        Ok(unknown.iter().map(|key| format!("`{key}` in config.toml is no setting")).chain(of_project).collect())
    }

    /// The user's `[name]` table, in the type that its feature declares.
    pub fn section<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        self.sections.get(name).map_or_else(
            || Ok(T::default()),
            |value| value.clone().try_into().map_err(|error| invalid(format_args!("[{name}] in config.toml"), error)),
        )
    }
}

fn read_table(path: &Path) -> Result<Table> {
    match std::fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() <= MAX_BYTES => {}
        Ok(_) => return Err(invalid(path.display(), "settings must be a plain file of at most 1 MiB")),
        Err(_) => return Ok(Table::new()),
    }
    let bytes = std::fs::read(path).map_err(|error| invalid(path.display(), error))?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    text.parse().map_err(|error| invalid(path.display(), error))
}

fn typed(table: Table, path: &Path) -> Result<Settings> {
    table.try_into().map_err(|error| invalid(path.display(), error))
}

fn invalid(place: impl std::fmt::Display, error: impl std::fmt::Display) -> super::refusal::Refusal {
    Code::Failed.because(format!("correct {place}: {}", error.to_string().trim_end()))
}
