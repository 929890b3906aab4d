//! What a newcomer needs first: languages, packages, entry points, commands, layers and the central symbols.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::hubs::{self, Hub};
use super::{deps, files_within, preparation, printable, role, top_counts};
use crate::analysis::centrality::{self, Focus};
use crate::analysis::map::{extent, links, manifests, measures, structure};
use crate::analysis::name_match::Fit;
use crate::analysis::roles::{self, Role};
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::db::{self, Db, File, SymbolRef, View};
use crate::syntax::{Kind, Language};
use crate::text::tokens::{Budget, Page};
use crate::text::{self, counted};
use crate::tools::{Answer, Context};
use crate::workspace::Snapshot;

const LISTED: usize = 8;
const AREAS: usize = 16;
const FOLDERS_WITHOUT_LAYERS: usize = 40;
const MAX_SIGNATURE_BYTES: usize = 160;
/// Each further symbol of a file counts for this much of the one before, so that one file cannot fill the map.
const FALLOFF: f32 = 0.75;

#[derive(Default, Serialize)]
pub struct Overview {
    files: usize,
    languages: BTreeMap<&'static str, Size>,
    /// By extension, the files that are not parsed.
    other_files: BTreeMap<String, usize>,
    test_files: usize,
    packages: Vec<manifests::Package>,
    entry_points: Vec<RelPath>,
    /// The top one first.
    layers: Vec<Vec<String>>,
    area_files: BTreeMap<String, usize>,
    /// The most central first.
    results: Vec<Central>,
    total: usize,
    notes: Vec<String>,
    /// What a brief overview prints in the place of `results`.
    #[serde(skip)]
    hubs: Option<Vec<Hub>>,
    #[serde(skip)]
    is_layout_only: bool,
}

#[derive(Default, Serialize)]
struct Size {
    files: usize,
    /// Not counted in a folder that is too large to map.
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<usize>,
}

#[derive(Serialize)]
struct Central {
    path: RelPath,
    line: u32,
    symbol: String,
    text: String,
    /// The type that it lies in, where its signature does not say.
    #[serde(skip)]
    owner: Option<String>,
}

#[salsa::tracked(returns(copy))]
fn is_program(db: &dyn Db, view: View, file: File) -> bool {
    let is_main = |it: &crate::syntax::Symbol| it.name == "main" && it.kind.is_callable() && !it.is_declaration;
    // Rust's `#![…]` names no interpreter.
    let has_interpreter = |text: &str| text.strip_prefix("#!").is_some_and(|rest| rest.trim_start().starts_with('/'));
    let is_script = |text: &str| has_interpreter(text) || text.contains("\nif __name__ == ");
    file.path(db).file_name() == "__main__.py"
        || db::facts(db, view, file).symbols.iter().any(is_main)
        || db::text(db, view, file).is_some_and(|text| is_script(&text))
}

pub fn warm(db: &dyn Db, view: View, file: File) {
    centrality::warm(db, view, file);
    measures::lines(db, view, file);
    is_program(db, view, file);
}

/// What the names of the files and the manifests tell.
fn layout(snapshot: &Snapshot, within: &RelPath, role: impl Fn(File) -> Role) -> (Overview, deps::Areas) {
    let (db, view) = (snapshot.db(), snapshot.view());
    let paths = db::paths_within(db, view, within);
    let mut overview = Overview { files: paths.len(), ..Overview::default() };
    for &file in extent::code_files(db, view, within.clone()) {
        overview.languages.entry(language_name(snapshot, file)).or_default().files += 1;
        overview.test_files += usize::from(role(file) == Role::Test);
    }
    let mut extensions = BTreeMap::<&str, usize>::new();
    paths.iter().filter_map(|path| path.extension()).for_each(|it| *extensions.entry(it).or_default() += 1);
    extensions
        .retain(|extension, _| !Language::all().any(|it| !it.is_document() && it.extensions().contains(extension)));
    overview.other_files = extensions.into_iter().map(|(extension, count)| (format!(".{extension}"), count)).collect();

    let is_near = |it: &&manifests::Package| {
        it.manifest.is_within(within) || it.manifest.parent().is_some_and(|it| within.is_within(&it))
    };
    overview.packages = manifests::packages(db, view).iter().filter(is_near).cloned().collect();
    let entries = overview.packages.iter().flat_map(|package| package.entries.clone());
    let mut seen = HashSet::new();
    overview.entry_points = entries.filter(|path| path.is_within(within) && seen.insert(path.clone())).collect();
    let areas = deps::Areas::among(snapshot, files_within(snapshot, within, role), within, AREAS);
    (Overview { area_files: areas.sizes(), ..overview }, areas)
}

