//! A note follows its code, and turns stale when that changes or goes.

use super::{OTHER, PARSE, notes, project, save};
use crate::support::Sandbox;

/// What the one note is about, and its state.
#[track_caller]
fn subject(sandbox: &Sandbox) -> String {
    let note = &notes(sandbox, &["list"])[0];
    let (target, state) = (note["about"][0]["target"].as_str().unwrap(), note["about"][0]["state"].as_str().unwrap());
    format!("{target} {state}{}", if note["stale"] == true { ", stale" } else { "" })
}

#[test]
fn through_renames_moves_and_changes() {
    let sandbox = project();
    let id = save(&sandbox, &["Folds the case", "--about", "parse_header"]);
    let renamed = PARSE.replace("parse_header", "split_field");
    for (http, fields, expected) in [
        (
            format!("import os\n\n{}{}", OTHER.replace("write", "send"), PARSE.replace(", ", ",")),
            "".into(),
            "src/http.py#parse_header current",
        ),
        (renamed.clone(), "".into(), "src/http.py#split_field current"),
        (OTHER.into(), renamed.clone(), "src/fields.py#split_field current"),
        (PARSE.into(), String::new(), "src/http.py#parse_header current"),
        (PARSE.replace("lower", "upper"), "".into(), "src/http.py#parse_header changed, stale"),
        (
            OTHER.into(),
            "def parse_header(image):\n    return image.size\n".into(),
            "src/http.py#parse_header gone, stale",
        ),
        (OTHER.into(), PARSE.replace("lower", "title"), "src/fields.py#parse_header changed, stale"),
    ] {
        sandbox.write("src/http.py", http);
        sandbox.write("src/fields.py", fields);
        assert_eq!(subject(&sandbox), expected);
    }
    sandbox.ok(&["memory", "save", "--id", &id]);
    assert_eq!(subject(&sandbox), "src/fields.py#parse_header current");
}

#[test]
fn it_is_recalled_by_the_new_name_at_once() {
    let sandbox = project();
    save(&sandbox, &["Folds the case", "--about", "parse_header"]);
    sandbox.write("src/http.py", OTHER);
    sandbox.write("lib/fields.py", PARSE.replace("parse_header", "split_field"));
    assert_eq!(notes(&sandbox, &["recall", "--about", "split_field"])[0]["path"], "lib/fields.py");
}

#[test]
fn a_twin_that_was_already_there_is_not_where_it_went() {
    let sandbox = project();
    sandbox.write("src/copy.py", format!("{PARSE}{}", PARSE.replace("parse_header", "parse_footer")));
    save(&sandbox, &["Folds the case", "--about", "src/http.py#parse_header"]);
    sandbox.write("src/http.py", OTHER);
    assert_eq!(subject(&sandbox), "src/http.py#parse_header gone, stale");
}

#[test]
fn a_cited_name_is_flagged_only_when_it_goes_and_the_index_holds_no_note() {
    let sandbox = project();
    save(&sandbox, &["Call `parse_header()` once per line"]);
    sandbox.write("src/http.py", PARSE.replace("lower", "upper"));
    assert_eq!(subject(&sandbox), "src/http.py#parse_header changed");
    sandbox.write("src/http.py", OTHER);
    sandbox.ok(&["stop"]);
    std::fs::remove_dir_all(sandbox.parsimon_home().join("cache")).unwrap();
    assert_eq!(subject(&sandbox), "src/http.py#parse_header gone, stale");
    assert_eq!(notes(&sandbox, &["recall", "--about", "parse_header"]).len(), 1);
}

#[test]
fn a_note_about_a_file_follows_it() {
    let sandbox = project();
    save(&sandbox, &["Keep it free of imports", "--about", "src/http.py"]);
    std::fs::rename(sandbox.root.join("src/http.py"), sandbox.root.join("wire.py")).unwrap();
    assert_eq!(subject(&sandbox), "wire.py current");
    std::fs::remove_file(sandbox.root.join("wire.py")).unwrap();
    assert_eq!(subject(&sandbox), "wire.py gone, stale");
}
