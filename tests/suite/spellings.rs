//! Arguments and symbols as other tools and languages write them, and what is suggested for a name that is not there.

use serde_json::{Value, json};

use crate::git::says;
use crate::support::{Mcp, Sandbox};

const PROJECT: &str = "
//- /web/text.py
class Field:
    def clean(self): ...
class Text(Field): ...
class Char(Text): ...
def slugify(value):
    return value
//- /web/notes.txt
slugify
//- /form.py
from web.text import slugify
class Form:
    def clean(self): ...
def sluggish(): ...
//- /Cargo.toml
[package]
name = \"my-pool\"
//- /src/lib.rs
pub mod task;
pub struct Lock<T>(T);
impl<T> Lock<T> { pub fn take(&self) {} pub fn spawn(&self) {} }
macro_rules! pick { () => {} }
fn pick() {}
//- /src/task.rs
pub fn spawn() {}
//- /repo.go
package git
type Repo struct{}
func (r *Repo) Push() {}
func Clone() {}
//- /Client.java
package java.net.http;
class Client { void send(String body) {} }
//- /types.h
typedef struct store store;
//- /store.c
#include \"types.h\"
struct store { int size; };
int size_of(store *it) { return it->size; }
//- /pad.js
exports.pad = function pad(text) { return text; };
";

#[test]
fn the_arguments_of_hosts_own_tools_are_understood() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.ok(&["index"]);
    let (mcp, file) = (Mcp::start(&sandbox), "web/text.py");
    for (theirs, ours) in [
        (json!({"file_path": file, "offset": 2, "limit": 3}), ":2-4"),
        (json!({"file_path": file, "offset": 0, "limit": "2"}), ":1-2"),
        (json!({"path": file, "start_line": 3, "end_line": 4}), ":3-4"),
        (json!({"targets": [file], "offset": 5}), ":5-"),
        (json!({"path": file, "symbol": "slugify", "mode": "", "depth": ""}), "#slugify"),
    ] {
        assert_eq!(mcp.ok("read", theirs), mcp.ok("read", json!({"targets": [format!("{file}{ours}")]})));
    }
    assert!(mcp.call("read", json!({"targets": [file, "form.py"], "offset": 2})).is_error);
    for (theirs, ours) in [
        (json!({"pattern": "slugify", "path": "web", "glob": "*.py"}), json!({"query": "slugify", "path": file})),
        (json!({"pattern": "slugify", "glob": "*.txt"}), json!({"query": "slugify", "path": "*.txt"})),
        (
            json!({"pattern": "SLUG", "-i": true, "-n": true, "-C": 1, "output_mode": "content", "head_limit": 2}),
            json!({"query": "(?i)SLUG", "mode": "regex", "context": 1, "limit": 2}),
        ),
    ] {
        assert_eq!(mcp.ok("search", theirs), mcp.ok("search", ours));
    }
    let words = json!({"command": ["sh", "-c", "sleep 0.1; echo 'a  b'"], "timeout": 30, "description": "Greets"});
    says(&mcp.ok("exec", words), &["exit 0", "a  b"]);
    says(&mcp.call("memory", json!({})).text, &["one of save, recall, forget, list as `action`"]);
}

#[test]
fn a_target_may_be_written_as_languages_and_their_tools_do() {
    let sandbox = Sandbox::new(PROJECT);
    let place = |target: &str| -> Vec<Value> {
        let answer = sandbox.json(&["read", target]);
        answer["results"].as_array().unwrap().iter().map(|it| json!([it["path"], it["line"], it["end_line"]])).collect()
    };
    for (theirs, ours) in [
        ("web/text.py::Field::clean", "web/text.py#Field.clean"),
        ("web/text.py:slugify", "web/text.py#slugify"),
        ("web/text.py:2:5", "web/text.py:2"),
        ("web/text.py#L2-L4", "web/text.py:2-4"),
        ("def slugify(value)", "web/text.py#slugify"),
        ("my_pool::spawn", "src/task.rs#spawn"),
        ("my_pool::Lock::<T>::take", "src/lib.rs#Lock.take"),
        ("pick!", "src/lib.rs#pick@1"),
        ("git.Clone", "repo.go#Clone"),
        ("git.(*Repo).Push", "repo.go#Repo.Push"),
        ("java.net.http.Client#send(String)", "Client.java#Client.send"),
        ("struct store", "store.c#store"),
        ("store", "store.c#store"),
        ("pad", "pad.js#pad"),
    ] {
        assert_eq!(place(theirs), place(ours), "{theirs}");
    }
    for near_miss in ["other::spawn", "my_pool::Clone", "slugify!", "struct slugify", "web/nope.py#slugify"] {
        assert!(sandbox.run(&["read", near_miss]).stderr.starts_with("no_match"), "{near_miss}");
    }
}

#[test]
fn a_struct_has_the_uses_of_its_typedef_but_an_edit_must_choose() {
    let sandbox = Sandbox::new(PROJECT);
    says(&sandbox.ok(&["graph", "store", "--relation", "refs"]), &["size_of"]);
    assert!(sandbox.run(&["edit", "--symbol", "store", "--delete"]).stderr.starts_with("ambiguous"));
}

#[test]
fn suggestions_start_from_the_type_or_the_file_that_was_named() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.write("data.py", b"def f(): ...\0");
    sandbox.ok(&["index"]);
    for (target, hint) in [
        ("Char.clean", "did you mean web/text.py#Field.clean? No symbol is called `Char.clean`: it is inherited"),
        ("web/text.py#slug", "did you mean web/text.py#slugify?"),
        ("web/text.py#sluggish", "form.py#sluggish"),
        ("web/text.py#nope", "read web/text.py in mode outline"),
        ("data.py#f", "binary"),
    ] {
        says(&sandbox.run(&["read", target]).stderr, &[hint]);
    }
}
