//! Where a change is riskiest: complex code that much else uses and that keeps changing.

use std::collections::HashMap;

use serde::Serialize;

use super::{exact_page, files_within, fill, preparation, printable, role};
use crate::analysis::map::{links, measures};
use crate::analysis::{centrality, symbols};
use crate::base::path::RelPath;
use crate::db::{Db, File, SymbolRef, View};
use crate::git::Repository;
use crate::syntax::Visibility;
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::{Answer, Context};
use crate::workspace::Snapshot;

const LISTED: usize = 200;
const MIN_COMPLEXITY: u32 = 5;
const OVERSIZED_METHODS: u32 = 25;
const OVERSIZED_LINES: u32 = 600;

#[derive(Default)]
pub struct Churn {
    /// How many recent commits changed each file.
    pub commits: HashMap<RelPath, u32>,
    /// Why there are none, or too few.
    pub note: Option<String>,
}

#[derive(Serialize)]
pub struct Hotspots {
    results: Vec<Hotspot>,
    total: usize,
    oversized: Vec<Hotspot>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Hotspot {
    path: RelPath,
    line: u32,
    symbol: String,
    complexity: u32,
    lines: u32,
    methods: u32,
    /// How many other files use it.
    fan_in: u32,
    /// How many recent commits changed its file.
    churn: u32,
    lacks_tests: bool,
    lacks_docs: bool,
}

pub fn churn(context: &Context) -> Churn {
    let read = |repository: Repository| Ok((repository.recent_changes(None)?, repository.is_shallow()));
    match Repository::open(context.workspace.root()).and_then(read) {
        Ok((changes, is_shallow)) => {
            let mut commits = HashMap::new();
            changes.into_iter().flatten().for_each(|path| *commits.entry(path).or_default() += 1);
            Churn { commits, note: is_shallow.then(|| "a shallow clone: churn lacks the older commits".into()) }
        }
        Err(refusal) => Churn { note: Some(format!("no churn: {}", refusal.message)), ..Churn::default() },
    }
}

pub fn warm(db: &dyn Db, view: View, file: File) {
    centrality::warm(db, view, file);
    measures::of_symbols(db, view, file);
}

pub fn gather(snapshot: &Snapshot, within: &RelPath, churn: &Churn) -> Hotspots {
    let (db, view) = (snapshot.db(), snapshot.view());
    let (centrality, tested) = (centrality::centrality(db, view, within), measures::tested(db, view, within));
    let churn_of = |found: SymbolRef| churn.commits.get(snapshot.path(found.file)).copied().unwrap_or(0);
    let (mut functions, mut types) = (Vec::new(), Vec::new());
    for file in files_within(snapshot, within, |file| role(snapshot, file)) {
        let shapes = (0..).zip(links::shapes(db, view, file));
        for ((id, shape), &measure) in
            shapes.zip(measures::of_symbols(db, view, file)).filter(|((_, it), _)| !it.is_test)
        {
            if shape.kind.is_callable() && measure.complexity >= MIN_COMPLEXITY {
                functions.push((SymbolRef { file, id }, measure));
            } else if shape.kind.is_type() && (measure.methods >= OVERSIZED_METHODS || measure.lines >= OVERSIZED_LINES)
            {
                types.push((SymbolRef { file, id }, measure));
            }
        }
    }
    let risk = |&(found, measure): &(SymbolRef, measures::Measure)| {
        let raised = |count: u32| (2.0 + count as f32).log2();
        let own = measure.complexity as f32 + measure.lines as f32 / 10.0;
        std::cmp::Reverse((own * raised(churn_of(found)) * raised(centrality.fan_in(found)).sqrt() * 100.0) as u64)
    };
    functions.sort_by_cached_key(risk);
    types.sort_by_key(|(_, measure)| std::cmp::Reverse(measure.complexity));
    let describe = |&(found, measure): &(SymbolRef, measures::Measure)| {
        let symbol = symbols::symbol(snapshot, found);
        Hotspot {
            path: snapshot.path(found.file).clone(),
            line: snapshot.text(found.file).line_of(symbol.name_span.start),
            symbol: symbols::name_in_file(snapshot.facts(found.file), found.id),
            complexity: measure.complexity,
            lines: measure.lines,
            methods: measure.methods,
            fan_in: centrality.fan_in(found),
            churn: churn_of(found),
            lacks_tests: tested.is_none_or(|tested| !tested.contains(&found)),
            lacks_docs: symbol.doc.is_none() && symbol.visibility != Visibility::Private,
        }
    };
    let no_tests = tested.is_none().then(|| "no test here uses any of this code".to_owned());
    Hotspots {
        results: functions.iter().take(LISTED).map(describe).collect(),
        total: functions.len(),
        oversized: types.iter().take(LISTED).map(describe).collect(),
        notes: churn
            .note
            .clone()
            .into_iter()
            .chain(no_tests)
            .chain(preparation::extent_note(snapshot, within))
            .collect(),
    }
}

impl Hotspot {
    fn line(&self) -> String {
        let mut line = format!(
            "  {}#{} {} {} {} {}",
            printable(&self.path),
            self.symbol,
            self.complexity,
            self.lines,
            self.fan_in,
            self.churn
        );
        line.extend((self.methods > 0).then(|| format!(", {}", counted(self.methods as usize, "method"))));
        line.extend(
            [(self.lacks_tests, ", no test"), (self.lacks_docs, ", no docs")]
                .map(|(it, text)| if it { text } else { "" }),
        );
        line
    }
}

impl Answer for Hotspots {
    fn render(&self, budget: Budget) -> String {
        let mut types = exact_page(budget.with_tokens(budget.tokens / 4));
        if !self.oversized.is_empty() && types.push("oversized types") {
            fill(&mut types, self.oversized.iter().map(Hotspot::line), "type");
        }
        let tail: Vec<String> =
            self.notes.iter().cloned().chain([types.finish()]).filter(|it| !it.is_empty()).collect();
        let mut page = exact_page(Budget { exact: true, ..budget }.after(&tail.join("\n")));
        page.push(&match self.total {
            0 => format!("no function has a complexity of {MIN_COMPLEXITY} or more"),
            _ => "riskiest functions: complexity, lines, files that use it, recent commits to its file".to_owned(),
        });
        let shown = self.results.iter().take_while(|hotspot| page.push(&hotspot.line())).count();
        if shown < self.total {
            page.note(&format!("… {} more: pass `path` or raise `budget`", self.total - shown));
        }
        tail.iter().for_each(|lines| page.note(lines));
        page.finish()
    }
}
