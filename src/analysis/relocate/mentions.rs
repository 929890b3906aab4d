//! The text that still names the old place after the imports have followed: in strings, manifests, scripts and docs.

use super::php::is_in_name;
use super::{Move, stem};
use crate::analysis::rename::is_for_people;
use crate::analysis::text_search::current_text;
use crate::base::path::RelPath;
use crate::db::{self, File, modules};
use crate::syntax::Language;
use crate::syntax::model::FILE;
use crate::syntax::rules::Modules;
use crate::text::{Span, Text, words};
use crate::workspace::Needle;

/// Through these, code asks where its own file lies.
const OWN_PLACE: &[&str] = &[
    "__file__",
    "__dirname",
    "import.meta.url",
    "import.meta.dirname",
    "import.meta.glob",
    "__DIR__",
    "__dir__",
    "BASH_SOURCE",
    "go:embed",
];
const QUOTES: [char; 3] = ['"', '\'', '`'];

fn is_in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_-./@~".contains(letter)
}

/// The whole path around `span`, without the stop that ends a sentence.
fn path_around(text: &str, span: Span) -> Span {
    let start = text[..span.start as usize].trim_end_matches(is_in_path).len();
    let rest = &text[span.end as usize..];
    let tail = rest[..rest.len() - rest.trim_start_matches(is_in_path).len()].trim_end_matches('.');
    Span::from(start..span.end as usize + tail.len())
}

/// Whether `written` is `path`, its built form, or either without the extension.
fn spells(written: &str, path: &RelPath) -> bool {
    let bare = &path[..path.len() - path.file_name().len() + stem(path).len()];
    let is_built = |rest: &str| path.has_extension(&["ts", "tsx", "mts"]) && [".js", ".mjs"].contains(&rest);
    written == path.as_str() || written.strip_prefix(bare).is_some_and(|rest| rest.is_empty() || is_built(rest))
}

/// Whether `written`, in a file of `folder`, can be taken for `path`: from there, from the root, or by its end.
fn names(written: &str, folder: &RelPath, path: &RelPath) -> bool {
    let has_extension = written.rsplit('/').next() == Some(path.file_name());
    if !has_extension && !written.contains('/') {
        return false;
    }
    let plain = written.trim_start_matches("./");
    folder.join(written).is_some_and(|it| spells(&it, path))
        || spells(plain, path) && !(written.starts_with('.') && path.parent() == Some(RelPath::default()))
        || path.contains('/')
            && written.match_indices('/').any(|(at, _)| spells(&written[at + 1..], path) && has_extension)
        || has_extension && plain.contains('/') && path.ends_with(&format!("/{}", plain.trim_start_matches('/')))
}

/// What a program reads is a `possible` use, and what only people read is a `mention`.
fn kind_of(path: &RelPath, text: &Text, at: u32) -> &'static str {
    if is_for_people(path, text, at) { "mention" } else { "possible" }
}

