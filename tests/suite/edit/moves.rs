//! A move updates the imports of the file, and its own.

use super::*;

#[track_caller]
fn check(from: &str, to: &str, fixture: &str) -> String {
    check_change(fixture, json!({"path": from, "move": to}))
}

#[test]
fn paths_keep_their_manner() {
    check(
        "src/lib/a.ts",
        "src/core/deep/b.ts",
        r#"
//- /tsconfig.json
{"compilerOptions": {"paths": {"@/*": ["src/*"]}}}
//- /src/«lib/a|core/deep/b».ts
import { u } from '«./u|../../lib/u»';
import 'outside';
export const a = u;
//- /src/lib/u.ts
export * from "«./a|../core/deep/b».js";
export const u = import('«./a|../core/deep/b»');
//- /src/main.ts
import { a } from '@/«lib/a|core/deep/b»';
const name = './lib/a';
"#,
    );
    check(
        "a.js",
        "lib/a.js",
        "//- /«|lib/»a.js\nexport class A {}\n//- /m.js\n/** @type {import('./«|lib/»a.js').A} */\nlet a;\n",
    );
    check("a.css", "styles/a.css", "//- /«|styles/»a.css\nb {}\n//- /m.js\nimport './«|styles/»a.css';\n");
    check(
        "include/x/a.h",
        "include/y/b.h",
        "//- /include/«x/a|y/b».h\n#include \"«|../x/»c.h\"\n//- /include/x/c.h\n#include \"«a|../y/b».h\"\n//- /m.c\n#include <«x/a|y/b».h>\n",
    );
}

#[test]
fn every_form_of_python_import_follows() {
    check(
        "app/util.py",
        "app/core/tools.py",
        r#"
//- /app/__init__.py
//- /app/core/__init__.py
//- /app/other.py
from «.util|.core.tools» import f
//- /app/«util|core/tools».py
from «.|..»other import x
from «.|..» import other
def f(): ...
//- /a.py
import app.«util|core.tools»
import app.«util|core.tools» as u
app.«util|core.tools».f(), u.f()
//- /b.py
from «app import util|app.core import tools»
«util|tools».f()
//- /c.py
«|from app.core import tools as util
»from app import «util, |»other
tools = util.f()
"#,
    );
}

#[test]
fn a_java_class_changes_its_package() {
    check(
        "src/p/A.java",
        "src/q/A.java",
        r#"
//- /src/«p|q»/A.java
package «p|q»;
«|import p.B;
»public class A { B b; }
//- /src/p/B.java
package p;
«|import q.A;
»public class B { A a; }
//- /src/r/C.java
package r;
import «p|q».A;
class C { A a; }
"#,
    );
}

#[test]
fn a_rust_module_changes_its_name_or_its_parent() {
    check("src/a.rs", "src/b.rs", "//- /src/lib.rs\nmod «a|b»;\nuse «a|b»::f;\n//- /src/«a|b».rs\npub fn f() {}\n");
    check(
        "src/a.rs",
        "src/net/a.rs",
        r#"
//- /src/lib.rs
«mod a;
|»mod net;
use «|crate::net::»a::f;
fn g() {}
//- /src/net.rs
«|pub(crate) mod a;
»fn h() { crate::«|net::»a::f() }
//- /src/«|net/»a.rs
pub fn f() { «super|crate»::g() }
"#,
    );
}

#[test]
fn the_last_file_of_a_go_package_takes_its_imports_along() {
    check(
        "old/a.go",
        "lib/old/a.go",
        "//- /go.mod\nmodule x.y/m\n//- /«|lib/»old/a.go\npackage old\nfunc F() {}\n//- /m.go\npackage m\nimport \"x.y/m/«|lib/»old\"\nvar f = old.F\n",
    );
}

#[test]
fn mocks_and_files_beside_a_script_follow() {
    let answer = check(
        "src/lib/fmt.ts",
        "src/core/x/format.ts",
        r#"
//- /src/«lib/fmt|core/x/format».ts
export const data = new URL('«.|../../lib»/data.json', import.meta.url);
export const text = read(__dirname, 'a');
//- /src/lib/data.json
{}
//- /test/a.test.ts
vi.mock('../src/«lib/fmt|core/x/format»');
jest.mock("../src/«lib/fmt|core/x/format»", () => ({}));
vi.mock('../other/fmt');
spawn('../src/lib/fmt.js');
//- /package.json
{"bin": "./src/lib/fmt.ts", "scripts": {"fmt": "prettier"}}
//- /README.md
See src/lib/fmt.ts.
"#,
    );
    let listed = ["package.json:1 ", "src/core/x/format.ts:2 ", "test/a.test.ts:4 ", "README.md:1 "];
    has(&answer, &["3 possible uses", "1 mention"]);
    has(&answer, &listed);
}

