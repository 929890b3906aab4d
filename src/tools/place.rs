//! The files that a `path` argument stands for: a file, a folder or a glob.

use globset::{GlobBuilder, GlobMatcher};

use super::Context;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db;
use crate::text;

pub enum Place {
    Within(RelPath),
    Glob(Glob),
}

/// A place, and how the caller's text came to mean it.
pub enum Reading {
    AsGiven(Place),
    /// As given it holds no file. The note says how it was read instead.
    Widened(Place, String),
    /// The note says that no reading holds a file.
    Empty(Place, String),
}

/// As in `.gitignore`: without a `/` it is matched against names at any depth, and a folder stands for all within it.
pub struct Glob {
    matcher: GlobMatcher,
    is_negated: bool,
}

impl Glob {
    pub fn new(pattern: &str) -> Result<Glob> {
        let (is_negated, plain) = pattern.strip_prefix('!').map_or((false, pattern), |rest| (true, rest));
        let plain = plain.trim_start_matches("./").trim_end_matches('/');
        let anchored = if plain.contains('/') { plain.to_owned() } else { format!("**/{plain}") };
        let glob = GlobBuilder::new(&anchored).literal_separator(true).build().map_err(|error| {
            Code::BadArgument.because(format!("write a glob such as `src/**/*.py`; in `{pattern}`: {}", error.kind()))
        })?;
        Ok(Glob { matcher: glob.compile_matcher(), is_negated })
    }

    pub fn matches(&self, path: &RelPath) -> bool {
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        self.is_negated != (self.matcher.is_match(path.as_str()) || folders.any(|folder| self.matcher.is_match(folder)))
    }
}

impl Place {
    /// Takes the text at its word, as a call that writes must.
    pub fn exactly(context: &Context, given: &str) -> Result<Place> {
        let path = context.path(given)?;
        // `app/[id]` is a folder in some projects and a glob in others.
        let exists = context.workspace.scope().absolute(&path).exists()
            || context.requery(|snapshot| !db::paths_within(snapshot.db(), snapshot.view(), &path).is_empty())?;
        Ok(if exists { Place::Within(path) } else { Place::Glob(Glob::new(&path)?) })
    }

    /// The first reading that holds a file of the workspace, or one of `others`.
    pub fn read(context: &Context, given: &str, others: &[&RelPath]) -> Result<Reading> {
        let path = context.path(given)?;
        if others.iter().any(|other| other.is_within(&path)) {
            return Ok(Reading::AsGiven(Place::Within(path)));
        }
        let holds_any = |place: &Place| {
            context.requery(|snapshot| {
                let paths = db::paths_within(snapshot.db(), snapshot.view(), "");
                others.iter().chain(&paths).any(|path| place.holds(path))
            })
        };
        let place = Place::exactly(context, given)?;
        if place.named().is_some() || holds_any(&place)? {
            return Ok(Reading::AsGiven(place));
        }
        let given = text::prefix(given, 200);
        for pattern in wider_globs(&path) {
            if let Ok(wider) = Glob::new(&pattern).map(Place::Glob)
                && holds_any(&wider)?
            {
                return Ok(Reading::Widened(
                    wider,
                    format!("no file matches `{given}`, so it was read as `{pattern}`"),
                ));
            }
        }
        Ok(Reading::Empty(place, format!("no file matches `{given}`: `search` in mode files finds paths")))
    }

    /// The folder or file that it names, unless it is a glob.
    pub fn named(&self) -> Option<&RelPath> {
        match self {
            Place::Within(path) => Some(path),
            Place::Glob(_) => None,
        }
    }

    pub fn holds(&self, path: &RelPath) -> bool {
        match self {
            Place::Within(folder) => path.is_within(folder),
            Place::Glob(glob) => glob.matches(path),
        }
    }
}

/// What else a path may have meant: the end of a path, or a list of several.
fn wider_globs(path: &str) -> Vec<String> {
    let parts: Vec<&str> =
        path.split([',', ' ', '|']).map(|part| part.trim_matches('/')).filter(|part| !part.is_empty()).collect();
    let list = (parts.len() > 1 && !path.contains(['{', '!'])).then(|| format!("{{{}}}", parts.join(",")));
    let anywhere = list.as_ref().map(|list| format!("**/{list}"));
    // A list with a `/` starts at the root, where a name such as `*.py` beside it would match too little.
    let list = list.filter(|_| parts.iter().all(|part| part.contains('/')));
    [format!("**/{path}")].into_iter().chain(list).chain(anywhere).collect()
}
