//! `read`: several files, ranges and symbols in one call.

mod other;
mod passage;
mod render;
mod target;

use serde::{Deserialize, Serialize};

use passage::{Passage, Reader};

use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::base::refusal::{Code, Refusal, Result};

const MAX_TARGETS: usize = 200;

pub const TOOL: Tool = Tool {
    name: "read",
    description: "Read many targets at once; replaces cat, sed and file reads. A target is PATH, PATH:10-40 or a symbol. \
                  Large files come as outlines. since: digests of earlier reads, to get only changes.",
    params: &[
        Param::new("targets", Shape::Texts, "Each a PATH, PATH:10-40 or symbol").required().positional().aka(&[
            "target",
            "path",
            "paths",
            "file",
            "files",
            "file_path",
            "symbol",
        ]),
        Param::new("mode", Shape::Choice(&["auto", "outline", "full"]), "Whole text or outline; auto goes by size"),
        Param::new("since", Shape::Texts, "Digests from earlier reads; only what changed since is sent"),
        super::git::revision::REV,
    ],
    default_budget: 12_000,
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    #[default]
    Auto,
    Outline,
    Full,
}

#[derive(Deserialize)]
struct ReadArgs {
    targets: Vec<String>,
    #[serde(default)]
    mode: Mode,
    #[serde(default)]
    since: Vec<String>,
}

#[derive(Default, Serialize)]
struct Reading {
    results: Vec<Passage>,
    /// The targets that failed while others did not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refused: Vec<Refused>,
}

#[derive(Serialize)]
struct Refused {
    target: String,
    #[serde(flatten)]
    refusal: Refusal,
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let given: ReadArgs = args.typed()?;
    if given.targets.is_empty() || given.targets.len() > MAX_TARGETS {
        return Err(
            Code::BadArgument.because(format!("pass 1 to {MAX_TARGETS} `targets`, each a PATH, PATH:10-40 or symbol"))
        );
    }
    let since: Vec<&str> =
        given.since.iter().flat_map(|list| list.split([',', ' '])).filter(|it| !it.is_empty()).collect();
    let share = args.budget().with_tokens(args.budget().tokens / given.targets.len());
    let mut reading = context.query(|snapshot| {
        let reader = Reader { context, snapshot, mode: given.mode, since: &since, share };
        let mut reading = Reading::default();
        for target in &given.targets {
            match reader.read(target) {
                Ok(passages) => reading.results.extend(passages),
                Err(refusal) => reading.refused.push(Refused { target: target.clone(), refusal }),
            }
        }
        reading
    })?;
    if reading.results.is_empty() {
        let mut refusals = reading.refused.drain(..).map(|refused| refused.refusal);
        if let Some(first) = refusals.next() {
            return Err(first.code.because(refusals.fold(first.message, |all, next| format!("{all}\n{next}"))));
        }
    }
    Ok(Reply::of(&reading, args))
}
