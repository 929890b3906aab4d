//! Routes, for `map`, and as `search` and `graph` print them.

use serde::Serialize;

use super::{exact_page, fill, printable};
use crate::analysis::navigation::Confidence;
use crate::analysis::routes::{self, Route, Site, Table};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::Answer;
use crate::tools::excerpts::describe_unsaved;
use crate::workspace::Snapshot;

const SHOWN_NOTES: usize = 6;

#[derive(Serialize)]
pub struct Routes {
    results: Vec<Listed>,
    total: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Listed {
    /// Of the handler, or of the registration if the handler is not in the workspace.
    pub path: RelPath,
    pub line: u32,
    /// The handler, or the symbol around one that has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(flatten)]
    pub about: About,
}

#[derive(Serialize)]
pub struct About {
    /// The method and the full path.
    pub route: String,
    pub confidence: Confidence,
    method: String,
    pattern: String,
    framework: &'static str,
    /// Its symbol, or else what is written in its place.
    handler: String,
    /// The class that is registered, which may only inherit the handler.
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
    registered: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<&'static str>,
}

#[derive(Serialize)]
struct Place {
    path: RelPath,
    line: u32,
}

fn place(snapshot: &Snapshot, site: Site) -> Place {
    Place { path: snapshot.path(site.file).clone(), line: snapshot.text(site.file).line_of(site.span.start) }
}

impl Listed {
    pub fn new(snapshot: &Snapshot, route: &Route) -> Listed {
        let own = route.handler.symbol;
        let name = own.map(|it| Site { file: it.file, span: symbols::symbol(snapshot, it).name_span });
        let site = name.or(route.handler.code).unwrap_or(route.site);
        let (Place { path, line }, facts) = (place(snapshot, site), snapshot.facts(site.file));
        let around = || route.handler.code.filter(|it| it.span.end > 0).and_then(|it| facts.enclosing(it.span.start));
        let symbol = own.map(|it| it.id).or_else(around).map(|id| symbols::name_in_file(facts, id));
        let label = Some(route.handler.label.clone()).filter(|it| !it.is_empty());
        let about = About {
            route: format!("{} {}", route.method, route.pattern),
            confidence: route.confidence,
            method: route.method.clone(),
            pattern: route.pattern.to_string(),
            framework: route.framework,
            handler: symbol.clone().filter(|_| own.is_some()).or(label).unwrap_or("(inline)".into()),
            class: route.handler.class.map(|it| symbols::address_of(snapshot, it)),
            registered: place(snapshot, route.site),
            doubt: route.doubt,
        };
        Listed { path, line, symbol, about }
    }

    /// On one line, with its file unless that is `heading`.
    pub fn render(&self, heading: Option<&RelPath>) -> String {
        let file = if heading == Some(&self.path) { String::new() } else { format!("{}:", self.path) };
        printable(&format!("{}  {file}{} {}{}", self.about.route, self.line, self.about.handler, self.about.hedge()))
    }
}

impl About {
    pub fn hedge(&self) -> &'static str {
        match self.confidence {
            Confidence::Exact => "",
            Confidence::Likely => "  (likely)",
            Confidence::Possible => "  (possible)",
        }
    }

    pub fn registration(&self) -> String {
        format!("{}:{}", self.registered.path, self.registered.line)
    }
}

/// Where routes may be missing.
pub fn gaps(snapshot: &Snapshot, table: &Table, within: &RelPath) -> Vec<String> {
    let gaps =
        table.gaps.iter().map(|gap| (place(snapshot, gap.site), gap)).filter(|(it, _)| it.path.is_within(within));
    gaps.map(|(it, gap)| printable(&format!("{}:{}: {}", it.path, it.line, gap.reason))).collect()
}

pub fn gather(snapshot: &Snapshot, within: &RelPath) -> Routes {
    let table = routes::within(snapshot.db(), snapshot.view(), within);
    let found = table.routes.iter().filter(|route| route.is_within(snapshot.db(), within));
    let results: Vec<Listed> = found.map(|route| Listed::new(snapshot, route)).collect();
    let mut notes = Vec::new();
    let mut paths: Vec<&RelPath> = results.iter().flat_map(|it| [&it.path, &it.about.registered.path]).collect();
    paths.sort();
    paths.dedup();
    notes.extend(
        paths.into_iter().filter_map(|path| Some(format!("{path}: {}", describe_unsaved(snapshot.unsaved(path)?)))),
    );
    notes.extend(gaps(snapshot, table, within));
    if results.is_empty() {
        notes.insert(
            0,
            format!("the frameworks that are read are {}", routes::framework_names().collect::<Vec<_>>().join(", ")),
        );
    }
    Routes { total: results.len(), results, notes }
}

impl Answer for Routes {
    fn render(&self, budget: Budget) -> String {
        let mut notes: Vec<String> = Vec::new();
        for about in self.results.iter().map(|it| &it.about) {
            let note = about.doubt.map(|doubt| format!("{}: {doubt}", about.hedge().trim_matches([' ', '(', ')'])));
            notes.extend(note.filter(|note| !notes.contains(note)));
        }
        notes.extend(self.notes.iter().take(SHOWN_NOTES).cloned());
        let more = self.notes.len().saturating_sub(SHOWN_NOTES);
        notes.extend((more > 0).then(|| format!("… {}: pass `path`", counted(more, "more note"))));
        let notes = notes.join("\n");
        let notes = Budget { exact: true, ..budget }.with_tokens(budget.tokens / 3).prefix(&notes);
        let mut page = exact_page(Budget { exact: true, ..budget }.after(notes));
        let mut frameworks: Vec<&str> = self.results.iter().map(|it| it.about.framework).collect();
        frameworks.sort_unstable();
        frameworks.dedup();
        let of = if frameworks.is_empty() { String::new() } else { format!(" ({})", frameworks.join(", ")) };
        page.push(&format!("{}{of}", counted(self.total, "route")));
        let mut by_file: Vec<&Listed> = self.results.iter().collect();
        by_file.sort_by_key(|it| &it.path);
        let block = |(index, it): (usize, &&Listed)| {
            let is_first = by_file[..index].last().is_none_or(|earlier| earlier.path != it.path);
            let heading = if is_first { format!("{}\n", printable(&it.path)) } else { String::new() };
            format!("{heading}  {}", it.render(Some(&it.path)))
        };
        fill(&mut page, by_file.iter().enumerate().map(block), "route");
        notes.lines().for_each(|note| page.note(note));
        page.finish()
    }
}
