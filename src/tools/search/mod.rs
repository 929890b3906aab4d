//! `search`: its arguments, and which kind of search a query gets.

mod alternatives;
mod concept;
mod definitions;
mod files;
mod filter;
mod hits;
mod lines;
mod pattern;
mod routes;
mod surroundings;

use serde::Deserialize;

use filter::Filter;
use hits::{Hit, Hits};

use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::analysis::name_match::Fit;
use crate::analysis::symbols::SymbolPath;
use crate::analysis::text_search::Syntax;
use crate::base::refusal::{Code, Result};
use crate::db;

const DEFAULT_LIMIT: usize = 25;
const MAX_CONTEXT_LINES: u32 = 50;

pub const TOOL: Tool = Tool {
    name: "search",
    description: "Find code; replaces grep, rg, find and glob. Definitions come first, a sole one with its body. \
                  path is a folder, file or glob.",
    params: &[
        Param::new("query", Shape::Text, "A name, text, regex, file name or question in words")
            .required()
            .positional()
            .aka(&["pattern", "q"]),
        Param::new(
            "mode",
            Shape::Choice(&["auto", "text", "regex", "symbol", "files", "pattern", "concept"]),
            "How to read the query",
        ),
        Param::new("path", Shape::Text, "Only in this folder, file or glob").aka(&["file", "file_path"]),
        Param::new("glob", Shape::Text, "As `path`, and narrows it further").aka(&["include"]).unlisted(),
        Param::new("lang", Shape::Text, "Only in this language, or files with this extension")
            .aka(&["language", "type"]),
        Param::new("context", Shape::Number, "Lines to show around each hit").aka(&["context_lines"]),
        Param::new("limit", Shape::Number, "The most hits to show (default 25)").aka(&["max_results", "head_limit"]),
        Param::new("brief", Shape::Flag, "Only the place and the symbol of each hit, or its bare `context`"),
        super::git::revision::REV,
    ],
    default_budget: 3000,
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Auto,
    Text,
    Regex,
    Symbol,
    Files,
    Pattern,
    Concept,
}

#[derive(Deserialize)]
struct SearchArgs {
    query: String,
    #[serde(default)]
    mode: Mode,
    path: Option<String>,
    glob: Option<String>,
    lang: Option<String>,
    #[serde(default)]
    context: u32,
    limit: Option<usize>,
    #[serde(default)]
    brief: bool,
}

/// One search, whatever its mode.
#[derive(Clone, Copy)]
struct Search<'a> {
    context: &'a Context<'a>,
    query: &'a str,
    filter: &'a Filter,
    limit: usize,
    context_lines: u32,
    is_brief: bool,
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let given: SearchArgs = args.typed()?;
    if given.query.is_empty() {
        return Err(Code::BadArgument.because("pass a `query` that is not empty; in mode files, `*` lists every file"));
    }
    if given.limit == Some(0) {
        return Err(Code::BadArgument.because("pass a `limit` of 1 or more"));
    }
    // Once for the whole call: its steps then use `requery`.
    context.workspace.refresh()?;
    let search = Search {
        context,
        query: &given.query,
        filter: &Filter::new(context, [given.path.as_deref(), given.glob.as_deref()], given.lang.as_deref())?,
        limit: given.limit.unwrap_or(DEFAULT_LIMIT),
        context_lines: given.context.min(MAX_CONTEXT_LINES),
        is_brief: given.brief,
    };
    let mut hits = match given.mode {
        Mode::Auto => search.routes()?.or_else(|| search.auto())?,
        Mode::Text => search.lines(Syntax::Literal)?,
        Mode::Regex => search.lines(Syntax::Regex)?,
        Mode::Symbol => search.definitions(Fit::Prefix)?.or_else(|| search.near_definitions())?,
        Mode::Pattern => search.pattern()?,
        Mode::Files => search.files(true)?,
        Mode::Concept => Hits::default(),
    };
    let is_question = matches!(given.mode, Mode::Auto) && hits.total == 0 && concept::is_in_words(search.query);
    let is_question = is_question && crate::analysis::routes::pattern::Request::parse(search.query).is_none();
    if is_question || matches!(given.mode, Mode::Concept) {
        let mut found = search.concept(given.limit)?;
        if found.total == 0 {
            found.notes.insert(0, search.explain_nothing(Mode::Concept)?);
        } else if is_question {
            found.notes.insert(0, "no line holds this text, so it was read as a question".into());
        }
        found.notes.extend_from_slice(&search.filter.notes);
        return Ok(Reply::of(&found, args));
    }
    if hits.total == 0 {
        hits.notes.insert(0, search.explain_nothing(given.mode)?);
    }
    hits.notes.extend_from_slice(&search.filter.notes);
    let name = SymbolPath::parse(search.query).name;
    let is_it = |hit: &Hit| hit.definition.as_ref().is_some_and(|it| SymbolPath::parse(&it.name_in_file).name == name);
    if matches!(given.mode, Mode::Auto | Mode::Symbol) && !hits.results.iter().any(is_it) {
        hits.notes.extend(context.requery(|it| crate::analysis::dependencies::imports::pointer(it, search.query))?);
    }
    (hits.is_brief, hits.has_context) = (given.brief, given.context > 0);
    Ok(Reply::of(&hits, args))
}

