//! What a tool has at hand when it runs beside the index.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Call, Control, Progress, Reply, Run};
use crate::analysis::dependencies::imports;
use crate::analysis::symbols::{self, SymbolPath};
use crate::analysis::{components, spellings};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::{File, SymbolRef};
use crate::workspace::{Asker, Snapshot, Workspace, shortage};

/// Well under the 60 s after which some hosts give up on a call.
const MAX_WAIT_FOR_INDEX: Duration = Duration::from_secs(30);

pub struct Context<'a> {
    pub workspace: &'a Arc<Workspace>,
    /// See `Call`.
    pub client: &'a str,
    pub cwd: &'a Path,
    pub control: &'a Control,
    /// Whose view the call is answered from.
    pub asker: Asker,
}

/// Runs a call that has reached its workspace. A panic costs this one call.
pub fn serve(workspace: &Arc<Workspace>, call: &Call, control: &Control) -> Result<Reply> {
    let Some((Run::Workspace(run), read_only)) = super::find(&call.tool).map(|tool| (&tool.run, tool.read_only)) else {
        return Err(Code::Failed.because(format!("run `parsimon stop`; the daemon has no tool `{}`", call.tool)));
    };
    // A process that ran apart from this one may have died in an edit.
    crate::edit::recover(workspace.root())?;
    let shortages = shortage::count();
    let context = Context { workspace, client: &call.client, cwd: &call.cwd, control, asker: Asker::Agent };
    let remark = super::subfolder::remark(&workspace.scope(), call);
    let mut args = std::borrow::Cow::Borrowed(&call.args);
    // No token is shorter than a byte.
    remark.iter().for_each(|remark| args.to_mut().reserved += remark.len());
    let answer = || match call.args.values().get("rev").and_then(|rev| rev.as_str()).filter(|rev| !rev.is_empty()) {
        Some(rev) => super::git::revision::at_named(&context, rev, |context| run(context, &args)),
        None => run(&context, &args),
    };
    let answer = || match super::dependency::named(&call.tool, call.args.root())? {
        Some(name) => super::dependency::serve(&context, name, call, run),
        None => answer().map(|mut reply| {
            remark.iter().for_each(|remark| reply.add_note(remark, args.json));
            reply
        }),
    };
    let reply = std::panic::catch_unwind(std::panic::AssertUnwindSafe(answer)).unwrap_or_else(|_| {
        Err(Code::Failed.because(format!("please report this: `{}` met an internal error", call.tool)))
    });
    // Searches read files after their snapshot has ended.
    let reply = if read_only && shortages != shortage::count() { Err(shortage::refusal()) } else { reply };
    super::editor::report_call(workspace, call, reply.is_err());
    reply
}

/// As `symbols::only`, but a name that is imported from a dependency says so.
fn only(snapshot: &Snapshot, given: &str, found: Vec<SymbolRef>) -> Result<SymbolRef> {
    match found.is_empty().then(|| imports::pointer(snapshot, given)).flatten() {
        Some(pointer) => Err(Code::NoMatch.because(pointer)),
        None => symbols::only(snapshot, given, found),
    }
}

impl Context<'_> {
    /// See `Workspace::query`.
    pub fn query<T>(&self, ask: impl Fn(&Snapshot) -> T) -> Result<T> {
        self.workspace.query(self.asker, &|| self.control.is_cancelled(), ask)
    }

    /// See `Workspace::requery`.
    pub fn requery<T>(&self, ask: impl Fn(&Snapshot) -> T) -> Result<T> {
        self.workspace.requery(self.asker, &|| self.control.is_cancelled(), ask)
    }

    /// For questions about the whole workspace; not inside a query, and after the first one. The wait is bounded, and
    /// when the index is still cold this returns a note that says so.
    pub fn wait_for_index(&self) -> Option<String> {
        let (started, last) = (Instant::now(), std::cell::Cell::new((0, 0)));
        let is_warm = self.workspace.wait_for_index(true, &|done, total| {
            last.set((done, total));
            self.report_indexing(done, total);
            started.elapsed() < MAX_WAIT_FOR_INDEX && !self.control.is_cancelled()
        });
        let (done, total) = last.get();
        (!is_warm).then(|| format!("still indexing ({done} of {total} files): ask again, or run `parsimon index`"))
    }

    pub fn report_indexing(&self, done: usize, total: usize) {
        self.control.report(Progress { done: done as u64, total: Some(total as u64), message: "indexing".into() });
    }

    /// A caller's path, checked against the scope.
    pub fn path(&self, given: &str) -> Result<RelPath> {
        self.workspace.scope().resolve_existing(given, self.cwd)
    }

    /// The one symbol that a caller means, else `ambiguous` with the candidates or `no_match` with near names.
    pub fn symbol(&self, snapshot: &Snapshot, given: &str) -> Result<SymbolRef> {
        only(snapshot, given, self.symbols(snapshot, given)?)
    }

    /// As `symbol`, but the overloads of one function count as one, and so do a struct and its `typedef`. Never empty,
    /// and in the order of their file.
    pub fn symbol_with_overloads(&self, snapshot: &Snapshot, given: &str) -> Result<Vec<SymbolRef>> {
        let mut found = symbols::without_typedefs(snapshot, self.symbols(snapshot, given)?);
        let identity = |it: &SymbolRef| (it.file, snapshot.facts(it.file).qualified_name(it.id));
        if found.is_empty() || found.iter().any(|other| identity(other) != identity(&found[0])) {
            return Ok(vec![only(snapshot, given, found)?]);
        }
        found.sort_by_key(|found| found.id);
        Ok(found)
    }

    /// The component that a caller means, if there is one of that name.
    pub fn component(&self, snapshot: &Snapshot, given: &str) -> Result<Option<File>> {
        match components::named(snapshot.db(), snapshot.view(), given.trim())[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => {
                let paths: Vec<&str> = several.iter().take(20).map(|&file| snapshot.path(file).as_str()).collect();
                let (count, paths) = (several.len(), paths.join("\n  "));
                Err(Code::Ambiguous.because(format!("pass a path; {count} components are called `{given}`\n  {paths}")))
            }
        }
    }

    /// Every symbol that `given` may mean, best first.
    pub fn symbols(&self, snapshot: &Snapshot, given: &str) -> Result<Vec<SymbolRef>> {
        let file_at = |path: &str| snapshot.file(&self.path(path).ok()?);
        let wanted = SymbolPath::parse_among(given, &|path| file_at(path).is_some());
        let Some(file) = wanted.path.and_then(file_at) else {
            let mut found = symbols::find(snapshot, &wanted);
            if found.is_empty() {
                found = spellings::find(snapshot, given);
            }
            let Some(path) = SymbolPath::parse(given).path.filter(|_| found.is_empty()) else { return Ok(found) };
            let path = self.path(path)?;
            return Err(Code::NoMatch
                .because(format!("find the file with `search` in mode files; {path} is missing or ignored")));
        };
        Ok(symbols::find_in(snapshot.facts(file), snapshot.path(file), &wanted)
            .into_iter()
            .map(|id| SymbolRef { file, id })
            .collect())
    }
}
