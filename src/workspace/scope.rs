//! Which paths an answer may touch.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use globset::{Glob, GlobSet, GlobSetBuilder};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Installed;
use super::languages::Overrides;
use crate::base::deny::DeniedPaths;
use crate::base::home;
use crate::base::path::RelPath;
use crate::base::platform;
use crate::base::refusal::{Code, OrFail, Result};
use crate::base::settings::Settings;
use crate::db;
use crate::syntax::{Guess, Language};

pub struct Scope {
    root: PathBuf,
    settings: Settings,
    allowed_secrets: GlobSet,
    denied: DeniedPaths,
    read_only: DeniedPaths,
    excluded: Gitignore,
    languages: Overrides,
    /// parsimon's own folders, in case they lie inside the root.
    own_folders: Vec<PathBuf>,
    /// For an installed package: where it is, and the scope of the project that uses it.
    dependency: Option<(Installed, Arc<Scope>)>,
}

impl Scope {
    pub fn load(root: &Path) -> Result<Scope> {
        Scope::new(root, Settings::of_project(root)?)
    }

    pub fn new(root: &Path, settings: Settings) -> Result<Scope> {
        let mut allowed = GlobSetBuilder::new();
        for pattern in &settings.allow_secrets {
            allowed.add(Glob::new(pattern).or_fail("use the setting `allow_secrets`")?);
        }
        let mut excluded = GitignoreBuilder::new(root);
        for pattern in &settings.exclude {
            excluded.add_line(None, pattern).or_fail("use the setting `exclude`")?;
        }
        Ok(Scope {
            root: root.to_owned(),
            allowed_secrets: allowed.build().or_fail("use the setting `allow_secrets`")?,
            denied: DeniedPaths::new(&settings.deny.paths, root)?,
            read_only: DeniedPaths::new(&settings.deny.edits, root)?,
            excluded: excluded.build().or_fail("use the setting `exclude`")?,
            languages: Overrides::new(&settings.languages)?,
            own_folders: [home::cache_dir(), home::state_dir()].iter().map(|folder| real_path(folder)).collect(),
            dependency: None,
            settings,
        })
    }

    /// The package's own settings count for nothing, and what the project's deny stays denied.
    pub(super) fn of_dependency(installed: Installed, project: Arc<Scope>) -> Result<Scope> {
        let mut settings = project.settings.clone();
        (settings.exclude, settings.watch) = (Vec::new(), false);
        let scope = Scope::new(&installed.folder, settings)?;
        Ok(Scope { dependency: Some((installed, project)), ..scope })
    }

    pub fn is_dependency(&self) -> bool {
        self.dependency.is_some()
    }

    pub(super) fn is_of(&self, installed: &Installed, project: &Arc<Scope>) -> bool {
        self.dependency.as_ref().is_some_and(|(own, user)| own == installed && Arc::ptr_eq(user, project))
    }

    /// What its cache is named for.
    pub(super) fn identity(&self) -> PathBuf {
        self.dependency.as_ref().map_or(self.root.clone(), |(installed, _)| installed.identity())
    }

    fn holds(&self, path: &RelPath) -> bool {
        self.dependency.as_ref().is_none_or(|(installed, _)| installed.holds(path))
    }

