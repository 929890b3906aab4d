//! `edit`: its arguments, and which kind of edit each set of fields means.

mod answer;
mod followup;

use serde::Deserialize;

use self::answer::Edited;
use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::base::refusal::{Code, Result};
use crate::edit::{self, Action, Caller, Edit, Selection, Task};

const MAX_EDITS: usize = 5000;
const FORMS: &str = "{path,old,new,all?} {path,content} {symbol,new,at?} {symbol,rename} \
                     {symbol,parameter,argument?} {path,pattern,new} {path,move} {path or symbol,delete}";

const FIELDS: &[Param] = &[
    Param::new("path", Shape::Text, "The file").aka(&["file", "file_path"]),
    Param::new("old", Shape::Text, "The text to replace").aka(&["old_text", "old_string", "old_str", "oldText"]),
    Param::new("new", Shape::Text, "The text to write").aka(&["new_text", "new_string", "new_str", "newText"]),
    Param::new("all", Shape::Flag, "Replace every match of `old`").aka(&["replace_all"]),
    Param::new("content", Shape::Text, "The whole text of the file"),
    Param::new("symbol", Shape::Text, "The symbol to change: name, Type.name or PATH#Type.name"),
    Param::new("at", Shape::Choice(&["replace", "before", "after"]), "Where `new` goes, relative to the symbol"),
    Param::new(
        "pattern",
        Shape::Text,
        "Code to rewrite, with $A for a node and $$$A for several; `path` may be a glob",
    ),
    Param::new("rename", Shape::Text, "The symbol's new name, for its definition and every use").aka(&["new_name"]),
    Param::new("parameter", Shape::Text, "A new last parameter for the function, such as `strict: bool`"),
    Param::new("argument", Shape::Text, "What every call passes for `parameter`"),
    Param::new("move", Shape::Text, "The file's new path"),
    Param::new("delete", Shape::Flag, "Delete the file or the symbol"),
    Param::new("base", Shape::Text, "The digest from an earlier read, so that changes since are merged"),
];

const OWN: &[Param] = &[
    Param::new("edits", Shape::Objects(FIELDS), "A JSON list of edits, whose fields are the flags below").positional(),
    Param::new("dry_run", Shape::Flag, "Show the diff, and write nothing"),
    Param::new("force", Shape::Flag, "Write despite a syntax error, a read-only file or an undo that overlaps"),
    Param::new("undo", Shape::Text, "Take back the edit with this id, or the `last` one"),
    Param::new("brief", Shape::Flag, "Leave the new lines, the digests and the tests out of the answer"),
];

/// The fields of a single edit may stand at the top, which also makes them flags.
const PARAMS: [Param; OWN.len() + FIELDS.len()] = {
    let mut params = [OWN[0]; OWN.len() + FIELDS.len()];
    let mut index = 0;
    while index < params.len() {
        params[index] = if index < OWN.len() { OWN[index] } else { FIELDS[index - OWN.len()].unlisted() };
        index += 1;
    }
    params
};

pub const TOOL: Tool = Tool {
    name: "edit",
    description: "Change files, all or nothing, syntax-checked. Replaces Edit/Write/sed/mv; no read needed. Each edit: \
                  {path,old,new,all?} {path,content} {symbol,new,at?} {symbol,rename} \
                  {symbol,parameter,argument?} (appends, in calls too) {path,pattern,new} {path,move} {path|symbol,delete}. \
                  base: a read's digest, to merge. undo: id or last",
    params: &PARAMS,
    default_budget: 1500,
    read_only: false,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Default, Deserialize, PartialEq)]
#[serde(default)]
struct Fields {
    path: Option<String>,
    old: Option<String>,
    new: Option<String>,
    all: bool,
    content: Option<String>,
    symbol: Option<String>,
    at: Option<String>,
    pattern: Option<String>,
    rename: Option<String>,
    parameter: Option<String>,
    argument: Option<String>,
    r#move: Option<String>,
    delete: bool,
    base: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    edits: Vec<Fields>,
    dry_run: bool,
    force: bool,
    brief: bool,
    undo: Option<String>,
    #[serde(flatten)]
    top: Fields,
}

/// Some clients send every field of a schema, the unused ones empty.
fn filled(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}

