//! Uses in unusual forms: a rename rewrites those that are sure, and lists the others.

use super::*;

#[track_caller]
fn check(symbol: &str, name: &str, fixture: &str) -> String {
    check_change(fixture, json!({"symbol": symbol, "rename": name}))
}

#[test]
fn an_argument_that_matches_no_parameter_is_listed() {
    let answer = check(
        "Box.width",
        "size",
        r#"
//- /a.py
import dataclasses
class Box:
    «width|size»: int
def wider(b: Box):
    return dataclasses.replace(b, width=b.«width|size» + 1)
def draw(width): ...
draw(width=1)
Box.objects.filter(width__gt=1)
def open_up(b, all: "list[Box]"):
    match b:
        case Box(«width|size»=1): return all[0].«width|size»
//- /b.py
import textwrap
textwrap.fill("a", width=3)
"#,
    );
    has(&answer, &["2 possible uses", "a.py:5 ", "a.py:8 ", "1 mention", "b.py:2 "]);
}

#[test]
fn a_type_in_quotes_follows_though_the_new_name_is_in_use() {
    check("Box", "Crate", "//- /a.py\nclass «Box|Crate»: ...\na: \"«Box|Crate»\"\nb: \"list[«Box|Crate»]\"\n# Crate\n");
}

#[test]
fn names_in_format_strings_follow() {
    let answer = check(
        "MAX",
        "TOP",
        r##"
//- /lib.rs
const «MAX|TOP»: usize = 3;
fn show(out: &mut String, a: f32) {
    let _ = vec![format!("{«MAX|TOP»} {{MAX}} {a:.«MAX|TOP»$} {a:0«MAX|TOP»$} \u{e9}é")];
    writeln!(out, r#"say "{«MAX|TOP»:?}""#);
    assert_eq!(f('"', ','), "{MAX}", /* "a", */ "not {«MAX|TOP»}");
    println!("{}", "MAX");
    custom!("{MAX}");
}
"##,
    );
    has(&answer, &["2 possible uses", "lib.rs:5 ", "lib.rs:7 ", "lib.rs:6 "]);
}

#[test]
fn attributes_in_jsx_follow_their_props() {
    let fixture = r#"
//- /Btn.tsx
interface Props { «label|text»: string }
export function Btn(props: Props) { return <b>{props.«label|text»}</b>; }
//- /app.tsx
import { Btn } from './Btn';
export const a = <Btn «label|text»="a" />, b = <Btn «label|text»={'b'}></Btn>;
"#;
    assert!(!check("Props.label", "text", fixture).contains("left"));
    let sandbox = Sandbox::new(
        "//- /Btn.tsx\nexport function Btn() {}\n//- /app.tsx\nimport { Btn } from './Btn';\nconst a = <Btn />;\n",
    );
    has(&refused(&sandbox, json!([{"symbol": "Btn", "rename": "btn"}]), "conflict"), &["capital", "app.tsx:2"]);
    assert!(!edit(&sandbox, json!([{"symbol": "Btn", "rename": "Button"}])).contains("mention"));
}

#[test]
fn the_elements_of_a_java_annotation_follow() {
    let tag = |n: &str, value: &str, unnamed: &str| {
        format!(
            "//- /A.java\n@interface Tag {{ int {n}() default 1; String {value}() default \"\"; }}\n\
             @Tag({n} = 2, {value} = \"a\") class A {{\n@Tag({unnamed}\"z\") int b;\n@Tag() int c;\n}}\n// text\n"
        )
    };
    check("Tag.n", "count", &tag("«n|count»", "value", ""));
    check("Tag.value", "text", &tag("n", "«value|text»", "«|text = »"));
}

#[test]
fn kotlin_and_java_list_what_they_spell_in_another_way() {
    let fixture = |name: &str, greet: &str, getter: &str| {
        format!(
            "//- /A.kt\ndata class U(val {name}: String)\nfun {greet}(u: U) = u.copy({name} = \"b\")\nfun f(b: B) = b.size\n\
             //- /B.java\nclass B {{\nint {getter}() {{ return 1; }}\nvoid f(U u) {{\nu.getName();\nAKt.greet(u);\n}}\n}}\n"
        )
    };
    has(&check("U.name", "title", &fixture("«name|title»", "greet", "getSize")), &["1 possible use", "B.java:4 "]);
    has(&check("greet", "hi", &fixture("name", "«greet|hi»", "getSize")), &["1 possible use", "B.java:5 "]);
    has(&check("getSize", "getSum", &fixture("name", "greet", "«getSize|getSum»")), &["1 possible use", "A.kt:3 "]);
}

#[test]
fn a_property_pattern_follows() {
    check(
        "P.Age",
        "Years",
        "//- /a.cs\nrecord P(int «Age|Years»);\nclass A { bool F(P p) {\nif (p is { «Age|Years»: > 3 }) return true;\nreturn p switch { { «Age|Years»: 1 } => true, _ => p is not { «Age|Years»: 2 } }; } }\n",
    );
}

#[test]
fn candidates_that_change_together_are_not_ambiguous() {
    let property = "//- /a.py\nclass Box:\n    @property\n    def «area|size»(self): ...\n    \
                    @«area|size».setter\n    def «area|size»(self, a): ...\n";
    check("Box.area", "size", property);
    check("Base", "Core", "//- /a.go\npackage a\ntype «Base|Core» struct{}\ntype User struct{ «Base|Core» }\n");
    check("made", "count", "//- /a.cpp\nclass W { static int «made|count»; };\nint W::«made|count» = 0;\n");
    check("n", "m", "//- /a.cpp\nnamespace «n|m» { int a; }\n//- /b.cpp\nnamespace «n|m» { int b; }\n");
    let sandbox = Sandbox::new("//- /a.py\ndef f(): ...\n//- /b.py\ndef f(): ...\n");
    refused(&sandbox, json!([{"symbol": "f", "rename": "g"}]), "ambiguous");
}

#[test]
fn nothing_can_call_a_go_function_named_init() {
    let sandbox = Sandbox::new("//- /a.go\npackage a\nfunc helper() {}\nfunc F() { helper() }\n");
    has(&refused(&sandbox, json!([{"symbol": "helper", "rename": "init"}]), "conflict"), &["runs `init` by itself"]);
}

#[test]
fn a_friend_declaration_is_no_call() {
    let answer = check_change(
        "//- /a.cpp\nclass W {\n  friend int peek(const W& w);\n};\nint peek(const W& w«|, int k») { return 1; }\n",
        json!({"symbol": "peek", "parameter": "int k", "argument": "0"}),
    );
    has(&answer, &["1 possible use", "a.cpp:2 friend"]);
}

#[test]
fn mentions_that_a_program_may_read_come_first() {
    let answer =
        check("size", "n", "//- /a.md\nIts size.\n//- /b.py\ndef «size|n»(): ...\nlog('no size')\nfind('size')\n");
    let places = ["b.py:3 ", "b.py:2 ", "a.md:1 "].map(|place| answer.find(place).unwrap());
    assert!(places.is_sorted(), "{answer}");
}

#[test]
fn a_renamed_type_changes_no_signature() {
    let fixture = "//- /a.py\nclass «Box|Crate»: ...\ndef f(b: «Box|Crate»): ...\nf(1)\n";
    let answer = check("Box", "Crate", fixture);
    assert!(!answer.contains("signature"), "{answer}");
    let edits = json!([{"symbol": "Box", "rename": "Crate"}, {"path": "a.py", "old": "f(b:", "new": "f(a, b:"}]);
    has(&edit(&Sandbox::new(&fixture.replace("«Box|Crate»", "Box")), edits), &["f changed its signature"]);
}
