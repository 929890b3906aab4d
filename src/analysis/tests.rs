//! The index is incremental, and that leaves no trace in any answer.

use super::graph;
use crate::db::{self, SymbolRef};
use crate::workspace::tests::{History, Project, describe_files, path};
use crate::workspace::{Asker, Snapshot};

/// Every use of every symbol, as the resolver sees it.
fn describe_uses(snapshot: &Snapshot) -> String {
    let (db, view) = (snapshot.db(), snapshot.view());
    let mut lines = Vec::new();
    for file in db::paths_within(db, view, "").into_iter().map(|path| db.file(path)) {
        for (id, symbol) in snapshot.facts(file).definitions() {
            for link in graph::uses_of(db, view, SymbolRef { file, id }) {
                let site = link.site.unwrap();
                let (defined, used) = (snapshot.path(file), snapshot.path(site.file));
                lines.push(format!("{defined} {id} {}: {used} {:?} {:?}", symbol.name, site.span, link.confidence));
            }
        }
    }
    lines.join("\n")
}

#[test]
fn after_any_history_every_answer_equals_that_of_a_fresh_start() {
    let mut uses_compared = 0;
    for seed in 0..8 {
        let mut history = History::new(seed);
        for step in 0..50 {
            history.step();
            let (live, fresh) = history.compare(|snapshot| describe_files(snapshot) + "\n" + &describe_uses(snapshot));
            assert_eq!(live, fresh, "seed {seed}, step {step}");
            uses_compared += live.matches(" Exact").count();
        }
    }
    assert!(uses_compared > 200, "the histories are too thin: {uses_compared}");
}

#[test]
fn typing_in_a_body_recomputes_nothing_for_other_files() {
    let library = "def helper(n: int) -> int:\n    return n\n";
    let counts = [1, 20].map(|users| {
        let project = Project::new(&[("library.py", library)]);
        (0..users)
            .for_each(|i| project.write(&format!("user{i}.py"), &format!("from library import helper\nhelper({i})\n")));
        let editor = project.workspace.attach_editor();
        project.workspace.open_buffer(editor, path("library.py"), None, 0, library);
        let callers = || {
            let ask = |snapshot: &Snapshot| {
                let helper = SymbolRef { file: snapshot.file(&path("library.py")).unwrap(), id: 0 };
                graph::callers(snapshot.db(), snapshot.view(), helper).len()
            };
            project.workspace.requery(Asker::Agent, &|| false, ask).unwrap()
        };
        let end = library.len() - 1;
        project.type_in(editor, "library.py", end..end, " + 1");
        project.workspace.refresh().unwrap();
        assert_eq!(callers(), users);
        assert!(project.executed().len() > users);

        project.type_in(editor, "library.py", end..end, " * n");
        assert_eq!(callers(), users);
        project.executed()
    });
    assert_eq!(counts[0].len(), counts[1].len(), "the work must not grow with the other files: {counts:?}");
    assert_eq!(counts[1].iter().filter(|query| query.starts_with("source_facts")).count(), 1, "{counts:?}");
}
