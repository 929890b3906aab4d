//! Adding a last parameter to a function, and an argument to its calls.
//!
//! Invariant: each use that the new parameter may break is given the argument, or listed as left.

mod constructors;
mod dialect;
mod layout;
mod signature;
mod uses;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::dialect::{Dialect, Parameter};
use self::layout::Insertions;
use self::signature::{Passing, Signature};
use self::uses::{Site, Uses};
use super::rename::{self, EditsByPath, FileEdits, Left, Leftover};
use super::{hierarchy, symbols};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Refusal, Result};
use crate::db::{self, DefRef, File, Resolver, SymbolRef, modules};
use crate::syntax::lists::{List, Lists};
use crate::syntax::model::{Def, Flags, Sort};
use crate::syntax::{Kind, Role};
use crate::text::{Span, Text, words};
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
    let left = as_edited(left, &files);
    let parameter = if new.name.is_empty() { new.text } else { new.name }.to_owned();
    Ok(Extension { files, left, parameter, calls, declarations, unfollowed: uses.unfollowed, function })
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

    /// `None` stands for a part of the declaration that hides its parameters, such as a named type.
    fn lists_of(&mut self, declaration: DefRef, file: File) -> Vec<Option<List>> {
        let facts = self.snapshot.facts(file);
        let (def, name) = (facts.model.def(declaration.id), facts.places[declaration.id as usize].name);
        let Some(lists) = self.lists(file).filter(|_| !def.is(Kind::Macro) && !def.flags.has(Flags::GETTER)) else {
            return vec![None];
        };
        let own = def.sort.is_callable().then(|| lists.after(name, true)).flatten();
        let found = if own.is_none() && self.dialect == Dialect::Script { lists.of_variable(name) } else { vec![own] };
        if found.is_empty() { vec![None] } else { found }
    }

    /// Extends every declaration, and returns their addresses.
    fn declare(&mut self, name: &str) -> Result<(Passing, Vec<String>)> {
        let (snapshot, dialect) = (self.snapshot, self.dialect);
        let (mut shared, mut addresses, mut seen) = (None::<Passing>, Vec::new(), Vec::new());
        for (declaration, file) in self.uses.declarations.clone().into_iter().filter_map(|it| Some((it, it.file()?))) {
            let (facts, text) = (snapshot.facts(file), snapshot.text(file));
            let place = facts.places[declaration.id as usize];
            let refusal = |step: &str, reason: &str| {
                Code::Conflict
                    .because(format!("{step}; `{name}` at {} {reason}", rename::place_of(snapshot, declaration)))
            };
            if dialect_of(snapshot, file).is_some_and(|it| it != dialect) {
                return Err(refusal("use `old` and `new`", "has to change too, and is in another language"));
            }
            for list in self.lists_of(declaration, file) {
                let Some(list) = list else {
                    self.uses.doubt(snapshot, file, place.name);
                    continue;
                };
                let inside = || facts.model.defs().map(|(id, def)| (id, def, facts.places[id as usize].name));
                let receiver = inside().find(|(_, def, at)| def.flags.has(Flags::RECEIVER) && list.inside.covers(*at));
                let signature = Signature::new(dialect, &text, &list, receiver.map(|(.., at)| at));
                if let Some((step, reason)) = signature.obstacle(&self.new, self.is_keyword_only) {
                    return Err(refusal(step, &reason));
                }
                if let Some(rival) = self.rival_with(declaration, &signature) {
                    return Err(refusal("use the overload that is there", &format!("would be the same as at {rival}")));
                }
                let own = signature.passing();
                let passing = shared.get_or_insert(own);
                match own.position.cmp(&passing.position) {
                    _ if dialect == Dialect::Python => passing.needs_label |= own.position != passing.position,
                    _ if dialect == Dialect::Rust => {}
                    std::cmp::Ordering::Greater => {
                        return Err(refusal("name the declaration with the most parameters", "has more"));
                    }
                    std::cmp::Ordering::Less => {
                        self.uses.doubt(snapshot, file, place.name);
                        continue;
                    }
                    std::cmp::Ordering::Equal => {}
                }
                passing.needs_label |= own.needs_label || self.is_keyword_only;
                if seen.contains(&(file, list.inside)) {
                    continue;
                }
                seen.push((file, list.inside));
                let insertions =
                    signature.extended(&self.new, &self.spelling(declaration, file, &list), self.is_keyword_only);
                self.insert(file, insertions);
                let Some(id) = place.symbol else { continue };
                let address = symbols::address(snapshot.path(file), facts, id);
                addresses.extend((!addresses.contains(&address)).then_some(address));
                // A local of that name would hide the parameter, or collide with it.
                let is_local = |&(local, def, at): &(u32, &Def, Span)| {
                    def.flags.has(Flags::LOCAL)
                        && def.sort != Sort::Item(Kind::Field)
                        && facts.symbol(id).span.covers(at)
                        && !self.new.name.is_empty()
                        && facts.model.def_name(local).trim_start_matches('$') == self.new.name
                };
                if let Some((.., at)) = inside().find(is_local) {
                    self.uses.doubt(snapshot, file, at);
                }
            }
            if shared.is_none() {
                break;
            }
        }
        shared.map(|passing| (passing, addresses)).ok_or_else(|| no_function(self.function))
    }

    /// Some declarations must leave a default to another.
    fn spelling(&self, declaration: DefRef, file: File, list: &List) -> String {
        let (db, view) = (self.snapshot.db(), self.snapshot.view());
        let mut resolver = Resolver::at(db, view, file, &self.snapshot.facts(file).model);
        let is_bodiless = |resolver: &Resolver, it: DefRef| resolver.def(it).flags.has(Flags::DECLARATION);
        let has_prototype = |resolver: &Resolver| {
            let is_prototype = |&it: &DefRef| is_bodiless(resolver, it) && resolver.is_same_thing(it, declaration);
            !is_bodiless(resolver, declaration) && self.uses.declarations.iter().any(is_prototype)
        };
        match self.dialect {
            Dialect::Script if list.is_of_type || is_bodiless(&resolver, declaration) => self.new.as_optional(),
            Dialect::C if has_prototype(&resolver) => self.new.head.to_owned(),
            Dialect::Kotlin if !hierarchy::overridden(db, view, &mut resolver, declaration).is_empty() => {
                self.new.head.to_owned()
            }
            _ => self.new.text.to_owned(),
        }
    }

    /// The place of an overload beside `declaration` that has the types which that would get.
    fn rival_with(&mut self, declaration: DefRef, signature: &Signature) -> Option<String> {
        let (snapshot, file) = (self.snapshot, declaration.file()?);
        let (model, text) = (&snapshot.facts(file).model, snapshot.text(file));
        let wanted: Vec<String> = signature.parameters.iter().chain([&self.new]).map(|it| it.ty.to_owned()).collect();
        let mut beside = self.uses.rivals.clone();
        beside.retain(|it| it.unit == declaration.unit && model.def(it.id).parent == model.def(declaration.id).parent);
        let same = beside.into_iter().find(|&rival| {
            self.lists_of(rival, file).iter().flatten().any(|list| {
                Signature::new(self.dialect, &text, list, None)
                    .parameters
                    .iter()
                    .map(|it| it.ty)
                    .eq(wanted.iter().map(String::as_str))
            })
        });
        same.map(|rival| rename::place_of(snapshot, rival))
    }

    /// Whether the site is a call that was given the argument.
    fn pass(&mut self, site: &Site, passing: Passing, argument: Option<&str>) -> Result<bool> {
        let (snapshot, text) = (self.snapshot, self.snapshot.text(site.file));
        let dialect = dialect_of(snapshot, site.file).unwrap_or(self.dialect);
        let lists = self.lists(site.file);
        let list = lists.as_ref().and_then(|it| it.after(site.span, site.role == Role::Call));
        let end = list.as_ref().map_or(site.span.end, |list| list.inside.end + 1);
        let has_lambda = dialect == Dialect::Kotlin
            && site.role == Role::Call
            && text[end as usize..].trim_start_matches(' ').starts_with('{');
        let count = list.as_ref().map_or(0, |list| list.items.len()) + usize::from(has_lambda);
        let is_contested = list.is_some() && site.rivals.iter().any(|&rival| accepts(snapshot, rival, count));
        if is_contested && !self.uses.declarations.iter().any(|&own| accepts(snapshot, own, count)) {
            return Ok(false);
        }
        if has_lambda && !is_contested {
            let (path, line) = (snapshot.path(site.file), text.line_of(site.span.start));
            return Err(Code::Conflict.because(format!(
                "use `old` and `new`; {path}:{line} passes a trailing lambda, whose parameter has to come last"
            )));
        }
        let Some(argument) = argument else {
            // As a value, its type changes, or it may be handed more than it took before.
            let is_harmless =
                self.new.is_optional() && (list.is_some() || matches!(dialect, Dialect::Python | Dialect::Php));
            if !is_harmless {
                self.uses.doubt(snapshot, site.file, site.span);
            }
            return Ok(false);
        };
        let name = if self.new.is_variadic || dialect != self.dialect { "" } else { self.new.name };
        let list = list.filter(|_| !is_contested && !breaks_attribute(snapshot, site, &text, argument));
        match list.and_then(|list| passing.extended(dialect, &text, &list, name, argument)) {
            Some(insertions) => {
                self.insert(site.file, insertions);
                Ok(true)
            }
            None => {
                self.uses.doubt(snapshot, site.file, site.span);
                Ok(false)
            }
        }
    }

    /// Of the mentions, only those matter that read as a call or a quoted name, or that are code in a macro.
    fn left(&mut self, home: File, has_argument: bool) -> Vec<Leftover> {
        let (snapshot, mut left) = (self.snapshot, Vec::new());
        let family_of = |file: File| modules::family_of(snapshot.db(), snapshot.view(), file);
        let is_harmless = !has_argument && self.new.is_optional();
        for (path, text, span, kind) in std::mem::take(&mut self.uses.left) {
            let (file, after) = (snapshot.file(&path), &text[span.end as usize..]);
            let akin = file.filter(|&it| family_of(it) == family_of(home));
            let is_unparsed = akin.is_some_and(|it| snapshot.facts(it).failure.is_some());
            let has_macros = matches!(self.dialect, Dialect::Rust | Dialect::C);
            let is_declared = akin.is_some_and(|it| snapshot.facts(it).places.iter().any(|place| place.name == span));
            let is_called = after.starts_with('(') || after.starts_with("::<");
            let is_used = kind == "possible"
                || is_unparsed
                || has_macros && akin.and_then(|it| self.lists(it)).is_some_and(|it| it.is_code(span));
            match (is_used, is_harmless) {
                (true, true) if is_called && !is_declared => {}
                (true, _) => left.push((path, text, span, "possible")),
                (false, false) if is_called || is_quoted(snapshot, &path, span, after) => {
                    left.push((path, text, span, kind));
                }
                (false, _) => {}
            }
        }
        left
    }
}

