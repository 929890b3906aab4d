//! What a target of `read` names.

use crate::analysis::symbols::SymbolPath;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db;
use crate::syntax::Kind;
use crate::tools::Context;
use crate::tools::notation::parse_range;
use crate::workspace::Snapshot;

const SUGGESTED_FILES: usize = 5;

pub enum Target {
    Path(RelPath),
    /// The last line may lie beyond the end.
    Lines(RelPath, u32, u32),
    SymbolIn(RelPath),
    Symbol,
}

impl Target {
    /// What exists wins, so a file may have `:` or `#` in its name.
    pub fn of(given: &str, context: &Context, snapshot: &Snapshot) -> Result<Target> {
        // A symbol may look like a path or a range: `.button`, `a:hover`, `paths./users`.
        let is_symbol = || !given.trim().is_empty() && context.symbols(snapshot, given).is_ok_and(|it| !it.is_empty());
        Target::by_form(given, context, snapshot)
            .or_else(|refusal| is_symbol().then_some(Target::Symbol).ok_or(refusal))
    }

    fn by_form(given: &str, context: &Context, snapshot: &Snapshot) -> Result<Target> {
        if given.trim().is_empty() {
            return Err(Code::BadArgument.because("pass a PATH, PATH:10-40 or symbol; a target is empty"));
        }
        let exists = |path: &RelPath| snapshot.file(path).is_some() || snapshot.scope().absolute(path).exists();
        let existing = |given: &str| match context.path(given)? {
            path if exists(&path) => Ok(path),
            path => Err(missing(snapshot, &path)),
        };
        let is_path_like = given.contains(['/', '\\']) || given.starts_with('.');
        match context.path(given) {
            Ok(path) if !is_path_like && is_folder_and_symbol(snapshot, &path) => return Ok(Target::Symbol),
            Ok(path) if exists(&path) => return Ok(Target::Path(path)),
            // `Config.key` is a symbol, although a file of that name would be a secret.
            Err(refusal) if snapshot.scope().root().join(given).symlink_metadata().is_ok() => return Err(refusal),
            _ => {}
        }
        let is_file =
            |path: &str| context.path(path).is_ok_and(|it| exists(&it) && !snapshot.scope().absolute(&it).is_dir());
        if let Some((path, (first, last))) = foreign_range(given)
            && !context.symbols(snapshot, given).is_ok_and(|found| !found.is_empty())
        {
            return Ok(Target::Lines(existing(path)?, first, last));
        }
        let as_range = given.rsplit_once(':').filter(|(path, _)| !path.ends_with(':'));
        if let Some(path) = SymbolPath::parse_among(given, &is_file).path
            && as_range.is_none_or(|(path, _)| !is_file(path))
        {
            return Ok(Target::SymbolIn(context.path(path)?));
        }
        if let Some((path, range)) = as_range {
            let path = existing(path)?;
            let (first, last) = parse_range(range).ok_or_else(|| {
                Code::BadArgument.because(format!("write {path}:10-40, with lines from 1 and in order; got `{range}`"))
            })?;
            return Ok(Target::Lines(path, first, last));
        }
        match SymbolPath::parse(given).path {
            Some(path) => Ok(Target::SymbolIn(existing(path)?)),
            None if is_path_like => existing(given).map(Target::Path),
            None => Ok(Target::Symbol),
        }
    }
}

/// `PATH#L10-L12` as a link writes it, or `PATH:10:5` as a compiler does.
fn foreign_range(given: &str) -> Option<(&str, (u32, u32))> {
    let before_column = || {
        let (place, column) = given.trim_end_matches(':').rsplit_once(':')?;
        column.parse::<u32>().ok().and(place.rsplit_once(':'))
    };
    let (path, range) = given.rsplit_once("#L").or_else(before_column)?;
    Some((path, parse_range(range)?))
}

/// The folder can still be had as `name/`, while a printed symbol has to work as it is.
fn is_folder_and_symbol(snapshot: &Snapshot, name: &RelPath) -> bool {
    let is_defined_in = |&file: &db::File| {
        snapshot
            .facts(file)
            .definitions()
            .any(|(_, it)| it.name == name.as_str() && it.kind != Kind::Module && !it.kind.is_of_document())
    };
    snapshot.scope().absolute(name).is_dir()
        && db::files_defining(snapshot.db(), snapshot.view(), name.to_string()).iter().any(is_defined_in)
}

pub fn files_named<'a>(snapshot: &'a Snapshot, name: &str) -> Vec<&'a str> {
    let paths = db::paths_within(snapshot.db(), snapshot.view(), "").into_iter();
    paths
        .filter(|path| path.file_name().eq_ignore_ascii_case(name))
        .take(SUGGESTED_FILES)
        .map(RelPath::as_str)
        .collect()
}

pub fn missing(snapshot: &Snapshot, path: &RelPath) -> crate::base::refusal::Refusal {
    Code::NoMatch.because(match files_named(snapshot, path.file_name()).as_slice() {
        [] => format!("find it with `search` in mode files; there is no {path}"),
        alike => format!("did you mean {}? There is no {path}", alike.join(", ")),
    })
}
