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
