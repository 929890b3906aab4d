//! A walk, as an answer: the sure links by depth and file, then the possible ones.

use std::collections::HashSet;

use serde::Serialize;

use crate::analysis::graph::{self, Link, MAX_FOLLOWED, Relation, Walk, generated_users};
use crate::analysis::navigation::{self, Confidence, Reference, Role};
use crate::analysis::routes::reach;
use crate::analysis::test_commands::counted_tests;
use crate::analysis::{components, documents, hierarchy, roles, symbols};
use crate::base::path::RelPath;
use crate::db::{File, SymbolRef};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::tools::Answer;
use crate::tools::excerpts::{describe_unsaved, excerpt, tell_namesakes_apart, under_heading};
use crate::tools::map::routes::Listed;
use crate::workspace::Snapshot;

#[derive(Serialize)]
pub struct GraphAnswer {
    results: Vec<Item>,
    total: usize,
    /// The address of the symbol that was asked about.
    of: String,
    relation: Relation,
    /// For `tests`: what runs just these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    /// For `impact`: the routes that run it, nearest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    routes: Vec<Listed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip)]
    depth: u32,
    #[serde(skip)]
    pub is_brief: bool,
    #[serde(skip)]
    is_outlined: bool,
}

#[derive(Serialize)]
struct Item {
    /// Of the use; for `callees`, `impls` and `supers`, of the definition.
    path: RelPath,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    confidence: Confidence,
    /// The line of the use, or the definition's signature.
    text: String,
    depth: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<String>,
    /// For `callees`: the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<Call>,
    /// For `impact`: the first route that this symbol handles.
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<String>,
    #[serde(skip)]
    is_definition: bool,
    /// For `tests`: it stands for all the tests of its file.
    #[serde(skip)]
    is_whole_file: bool,
}

#[derive(Serialize)]
struct Call {
    path: RelPath,
    line: u32,
    symbol: String,
    text: String,
}

impl Item {
    fn new(snapshot: &Snapshot, link: &Link, relation: Relation) -> Option<Item> {
        let name = |of: SymbolRef| symbols::name_in_file(&snapshot.facts_in_passing(of.file), of.id);
        let usage = link.site.map(|site| {
            let text = snapshot.text(site.file);
            let line = text.line_of(site.span.start);
            let excerpt = match documents::source_line(snapshot.path(site.file), text.line(line)) {
                Some(source) => excerpt(source.trim_end(), 0),
                None => excerpt(text.line(line), (site.span.start - text.line_start(line)) as usize),
            };
            Call { path: snapshot.path(site.file).clone(), line, symbol: name(link.from), text: excerpt }
        });
        let is_definition = relation == Relation::Callees || usage.is_none();
        let (path, line, text, call) = match usage {
            Some(Call { path, line, text, .. }) if !is_definition => (path, line, text, None),
            call => {
                let (to, text) = (link.to?, snapshot.text(link.to?.file));
                let symbol = symbols::symbol(snapshot, to);
                (
                    snapshot.path(to.file).clone(),
                    text.line_of(symbol.name_span.start),
                    symbols::signature(&text, symbol),
                    call,
                )
            }
        };
        let (symbol, via, role) = (link.to.map(name), link.via.map(name), link.site.map(|site| site.role));
        Some(Item {
            path,
            line,
            symbol,
            confidence: link.confidence,
            text,
            depth: link.depth,
            role,
            via,
            call,
            route: None,
            is_definition,
            is_whole_file: relation == Relation::Tests
                && graph::test_at(snapshot.db(), snapshot.view(), link).is_some_and(|test| test.symbol.is_none()),
        })
    }

    /// `entry` is this item and those that share its line of the answer.
    fn render(&self, with_text: bool, same_symbol: bool, entry: &[Item]) -> String {
        let mut own_lines: Vec<String> = entry.iter().map(|item| item.line.to_string()).collect();
        own_lines.dedup();
        let symbol = self.symbol.as_ref().map(|symbol| under_heading(&self.path, symbol));
        let label = symbol.filter(|symbol| !same_symbol && (!self.is_definition || symbol.contains(['.', '@'])));
        let mut line = match symbol {
            Some(symbol) if !with_text => format!("  {} {symbol}", own_lines.join(",")),
            _ => format!("  {} {}{}", self.line, label.map(|it| format!("{it}: ")).unwrap_or_default(), self.text),
        };
        let mut remarks: Vec<String> = self.via.iter().map(|via| format!("via {via}")).collect();
        if let Some(call) = &self.call {
            let lines: Vec<String> = entry.iter().filter_map(|it| Some(it.call.as_ref()?.line.to_string())).collect();
            let caller = if self.depth > 1 { format!("by {} ", call.symbol) } else { String::new() };
            remarks.push(format!("called {caller}at {}", lines.join(", ")));
        }
        remarks.extend((self.confidence == Confidence::Likely && self.via.is_none()).then(|| "likely".into()));
        if !remarks.is_empty() {
            line += &format!("  ({})", remarks.join("; "));
        }
        line
    }

    fn is_possible(&self) -> bool {
        self.confidence == Confidence::Possible
    }
}