fn language_name(snapshot: &Snapshot, file: File) -> &'static str {
    db::language(snapshot.db(), snapshot.view(), file).map_or("", Language::name)
}

/// For a folder that is too large to resolve. It needs no index.
pub fn layout_only(snapshot: &Snapshot, within: &RelPath) -> Overview {
    let note = format!("{}: for layers and central symbols, pass a folder as `path`", preparation::excess(within));
    let (layout, _) = layout(snapshot, within, |file| roles::of_path(snapshot.path(file)));
    Overview { notes: vec![note], is_layout_only: true, ..layout }
}

pub fn gather(
    context: &Context,
    snapshot: &Snapshot,
    within: &RelPath,
    focus: Option<&str>,
    budget: Budget,
    is_brief: bool,
) -> Overview {
    let (db, view) = (snapshot.db(), snapshot.view());
    let (mut layout, areas) = layout(snapshot, within, |file| role(snapshot, file));
    let declared: HashSet<RelPath> = layout.entry_points.iter().cloned().collect();
    for &file in extent::code_files(db, view, within.clone()) {
        let size = layout.languages.entry(language_name(snapshot, file)).or_default();
        *size.lines.get_or_insert(0) += measures::lines(db, view, file) as usize;
        if role(snapshot, file) == Role::Source && is_program(db, view, file) && !declared.contains(snapshot.path(file))
        {
            layout.entry_points.push(snapshot.path(file).clone());
        }
    }
    let graph = links::graph(db, view, within);
    let layers = structure::layers(&areas.imports(graph));

    let mut notes = Vec::from_iter(preparation::extent_note(snapshot, within));
    let focus = focus.map(|terms| focus_of(context, snapshot, &graph.files, terms, &mut notes));
    let focus = focus.filter(|it| it.files.len() + it.symbols.len() > 0);
    let focused = focus.map(|it| centrality::toward(db, view, within, &it));
    let ranked = focused.as_ref().unwrap_or(&centrality::centrality(db, view, within).ranked);
    let hubs = is_brief.then(|| hubs::gather(snapshot, within, ranked, focused.is_some()));
    let mut ranked =
        ranked.iter().filter(|(symbol, _)| within.is_empty() || snapshot.path(symbol.file).is_within(within));
    // No line costs fewer than about six tokens.
    let (wanted, mut taken) = (budget.tokens / 6, HashMap::<File, i32>::new());
    let mut spread: Vec<(SymbolRef, f32)> = (ranked.by_ref().take(wanted * 4))
        .map(|&(symbol, score)| {
            (symbol, score * FALLOFF.powi(*taken.entry(symbol.file).and_modify(|it| *it += 1).or_default()))
        })
        .collect();
    let total = spread.len() + ranked.count();
    spread.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut described = HashSet::new();
    let results = spread.iter().take(wanted).map(|&(symbol, _)| central(snapshot, symbol));
    Overview {
        layers: layers.into_iter().map(|layer| layer.into_iter().map(str::to_owned).collect()).collect(),
        // One of several overloads stands for all.
        results: results
            .filter(|it| described.insert((it.path.clone(), it.symbol.split('@').next().map(str::to_owned))))
            .collect(),
        total,
        hubs,
        notes,
        ..layout
    }
}