/// The lines as they will stand.
fn as_edited(leftovers: Vec<Leftover>, files: &[FileEdits]) -> Vec<Left> {
    let mut edited: FxHashMap<&RelPath, Text> = FxHashMap::default();
    let mut left = Vec::new();
    for (path, text, span, kind) in leftovers {
        let Some(file) = files.iter().find(|it| it.path == path) else {
            left.push(Left::at(path, &text, span, kind));
            continue;
        };
        let earlier = file.edits.iter().take_while(|(edit, _)| edit.end <= span.start);
        let start = earlier.fold(span.start, |start, (edit, new)| start + new.len() as u32 - (edit.end - edit.start));
        let text = edited.entry(&file.path).or_insert_with(|| Text::new(file.new_text()));
        left.push(Left::at(path, text, Span { start, end: start }, kind));
    }
    Left::sort(&mut left);
    left
}

/// As in `getattr(a, "name")`. A list of exports calls nothing.
fn is_quoted(snapshot: &Snapshot, path: &RelPath, span: Span, after: &str) -> bool {
    let facts = snapshot.file(path).filter(|_| after.starts_with(['"', '\''])).map(|file| snapshot.facts(file));
    facts.is_some_and(|facts| facts.enclosing(span.start).is_none_or(|id| facts.symbol(id).name != "__all__"))
}

/// Whether the argument's quotes may end the attribute of a template in which the call stands.
fn breaks_attribute(snapshot: &Snapshot, site: &Site, text: &Text, argument: &str) -> bool {
    let is_embedded = db::language(snapshot.db(), snapshot.view(), site.file).is_some_and(|it| it != it.of_code());
    let before = &text[..site.span.start as usize];
    let is_in_script = before.rfind("<script") > before.rfind("</script");
    let is_open = |quote: char| before.rsplit_once(quote).is_some_and(|(earlier, _)| earlier.ends_with('='));
    is_embedded
        && !is_in_script
        && ['"', '\''].into_iter().any(|quote| argument.contains(quote) && (quote == '"' || is_open(quote)))
}