impl Fields {
    /// Says what is wrong with fields that make no edit.
    fn mistake(&self, shared: Option<&str>, number: usize) -> String {
        let texts = [
            ("path", filled(&self.path).or(shared)),
            ("symbol", filled(&self.symbol)),
            ("pattern", filled(&self.pattern)),
            ("old", filled(&self.old)),
            ("new", filled(&self.new)),
            ("content", filled(&self.content)),
            ("at", filled(&self.at)),
            ("rename", filled(&self.rename)),
            ("parameter", filled(&self.parameter)),
            ("argument", filled(&self.argument)),
            ("move", filled(&self.r#move)),
            ("delete", self.delete.then_some("")),
        ];
        let given: Vec<&str> = texts.iter().filter(|(_, text)| text.is_some()).map(|&(name, _)| name).collect();
        let step = match given[..] {
            [] => return format!("pass `edits`, each one of {FORMS}; edit {number} is empty"),
            ["symbol"] | ["path", "symbol"] if self.new.is_some() => {
                return format!("pass `delete: true` to remove the symbol; in edit {number}, `new` is empty");
            }
            ["path", "old" | "pattern"] | ["symbol", "at" | "old"] => "add `new`".into(),
            ["path", "new"] => "add `old`, or pass the whole text as `content`".into(),
            ["old" | "pattern", "new"] | ["content" | "move"] => "add `path`".into(),
            ["path", "rename"] => "add `symbol`, or rename the file with `move`".into(),
            ["symbol", "argument"] => "add `parameter`".into(),
            _ => format!("pass `edits`, each one of {FORMS}"),
        };
        format!("{step}; edit {number} has {{{}}}", given.join(","))
    }

    /// `shared` is a path that stood at the top, beside `edits`.
    fn edit<'a>(&'a self, shared: Option<&'a str>) -> Option<Edit<'a>> {
        let (path, new) = (filled(&self.path).or(shared), self.new.as_deref());
        let kinds = [&self.old, &self.content, &self.r#move].map(filled);
        if kinds.iter().flatten().count() + usize::from(self.delete) > 1 {
            return None;
        }
        let symbol = filled(&self.symbol).map(|symbol| match path {
            Some(path) if !symbol.contains('#') || symbol.starts_with('#') => format!("{path}#{symbol}"),
            _ => symbol.to_owned(),
        });
        if filled(&self.parameter).or(filled(&self.argument)).is_some() {
            let others = [&self.pattern, &self.rename, &self.new].map(filled);
            let symbol = symbol.filter(|_| kinds == [None; 3] && others == [None; 3] && !self.delete)?;
            return Some(Edit::Parameter {
                symbol,
                parameter: filled(&self.parameter)?,
                argument: filled(&self.argument),
            });
        }
        if let Some(pattern) = filled(&self.pattern) {
            let is_alone =
                kinds == [None; 3] && !self.delete && filled(&self.symbol).or(filled(&self.rename)).is_none();
            return Some(Edit::Pattern { path: path.filter(|_| is_alone)?, pattern, new: new? });
        }
        if let Some(symbol) = symbol {
            if let Some(name) = filled(&self.rename) {
                let is_alone = kinds == [None; 3] && !self.delete && filled(&self.new).is_none();
                return is_alone.then_some(Edit::Rename { symbol, name });
            }
            if let (Some(old), None | Some("replace")) = (kinds[0], self.at.as_deref()) {
                return Some(Edit::Within { symbol, old, new: new?, all: self.all });
            }
            let action = match (kinds, self.at.as_deref(), filled(&self.new)) {
                ([None, None, None], _, None) if self.delete => Action::Delete,
                _ if self.delete => return None,
                ([None, None, None], Some("before"), Some(new)) => Action::InsertBefore(new),
                ([None, None, None], Some("after"), Some(new)) => Action::InsertAfter(new),
                ([None, None, None], _, Some(new)) | ([None, Some(new), None], None | Some("replace"), None) => {
                    Action::Replace(new)
                }
                _ => return None,
            };
            return Some(Edit::Symbol { symbol, action });
        }
        let path =
            path.filter(|_| matches!(self.at.as_deref(), None | Some("replace")) && filled(&self.rename).is_none())?;
        Some(match (kinds, filled(&self.new)) {
            ([Some(old), ..], _) => Edit::Text { path, old, new: new?, all: self.all },
            ([_, Some(content), _], None) => Edit::Content { path, content },
            ([_, _, Some(to)], None) => Edit::Move { path, to },
            ([None, None, None], None) if self.delete => Edit::Delete { path },
            ([None, None, None], None) => Edit::Content { path, content: self.content.as_deref()? },
            ([None, None, None], Some(new)) if !self.delete => {
                Edit::Text { path, old: self.old.as_deref()?, new, all: false }
            }
            _ => return None,
        })
    }
}

impl Request {
    fn task(&self) -> Result<Task<'_>> {
        let bad = |message: String| Code::BadArgument.because(message);
        let shared = Fields { path: self.top.path.clone(), base: self.top.base.clone(), ..Fields::default() };
        let edits = match (filled(&self.undo), &self.edits[..]) {
            (Some(undo), []) if self.top == Fields::default() => return Ok(Task::Undo(undo)),
            (Some(_), _) => return Err(bad("pass either `edits` or `undo`".into())),
            (None, []) => std::slice::from_ref(&self.top),
            (None, _) if self.top != shared => return Err(bad("put every edit inside `edits`".into())),
            (None, edits) if edits.len() > MAX_EDITS => {
                return Err(Code::TooLarge.because(format!("send at most {MAX_EDITS} edits in one call")));
            }
            (None, edits) => edits,
        };
        let edits = (1..).zip(edits).map(|(number, fields)| {
            let edit = fields.edit(filled(&self.top.path));
            let edit = edit.ok_or_else(|| bad(fields.mistake(filled(&self.top.path), number)))?;
            Ok((edit, filled(&fields.base).or(filled(&self.top.base))))
        });
        edits.collect::<Result<_>>().map(Task::Edits)
    }
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let request: Request = args.typed()?;
    let task = request.task()?;
    let caller = Caller {
        workspace: context.workspace,
        client: context.client,
        cwd: context.cwd,
        cancelled: &|| context.control.is_cancelled(),
        find_symbol: &|snapshot, given| context.symbol(snapshot, given),
        candidates: &|snapshot, given| context.symbols(snapshot, given),
        select: &|path| {
            let place = super::place::Place::exactly(context, path)?;
            Ok(Selection { named: place.named().cloned(), keeps: Box::new(move |path| place.holds(path)) })
        },
        dry_run: request.dry_run,
        force: request.force,
    };
    let mut outcome = edit::run(&caller, &task)?;
    outcome.notes.extend(super::memory::on_edit(context, &outcome.changes, request.dry_run));
    let edits = if let Task::Edits(edits) = &task { edits.len() } else { 0 };
    let mut edited = Edited::of(&caller, outcome, edits, args.root().is_some());
    edited.is_brief = request.brief;
    Ok(Reply::of(&edited, args))
}
