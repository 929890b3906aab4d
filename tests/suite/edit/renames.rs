//! Renames, by the tool and by an editor.

use super::*;
use crate::support::Lsp;

#[track_caller]
fn check(symbol: &str, name: &str, fixture: &str) -> String {
    check_change(fixture, json!({"symbol": symbol, "rename": name}))
}

#[test]
fn a_rename_follows_imports_and_re_exports_and_spares_namesakes() {
    let answer = check(
        "wire.py#decode",
        "unpack",
        r#"
//- /pkg/__init__.py
from wire import «decode|unpack»
__all__ = ["«decode|unpack»"]
//- /wire.py
def «decode|unpack»(raw): ...
//- /audio.py
def decode(raw): ...
//- /app.py
import audio, pkg
from wire import «decode|unpack» as d
d(pkg.«decode|unpack»(audio.decode(1)))  # decode twice
"#,
    );
    has(&answer, &["1 mention", "app.py:3"]);
    check(
        "make",
        "build",
        r#"
//- /a.ts
export function «make|build»(a: string): void;
export function «make|build»(a: any) {}
//- /index.ts
export { «make|build» } from './a';
//- /b.ts
import { «make|build» } from './';
const tools = { «make|make: build» };
tools.make('a');
"#,
    );
    check(
        "sum",
        "add",
        "//- /a.h\nint «sum|add»(int);\n//- /a.c\n#include \"a.h\"\nint «sum|add»(int a) { return «sum|add»(a); }\n",
    );
}

#[test]
fn overrides_and_implementations_change_together() {
    let answer = check(
        "A.run",
        "start",
        r#"
//- /a.py
class Base:
    def «run|start»(self): ...
class A(Base):
    def «run|start»(self): super().«run|start»()
class B(Base):
    def «run|start»(self): ...
class Other:
    def run(self): ...
def f(b: B, other: Other, unknown):
    b.«run|start»(), other.run()
    unknown.run()
"#,
    );
    has(&answer, &["a.py#B.run", "1 possible use", "a.py:11 unknown.run()"]);
    check(
        "Shape.Area",
        "Size",
        r#"
//- /go.mod
module m
//- /a.go
package m
type Shape interface { «Area|Size»() int }
type Box struct{}
func (Box) «Area|Size»() int { return 1 }
func f(s Shape, b Box) int { return s.«Area|Size»() + b.«Area|Size»() }
"#,
    );
    check(
        "Job.go",
        "work",
        r#"
//- /A.java
interface Job { void «go|work»(); }
class A {
    void go(int other) {}
    Job job = new Job() { public void «go|work»() { } };
    void f() { job.«go|work»(); go(1); }
}
"#,
    );
}

#[test]
fn shorthands_are_spelled_out() {
    check(
        "S.a",
        "b",
        "//- /lib.rs\nstruct S { «a|b»: u8 }\nfn f(a: u8) -> u8 { let s = S { «a|b: a» }; let S { «mut a|b: mut a» } = s; a + s.«a|b» }\n",
    );
    check(
        "P.x",
        "y",
        "//- /a.ts\ninterface P { «x|y»: number }\nfunction f({ «x|y: x» }: P): P { return { «x|y: x» }; }\nconst p: P = { «x|y»: 1 };\n",
    );
}

#[test]
fn a_file_that_is_named_for_the_symbol_moves() {
    check(
        "p/A.java#A",
        "Z",
        "//- /p/«A|Z».java\npackage p;\npublic class «A|Z» { «A|Z»() {} }\n//- /q/B.java\npackage q;\nimport p.«A|Z»;\nclass B { «A|Z» a = new «A|Z»(); }\n",
    );
    check(
        "lib.rs#old",
        "fresh",
        "//- /lib.rs\nmod «old|fresh»;\nuse «old|fresh»::inner::f;\n//- /«old|fresh».rs\npub mod inner;\n//- /«old|fresh»/inner.rs\npub fn f() {}\n",
    );
}

