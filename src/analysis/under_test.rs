//! The functions that a failed test was exercising, judged from where it failed.

use super::navigation::{self, Meaning, Role, UseSite};
use super::{graph, hierarchy, roles, symbols};
use crate::db::{File, SymbolRef};
use crate::syntax::Kind;
use crate::text::{Span, Text, margin};
use crate::workspace::Snapshot;

const MAX_SUBJECTS: usize = 2;
const MAX_STATEMENT_LINES: u32 = 12;
/// How deep the test file's own helpers are followed.
const MAX_HELPER_STEPS: u32 = 2;
/// A shorter name is part of many a test's name by chance.
const MIN_NAMED_BYTES: usize = 4;

#[derive(Clone, Copy)]
pub struct Subject {
    pub symbol: SymbolRef,
    /// The call did not resolve, and this is the only function of its name.
    pub is_by_name: bool,
}

/// `places` are those of one failure, as printed. One of them must lie in a test. If others lie in the product, the
/// failure arose there, and the answer is the function that was running.
pub fn subjects(snapshot: &Snapshot, places: &[(File, u32)]) -> Vec<Subject> {
    let (in_tests, mut in_product): (Vec<(File, u32)>, Vec<_>) =
        places.iter().partition(|&&(file, line)| is_test_code(snapshot, file, code_start(&snapshot.text(file), line)));
    // Python alone prints its innermost frame last.
    if in_product.first().is_some_and(|&(file, _)| snapshot.path(file).extension() == Some("py")) {
        in_product.reverse();
    }
    let running = in_product.iter().find_map(|&(file, line)| function_at(snapshot, file, line));
    match running.filter(|&it| !in_tests.is_empty() && is_product(snapshot, it)) {
        Some(symbol) => vec![Subject { symbol, is_by_name: false }],
        None => in_tests
            .iter()
            .map(|&(file, line)| called(snapshot, file, line))
            .find(|it| !it.is_empty())
            .unwrap_or_default(),
    }
}

fn code_start(text: &Text, line: u32) -> u32 {
    text.line_start(line) + indent(text, line) as u32
}

fn indent(text: &Text, line: u32) -> usize {
    margin(text.line(line)).len()
}

fn function_at(snapshot: &Snapshot, file: File, line: u32) -> Option<SymbolRef> {
    let id = graph::enclosing(snapshot.facts(file), code_start(&snapshot.text(file), line))?;
    snapshot.facts(file).symbol(id).kind.is_callable().then_some(SymbolRef { file, id })
}

fn is_test_code(snapshot: &Snapshot, file: File, offset: u32) -> bool {
    let facts = snapshot.facts(file);
    roles::of_path(snapshot.path(file)) == roles::Role::Test
        || facts.enclosing(offset).is_some_and(|id| facts.ancestry(id).any(|id| facts.symbol(id).is_test))
}

/// Constructors and macros mostly set a test up, or do its asserting.
fn is_product(snapshot: &Snapshot, found: SymbolRef) -> bool {
    let symbol = symbols::symbol(snapshot, found);
    matches!(symbol.kind, Kind::Function | Kind::Method)
        && roles::of(snapshot.db(), snapshot.view(), found.file) == roles::Role::Source
        && !is_test_code(snapshot, found.file, symbol.name_span.start)
}

/// What the test is named after and what its failing statement calls, else its last call before that.
fn called(snapshot: &Snapshot, file: File, line: u32) -> Vec<Subject> {
    let text = snapshot.text(file);
    let (start, title) = match function_at(snapshot, file, line).map(|it| symbols::symbol(snapshot, it)) {
        Some(test) => (test.signature.end, test.name.as_str()),
        // A test without a symbol, as in `it("adds", () => {`, opens on a line that is indented less.
        None => {
            let opens =
                |&above: &u32| !text.line(above).trim().is_empty() && indent(&text, above) < indent(&text, line);
            let opening = (1..line).rev().find(opens).unwrap_or(line);
            (text.line_start(opening), text.line(opening))
        }
    };
    let test = Test { snapshot, file, title: folded(&format!("{title} {}", snapshot.path(file).file_name())) };
    let statement = Span { start: text.line_start(line), end: statement_end(&text, line) };
    let within = test.calls(statement, MAX_HELPER_STEPS);
    let mut before = test.calls(Span { start: start.min(statement.start), end: statement.start }, MAX_HELPER_STEPS);
    before.reverse();
    let mut subjects: Vec<Subject> = Vec::new();
    let named = within.iter().chain(&before).filter(|it| test.is_named_after(it.symbol));
    for &subject in named.take(1).chain(within.iter().filter(|it| !it.is_by_name)) {
        subjects.extend(subjects.iter().all(|it| it.symbol != subject.symbol).then_some(subject));
    }
    subjects.extend(within.first().or(before.first()).filter(|_| subjects.is_empty()));
    subjects.truncate(MAX_SUBJECTS);
    subjects
}