fn central(snapshot: &Snapshot, found: SymbolRef) -> Central {
    let (facts, text, symbol) =
        (snapshot.facts(found.file), snapshot.text(found.file), symbols::symbol(snapshot, found));
    let signature = symbols::signature(&text, symbol);
    let shown = text::prefix(&signature, MAX_SIGNATURE_BYTES);
    let parent = symbol.parent.map(|parent| facts.symbol(parent)).filter(|parent| parent.kind != Kind::Module);
    Central {
        path: snapshot.path(found.file).clone(),
        line: text.line_of(symbol.name_span.start),
        symbol: symbols::name_in_file(facts, found.id),
        text: format!("{shown}{}", if shown.len() < signature.len() { "…" } else { "" }),
        owner: parent.map(|parent| parent.name.clone()),
    }
}

/// Each term is a path, else a symbol, else a word to look for in the names of files and symbols.
fn focus_of(context: &Context, snapshot: &Snapshot, code: &[File], terms: &str, notes: &mut Vec<String>) -> Focus {
    let files = |keep: &dyn Fn(&RelPath) -> bool| {
        code.iter().copied().filter(|&file| keep(snapshot.path(file))).collect::<Vec<_>>()
    };
    let at_path = |term: &str| context.path(term).map(|path| files(&|it| it.is_within(&path))).unwrap_or_default();
    let mut focus = Focus { files: at_path(terms).into_iter().collect(), ..Focus::default() };
    if terms.contains('#') {
        focus.symbols.extend(context.symbols(snapshot, terms).unwrap_or_default());
    }
    // A path may hold a space or a comma.
    let is_one_term = !focus.files.is_empty() || !focus.symbols.is_empty();
    let terms = terms.split([',', ' ', '\n']).filter(|term| !term.is_empty()).take(if is_one_term { 0 } else { 20 });
    for term in terms {
        let (mut found_files, mut found) = (at_path(term), Vec::new());
        if found_files.is_empty() {
            found = context.symbols(snapshot, term).unwrap_or_default();
        }
        let is_word = term.len() > 2 && term.bytes().all(|byte| byte.is_ascii_lowercase());
        if found_files.is_empty() && (found.is_empty() || is_word) {
            let lower = term.to_lowercase();
            found_files = files(&|path| path.to_lowercase().contains(&lower));
        }
        if found_files.is_empty() && found.is_empty() {
            let alike =
                symbols::search_in_code(snapshot, &SymbolPath::parse(term), Fit::Scattered, &|_| true).into_iter();
            let holds =
                |it: &SymbolRef| symbols::symbol(snapshot, *it).name.to_lowercase().contains(&term.to_lowercase());
            found = alike.map(|(symbol, _)| symbol).filter(holds).take(30).collect();
        }
        if found_files.is_empty() && found.is_empty() {
            notes.push(format!("focus: nothing is called `{}`", printable(text::prefix(term, 40))));
        }
        focus.files.extend(found_files);
        focus.symbols.extend(found);
    }
    focus
}

fn listed(title: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.map(|item| printable(&item)).collect();
    let more = if items.len() > LISTED { format!(", {} more", items.len() - LISTED) } else { String::new() };
    (!items.is_empty()).then(|| format!("{title}: {}{more}", items[..items.len().min(LISTED)].join(", ")))
}

