//! Adding a last parameter to a function, and an argument to its calls.
//!
//! Invariant: each use that the new parameter may break is given the argument, or listed as left.

mod calls;
mod constructors;
mod declarations;
mod dialect;
mod layout;
mod left;
mod signature;
mod uses;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::dialect::{Dialect, Parameter};
use self::layout::Insertions;
use self::uses::Uses;
use super::rename::{self, EditsByPath, FileEdits, Left};
use super::symbols;
use crate::base::refusal::{Code, Refusal, Result};
use crate::db::{self, DefRef, File, Resolver, SymbolRef};
use crate::syntax::lists::Lists;
use crate::syntax::model::Flags;
use crate::syntax::{Kind, Role};
use crate::text::words;
use crate::workspace::Snapshot;

pub struct Addition<'a> {
    pub parameter: &'a str,
    /// Without one, calls stay as they are.
    pub argument: Option<&'a str>,
    /// Changes a signature that outside code has fixed.
    pub force: bool,
}

pub struct Extension {
    pub files: Vec<FileEdits>,
    pub left: Vec<Left>,
    pub function: String,
    /// The name of the parameter, or else its text.
    pub parameter: String,
    pub calls: usize,
    /// The addresses of the declarations that change, the one asked for first.
    pub declarations: Vec<String>,
    /// How many files that hold values of its type were not looked at.
    pub unfollowed: usize,
    /// The interfaces that lambdas may implement.
    pub functional: Vec<String>,
}

struct Planner<'a> {
    snapshot: &'a Snapshot,
    dialect: Dialect,
    function: &'a str,
    new: Parameter<'a>,
    /// Python's `*, name`.
    is_keyword_only: bool,
    uses: Uses,
    parsed: FxHashMap<File, Option<Rc<Lists>>>,
    edits: EditsByPath<'a>,
}

pub fn plan(snapshot: &Snapshot, found: SymbolRef, addition: &Addition) -> Result<Extension> {
    let dialect = dialect_of(snapshot, found.file).ok_or_else(|| {
        Code::BadArgument.because(format!("use `old` and `new`; parameters are added only in {}", dialect::SUPPORTED))
    })?;
    let function = snapshot.facts(found.file).qualified_name(found.id);
    let found = constructor_or_itself(snapshot, found, &function)?;
    let starred = addition.parameter.strip_prefix("*,").filter(|_| dialect == Dialect::Python);
    let parameter = starred.map_or(addition.parameter, str::trim_start);
    if parameter.is_empty() || dialect.is_several(parameter) {
        return Err(Code::BadArgument.because("pass one `parameter` in each edit, such as `strict: bool`"));
    }
    let symbol = symbols::symbol(snapshot, found);
    let subject = rename::subject_at(snapshot, found.file, symbol.name_span.start)?;
    let def =
        Resolver::at(snapshot.db(), snapshot.view(), found.file, &snapshot.facts(found.file).model).def(subject.def);
    let is_function = symbol.kind.is_callable() || dialect == Dialect::Script && def.sort.is_variable();
    if !is_function
        || symbol.kind == Kind::Macro
        || def.flags.has(Flags::GETTER)
        || symbol.name.starts_with("operator") && !symbol.name.bytes().all(words::is_word_byte)
    {
        return Err(no_function(&function));
    }
    let uses = match symbol.kind {
        Kind::Constructor => constructors::uses(snapshot, dialect, subject.def, found.file)?,
        _ => uses::of_function(snapshot, &subject, addition.force)?,
    };
    let mut planner = Planner {
        snapshot,
        dialect,
        function: &function,
        new: dialect.parameter(parameter),
        is_keyword_only: starred.is_some(),
        uses,
        parsed: FxHashMap::default(),
        edits: EditsByPath::new(),
    };
    let (passing, declarations) = planner.declare(&subject.name)?;
    let mut sites = std::mem::take(&mut planner.uses.sites);
    sites.retain(|site| site.role != Role::Import);
    sites.sort_by_key(|site| (snapshot.path(site.file), site.span, site.rivals.len()));
    sites.dedup_by_key(|site| (site.file, site.span));
    let mut calls = 0;
    for site in &sites {
        calls += usize::from(planner.pass(site, passing, addition.argument)?);
    }
    let left = planner.left(found.file, addition.argument.is_some());
    let Planner { edits, new, uses, .. } = planner;
    let files = edits.into_iter().map(|(path, (file, mut edits))| {
        edits.sort_by_key(|&(span, _)| span);
        FileEdits { file, path: path.clone(), text: snapshot.text(file), edits }
    });
    let files: Vec<FileEdits> = files.collect();
    let left = rename::as_edited(left, &files);
    let parameter = if new.name.is_empty() { new.text } else { new.name }.to_owned();
    Ok(Extension {
        files,
        left,
        parameter,
        calls,
        declarations,
        unfollowed: uses.unfollowed,
        functional: uses.functional,
        function,
    })
}

fn dialect_of(snapshot: &Snapshot, file: File) -> Option<Dialect> {
    db::language(snapshot.db(), snapshot.view(), file).and_then(Dialect::of)
}

fn no_function(name: &str) -> Refusal {
    Code::BadArgument
        .because(format!("name a function, a method or a constructor; `{name}` is none with parameters of its own"))
}

/// A class stands for its constructor.
fn constructor_or_itself(snapshot: &Snapshot, found: SymbolRef, name: &str) -> Result<SymbolRef> {
    let own = snapshot
        .facts(found.file)
        .definitions()
        .filter(|(_, it)| it.parent == Some(found.id) && it.kind == Kind::Constructor);
    let own: Vec<SymbolRef> = own.map(|(id, _)| SymbolRef { id, ..found }).collect();
    if own.is_empty() { Ok(found) } else { symbols::only(snapshot, name, own) }
}

/// Whether a call of `function` can have that many arguments.
fn accepts(snapshot: &Snapshot, function: DefRef, count: usize) -> bool {
    let Some(model) = function.file().map(|file| &snapshot.facts(file).model) else { return true };
    let flags = || model.list(model.def(function.id).parameters).iter().map(|&id| model.def(id).flags);
    let required = flags().filter(|it| !it.has(Flags::OPTIONAL | Flags::VARIADIC)).count();
    required <= count && (count <= flags().count() || flags().any(|it| it.has(Flags::VARIADIC)))
}

impl Planner<'_> {
    fn lists(&mut self, file: File) -> Option<Rc<Lists>> {
        let snapshot = self.snapshot;
        let parse = || {
            let language = db::language(snapshot.db(), snapshot.view(), file)?;
            let is_safe = snapshot.facts(file).failure.is_none() && Dialect::of(language).is_some();
            is_safe.then(|| Lists::new(language, &snapshot.text(file)).map(Rc::new))?
        };
        self.parsed.entry(file).or_insert_with(parse).clone()
    }

    fn insert(&mut self, file: File, insertions: Insertions) {
        let is_crlf = self.snapshot.text(file).contains("\r\n");
        let ended = |new: String| if is_crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new };
        let (_, edits) = self.edits.entry(self.snapshot.path(file)).or_insert((file, Vec::new()));
        edits.extend(insertions.into_iter().map(|(span, new)| (span, ended(new))));
    }
}
