//! Adding a parameter to a function, and an argument to its calls.

use super::*;

#[track_caller]
fn check(symbol: &str, parameter: &str, argument: &str, fixture: &str) -> String {
    check_change(fixture, json!({"symbol": symbol, "parameter": parameter, "argument": argument}))
}

/// The places that an answer lists, such as `a.py:3`.
fn listed(answer: &str) -> String {
    let lines = answer.lines().skip_while(|line| !line.starts_with("left ")).filter(|line| line.starts_with("  "));
    lines.filter_map(|line| line.split_whitespace().next()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_list_keeps_its_layout() {
    let fixture = r#"
//- /a.py
def join(a, b«|, strict»):
    return join(join(a, ")"«|, True»), b«|, True»)
//- /b.py
import a
from a import join as glue
glue(1, 2,«| True,»)
a.join(
    1,  # (one
    2,  # two)«|
    True,»
    # end
)
a.join(
    1,
    2«|,»  # two«|
    True»
)
a.join(
    1, 2«|, True»
)
print(f"{glue(1, 2«|, True»)}")
"#;
    let answer = check("join", "strict", "True", fixture);
    assert!(answer.starts_with("added strict to join and 7 calls in 2 files, undo e1\n"), "{answer}");
    assert!(!answer.contains("left") && !answer.contains("not edited"), "{answer}");
}

#[test]
fn python_passes_by_keyword_where_a_position_would_be_wrong() {
    let fixture = r#"
//- /a.py
def f(a, b=1, «|strict: bool = False, »**more): ...
f(1, 2«|, True»), f(1«|, strict=True»), f(1, b=2«|, strict=True»), f(*items«|, strict=True»)
f(1, 2, «|strict=True, »**options)
f(«|(»x for x in y«|), strict=True»)
"#;
    check("f", "strict: bool = False", "True", fixture);
    check("f", "*, strict", "1", "//- /a.py\ndef f(a=1«|, *, strict»): ...\nf(2«|, strict=1»)\n");
    let fixture = r#"
//- /a.py
class A:
    def run(self, a«|, fast»): ...
class B(A):
    def run(self, *args, «|fast, »**kwargs): A.run(self, 1«|, fast=0»)
def f(a: A, unknown):
    a.run(1«|, fast=0»)
    unknown.run(1)
    later(a.run)
    getattr(a, "run")  # run it
"#;
    assert_eq!(listed(&check("A.run", "fast", "0", fixture)), "a.py:7 a.py:8 a.py:9");
}

#[test]
fn constructors_are_called_through_their_classes() {
    let fixture = r#"
//- /a.py
class A:
    def __init__(self, a«|, size»): ...
class Same(A): ...
class Own(A):
    def __init__(self): super().__init__(1«|, 0»)
A(1«|, 0»), Same(1«|, 0»), Own(), isinstance(1, A)
factory = A
"#;
    assert_eq!(listed(&check("A", "size", "0", fixture)), "a.py:7");
    let fixture = r#"
//- /a.ts
export class A<T> { constructor(a: T«|, size: number») {} }
class Same extends A<string> {}
class Own extends A<number> { constructor() { super(1«|, 0»); } }
new A<number>(1«|, 0»), new Same(''«|, 0»), new Own(), 1 instanceof A;
"#;
    assert_eq!(listed(&check("A.constructor", "size: number", "0", fixture)), "");
    let fixture = r#"
//- /A.java
class A {
    A(String a«|, long size») {}
    A() { this(""«|, 0»); }
    Object[] all = { new A(""«|, 0»), new A(), new A(""«|, 0») {} };
}
class B extends A { B() { super(""«|, 0»); } B(int b) { super(); } }
"#;
    assert_eq!(listed(&check("A.A@1", "long size", "0", fixture)), "");
    let fixture = "//- /a.php\n<?php\nclass A { function __construct($a«|, $b») {} static function of() { return new self(1«|, 2»); } }\n\
        class B extends A { function __construct() { parent::__construct(1«|, 2»); } }\nnew A(1«|, 2»); new B();\n";
    assert_eq!(listed(&check("A", "$b", "2", fixture)), "");
}

#[test]
fn typescript_has_signatures_arrows_and_spreads() {
    let fixture = r#"
//- /a.ts
export function f<T>(a: T[], b: Map<T, T>«|, all?: boolean»): void;
export function f<T>(a: T, b: (...c: T[]) => void«|, all?: boolean»): void;
export function f(a: any, b?: any«|, all: boolean = false») {}
//- /index.ts
export { f } from './a';
//- /b.ts
import { f } from './';
f<() => void>(/[,)]/, `${1},`«|, true»), f?.(1, 2 /* b */«|, true»);
f(1);
f(...[1, 2]);
[1].map(f);
"#;
    assert_eq!(listed(&check("f", "all: boolean = false", "true", fixture)), "b.ts:3 b.ts:4 b.ts:5");
    check("f", "b", "2", "//- /a.js\nconst f = «|(»a«|, b)» => a;\nf(1«|, 2»);\nmodule.exports = { f };\n");
    check("F", "b", "2", "//- /a.js\nfunction F(a«|, b») {}\nnew F(1«|, 2»);\n");
    check("f", "b", "2", "//- /a.js\nexports.f = function (a«|, b») {};\nexports.f(1«|, 2»);\n");
    let fixture = "//- /f.ts\nexport const f = («|b: 2») => 1;\n//- /a.ts\nimport { f } from './f';\nf(«|2»);\n";
    assert_eq!(listed(&check("f", "b: 2", "2", fixture)), "");
    let fixture = r#"
//- /a.ts
interface Sink { put: (a: string«|, n: number») => void }
class File implements Sink { put(a: string«|, n: number») {} }
const none: Sink = { put: () => {} };
function use(sink: Sink) { sink.put(''«|, 1»); }
"#;
    assert_eq!(listed(&check("File.put", "n: number", "1", fixture)), "a.ts:3");
}

#[test]
fn rust_calls_are_found_in_macros() {
    let fixture = r#"
//- /Cargo.toml
[package]
name = "a"
//- /src/lib.rs
trait Run { fn run<T: Fn(u8) -> u8>(&self«|, fast: &'static str»); }
struct A;
impl Run for A { fn run<T: Fn(u8) -> u8>(&self«|, fast: &'static str») {} }
fn f(a: A) {
    a.run::<fn(u8) -> u8>(«|"y"»);
    assert_eq!(A::run::<Vec<u8>>(&a«|, "y"»), a.run(«|"y"»), "')");
}
cfg_net! { fn g(a: A) { vec![a.run(«|"y"»)]; } }
/// a.run()
fn h() { let later = A::run; }
"#;
    assert_eq!(listed(&check("A.run", "fast: &'static str", "\"y\"", fixture)), "src/lib.rs:10 src/lib.rs:9");
}

#[test]
fn go_names_all_parameters_or_none() {
    let fixture = r#"
//- /go.mod
module a
//- /a.go
package a
type Mover interface { Move(int, int«|, bool») (int, error) }
type P struct{}
func (p *P) Move(x, y int«|, fast bool») (int, error) { return 0, nil }
func pair() (int, int) { return 1, 2 }
func f(m Mover, p *P) {
	m.Move(1, 2«|, true»)
	p.Move(
		1,
		2,«|
		true,»
	)
	p.Move(pair())
}
"#;
    assert_eq!(listed(&check("P.Move", "fast bool", "true", fixture)), "a.go:13");
    check("F", "n int", "0", "//- /a.go\npackage a\nfunc F[T any](a T«|, n int») {}\nfunc g() { F[int](1«|, 0») }\n");
}

#[test]
fn c_has_prototypes_void_and_defines() {
    let fixture = r#"
//- /a.h
int f(«void|int n»);
#define TWICE() (f(«|0») + \
    f(«|0»))
//- /a.c
#include "a.h"
int f(«void|int n») { return f(«|0»); }
int (*pointer)(void) = f;
"#;
    assert_eq!(listed(&check("f", "int n", "0", fixture)), "a.c:3");
    // The grammar takes all that follows the macro for a block.
    let fixture = r#"
//- /a.c
EXPORTS {
int f(«void|int n»)
{
	return 0;
}
}
//- /b.c
int g(void) { int f(«void|int n»); return f(«|0»); }
"#;
    check("a.c#f", "int n", "0", fixture);
    let fixture = r#"
//- /a.hpp
struct A { int f(std::map<int, int> a«|, int n = 1») const; int f(); };
//- /a.cpp
#include "a.hpp"
int A::f(std::map<int, int> a«|, int n») const { return 0; }
int g(A a) { return a.f({}«|, 2») + a.f(); }
"#;
    assert_eq!(listed(&check("a.cpp#A.f", "int n = 1", "2", fixture)), "");
}

#[test]
fn other_overloads_keep_their_parameters() {
    let fixture = r#"
//- /A.java
class A {
    void f(String a«|, boolean b») { f(1); }
    void f(A a) {}
    void f(int a) { f(""«|, true»); f(this); }
    void g(Library it) { f(it.value()); }
}
class B extends A { @Override void f(String a«|, boolean b») { super.f(a«|, true»); } }
"#;
    assert_eq!(listed(&check("A.f@1", "boolean b", "true", fixture)), "A.java:5");
}

#[test]
fn java_lists_what_may_be_a_lambda_or_a_call_and_nothing_else() {
    let fixture = r#"
//- /A.java
interface I { void f(int a«|, int b»); }
class A {
    I i = a -> {};
    void g(Library it) { it.get().f(1); }
    void h(Library it) { it.get().f(1, 2, 3); }
}
"#;
    let answer = check("I.f", "int b", "0", fixture);
    has(&answer, &["lambdas that implement I"]);
    assert_eq!(listed(&answer), "A.java:1 A.java:4");
}

#[test]
fn a_go_method_that_takes_other_types_implements_no_interface() {
    let fixture = r#"
//- /go.mod
module a
//- /a.go
package a
type Name string
type Pattern interface { Match(path []string) bool }
type Spec struct{}
func (s Spec) Match(name Name«|, fold bool») bool { return true }
func f(p Pattern, s Spec) bool { return p.Match(nil) && s.Match(""«|, true») }
"#;
    check("Spec.Match", "fold bool", "true", fixture);
}

#[test]
fn named_arguments_serve_where_a_language_has_them() {
    let fixture =
        "//- /a.cs\nclass A { void F(int a, int b = 1«|, bool c = false») { F(1«|, c: true»); F(1, 2«|, true»); } }\n";
    check("F", "bool c = false", "true", fixture);
    let fixture = "//- /a.kt\nopen class A {\n  open fun f(a: Int = 1«|, c: Int = 0») {}\n}\n\
        class B : A() {\n  override fun f(a: Int«|, c: Int») { super.f(«|c = 2»); f(1«|, 2») }\n}\n";
    check("B.f", "c: Int = 0", "2", fixture);
    check("f", "int $c = 0", "2", "//- /a.php\n<?php\nfunction f($a = 1«|, int $c = 0») {}\nf(«|c: 2»); f(1«|, 2»);\n");
}

#[test]
fn without_an_argument_calls_stay_and_are_listed_if_they_break() {
    let fixture = |parameter: &str| format!("//- /a.py\ndef f(a«|, {parameter}»): ...\nf(1)\n");
    assert_eq!(listed(&check("f", "b=1", "", &fixture("b=1"))), "");
    assert_eq!(listed(&check("f", "b", "", &fixture("b"))), "a.py:2");
}

#[test]
fn what_cannot_take_a_last_parameter_is_refused() {
    let sandbox = Sandbox::new(
        "//- /a.py\nx = 1\ndef py(a=1): ...\n//- /a.go\npackage a\nfunc Go(a ...int) {}\n//- /a.rb\ndef rb(a) end\n\
         //- /a.kt\nfun kt(a: () -> Unit) { kt { } }\n//- /a.cpp\nstruct S { S(int a) {} };\n\
         //- /A.java\nclass A extends Base { void f() {} void f(int a) {} @Override void g() {} }\n",
    );
    for (symbol, parameter, code, reason) in [
        ("py", "b", "conflict", "optional `a=1`"),
        ("py", "a=2", "conflict", "`a` already"),
        ("py", "b=1, c=2", "bad_argument", "one `parameter`"),
        ("py", "b=(", "invalid_syntax", "a.py:2"),
        ("x", "b", "bad_argument", "name a function"),
        ("Go", "b int", "conflict", "`a ...int`"),
        ("rb", "b", "bad_argument", "only in"),
        ("kt", "b: Int", "conflict", "trailing lambda"),
        ("S", "int b", "bad_argument", "constructor"),
        ("A.f@1", "int b", "conflict", "the same as"),
        ("A.g", "int b", "conflict", "outside"),
    ] {
        has(&refused(&sandbox, json!([{"symbol": symbol, "parameter": parameter, "argument": "0"}]), code), &[reason]);
    }
}

#[test]
fn it_is_tried_written_and_undone_like_any_edit() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let before = utf16("def f(é): ...\r\nf(\r\n  '😀',  # c\r\n)\r\n");
    let sandbox = Sandbox::new("");
    sandbox.write("a.py", &before);
    let bytes = || std::fs::read(sandbox.root.join("a.py")).unwrap();
    let arguments = ["edit", "--symbol", "f", "--parameter", "b", "--argument", "1"];
    has(&sandbox.ok(&[&arguments[..], &["--dry-run"]].concat()), &["+def f(é, b)", "added b to f and 1 call"]);
    assert_eq!(bytes(), before);
    assert_eq!(sandbox.ok(&[&arguments[..], &["--brief"]].concat()), "added b to f and 1 call in 1 file, undo e1\n");
    assert_eq!(bytes(), utf16("def f(é, b): ...\r\nf(\r\n  '😀',  # c\r\n  1,\r\n)\r\n"));
    sandbox.ok(&["edit", "--undo", "last"]);
    assert_eq!(bytes(), before);
}