impl GraphAnswer {
    /// `overloads` is the symbol that was asked about, or all of its name.
    pub fn new(
        snapshot: &Snapshot,
        overloads: &[SymbolRef],
        relation: Relation,
        depth: u32,
        walk: &Walk,
    ) -> GraphAnswer {
        let start = overloads[0];
        let mut results: Vec<Item> = walk.links.iter().filter_map(|link| Item::new(snapshot, link, relation)).collect();
        if relation != Relation::Path {
            results.sort_by_cached_key(|it| {
                (it.is_possible(), it.depth, roles::of_path(&it.path), it.path.clone(), it.line)
            });
        }
        tell_namesakes_apart(results.iter_mut().map(|item| (&item.path, &mut item.symbol)));
        let mut paths: Vec<&RelPath> =
            results.iter().map(|item| &item.path).chain([snapshot.path(start.file)]).collect();
        paths.sort();
        paths.dedup();
        let unsaved = |path: &RelPath| Some(format!("{path}: {}", describe_unsaved(snapshot.unsaved(path)?)));
        let mut notes: Vec<String> = paths.into_iter().filter_map(unsaved).collect();
        if walk.was_cut {
            notes.push(format!("stopped after {MAX_FOLLOWED} symbols, so this is not all: lower `depth`"));
        }
        if !walk.vague_calls.is_empty() {
            notes.push(format!("on unknown receivers, with many candidates: {}", walk.vague_calls.join(", ")));
        }
        if matches!(relation, Relation::Callers | Relation::Refs | Relation::Impact) {
            let files = generated_users(snapshot.db(), snapshot.view(), start);
            notes.extend(files.first().map(|&first| {
                format!(
                    "left out: uses in {}, such as {}",
                    counted(files.len(), "generated file"),
                    snapshot.path(first)
                )
            }));
        }
        if matches!(relation, Relation::Callers | Relation::Refs | Relation::Impact | Relation::Tests) {
            let files = graph::unparsed_users(snapshot.db(), snapshot.view(), start);
            notes.extend(files.first().map(|&first| {
                let (files, first) = (counted(files.len(), "file"), snapshot.path(first));
                format!(
                    "its name is also in {files} that could not be parsed, such as {first}: `search` shows the lines"
                )
            }));
        }
        let outlined = navigation::outlined_language(snapshot.db(), snapshot.view(), start.file);
        if let Some(language) = outlined.filter(|_| matches!(relation, Relation::Impls | Relation::Supers)) {
            notes.push(format!("{} is only outlined, so no hierarchy is known: try `refs`", language.name()));
        }
        if relation == Relation::Supers {
            let outside = hierarchy::outside_supers(snapshot.db(), snapshot.view(), start);
            notes.extend((!outside.is_empty()).then(|| format!("outside the workspace: {}", outside.join(", "))));
        }
        if symbols::symbol(snapshot, start).kind.is_of_document() {
            notes.push("uses of a key or a heading are not followed: `search` finds its name".into());
        }
        let of = match overloads {
            [_] => symbols::address_of(snapshot, start),
            _ => format!("{}#{}", snapshot.path(start.file), snapshot.facts(start.file).qualified_name(start.id)),
        };
        GraphAnswer { notes, depth, is_outlined: outlined.is_some(), ..GraphAnswer::listing(results, of, relation) }
    }

    pub fn add_routes(&mut self, snapshot: &Snapshot, start: &[SymbolRef], depth: u32) {
        let (reached, was_cut) = reach::routes_using(snapshot.db(), snapshot.view(), start, depth);
        for (route, confidence) in reached {
            let mut listed = Listed::new(snapshot, route);
            listed.about.confidence = confidence;
            let is_handler = |item: &&mut Item| {
                item.path == listed.path
                    && item.symbol.as_deref().map(|it| under_heading(&item.path, it)) == listed.symbol.as_deref()
            };
            for item in self.results.iter_mut().filter(is_handler).filter(|_| route.handler.symbol.is_some()) {
                item.route.get_or_insert_with(|| listed.about.route.clone());
            }
            self.routes.push(listed);
        }
        let cut = || format!("routes were sought through {} symbols, so there may be more", reach::MAX_FOLLOWED);
        self.notes.extend(was_cut.then(cut));
    }

    /// The direct uses of a component.
    pub fn of_component(snapshot: &Snapshot, component: File, relation: Relation) -> GraphAnswer {
        let mut uses = components::uses(snapshot.db(), snapshot.view(), component);
        uses.retain(|used| relation == Relation::Refs || used.role != Role::Import);
        GraphAnswer::of_uses(snapshot, &uses, snapshot.path(component).to_string(), relation)
    }

    /// For what is no symbol of the workspace.
    pub fn of_uses(snapshot: &Snapshot, uses: &[Reference], of: String, relation: Relation) -> GraphAnswer {
        let item = |used: &Reference| {
            let (facts, text) = (snapshot.facts(used.file), snapshot.text(used.file));
            let line = text.line_of(used.span.start);
            Item {
                path: snapshot.path(used.file).clone(),
                line,
                symbol: facts.enclosing(used.span.start).map(|id| symbols::name_in_file(facts, id)),
                confidence: used.confidence,
                text: excerpt(text.line(line), (used.span.start - text.line_start(line)) as usize),
                depth: 1,
                role: Some(used.role),
                via: None,
                call: None,
                route: None,
                is_definition: false,
                is_whole_file: false,
            }
        };
        GraphAnswer::listing(uses.iter().map(item).collect(), of, relation)
    }

