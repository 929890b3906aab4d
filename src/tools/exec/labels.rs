//! What the workspace knows that bears on a command: the symbols at its failures, the code under a failed test, and the
//! editors' unsaved files.
//!
//! The front asks, and gets nothing when the workspace cannot answer in time. A command's result never depends on it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::analysis::{symbols, under_test};
use crate::base::path::RelPath;
use crate::base::refusal::{OrFail, Result};
use crate::digest::Spot;
use crate::text::{Text, margin, words};
use crate::tools::{Args, Context, Control, Listing, Param, Reply, Run, Session, Shape, Tool, read};
use crate::workspace::{self, Snapshot};
use crate::{db, digest};

const MAX_WAIT: Duration = Duration::from_secs(3);
const MAX_LABELS: usize = 10;
/// How many of the first places come with source, and how many lines above each.
const EXCERPTS: usize = 3;
const LINES_ABOVE: u32 = 2;
/// These cost less than the turn that would fetch them, so they pay even when they are not always needed.
const MAX_CODE_LINES: u32 = 100;
/// Each has to be parsed.
const MAX_NAMESAKE_FILES: usize = 30;

pub const TOOL: Tool = Tool {
    name: "exec_labels",
    description: "Name the symbols at places that a command printed",
    params: &[Param::new("question", Shape::Text, "A `Question`, as JSON")],
    default_budget: 2000,
    read_only: true,
    listing: Listing::Internal,
    run: Run::Workspace(run),
};

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub labels: Vec<Label>,
    pub code: Option<String>,
    pub unsaved: Vec<RelPath>,
}

#[derive(Serialize, Deserialize)]
pub struct Label {
    pub path: RelPath,
    pub line: u32,
    pub symbol: Option<String>,
    pub source: Vec<(u32, String)>,
    /// The line is the one that names the symbol.
    #[serde(skip)]
    is_heading: bool,
}

/// Without places, it asks for the unsaved files.
#[derive(Default, Serialize, Deserialize)]
pub struct Question {
    pub places: Vec<Spot>,
    /// The command and its digest, which may tell files of one name apart.
    pub clues: String,
    pub wants_code: bool,
}

#[derive(Deserialize)]
struct LabelArgs {
    question: String,
}

pub fn ask(session: &Session, folder: &Path, question: &Question) -> Findings {
    let asked = Instant::now();
    let control = Control::default().cancelled_when(move || asked.elapsed() > MAX_WAIT);
    let arguments = json!({"question": json!(question).to_string(), "root": folder.to_string_lossy()});
    let reply = session.call(TOOL.name, arguments, true, &control);
    serde_json::from_str(&reply.text).unwrap_or_default()
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let LabelArgs { question } = args.typed()?;
    let question: Question = serde_json::from_str(&question).or_fail("read the question")?;
    let mut findings = Findings::default();
    if question.places.is_empty() {
        let unsaved = context.workspace.buffers().into_iter().filter(|buffer| buffer.unsaved).map(|buffer| buffer.path);
        findings.unsaved = unsaved.filter(|path| context.path(path).is_ok()).collect();
        findings.unsaved.sort();
        findings.unsaved.dedup();
    } else {
        findings = context.query(|snapshot| answer(context, snapshot, &question))?;
    }
    Ok(Reply { text: json!(findings).to_string(), ..Reply::default() })
}

