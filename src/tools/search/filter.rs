//! The `path`, `glob` and `lang` arguments.

use std::sync::Arc;

use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db;
use crate::syntax::Language;
use crate::tools::Context;
use crate::tools::place::{Place, Reading};
use crate::workspace::Scope;

enum Kind {
    Language(Language, Arc<Scope>),
    Extension(String),
}

#[derive(Default)]
pub struct Filter {
    /// A file must be in all of them.
    places: Vec<Place>,
    kind: Option<Kind>,
    /// How a path was read, if not as it was given.
    pub notes: Vec<String>,
    /// Why it keeps no file at all.
    pub emptiness: Option<String>,
}

impl Filter {
    pub fn new(context: &Context, paths: [Option<&str>; 2], lang: Option<&str>) -> Result<Filter> {
        let mut filter = Filter::default();
        for given in paths.into_iter().flatten().filter(|path| !path.is_empty()) {
            let place = match Place::read(context, given, &[])? {
                Reading::AsGiven(place) => place,
                Reading::Widened(place, note) => {
                    filter.notes.push(note);
                    place
                }
                Reading::Empty(place, note) => {
                    filter.emptiness = Some(note);
                    place
                }
            };
            filter.places.push(place);
        }
        if let Some(lang) = lang.filter(|lang| !lang.is_empty()) {
            let language = Language::named(lang).map(|it| Kind::Language(it, context.workspace.scope()));
            filter.kind = Some(language.map_or_else(|| by_extension(context, lang), Ok)?);
        }
        Ok(filter)
    }

    pub fn narrows(&self) -> bool {
        !self.places.is_empty() || self.kind.is_some()
    }

    /// The folder or file that `path` names, unless it is a glob.
    pub fn named(&self) -> Option<&RelPath> {
        self.places.first()?.named()
    }

    pub fn keeps(&self, path: &RelPath) -> bool {
        self.places.iter().all(|place| place.holds(path))
            && self.kind.as_ref().is_none_or(|kind| match kind {
                Kind::Extension(extension) => path.extension() == Some(extension),
                Kind::Language(wanted, scope) => scope.language_on_disk(path).is_some_and(|it| it.counts_as(*wanted)),
            })
    }
}

fn by_extension(context: &Context, lang: &str) -> Result<Kind> {
    let extension = lang.trim_start_matches('.');
    let is_used = context.requery(|snapshot| {
        db::paths_within(snapshot.db(), snapshot.view(), "").iter().any(|path| path.extension() == Some(extension))
    })?;
    if is_used {
        return Ok(Kind::Extension(extension.into()));
    }
    let names: Vec<&str> = Language::all().map(Language::name).collect();
    let names = names.join(", ");
    Err(Code::BadArgument.because(format!("pass as `lang` one of {names}, or an extension used here; got `{lang}`")))
}