impl Search<'_> {
    /// Tries the readings of the query from the most literal on, and names any but the first.
    fn auto(&self) -> Result<Hits> {
        let query = self.query;
        let symbol = SymbolPath::parse(query);
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_$#".contains(c));
        let is_symbol = is_name(symbol.name) && symbol.qualifiers.iter().all(|part| is_name(part));
        let is_path = !query.contains(char::is_whitespace) && query.contains(['/', '.', '*']);
        let has_operators = query.contains(['|', '\\', '[', '*', '+', '?', '^', '$', '{']);
        let when =
            |applies: bool, search: &dyn Fn() -> Result<Hits>| if applies { search() } else { Ok(Hits::default()) };

        // A space around a name is there to be matched.
        let is_qualified = is_symbol && symbol.name != query && query == query.trim();

        when(is_symbol && symbol.name == query, &|| self.lines(Syntax::Word))?
            .or_else(|| when(is_qualified, &|| self.qualified_name()))?
            .or_else(|| when(is_path, &|| self.files(false)))?
            .or_else(|| self.lines(Syntax::Literal))?
            .or_else(|| when(has_operators, &|| Ok(self.lines_if_regex()?.noting("read as a regex"))))?
            .or_else(|| self.alternatives())?
            .or_else(|| Ok(self.lines(Syntax::AnyCase)?.noting("found only when ignoring case")))?
            .or_else(|| when(is_symbol && !is_path, &|| self.files(true)))?
            .or_else(|| when(is_symbol && symbol.path.is_none(), &|| self.near_definitions()))
    }

    fn lines_if_regex(&self) -> Result<Hits> {
        match self.lines(Syntax::Regex) {
            Err(refusal) if refusal.code == Code::BadArgument => Ok(Hits::default()),
            found => found,
        }
    }

    fn alternatives(&self) -> Result<Hits> {
        alternatives::as_regexes(self.query).iter().try_fold(Hits::default(), |hits, query| {
            hits.or_else(|| Ok(Search { query, ..*self }.lines_if_regex()?.noting(r"read as a regex, with `\|` as or")))
        })
    }

    fn explain_nothing(&self, mode: Mode) -> Result<String> {
        let reason = self.context.workspace.uncrawled_reason();
        if let Some(reason) = reason.or_else(|| self.filter.emptiness.clone()) {
            return Ok(format!("nothing was searched: {reason}"));
        }
        if let Some(folder) = self.filter.named().filter(|it| self.context.workspace.scope().absolute(it).is_dir())
            && self.context.requery(|it| db::paths_within(it.db(), it.view(), folder).is_empty())?
        {
            let folder = if folder.is_empty() { "the root" } else { folder.as_str() };
            return Ok(format!(
                "nothing was searched: {folder} is empty or ignored; an ignored file is searched when `path` names it"
            ));
        }
        let is_regex = self.query.contains('\\') || self.query.contains("(?");
        if matches!(mode, Mode::Auto)
            && is_regex
            && let Err(error) = regex_syntax::ast::parse::Parser::new().parse(self.query)
        {
            let query = crate::text::prefix(self.query, 80);
            return Ok(format!("no line holds the text `{query}`, and it was not read as a regex: {}", error.kind()));
        }
        let next_step = match mode {
            Mode::Regex if !alternatives::as_regexes(self.query).is_empty() => r"`\|` is a bar here, and `|` is or",
            _ if self.filter.narrows() => "try without `path` and `lang`",
            Mode::Auto => "try a shorter part of it; ignored files are searched only when `path` names one",
            Mode::Text => "mode auto also tries other cases and near names",
            Mode::Regex => "`(?i)` ignores case",
            Mode::Symbol => "mode text also finds uses, and files that are not parsed",
            Mode::Pattern => "a pattern must cover whole nodes, with `$A` for one and `$$$` for any number",
            Mode::Files => "try a part of the name, or a glob such as `**/*.py`",
            Mode::Concept => "try other words for it",
        };
        Ok(format!("no match for `{}`: {next_step}", crate::text::prefix(self.query, 80)))
    }
}