fn answer(context: &Context, snapshot: &Snapshot, question: &Question) -> Findings {
    let (mut labels, mut of_first_run) = (Vec::<Label>::new(), Vec::new());
    for spot in &question.places {
        let Some(label) = find(context, snapshot, spot, &question.clues) else { continue };
        // An unsaved buffer has other lines than those that ran.
        let file = snapshot.file(&label.path).filter(|_| snapshot.unsaved(&label.path).is_none());
        of_first_run.extend(file.filter(|_| spot.is_of_first_run).map(|file| (file, label.line)));
        // A line inside a test says more than its first.
        let is_of_same = |known: &Label| (&known.path, &known.symbol) == (&label.path, &label.symbol);
        labels.retain(|known| !(known.is_heading && is_of_same(known)));
        let is_new = labels.iter().all(|known| (&known.path, known.line) != (&label.path, label.line));
        labels.extend((is_new && labels.len() < MAX_LABELS).then_some(label));
    }
    labels.iter_mut().skip(EXCERPTS).for_each(|label| label.source.clear());
    let code = (question.wants_code && snapshot.is_warm())
        .then(|| read::code_of(context, snapshot, &under_test::subjects(snapshot, &of_first_run), MAX_CODE_LINES));
    Findings { labels, code: code.flatten(), unsaved: Vec::new() }
}

fn label(snapshot: &Snapshot, path: RelPath, spot: &Spot) -> Option<Label> {
    let line = spot.line;
    let document = match snapshot.unsaved(&path) {
        // The command read the disk.
        Some(_) => {
            let (text, _) = workspace::read_text(&snapshot.scope().absolute(&path)).ok()?;
            snapshot.document_of(&path, Arc::new(Text::new(text)))
        }
        None => snapshot.document(&path).ok()?,
    };
    let (text, facts) = (&document.text, &document.facts);
    (1..=text.line_count()).contains(&line).then_some(())?;
    let declares = |package: &String| words::occurrences(text, &format!("package {package}")).next().is_some();
    spot.package.as_ref().is_none_or(declares).then_some(())?;
    let indent = margin(text.line(line)).len();
    let enclosing = facts.enclosing(text.line_start(line) + indent as u32);
    let is_heading = enclosing.is_some_and(|id| text.line_of(facts.symbol(id).name_span.start) == line);
    let numbered = |number: u32| (number, digest::shortened_line(text.line(number).trim_end(), 140).into_owned());
    let first = if is_heading { line } else { line.saturating_sub(LINES_ABOVE).max(1) };
    let source = (first..=line).map(numbered).filter(|(_, text)| !text.is_empty()).collect();
    Some(Label { path, line, symbol: enclosing.map(|id| symbols::name_in_file(facts, id)), source, is_heading })
}

/// In an indexed file. Go and Java print only the end of a path, which counts when just one file ends so, or when the
/// clues name the symbol or the folder of just one.
fn find(context: &Context, snapshot: &Snapshot, spot: &Spot, clues: &str) -> Option<Label> {
    let in_scope = |path: &str| context.path(path).ok().filter(|path| snapshot.file(path).is_some());
    if let Some(path) = in_scope(context.cwd.join(&spot.path).to_str()?).or_else(|| in_scope(&spot.path)) {
        return label(snapshot, path, spot);
    }
    let ending = format!("/{}", spot.path);
    let mut paths = db::paths_within(snapshot.db(), snapshot.view(), "");
    paths.retain(|path| path.ends_with(&ending));
    (paths.len() <= MAX_NAMESAKE_FILES).then_some(())?;
    let fit = |label: &Label| {
        let name = label.symbol.as_deref().and_then(|symbol| symbol.rsplit('.').next()?.split('@').next());
        let folder = label.path.parent().unwrap_or_default();
        let is_whole = |at: usize| !clues[at + folder.len()..].starts_with('/');
        let names_folder = !folder.is_empty() && words::occurrences(clues, &folder).any(is_whole);
        let names_symbol =
            name.is_some_and(|name| !name.is_empty() && words::occurrences(clues, name).next().is_some());
        (names_symbol, if names_folder { folder.len() } else { 0 })
    };
    let mut labels: Vec<Label> = paths.iter().filter_map(|path| label(snapshot, in_scope(path)?, spot)).collect();
    let best = labels.iter().map(fit).max()?;
    labels.retain(|label| fit(label) == best && (paths.len() == 1 || best > (false, 0)));
    labels.pop().filter(|_| labels.is_empty())
}
