//! `graph`: who calls a symbol, what it calls, and what else is tied to it.

mod answer;

use serde::Deserialize;

use answer::GraphAnswer;

use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::analysis::graph::{self, Relation};
use crate::analysis::symbols::{self, SymbolPath};
use crate::analysis::{hierarchy, test_commands};
use crate::base::refusal::{Code, Refusal, Result};
use crate::db::SymbolRef;
use crate::syntax::Kind;

const MAX_DEPTH: u32 = 12;
const RELATIONS: &[&str] = &["callers", "callees", "refs", "impls", "supers", "impact", "tests", "path"];

pub const TOOL: Tool = Tool {
    name: "graph",
    description: "Resolved callers (default) and other relations of a symbol; replaces grepping for uses. \
                  Unsure ones are listed apart as possible. path needs to.",
    params: &[
        Param::new("symbol", Shape::Text, "name, Type.name or PATH#Type.name")
            .required()
            .positional()
            .aka(&["name", "query", "from"]),
        Param::new("relation", Shape::Choice(RELATIONS), "What to list (default callers)"),
        Param::new("to", Shape::Text, "For path: the symbol at which the chain of calls ends"),
        Param::new("depth", Shape::Number, "How many steps to follow (default 1; impact 3; tests 4 or more; path 8)"),
        Param::new("brief", Shape::Flag, "Only the place and the symbol of each result"),
        super::git::revision::REV,
    ],
    default_budget: 3000,
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Deserialize)]
struct GraphArgs {
    symbol: String,
    relation: Option<Relation>,
    to: Option<String>,
    depth: Option<u32>,
    #[serde(default)]
    brief: bool,
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let mut given: GraphArgs = args.typed()?;
    // Some clients send every field of a schema, the unused ones empty.
    given.to.take_if(|to| to.trim().is_empty());
    let relation = given.relation.unwrap_or(if given.to.is_some() { Relation::Path } else { Relation::Callers });
    if (relation == Relation::Path) != given.to.is_some() {
        return Err(Code::BadArgument.because("pass `to` with the relation path, and with no other"));
    }
    let depth = given.depth.unwrap_or(relation.default_depth());
    if !(1..=MAX_DEPTH).contains(&depth) {
        return Err(Code::BadArgument.because(format!("pass a `depth` from 1 to {MAX_DEPTH}")));
    }
    let answer = context.query(|snapshot| {
        let (db, view) = (snapshot.db(), snapshot.view());
        let start = context.symbol_with_overloads(snapshot, &given.symbol);
        let is_of_code = |found: &[SymbolRef]| !symbols::symbol(snapshot, found[0]).kind.is_of_document();
        if matches!(relation, Relation::Callers | Relation::Refs | Relation::Impact)
            && start.as_deref().map_or_else(|refusal| refusal.code == Code::NoMatch, |found| !is_of_code(found))
            && let Some(component) = context.component(snapshot, &given.symbol)?
        {
            return Ok(GraphAnswer::of_component(snapshot, component, relation));
        }
        let name = SymbolPath::parse(&given.symbol).name;
        if relation == Relation::Impls && start.as_ref().is_err_and(|refusal| refusal.code == Code::NoMatch) {
            let heirs = hierarchy::heirs_of_outside(db, view, name);
            if !heirs.is_empty() {
                return Ok(GraphAnswer::of_uses(snapshot, &heirs, format!("the outside `{name}`"), relation));
            }
        }
        let start = match start {
            Err(refusal)
                if refusal.code == Code::Ambiguous && matches!(relation, Relation::Impls | Relation::Supers) =>
            {
                let mut found = context.symbols(snapshot, &given.symbol)?;
                found.retain(|&it| symbols::symbol(snapshot, it).kind != Kind::Field);
                if found.len() == 1 { found } else { return Err(refusal) }
            }
            start => start?,
        };
        let (found, depth) = match &given.to {
            Some(to) => (graph::path(db, view, &start, &context.symbol_with_overloads(snapshot, to)?, depth), depth),
            None if relation == Relation::Tests && given.depth.is_none() => {
                graph::nearest_tests(db, view, &start, MAX_DEPTH)
            }
            None => (graph::explore(db, view, &start, relation, depth), depth),
        };
        let mut answer = GraphAnswer::new(snapshot, &start, relation, depth, &found);
        answer.is_brief = given.brief;
        if relation == Relation::Tests {
            let tests: Vec<_> = found.links.iter().filter_map(|link| graph::test_at(db, view, link)).collect();
            answer.commands = test_commands::commands(db, view, &tests);
        }
        if relation == Relation::Impact {
            answer.add_routes(snapshot, &start, given.depth.unwrap_or(MAX_DEPTH));
        }
        Ok::<_, Refusal>(answer)
    })??;
    Ok(Reply::of(&answer, args))
}