    fn is_denied(&self, path: &RelPath) -> bool {
        let by_project = |project: &Scope| {
            RelPath::under(&project.root, &self.absolute(path)).is_some_and(|it| project.denied.contains(&it))
        };
        self.denied.contains(path) || self.dependency.as_ref().is_some_and(|(_, project)| by_project(project))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn absolute(&self, path: &RelPath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// What the settings, or else its name, say of a file's language.
    pub fn guess(&self, path: &RelPath) -> Guess {
        self.languages.of(path).unwrap_or_else(|| Guess::of_path(path))
    }

    pub fn language(&self, path: &RelPath, text: &str) -> Option<Language> {
        self.guess(path).settle(text)
    }

    /// Reads the start of the file where that matters. One that is not on disk goes by its name.
    pub fn language_on_disk(&self, path: &RelPath) -> Option<Language> {
        match self.guess(path) {
            Guess::Known(language) => language,
            guess => {
                db::head(&self.absolute(path), guess.telling_bytes()).map_or(guess.presumed(), |it| guess.settle(&it))
            }
        }
    }

    /// Whether the user denied the file, or its name says that it holds secrets and their settings do not allow it.
    pub fn is_secret(&self, path: &RelPath) -> bool {
        let is_allowed =
            || self.allowed_secrets.is_match(path.as_str()) || self.allowed_secrets.is_match(path.file_name());
        self.is_denied(path) || (names_a_secret(path) && !is_allowed())
    }

    /// Whether agents may hear of a path from an editor. Files outside the root have theirs under `.git`.
    pub(super) fn shows_agents(&self, path: &RelPath) -> bool {
        !path.is_within(".git") && !self.is_secret(path)
    }

    pub fn check_editable(&self, path: &RelPath) -> Result<()> {
        if self.read_only.contains(path) || self.denied.contains(path) {
            return Err(Code::OutOfScope.because(format!("leave {path} as it is; the user denied edits to it")));
        }
        Ok(())
    }

    /// Whether a file that git tracks would be in the workspace, were it on disk.
    pub fn admits(&self, path: &RelPath) -> bool {
        !self.is_secret(path)
            && !path.split('/').any(|folder| folder == "node_modules")
            && !self.excluded.matched_path_or_any_parents(path.as_str(), false).is_ignore()
    }

    pub(super) fn is_excluded(&self, path: &Path, is_dir: bool) -> bool {
        if self.is_dependency() {
            return RelPath::under(&self.root, path).is_some_and(|path| !self.holds(&path));
        }
        self.excluded.matched(path, is_dir).is_ignore() || (is_dir && self.own_folders.iter().any(|own| own == path))
    }

    /// Where a path really leads, with links followed. It need not exist. `None` when that is outside the root.
    pub fn locate(&self, path: &Path) -> Option<RelPath> {
        RelPath::under(&self.root, &real_path(&self.root.join(path))).filter(|path| self.holds(path))
    }

    /// As `resolve`, for a file that must exist already: where `cwd` has no `./x`, the root's is meant.
    pub fn resolve_existing(&self, given: &str, cwd: &Path) -> Result<RelPath> {
        let (path, exists) = (self.resolve(given, cwd)?, |path: &RelPath| self.absolute(path).exists());
        let at_root = || self.resolve(given, &self.root).ok().filter(exists);
        Ok(if cwd == self.root || exists(&path) { path } else { at_root().unwrap_or(path) })
    }

    /// A caller's path: absolute, relative to the root, or relative to `cwd` where it starts with dots or only that one
    /// exists.
    pub fn resolve(&self, given: &str, cwd: &Path) -> Result<RelPath> {
        let exists = |path: &PathBuf| path.symlink_metadata().is_ok();
        let from_root = self.root.join(given);
        let with_slashes = self.root.join(given.replace('\\', "/"));
        let from_cwd = cwd.starts_with(&self.root).then(|| cwd.join(given));
        // `./x` and `../x` in a shell mean the folder that the shell is in.
        let leads_with_dots =
            matches!(Path::new(given).components().next(), Some(Component::CurDir | Component::ParentDir));
        let has_folder = |path: &PathBuf| path.parent().is_some_and(Path::is_dir);
        let chosen = match from_cwd {
            // An agent that was started in a subfolder writes `./src/x` for the root's.
            Some(own) if leads_with_dots && (has_folder(&own) || !has_folder(&from_root)) => {
                Some(own).filter(exists).unwrap_or_else(|| cwd.join(given.replace('\\', "/")))
            }
            own => [Some(from_root), own].into_iter().flatten().find(exists).unwrap_or(with_slashes),
        };
        let path = self.locate(&chosen).ok_or_else(|| {
            if self.is_dependency() {
                return Code::OutOfScope.because(format!("find the package's files with `search`; {given} is not one"));
            }
            let root = self.root.display();
            Code::OutOfScope.because(format!("name a path inside {root}, or pass `root`; {given} leads outside it"))
        })?;
        if self.is_denied(&path) {
            return Err(Code::OutOfScope.because(format!("leave {path} alone; the user denied it under `deny.paths`")));
        }
        if self.is_secret(&path) {
            return Err(Code::OutOfScope.because(format!(
                "ask the user to list it under `allow_secrets` in their config.toml; by its name, {path} holds secrets"
            )));
        }
        Ok(path)
    }
}

/// Follows every link, dangling ones too, and takes the part that does not exist as written.
fn real_path(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    if let Ok(real) = platform::canonical(path) {
        return real;
    }
    let parts = |path: &Path| path.components().rev().map(|part| PathBuf::from(part.as_os_str())).collect::<Vec<_>>();
    let (mut real, mut pending, mut links) = (PathBuf::new(), parts(path), 0);
    while let Some(part) = pending.pop() {
        match part.components().next() {
            Some(Component::ParentDir) => drop(real.pop()),
            Some(Component::CurDir) | None => {}
            Some(_) => match real.join(&part).read_link() {
                Ok(target) if links < MAX_LINKS => {
                    links += 1;
                    pending.extend(parts(&target));
                }
                _ => real.push(part),
            },
        }
    }
    // Where case does not matter, the part that exists may be spelled otherwise on disk.
    let respelled = |above: &Path| Some(platform::canonical(above).ok()?.join(real.strip_prefix(above).ok()?));
    real.ancestors().skip(1).find_map(respelled).unwrap_or(real)
}

fn names_a_secret(path: &RelPath) -> bool {
    const NAMES: &[&str] = &[
        ".env",
        ".envrc",
        ".netrc",
        "_netrc",
        ".npmrc",
        ".pypirc",
        ".pgpass",
        ".htpasswd",
        ".git-credentials",
        "id_rsa",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
        "id_ecdsa_sk",
        "id_ed25519_sk",
    ];
    const EXTENSIONS: &[&str] = &["env", "pem", "key", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfstate"];
    const SAMPLES: &[&str] = &["example", "sample", "template", "dist", "defaults"];
    const PATHS: &[&str] = &[".aws/credentials", ".docker/config.json", ".kube/config", ".git/config"];
    let is_among = |list: &[&str], word: &str| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    let (name, extension) = (path.file_name(), path.extension().unwrap_or_default());
    let is_env_variant = name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(".env."));
    is_among(NAMES, name)
        || is_among(EXTENSIONS, extension)
        || (is_env_variant && !is_among(SAMPLES, extension))
        || PATHS.iter().any(|end| path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/')))
}
