//! The queries and the extractor, on small texts.

use expect_test::{Expect, expect};
use tree_sitter::{InputEdit, Point};

use super::*;

const SAMPLES: [(&str, &str); 7] = [
    (
        "rust",
        "use a::{b, c::D as E};\n/// Doc.\n#[derive(Clone)]\npub struct S<T> { pub(crate) f: T }\n\
         cfg_x! {\n    impl<T: Tr> S<T> {\n        pub fn new(f: T) -> Self { let g = |x| x; check!(g(f), 1); S { f } }\n    }\n}\n\
         #[test]\nfn t() { match S::new(1) { Some(s) => s.f, None => 0 }; }\nenum K { A(u8), B { z: u8 } }\n",
    ),
    (
        "python",
        "from .a import b as c\nimport os.path\nLIMIT = 3\nclass A(B):\n    \"\"\"Doc.\"\"\"\n    x: int = 0\n    \
         def __init__(self, y=1):\n        self.y = [z for z in y]\n    @property\n    def _p(self) -> int:\n        return self.y\n",
    ),
    (
        "typescript",
        "import d, { a as b } from './m';\n/** Doc. */\nexport const f = (x: number): T => x;\nexport class C<T> extends B {\n  \
         constructor(private p: P) { super(); }\n  m(): void;\n  m(a?: T) { const { q } = this.p; }\n}\ntype O = { k: string };\n",
    ),
    (
        "javascript",
        "const { a } = require('./m');\nfunction F() {}\nF.prototype.go = function (x) { return <A b={x} />; };\n\
         const api = { size: 1, get() {} };\nexports.run = () => a;\n",
    ),
    (
        "go",
        "package p\nimport (\n\t\"fmt\"\n\tx \"a/b\"\n)\n// Doc.\ntype S struct {\n\tx.Base\n\tn int\n}\n\
         func (s *S) Get(a, b int) (int, error) {\n\tfor _, v := range s.l { fmt.Println(v) }\n}\ntype I interface{ Get() }\n",
    ),
    (
        "java",
        "package p.q;\nimport a.b.C;\n/** Doc. */\n@Deprecated\npublic class A<T> extends B {\n  private int n = 1, m;\n  \
         A(int n) { this.n = n; }\n  @Test void t() { run(x -> x.go(), new R() { public void run() {} }); }\n}\n",
    ),
    (
        "c",
        "#include \"a.h\"\n#define MAX(a) big(a)\n/* Doc. */\ntypedef struct s { int n; int (*cb)(int k); } s;\n\
         BEGIN_DECLS\n\nAPI(int) f(s *p) PURE(1);\n/* Doc. */\nEXPORT int h(char __user *p);\nstatic char *g(void) { s v = { .n = 1 }; return f(&v); }\nenum { ONE };\ntypedef int CB(visit)(int);\n",
    ),
];

fn facts_of(language: Language, text: &str) -> Facts {
    extract(language, text, &parse(language, text, None, &|| false).unwrap())
}

#[track_caller]
fn check(name: &str, expected: Expect) {
    let text = SAMPLES.iter().find(|(language, _)| *language == name).unwrap().1;
    let facts = facts_of(Language::named(name).unwrap(), text);
    assert_eq!(facts.failure, None);
    let mut lines: Vec<String> = facts.imports.iter().map(|import| format!("import {}", import.module)).collect();
    for (id, symbol) in (0..).zip(&facts.symbols) {
        let notes = [(symbol.doc.is_some(), " doc"), (symbol.is_declaration, " declared"), (symbol.is_test, " test")];
        let notes: String = notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect();
        let (name, signature) = (facts.qualified_name(id), &text[symbol.signature.range()]);
        lines.push(format!("{:?} {:?} {name}{notes}: {signature}", symbol.visibility, symbol.kind));
    }
    for role in [Role::Call, Role::Type, Role::Inherit, Role::Write, Role::Read] {
        let names: Vec<&str> =
            facts.uses.iter().filter(|it| it.role == role).map(|it| &text[it.span.range()]).collect();
        lines.extend((!names.is_empty()).then(|| format!("{role:?}: {}", names.join(" "))));
    }
    expected.assert_eq(&(lines.join("\n") + "\n"));
}