impl Overview {
    fn facts(&self) -> Vec<String> {
        let mut languages: Vec<_> = self.languages.iter().collect();
        languages.sort_by_key(|(_, size)| std::cmp::Reverse(size.lines.unwrap_or(size.files)));
        let languages = languages.iter().map(|(name, size)| {
            let lines = size.lines.map(|lines| format!(" ({})", counted(lines, "line")));
            format!("{name} {}{}", size.files, lines.unwrap_or_default())
        });
        let mut sizes: Vec<String> = languages.collect();
        let is_listed = |(_, count): &(&String, usize)| self.hubs.is_none() || count * 10 >= self.files;
        let others: Vec<_> = self.other_files.iter().map(|(a, b)| (a, *b)).filter(is_listed).collect();
        sizes.extend((!others.is_empty()).then(|| top_counts(others, 4)));
        let mut lines = vec![format!(
            "{}: {}; {}",
            counted(self.files, "file"),
            sizes.join(", "),
            counted(self.test_files, "test file")
        )];
        lines.extend(self.notes.clone());
        lines.extend(listed(
            "packages",
            self.packages.iter().filter_map(|it| Some(format!("{} ({})", it.name.as_ref()?, it.manifest))),
        ));
        lines.extend(listed("entry points", self.entry_points.iter().map(RelPath::to_string)));
        let mut seen = HashSet::new();
        let commands =
            self.packages.iter().flat_map(|package| package.commands.iter().map(move |command| (package, command)));
        let commands = commands.filter(|(_, command)| seen.insert(*command)).map(|(package, command)| {
            let folder = package.manifest.parent().filter(|folder| !folder.is_empty());
            folder.map_or_else(|| command.clone(), |folder| format!("{command} (in {folder})"))
        });
        lines.extend(listed("commands", commands));
        if self.is_layout_only {
            let areas = self.area_files.iter().map(|(area, files)| (area, *files));
            lines.push(format!("folders (files): {}", top_counts(areas, FOLDERS_WITHOUT_LAYERS)));
            return lines;
        }
        let sized =
            |areas: &mut dyn Iterator<Item = &String>| top_counts(areas.map(|it| (it, self.area_files[it])), LISTED);
        if !self.layers.is_empty() {
            let layers: Vec<String> = self.layers.iter().map(|layer| sized(&mut layer.iter())).collect();
            lines.push(format!("layers (files), each mostly importing those after it: {}", layers.join(" > ")));
        }
        let apart =
            sized(&mut self.area_files.keys().filter(|area| !self.layers.iter().flatten().any(|it| it == *area)));
        lines.extend((!apart.is_empty()).then(|| format!("standing alone (files): {apart}")));
        lines
    }
}

impl Answer for Overview {
    fn render(&self, budget: Budget) -> String {
        const HEADING: &str = "central symbols";
        // A brief map does not fill its budget, so it need not load the vocabulary.
        let budget = Budget { exact: budget.exact || self.hubs.is_none(), ..budget };
        let mut facts =
            Page::new(budget.with_tokens(budget.tokens * if self.results.is_empty() { 2 } else { 1 } / 2), 0);
        self.facts().iter().for_each(|line| _ = facts.push(line));
        let facts = facts.finish();
        if let Some(hubs) = &self.hubs {
            return [facts.as_str(), &hubs::render(hubs, budget.after(&facts).after("\n"))]
                .join("\n")
                .trim_end()
                .into();
        }
        let closing =
            |shown: usize| format!("… {} more: pass `focus` or `path`, or raise `budget`", self.total - shown);
        let mut left = budget.after(&format!("{facts}\n{HEADING}\n{}", closing(0))).tokens;
        let mut files: Vec<(&RelPath, Vec<(u32, String)>)> = Vec::new();
        for central in &self.results {
            let owner = central.owner.as_ref().map(|owner| format!("{owner}: ")).unwrap_or_default();
            let line = format!("  {} {owner}{}\n", central.line, central.text);
            let known = files.iter().position(|(path, _)| **path == central.path);
            let cost = budget.cost(&line) + known.map_or_else(|| budget.cost(&printable(&central.path)) + 1, |_| 0);
            let Some(rest) = left.checked_sub(cost) else { continue };
            left = rest;
            match known {
                Some(index) => files[index].1.push((central.line, line)),
                None => files.push((&central.path, vec![(central.line, line)])),
            }
        }
        if files.is_empty() {
            return facts;
        }
        let (mut text, shown) = (format!("{facts}\n{HEADING}\n"), files.iter().map(|(_, lines)| lines.len()).sum());
        for (path, mut lines) in files {
            lines.sort();
            text += &(printable(path) + "\n");
            text.extend(lines.into_iter().map(|(_, line)| line));
        }
        if shown < self.total { text + &closing(shown) } else { text.trim().to_owned() }
    }
}