#[test]
fn a_name_that_would_break_the_code_is_refused() {
    let sandbox = Sandbox::new(
        r#"
//- /a.py
def f(): ...
def g(): ...
def h(local):
    return f(), len(local)
class Base:
    def one(self): ...
class A(Base):
    def two(self): ...
    def __eq__(self, other): ...
//- /b.py
from a import f
taken = f
//- /A.java
class J { @Override public String toString() { return ""; } }
"#,
    );
    let before = sandbox.read("a.py");
    for (symbol, name, code, cause) in [
        ("f", "g", "conflict", "a.py:2"),
        ("f", "taken", "conflict", "b.py:2"),
        ("f", "local", "conflict", "a.py:4"),
        ("f", "len", "conflict", "a.py:4"),
        ("two", "one", "conflict", "a.py:6"),
        ("__eq__", "same", "conflict", "language"),
        ("toString", "show", "conflict", "outside"),
        ("f", "f", "bad_argument", "already"),
        ("f", "class", "bad_argument", "identifier"),
        ("f", "a-b", "bad_argument", "identifier"),
    ] {
        has(&refused(&sandbox, json!([{"symbol": symbol, "rename": name}]), code), &[cause]);
    }
    assert_eq!(sandbox.read("a.py"), before);
    edit(&sandbox, json!([{"symbol": "g", "rename": "one"}]));
}

#[test]
fn an_editor_gets_the_edits_for_symbols_locals_and_aliases() {
    let sandbox = Sandbox::new(
        "//- /a.py\ndef f(n):\n    m = '😀'; k = n\n    return k\n//- /b.py\nfrom a import f as g\ng(n=len([]))\n",
    );
    let mut editor = Lsp::start(&sandbox);
    editor.open("a.py");
    editor.open("b.py");
    assert_eq!(editor.ask_at("prepareRename", "a.py", "k$0 = n")["start"], json!({"line": 1, "character": 14}));
    assert_eq!(editor.ask_at("prepareRename", "a.py", "ret$0urn"), Value::Null);
    let mut rename = |path: &str, marked: &str, name: &str| {
        let mut params = editor.at(path, marked);
        params["newName"] = name.into();
        let id = editor.begin("textDocument/rename", params);
        let response = editor.response(id);
        let lines = |path: &str| {
            let edits = response["result"]["changes"][editor.uri(path)].as_array().cloned().unwrap_or_default();
            edits.iter().map(|edit| format!("{path}:{} ", edit["range"]["start"]["line"])).collect::<String>()
        };
        lines("a.py") + &lines("b.py") + response["error"]["message"].as_str().unwrap_or_default()
    };
    assert_eq!(rename("a.py", "$0f(n)", "z"), "a.py:0 b.py:0 ");
    assert_eq!(rename("a.py", "$0k = n", "z"), "a.py:1 a.py:2 ");
    assert_eq!(rename("a.py", "f($0n)", "z"), "a.py:0 a.py:1 b.py:1 ");
    assert_eq!(rename("b.py", "$0g(n", "z"), "b.py:0 b.py:1 ");
    has(&rename("a.py", "$0k = n", "m"), &["conflict"]);
    has(&rename("b.py", "$0len", "z"), &["out_of_scope"]);
}

#[test]
fn members_that_match_by_shape_change_together() {
    check(
        "Clock.now",
        "time",
        r#"
//- /clock.ts
export interface Clock { «now|time»(): number }
export const fixed: Clock = { «now|time»() { return 1; } };
export function run(make: () => Clock, all: { clocks: Clock[] }) {}
//- /kinds.ts
export class Wall { «now|time»() { return 2; } }
export class Station extends Wall {}
export class Atomic { «now|time»() { return 3; } }
export class Unrelated { now() { return 4; } }
//- /app.ts
import { run } from './clock';
import { Station, Atomic } from './kinds';
const all = { clocks: [new Atomic()] };
run(() => new Station(), all);
"#,
    );
    check(
        "Request.retries",
        "tries",
        r#"
//- /a.ts
interface Request { «retries|tries»: number }
interface Options { «retries|tries»?: number }
function send(options: Options) {
  const merged = { «retries|tries»: 0, ...options };
  const request: Request = { ...merged };
  let retries, later: Options;
  later = { «retries|tries»: 1 };
  ({ «retries|tries: retries» } = request);
}
"#,
    );
    check(
        "Job.run",
        "work",
        "//- /A.java\ninterface Job { void «run|work»(); }\nclass A { public void «run|work»() {} void run(int other) {} }\n//- /B.java\nclass B extends A implements Job {}\n",
    );
}

