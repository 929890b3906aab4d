//! What is known about a host, and where its files are on this machine.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::formats::strings;
use super::hooks::Dialect;
use super::rules::Denials;
use crate::base::{home, platform};

/// The name of our entry in a host's list of servers.
pub const SERVER_NAME: &str = "parsimon";

pub struct Host {
    /// As typed on the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// The host's own folder, in the notation of `Files`. The host is present if this exists or `program` does.
    pub(super) folder: &'static str,
    pub(super) program: &'static str,
    pub(super) server: Server,
    pub(super) hooks: Option<Hooks>,
    /// The instruction file.
    pub(super) guidance: Files,
    /// Reads the commands and paths that the user denied.
    pub(super) denials: Option<fn(&Host, &Scope) -> Denials>,
    /// What only the user can do after an install, and in which scope.
    pub(super) steps: &'static [(When, &'static str)],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    Always,
    User,
    Project,
}

pub(super) struct Server {
    pub files: Files,
    /// The top-level key that holds the servers by name.
    pub key: &'static str,
    /// A new entry, as JSON. `PROGRAM` stands for the binary, and `ENV` for the variables that it needs.
    pub entry: &'static str,
    /// The field of `entry` without which the host would hide the tools until the model looks for them.
    pub eager: Option<&'static str>,
}

pub(super) struct Hooks {
    pub files: Files,
    pub dialect: Dialect,
    pub layout: Layout,
    /// Whether the host skips a hook until the user has trusted it.
    pub needs_trust: bool,
}

pub(super) enum Layout {
    /// `hooks.EVENT` lists `{matcher, hooks: [handler]}`.
    Grouped { events: &'static [Event], timeout: u32 },
    /// `hooks.EVENT` lists handlers, each with its matcher, in a file that states `"version": 1`.
    Flat { events: &'static [Event], command_key: &'static str },
    /// A script of our own, in which `PROGRAM` stands for the binary.
    Plugin(&'static str),
}

pub(super) struct Event {
    pub name: &'static str,
    /// Empty for every occurrence.
    pub matcher: &'static str,
    pub when: When,
}

/// A file in each scope. An empty string means that the host has none there.
///
/// `|` parts alternatives. One that starts with `$NAME` wins when that variable is set; otherwise the first that exists
/// does, and failing that the last. `~` is the home folder, `@` the host's folder, `%config` the XDG settings folder
/// and `%apps` the platform's. Any other path is relative to the project.
#[derive(Clone, Copy)]
pub(super) struct Files {
    pub user: &'static str,
    pub project: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    User,
    Project(PathBuf),
}

impl When {
    pub fn covers(self, scope: &Scope) -> bool {
        self == When::Always || (self == When::User) == (*scope == Scope::User)
    }
}

impl Host {
    pub fn is_present(&self) -> bool {
        self.path(self.folder, &Scope::User).is_some_and(|folder| folder.exists())
            || self.file(self.server.files, &Scope::User).is_some_and(|file| file.exists())
            || platform::on_path(self.program).next().is_some()
    }

    pub fn supports(&self, scope: &Scope) -> bool {
        *scope == Scope::User || !self.server.files.project.is_empty()
    }

    pub(super) fn file(&self, files: Files, scope: &Scope) -> Option<PathBuf> {
        self.path(if *scope == Scope::User { files.user } else { files.project }, scope)
    }

    pub(super) fn path(&self, alternatives: &str, scope: &Scope) -> Option<PathBuf> {
        let mut last = None;
        for alternative in alternatives.split('|') {
            last = self.expand(alternative, scope);
            if last.as_ref().is_some_and(|path| alternative.starts_with('$') || path.exists()) {
                break;
            }
        }
        last
    }

    fn expand(&self, path: &str, scope: &Scope) -> Option<PathBuf> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let base = match (first, scope) {
            ("", _) => return None,
            ("~", _) => std::env::home_dir()?,
            ("@", _) => self.path(self.folder, &Scope::User)?,
            ("%apps", _) if cfg!(target_os = "macos") => std::env::home_dir()?.join("Library/Application Support"),
            ("%apps", _) if cfg!(windows) => home::from_env("APPDATA")?,
            ("%config" | "%apps", _) => {
                home::from_env("XDG_CONFIG_HOME").or_else(|| self.expand("~/.config", scope))?
            }
            _ if first.starts_with('$') => home::from_env(&first[1..])?,
            (_, Scope::Project(root)) => root.join(first),
            (_, Scope::User) => return None,
        };
        Some(if rest.is_empty() { base } else { base.join(rest) })
    }
}

/// How an entry starts its server, whichever of the hosts' spellings it uses.
pub(super) struct Launch {
    pub program: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl Launch {
    pub fn of(entry: &Value) -> Option<Launch> {
        let field = |names: &[&str]| names.iter().find_map(|name| entry.get(name));
        let mut line = strings(field(&["command", "cmd"])?).chain(strings(&entry["args"])).map(str::to_owned);
        let env = field(&["env", "envs", "environment"]).and_then(Value::as_object).into_iter().flatten();
        Some(Launch {
            program: line.next()?,
            args: line.collect(),
            env: env.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned()))).collect(),
        })
    }

    pub fn serves_mcp(&self) -> bool {
        self.args.first().is_some_and(|first| first == "mcp")
    }
}

/// A path as the user would write it.
pub(super) fn shown(path: &Path) -> String {
    match std::env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => Path::new("~").join(rest).display().to_string(),
        None => path.display().to_string(),
    }
}