    fn listing(results: Vec<Item>, of: String, relation: Relation) -> GraphAnswer {
        GraphAnswer {
            total: results.len(),
            results,
            of,
            relation,
            commands: Vec::new(),
            routes: Vec::new(),
            notes: Vec::new(),
            depth: 1,
            is_brief: false,
            is_outlined: false,
        }
    }

    fn summary(&self) -> String {
        let GraphAnswer { of, depth, .. } = self;
        let possible = self.results.iter().filter(|item| item.is_possible()).count();
        let sure = self.total - possible;
        let (noun, preposition) = match self.relation {
            Relation::Path if self.total == 0 => {
                return format!("no chain of up to {depth} calls leads there from {of}");
            }
            Relation::Path => return format!("{} from {of}", counted(self.total, "call")),
            Relation::Callers => ("caller", "of"),
            Relation::Callees => ("call", "in"),
            Relation::Refs => ("reference", "to"),
            Relation::Impls => ("implementation", "of"),
            Relation::Supers => ("base", "of"),
            Relation::Impact => ("dependent", "of"),
            Relation::Tests => ("test", "for"),
        };
        let possible = if possible > 0 { format!(", and {possible} possible") } else { String::new() };
        let is_bounded = matches!(self.relation, Relation::Impact | Relation::Tests);
        let bound = if is_bounded { format!(" within depth {depth}") } else { String::new() };
        let callers: HashSet<_> =
            self.results.iter().filter(|it| !it.is_possible()).map(|it| (&it.path, &it.symbol)).collect();
        if self.is_brief && self.relation == Relation::Callers && callers.len() < sure {
            return format!("{} in {}{possible}", counted(sure, "call"), counted(callers.len(), "caller"));
        }
        let subject = if self.is_brief { String::new() } else { format!(" {preposition} {of}") };
        let whole_files = self.results.iter().filter(|it| it.is_whole_file && !it.is_possible()).count();
        let count =
            if self.relation == Relation::Tests { counted_tests(sure, whole_files) } else { counted(sure, noun) };
        format!("{count}{subject}{bound}{possible}")
    }
}

impl Answer for GraphAnswer {
    fn render(&self, budget: Budget) -> String {
        let notes = self.notes.join("\n");
        let mut page = Page::new(budget, 25 + notes.len() / 3);
        page.note(&self.summary());
        for command in &self.commands {
            if !page.push(&format!("$ {command}")) {
                page.note("… a command too long for the budget");
            }
        }
        if !self.routes.is_empty() {
            page.push(&format!("{} reached:", counted(self.routes.len(), "route")));
            // Half of the page is kept for the dependents.
            let fits = |page: &mut Page, route: &Listed| {
                page.left().tokens > budget.tokens / 2 && page.push(&format!("  {}", route.render(None)))
            };
            let left_out = self.routes.len() - self.routes.iter().take_while(|route| fits(&mut page, route)).count();
            if left_out > 0 {
                page.push(&format!("  … {left_out} more: raise `budget`"));
            }
        }
        let is_chain = self.relation == Relation::Path;
        let with_text = !self.is_brief && !matches!(self.relation, Relation::Impact | Relation::Tests);
        let same_entry = |a: &Item, b: &Item| {
            let may_share = self.is_brief && !is_chain && a.symbol.is_some() && a.via == b.via;
            (&a.path, &a.symbol, a.depth, a.confidence) == (&b.path, &b.symbol, b.depth, b.confidence)
                && (a.line == b.line || may_share)
                && a.call.as_ref().map(|call| &call.symbol) == b.call.as_ref().map(|call| &call.symbol)
        };
        let (mut shown, mut last): (usize, Option<&Item>) = (0, None);
        for entry in self.results.chunk_by(same_entry) {
            let item = &entry[0];
            let mut lines = Vec::new();
            if item.is_possible() && !last.is_some_and(Item::is_possible) {
                let reason = if self.is_outlined { "only the name matches" } else { "the receiver's type is unknown" };
                lines.push(format!("possible ({reason}):"));
            }
            if !is_chain && item.depth > 1 && last.is_none_or(|last| last.depth != item.depth) {
                lines.push(format!("depth {}:", item.depth));
            }
            let same_file = lines.is_empty() && last.is_some_and(|last| last.path == item.path);
            lines.extend((!same_file).then(|| item.path.to_string()));
            lines.push(item.render(with_text, same_file && last.is_some_and(|it| it.symbol == item.symbol), entry));
            if !page.push(&lines.join("\n")) {
                break;
            }
            (shown, last) = (shown + entry.len(), Some(item));
        }
        if shown < self.total {
            page.note(&format!("… {} more: raise `budget`", self.total - shown));
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