#[test]
fn a_python_module_is_followed_through_its_package_and_into_strings() {
    let answer = check(
        "pkg/util.py",
        "pkg/sub/tools.py",
        r#"
//- /pkg/__init__.py
from .«util|sub.tools» import f
//- /pkg/sub/__init__.py
//- /pkg/«util|sub/tools».py
def f(): ...
//- /main.py
import pkg, pkg as p
pkg.«util|sub.tools».f()
p.util.f()
mock.patch("pkg.«util|sub.tools».f"), mock.patch("pkg.utility.f")
HOOK = "pkg.util.f"
//- /pyproject.toml
scripts.run = "pkg.util:f"
"#,
    );
    has(&answer, &["3 possible uses", "main.py:3 ", "main.py:5 ", "pyproject.toml:1 "]);
}

#[test]
fn what_rust_includes_follows() {
    let fixture = |module: &str, included: &str, data: &str| {
        format!(
            "//- /src/lib.rs\nmod util;\n//- /src/{module}.rs\nconst A: &str = include_str!(\"{included}\");\n//- /src/{data}\na\n"
        )
    };
    let answer = check("src/util.rs", "src/util/mod.rs", &fixture("util«|/mod»", "«|../»data.txt", "data.txt"));
    assert!(!answer.contains("left"), "{answer}");
    check("src/data.txt", "src/a/b.txt", &fixture("util", "«data|a/b».txt", "«data|a/b».txt"));
}

#[test]
fn what_a_move_breaks_and_cannot_mend_is_named() {
    let answer =
        |from: &str, to: &str, fixture: &str| edit(&Sandbox::new(fixture), json!([{"path": from, "move": to}]));
    let rust = "//- /src/lib.rs\nmod net;\n//- /src/net.rs\npub mod tcp;\n//- /src/net/tcp.rs\npub fn f() {}\n";
    has(&answer("src/net/tcp.rs", "src/io/tcp.rs", rust), &["src/net.rs:1 pub mod tcp;"]);
    let java = "//- /p/A.java\npackage p;\npublic class A {\nint n; public int m;\nint f(B b) { return b.k; }\n}\n\
                //- /p/B.java\npackage p;\npublic class B {\nint k;\nint f(A a) { return a.n; }\nint g(A a) { return a.m; }\n}\n";
    has(&answer("p/B.java", "q/B.java", java), &["not `public`", "2 possible uses", "p/A.java:5 ", "q/B.java:5 "]);
    let php =
        "//- /src/Cart.php\n<?php\nnamespace App;\nclass Cart {}\n//- /m.php\n<?php\nuse App\\Cart;\nnew Cart();\n";
    has(&answer("src/Cart.php", "src/Model/Cart.php", php), &["Cart.php:2 namespace App;", "1 possible", "m.php:2 "]);
    let go = "//- /go.mod\nmodule m\n//- /a/u.go\npackage a\ntype User struct{}\n//- /a/h.go\npackage a\nfunc H(u User, n int) {}\n";
    has(&answer("a/h.go", "b/h.go", go), &["no longer resolve", "b/h.go:2 User"]);
}

#[test]
fn a_php_class_takes_the_namespace_of_its_folder() {
    let answer = check(
        "src/Cart.php",
        "src/Model/Cart.php",
        r#"
//- /composer.json
{"autoload": {"psr-4": {"App\\": "src/"}}}
//- /src/«|Model/»Cart.php
<?php
namespace App«|\Model»;

«|use App\Item;
use App\Tax;
»use Other\Log;

class Cart { function f(Item $a, Tax\Rate $b, Log $c): Cart {} }
//- /src/Tax/Rate.php
<?php
namespace App\Tax;
use App«|\Model»\Cart;
class Rate { function f(Cart $a, \App«|\Model»\Cart $b) {} }
//- /src/Item.php
<?php
namespace App;«|

use App\Model\Cart;»

class Item { function f(Cart $a) {} }
//- /m.php
<?php
use App\{Cart, Item};
$name = "App\\Cart";
"#,
    );
    has(&answer, &["2 possible uses", "m.php:2 ", "m.php:3 "]);
}

#[test]
fn strings_that_only_resemble_the_moved_file_stay() {
    let python = r#"
//- /pkg/__init__.py
from .«run|runner» import run
//- /pkg/«run|runner».py
def run(): ...
//- /test_a.py
patch("pkg.run"), client.patch("pkg.run.json"), import_module("pkg.«run|runner»")
"#;
    check("pkg/run.py", "pkg/runner.py", python);
    check("src/a.ts", "src/s/a.ts", "//- /src/«a|s/a».ts\nexport const s = `vi.mock('./fake')`;\n");
    check(
        "src/g.rs",
        "src/g/mod.rs",
        "//- /src/lib.rs\nmod g;\n//- /src/g«|/mod».rs\n/// As `include_str!(\"yours.txt\")`.\nfn f() {}\n",
    );
}

#[test]
fn an_edit_that_the_move_has_made_already_is_no_miss() {
    let sandbox = Sandbox::new("//- /pkg/__init__.py\n//- /pkg/m.py\ndef f(): ...\n//- /t.py\npatch('pkg.m.f')\n");
    edit(
        &sandbox,
        json!([{"path": "pkg/m.py", "move": "pkg/n.py"}, {"path": "t.py", "old": "pkg.m.f", "new": "pkg.n.f"}]),
    );
    assert_eq!(sandbox.read("t.py"), "patch('pkg.n.f')\n");
}