#[test]
fn a_rename_knows_a_passed_this_and_a_described_constructor() {
    check(
        "Action.again",
        "repeat",
        r#"
//- /a.ts
interface Action { «again|repeat»(): void }
declare const Action: { new (): Action };
declare function plan(work: (this: Action) => void): void;
class Task {
  constructor(private work: (this: Action) => void, private kind: typeof Task) {}
  «again|repeat»() { this.work(); new this.kind(this.work, Task).«again|repeat»(); }
}
plan(function () { this.«again|repeat»(); });
function f(it: unknown) { return it instanceof Action ? it.«again|repeat»() : new Action().«again|repeat»(); }
"#,
    );
}

#[test]
fn a_member_that_outside_code_depends_on_is_refused_or_its_meeting_is_listed() {
    let sandbox = Sandbox::new(
        r#"
//- /go.mod
module m
//- /a.go
package m
import ("bufio"; "io/fs")
type peeker interface { Peek(int) ([]byte, error) }
func wrap(p peeker) { p = bufio.NewReader(nil) }
type file struct{}
func (file) Stat() {}
func open() fs.File { return file{} }
//- /S.java
import javax.net.ssl.SSLSession;
class S implements SSLSession {
    SSLSession inner;
    public String getProtocol() { return inner.getProtocol(); }
    public void invalidate() {}
}
//- /a.py
import threading
class Worker(threading.Thread):
    def start(self): super().start()
//- /a.ts
declare global { interface Window { mine: number } }
interface Target { listen(): void; now(): number }
const keys = ['listen'] as const;
export const time = (target?: Target) => (target || Date).now();
"#,
    );
    for (symbol, cause) in [
        ("Peek", "a.go:4"),
        ("getProtocol", "S.java:4"),
        ("start", "a.py:3"),
        ("Window", "outside"),
        ("listen", "a.ts:3"),
        ("now", "a.ts:4"),
    ] {
        has(&refused(&sandbox, json!([{"symbol": symbol, "rename": "Other"}]), "conflict"), &[cause]);
    }
    has(&edit(&sandbox, json!([{"symbol": "Stat", "rename": "Other"}])), &["1 possible use", "a.go:7"]);
    has(&edit(&sandbox, json!([{"symbol": "invalidate", "rename": "other"}])), &["1 possible use", "S.java:2"]);
}

#[test]
fn a_method_that_takes_an_unnamed_function_is_renamed_in_its_implementations() {
    check(
        "Iter.Each",
        "Visit",
        r#"
//- /go.mod
module m
//- /a.go
package m
type Iter interface { «Each|Visit»(func(int) error) error }
type List struct{}
func (List) «Each|Visit»(visit func(int) error) error { return nil }
"#,
    );
}

#[test]
fn a_method_that_a_macro_writes_is_renamed_or_listed() {
    let answer = check(
        "Read.poll",
        "check",
        "//- /lib.rs\ntrait Read { fn «poll|check»(&self); }\nmacro_rules! forward { () => { fn «poll|check»(&self) {} } }\n\
         impl Read for u8 { forward!(); }\nmacro_rules! elsewhere { () => { fn poll(&self) {} } }\n",
    );
    assert!(answer.contains("left 1 possible use") && answer.contains("lib.rs:4"), "{answer}");
    check(
        "forward.poll",
        "check",
        "//- /lib.rs\nmod other;\ntrait Read { fn «poll|check»(&self); }\nimpl Read for u8 { forward!(); }\n\
         macro_rules! forward { () => { fn «poll|check»(&self) {} } }\n\
         //- /other.rs\nimpl crate::Read for u16 { fn «poll|check»(&self) {} }\n",
    );
}

#[test]
fn the_length_of_a_name_does_not_decide_what_it_means_in_a_macro() {
    for name in ["Gate", "Zzqq"] {
        let fixture = format!(
            "//- /Cargo.toml\n[package]\nname = \"tokio\"\n//- /src/lib.rs\npub mod sync {{ pub struct «Barrier|{name}»; }}\n// Gate\n\
             //- /tests/a.rs\nassert_value!(tokio::sync::«Barrier|{name}»: Send & Sync & Unpin);\n"
        );
        let answer = check("Barrier", name, &fixture);
        assert!(!answer.contains("no longer resolve"), "{answer}");
    }
}