#[test]
fn every_query_is_one_that_tree_sitter_accepts() {
    let problems: Vec<String> = Language::all()
        .filter_map(|language| {
            let theirs = tree_sitter::Query::new(&language.grammar(), &language.query_source()).err();
            let problem = language.query().as_ref().err().cloned().or(theirs.map(|error| error.to_string()))?;
            Some(format!("{}: {problem}", language.name()))
        })
        .collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn rust() {
    check(
        "rust",
        expect![[r#"
        import a::b
        import a::c::D
        Public Struct S doc: pub struct S<T>
        Restricted Field S.f: pub(crate) f: T
        Public Impl S: impl<T: Tr> S<T>
        Public Method S.new: pub fn new(f: T) -> Self
        Private Function t test: fn t()
        Private Enum K: enum K
        Public Variant K.A: A(u8)
        Public Variant K.B: B
        Public Field K.B.z: z: u8
        Call: cfg_x check g new
        Type: T Tr S T T S S
        Write: f
        Read: Clone x f f Some s f None
    "#]],
    );
}

#[test]
fn python() {
    check(
        "python",
        expect![[r#"
        import .a
        import os.path
        Public Variable LIMIT: LIMIT
        Public Class A doc: class A(B)
        Public Field A.x: x: int
        Public Constructor A.__init__: def __init__(self, y=1)
        Private Method A._p: def _p(self) -> int
        Type: int int
        Inherit: B
        Write: y
        Read: self z y property self y
    "#]],
    );
}

#[test]
fn typescript() {
    check(
        "typescript",
        expect![[r#"
            import ./m
            Public Function f doc: export const f = (x: number): T =>
            Public Class C: export class C<T> extends B
            Public Constructor C.constructor: constructor(private p: P)
            Public Method C.m declared: m(): void
            Public Method C.m: m(a?: T)
            Private TypeAlias O: type O
            Public Field O.k: k: string
            Type: T P T
            Inherit: B
            Read: x q p
        "#]],
    );
}

#[test]
fn javascript() {
    check(
        "javascript",
        expect![[r#"
            import ./m
            Private Function F: function F()
            Public Method F.go: F.prototype.go = function (x)
            Private Variable api: const api
            Public Method api.get: get()
            Public Function run: exports.run = () =>
            Call: A
            Read: a F x exports a
        "#]],
    );
}

#[test]
fn go() {
    check(
        "go",
        expect![[r#"
        import fmt
        import a/b
        Public Struct S doc: type S struct
        Public Field S.Base: x.Base
        Restricted Field S.n: n int
        Public Method S.Get: func (s *S) Get(a, b int) (int, error)
        Public Interface I: type I interface
        Public Method I.Get declared: Get()
        Call: Println
        Type: x int S int int error
        Inherit: Base
        Read: s l fmt v
    "#]],
    );
}

#[test]
fn java() {
    check(
        "java",
        expect![[r#"
        import a.b.C
        Public Class A doc: public class A<T> extends B
        Private Field A.n: private int n
        Private Field A.m: private int n = 1, m
        Restricted Constructor A.A: A(int n)
        Restricted Method A.t test: void t()
        Public Method A.t.run: public void run()
        Call: run go R
        Type: Deprecated Test
        Inherit: B
        Write: n
        Read: n x
    "#]],
    );
}

#[test]
fn c() {
    check(
        "c",
        expect![[r#"
            import a.h
            Public Macro MAX: #define MAX(a)
            Public Struct s doc: typedef struct s
            Public Field s.n: int n
            Public Field s.cb: int (*cb)(int k)
            Public Function f declared: API(int) f(s *p) PURE(1)
            Public Function h doc declared: int h(char __user *p)
            Private Function g: static char *g(void)
            Public Constant ONE: ONE
            Public TypeAlias visit: typedef int CB(visit)(int)
            Call: big API PURE f
            Type: s s CB
            Write: n
            Read: a BEGIN_DECLS EXPORT __user v
        "#]],
    );
}

fn point(text: &str, offset: usize) -> Point {
    let before = &text[..offset];
    Point::new(before.matches('\n').count(), offset - before.rfind('\n').map_or(0, |newline| newline + 1))
}

/// Tree-sitter may recover from an error differently when it reuses a tree, so broken text is compared on one tree.
#[test]
fn edited_facts_equal_fresh_ones() {
    let mut random = fastrand::Rng::with_seed(7);
    for (name, sample) in SAMPLES {
        let language = Language::named(name).unwrap();
        for _ in 0..30 {
            let mut text = sample.repeat(2);
            let mut parsed = parse(language, &text, None, &|| false).unwrap();
            for _ in 0..8 {
                for _ in 0..random.usize(1..3) {
                    let start = random.usize(..text.len());
                    let end = (start + random.usize(..4)).min(text.len());
                    let from = random.usize(..sample.len() - 12);
                    let new = &sample[from..from + random.usize(..12)];
                    let (start_position, old_end_position) = (point(&text, start), point(&text, end));
                    text.replace_range(start..end, new);
                    parsed.edit(&InputEdit {
                        start_byte: start,
                        old_end_byte: end,
                        new_end_byte: start + new.len(),
                        start_position,
                        old_end_position,
                        new_end_position: point(&text, start + new.len()),
                    });
                }
                parsed = parse(language, &text, Some(&parsed), &|| false).unwrap();
                let fresh = if parsed.tree.root_node().has_error() {
                    let mut parser = tree_sitter::Parser::new();
                    parser.set_language(&language.grammar()).unwrap();
                    let query = language.query().as_ref().unwrap();
                    let matches =
                        query::Matches::find(query, &parsed.tree, &text, None, &mut |code| parser.parse(code, None));
                    extract(
                        language,
                        &text,
                        &Parsed { tree: parsed.tree.clone(), matches: matches.unwrap(), hidden: parsed.hidden.clone() },
                    )
                } else {
                    facts_of(language, &text)
                };
                assert!(extract(language, &text, &parsed) == fresh, "{name}:\n{text}");
            }
        }
    }
}

#[test]
fn deep_nesting_overflows_nothing() {
    let nested =
        |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(16_000), close.repeat(16_000));
    for (name, text) in [
        ("rust", format!("fn f() {}", nested("{", "g()", "}"))),
        ("javascript", format!("function f() {{ g({}); }}", nested("[", "a", "]"))),
        ("python", format!("def f():\n    return g(){}\n", ".h()".repeat(16_000))),
    ] {
        let facts = facts_of(Language::named(name).unwrap(), &text);
        assert_eq!(facts.symbols[0].name, "f");
        assert!(facts.uses.iter().any(|found| &text[found.span.range()] == "g"));
    }
}