/// The end of the line on which the brackets that `line` opens are closed.
fn statement_end(text: &Text, line: u32) -> u32 {
    let mut open = 0;
    let is_closed = |&number: &u32| {
        open += text.line(number).matches(['(', '[']).count() as i64;
        open -= text.line(number).matches([')', ']']).count() as i64;
        open <= 0
    };
    let last = (line..=text.line_count()).take(MAX_STATEMENT_LINES as usize).find(is_closed).unwrap_or(line);
    text.line_start(last + 1)
}

/// So that `test_take_last` holds `takeLast`.
fn folded(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

struct Test<'a> {
    snapshot: &'a Snapshot,
    file: File,
    /// Its name and that of its file, folded.
    title: String,
}

impl Test<'_> {
    fn is_named_after(&self, found: SymbolRef) -> bool {
        let name = folded(&symbols::symbol(self.snapshot, found).name);
        name.len() >= MIN_NAMED_BYTES && self.title.contains(&name)
    }

    /// The product's functions that `span` calls, in order, with those that a helper of this file calls in its place.
    fn calls(&self, span: Span, steps: u32) -> Vec<Subject> {
        let (snapshot, mut found) = (self.snapshot, Vec::new());
        let sites = navigation::uses_in(snapshot.db(), snapshot.view(), self.file, span);
        let text = snapshot.text(self.file);
        // A decorator only sets the test up.
        let decorates = |site: &UseSite| text.line(text.line_of(site.span.start)).trim_start().starts_with('@');
        for site in sites.iter().filter(|site| site.role == Role::Call && !decorates(site)) {
            let Meaning::Targets(targets) = &site.meaning else {
                found.extend(self.by_name(site).map(|symbol| Subject { symbol, is_by_name: true }));
                continue;
            };
            let Some(callee) = targets.iter().find_map(|it| self.with_code(it.symbol_ref()?)) else { continue };
            let symbol = symbols::symbol(snapshot, callee);
            if is_product(snapshot, callee) {
                found.push(Subject { symbol: callee, is_by_name: false });
            } else if callee.file == self.file && symbol.kind.is_callable() && steps > 0 {
                found.extend(self.calls(symbol.span, steps - 1));
            }
        }
        found
    }

    /// For what is only declared: the implementation beside it, or the only one.
    fn with_code(&self, found: SymbolRef) -> Option<SymbolRef> {
        let snapshot = self.snapshot;
        let symbol = symbols::symbol(snapshot, found);
        if !symbol.is_declaration {
            return Some(found);
        }
        let (facts, name) = (snapshot.facts(found.file), snapshot.facts(found.file).qualified_name(found.id));
        let overloads =
            facts.definitions().filter(|(id, it)| it.name == symbol.name && facts.qualified_name(*id) == name);
        let overloads = overloads.map(|(id, _)| SymbolRef { id, ..found });
        let overrides = hierarchy::impls(snapshot.db(), snapshot.view(), found);
        let mut all: Vec<SymbolRef> = overloads.chain(overrides.iter().filter_map(|it| it.symbol_ref())).collect();
        all.retain(|&it| is_product(snapshot, it) && !symbols::symbol(snapshot, it).is_declaration);
        if all.iter().any(|it| it.file == found.file) {
            all.retain(|it| it.file == found.file);
        }
        if let [only] = all[..] { Some(only) } else { None }
    }

    /// Tests often reach code through an untyped fixture, or import it from a build's output. The only function of the
    /// name counts if the test is named after it or imports its file.
    fn by_name(&self, site: &UseSite) -> Option<SymbolRef> {
        let (snapshot, text) = (self.snapshot, self.snapshot.text(self.file));
        let mut all = symbols::find_in_code(snapshot, &symbols::SymbolPath::named(text.slice(site.span)));
        all.retain(|&it| is_product(snapshot, it));
        let [only] = symbols::without_stand_ins(snapshot, all)[..] else { return None };
        let imports = navigation::imported_files(snapshot.db(), snapshot.view(), self.file);
        let stem = snapshot.path(only.file).file_name().split('.').next()?;
        let is_function = symbols::symbol(snapshot, only).kind == Kind::Function;
        let is_imported = imports.iter().any(|import| {
            let last_part = import.module.rsplit('/').next().and_then(|name| name.split('.').next());
            let is_built = import.files.is_empty() && import.module.starts_with('.') && last_part == Some(stem);
            (is_built && is_function) || (site.meaning != Meaning::Outside && import.files.contains(&only.file))
        });
        (is_imported || (site.meaning != Meaning::Outside && self.is_named_after(only))).then_some(only)
    }
}