impl Move<'_> {
    /// The name of the module or class from anywhere, unless that stays.
    fn full_name(&self) -> Option<String> {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        match modules::system_of(db, view, self.file)? {
            Modules::Python => self.dotted_names().map(|(old, _)| old),
            Modules::Java if self.edits.contains_key(self.from) => {
                Some(format!("{}.{}", self.snapshot.facts(self.file).model.def_name(FILE), stem(self.from)))
            }
            Modules::PHP if self.edits.contains_key(self.from) => {
                Some(format!("{}\\{}", self.snapshot.facts(self.file).model.def_name(FILE), stem(self.from)))
            }
            _ => None,
        }
    }

    /// Whether an edit, a note or the rules for imports have dealt with this text.
    fn is_settled(&self, path: &RelPath, text: &Text, span: Span) -> bool {
        let is_imported = |file: File| {
            let (db, view) = (self.snapshot.db(), self.snapshot.view());
            let family = modules::family_of(db, view, file);
            let is_followed = matches!(family, Some(Modules::Node | Modules::NATIVE | Modules::Python | Modules::Go));
            is_followed
                && self
                    .snapshot
                    .facts_in_passing(file)
                    .uses
                    .iter()
                    .any(|used| used.span.start < span.end && span.start < used.span.end)
        };
        let is_noted = |file: File| self.noted.contains(&(file, text.line_of(span.start)));
        self.is_edited(path, span) || self.snapshot.file(path).is_some_and(|file| is_noted(file) || is_imported(file))
    }

    pub(super) fn point_out_mentions(&mut self) {
        let (short, full) = (self.short_name(), self.full_name());
        let mut sought = vec![stem(self.from), short];
        sought.dedup();
        sought.retain(|it| !words::longest(it).is_empty());
        let needle = Needle::Any(sought.iter().map(|it| Needle::Word(words::longest(it).into())).collect());
        let paths = db::paths_within(self.snapshot.db(), self.snapshot.view(), "");
        let is_unique = paths.iter().filter(|it| it.file_name() == self.from.file_name()).count() == 1;
        let loses_name = is_unique && self.from.file_name() != self.to.file_name() && self.from.extension().is_some();
        for (path, content) in self.snapshot.text_candidates(&needle) {
            let Ok(text) = current_text(&content) else { continue };
            let folder = modules::folder_of(&path);
            let spans =
                sought.iter().flat_map(|it| words::occurrences(&text, it).map(|at| Span::from(at..at + it.len())));
            let mut span = Span::default();
            for name in spans {
                if span.covers(name) {
                    continue;
                }
                span = path_around(&text, name);
                let written = text.slice(span);
                let as_path = (names(written, &folder, self.from) || loses_name && written == self.from.file_name())
                    && !names(written, &folder, self.to);
                let qualified =
                    Span { start: text[..name.start as usize].trim_end_matches(is_in_name).len() as u32, ..name };
                let is_qualified_as =
                    |full: &str| text.slice(qualified).replace("\\\\", "\\").trim_start_matches('\\') == full;
                let as_name = full.as_ref().is_some_and(|full| match full.contains('\\') {
                    true => is_qualified_as(full) && !self.is_edited(&path, qualified),
                    false => is_dotted_use(&path, &text, span, full),
                });
                if (as_path || as_name) && !self.is_settled(&path, &text, span) {
                    self.left.push((path.clone(), text.clone(), span, kind_of(&path, &text, span.start)));
                }
            }
        }
    }

    /// In another folder, the file no longer finds what it looked for beside itself.
    pub(super) fn point_out_own_paths(&mut self) {
        let (folder, text) = (modules::folder_of(self.from), self.snapshot.text(self.file));
        if self.from.parent() == self.to.parent() {
            return;
        }
        let starts = text.match_indices(QUOTES).chain(text.match_indices("](")).map(|(at, mark)| at + mark.len());
        let is_lost = |span: &Span| {
            let written = text.slice(*span);
            // From the root, a plain path more often counts from the working folder.
            let is_relative = !written.starts_with('/') && (!folder.is_empty() || written.starts_with('.'));
            let target = folder.join(written).filter(|it| is_relative && written.contains('.') && it != self.from);
            target.is_some_and(|it| {
                self.snapshot.file(&it).is_some() && modules::folder_of(self.to).join(written) != Some(it)
            })
        };
        let mut spans: Vec<Span> = starts.map(|at| path_around(&text, (at..at).into())).filter(is_lost).collect();
        spans.retain(|&span| !self.is_settled(self.from, &text, span));
        for at in OWN_PLACE.iter().flat_map(|it| words::occurrences(&text, it)).map(|at| at as u32) {
            let line = text.line_of(at);
            let whole = Span { start: text.line_start(line), end: text.line_start(line + 1) };
            spans.extend((!self.is_edited(self.from, whole)).then_some(Span { start: at, end: at }));
        }
        for span in spans {
            self.left.push((self.from.clone(), text.clone(), span, kind_of(self.from, &text, span.start)));
        }
    }
}

/// Whether the text at `span` is the dotted name `full`, or a member of that. A single word has to look like one.
fn is_dotted_use(path: &RelPath, text: &Text, span: Span, full: &str) -> bool {
    let Some(rest) = text.slice(span).trim_start_matches('~').strip_prefix(full) else { return false };
    if full.contains('.') {
        return rest.is_empty() || rest.starts_with('.');
    }
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let has_member = rest.starts_with('.')
        || rest.is_empty() && after.strip_prefix(':').is_some_and(|it| it.starts_with(char::is_alphabetic));
    let is_file = Language::of_path(&RelPath::default().join(text.slice(span)).unwrap_or_default()).is_some();
    has_member && !is_file && (before.ends_with(QUOTES) || !path.has_extension(&["py"]) && rest.is_empty())
        || rest.is_empty() && before.ends_with("-m ")
}
