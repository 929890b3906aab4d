//! `read`, apart from receipts.

use expect_test::expect;

use crate::support::{Output, Sandbox};

const SHOP: &str = r#"import os
from decimal import (
    Decimal,
)

RATE = 2
LIMIT = 9

class Cart:
    """What someone is about to buy.

    More about it.
    """

    @property
    def total(
        self,
        rounded: bool = False,  # to cents
    ) -> Decimal:
        return Decimal(1)

def café():
    return "é"
"#;

fn shop() -> Sandbox {
    Sandbox::new(&format!("//- /src/shop.py\n{SHOP}//- /notes.txt\none\ntwo\nthree"))
}

fn digest(sandbox: &Sandbox, target: &str) -> String {
    sandbox.json(&["read", target])["results"][0]["digest"].as_str().unwrap().to_owned()
}

#[test]
fn a_brief_read_is_bare_code_or_names() {
    let sandbox = shop();
    sandbox.write("a.go", "package a\n\n// Long words.\nfunc (t T) One() {}\n\nfunc Two() {}\n");
    assert_eq!(sandbox.ok(&["read", "a.go#One", "--brief"]), "func (t T) One() {}\n");
    assert_eq!(sandbox.ok(&["read", "One", "--brief"]), "a.go:4\nfunc (t T) One() {}\n");
    expect![[r#"
        src/shop.py:1-23  outline
        RATE LIMIT café
        Cart: total

        a.go:1-6  outline
        Two
        T: One
    "#]]
    .assert_eq(&sandbox.ok(&["read", "src/shop.py", "a.go", "--mode", "outline", "--brief"]));
}

#[test]
fn depth_adds_brief_helpers_and_constants_once() {
    let long = "    pass\n".repeat(200);
    let sandbox = Sandbox::new(&format!(
        "//- /far.py\nLIMIT = 5\ndef far(): ...\n//- /a.py\nfrom far import LIMIT, far\n\
         def top(): return near() + far() + long()\ndef near(): return LIMIT + top()\ndef long():\n{long}"
    ));
    assert!(!sandbox.ok(&["read", "top", "--depth", "1", "--brief"]).contains("LIMIT = 5"));
    expect![[r#"
        a.py:2  helpers left out: long
        def top(): return near() + far() + long()

        :3
        def near(): return LIMIT + top()

        far.py:1 LIMIT = 5
    "#]]
    .assert_eq(&sandbox.ok(&["read", "top", "near", "--depth", "9", "--brief"]));
}

#[test]
fn depth_folds_docs_and_names_long_distant_helpers() {
    let long = "    pass\n".repeat(20);
    let source = format!(
        "A = 1\nB = 2\ndef top():\n    \"\"\"Sums.\n\n    a\n    b\n    c\n    \"\"\"\n    return near() + B + A\n\
         def near(): return far()\ndef far():\n{long}"
    );
    let sandbox = Sandbox::new(&format!("//- /a.py\n{source}"));
    let answer = sandbox.ok(&["read", "top", "--depth", "2", "--brief"]);
    expect![[r#"
        a.py:3-10  helpers left out: far
        def top():
            """Sums.
            … 4 lines of docs
            """
            return near() + B + A

        :11
        def near(): return far()

        :1 A = 1
        :2 B = 2
    "#]]
    .assert_eq(&answer);
    assert!(sandbox.ok(&["read", "top", "--depth", "3", "--brief"]).contains("def far():"));
    assert!(sandbox.ok(&["read", "top", "--brief"]).contains("    b\n"));
    sandbox.write("a.py", source.replace('\n', "\r\n"));
    assert_eq!(sandbox.ok(&["read", "top", "--depth", "2", "--brief"]), answer);
}

#[test]
fn only_a_brief_read_answers_a_few_short_namesakes() {
    let sandbox = Sandbox::new("//- /a.py\ndef run(): return 1\n//- /b.py\nclass B:\n    def run(self): return 2\n");
    assert!(sandbox.run(&["read", "run"]).stderr.starts_with("ambiguous"));
    expect![[r#"
        a.py:1  run, definition 1 of 2
        def run(): return 1

        b.py:2  B.run, definition 2 of 2
            def run(self): return 2
    "#]]
    .assert_eq(&sandbox.ok(&["read", "run", "--brief"]));
    sandbox.write("c.py", format!("def run():\n{}", "    pass\n".repeat(150)));
    assert!(sandbox.run(&["read", "run", "--brief"]).stderr.starts_with("ambiguous"));
}

#[test]
fn overloads_share_a_heading_and_a_brief_read_has_only_their_code() {
    let sandbox = Sandbox::new(
        "//- /a.ts\nfunction f(a: string): void;\nfunction f(a: number): void;\nfunction f(a: unknown) {}\nf(1);\n",
    );
    let answer = sandbox.ok(&["read", "f"]);
    assert_eq!((answer.matches("a.ts").count(), answer.matches("digest").count()), (1, 1), "{answer}");
    assert!(answer.contains("\n:2-2  f@2"), "{answer}");
    assert_eq!(sandbox.ok(&["read", "f", "--brief"]), "a.ts:3  2 signatures left out\nfunction f(a: unknown) {}\n");
    assert!(sandbox.ok(&["graph", "f"]).contains(" of a.ts#f\n"));
}

#[test]
fn an_outline_says_where_a_file_stops_parsing() {
    let sandbox = Sandbox::new("//- /part.py\ndef ok(): ...\n)))(( class\ndef lost(:\n");
    assert!(sandbox.ok(&["read", "part.py", "--mode", "outline"]).contains("line 2 does not parse"));
}

#[test]
fn long_docs_of_a_function_come_only_in_full() {
    let sandbox = Sandbox::new(&format!("//- /a.rs\n{}fn one() {{}}\n", "/// Words.\n".repeat(30)));
    let answer = sandbox.ok(&["read", "one"]);
    assert!(answer.contains("its docs are on 1-30") && !answer.contains("Words"), "{answer}");
    assert_eq!(sandbox.ok(&["read", "one", "--mode", "full"]).matches("Words").count(), 30);
}

#[test]
fn paths_ranges_and_symbols_come_in_one_call() {
    expect![[r#"
        notes.txt  3 lines, digest a637bb99
        one
        two
        three

        notes.txt:2-3  of 3 lines, digest a637bb99
        two
        three

        src/shop.py:15-20  Cart.total, 0 callers, digest bc23cfc8
            @property
            def total(
                self,
                rounded: bool = False,  # to cents
            ) -> Decimal:
                return Decimal(1)

        src/shop.py:22-23  café, 0 callers, digest bc23cfc8
        def café():
            return "é"

        src/
        shop.py

        gone.py: no_match: look for it with `search`; nothing is called `gone.py`
    "#]]
    .assert_eq(&shop().ok(&[
        "read",
        "notes.txt",
        "notes.txt:2-99",
        "Cart::total",
        "src/shop.py#café",
        "src",
        "gone.py",
    ]));
}

#[test]
fn an_outline_keeps_imports_signatures_docs_and_lines() {
    expect![[r#"
        src/shop.py  23 lines, outline, digest bc23cfc8
        1 import os
        2 from decimal import (Decimal)
        6 RATE, LIMIT
        9 class Cart # What someone is about to buy.
        16  def total(self, rounded: bool = False) -> Decimal
        22 def café()

        notes.txt:1-1  of 3 lines, no outline: its language is not parsed, digest a637bb99
        one
    "#]]
    .assert_eq(&shop().ok(&["read", "src/shop.py", "notes.txt:1", "--mode", "outline"]));
}

#[test]
fn an_outline_with_nothing_to_list_says_why() {
    let sandbox = Sandbox::new("//- /bad.py\n)))( ]]\n//- /bad.rs\n}}} {{ fn\n//- /bare.py\n# words\n//- /empty.go\n");
    for (path, cause) in [
        ("bad.py", "syntax errors"),
        ("bad.rs", "syntax errors"),
        ("bare.py", "no definitions"),
        ("empty.go", "no definitions"),
    ] {
        for form in [&[][..], &["--brief"], &["--json"]] {
            let answer = sandbox.ok(&[&["read", path, "--mode", "outline"], form].concat());
            assert!(answer.contains(&format!("no outline: {cause}")), "{answer}");
        }
    }
}

#[test]
fn a_large_file_is_outlined_unless_asked_for_in_full() {
    let sandbox = shop();
    sandbox.write("big.py", (0..200).map(|i| format!("def f{i}(a):\n    return a + {i}\n")).collect::<String>());
    let outline = sandbox.ok(&["read", "big.py"]);
    assert!(outline.contains("\n399 def f199(a)") && !outline.contains("return"), "{outline}");
    assert_eq!(sandbox.json(&["read", "big.py", "--mode", "full"])["results"][0]["text"], sandbox.read("big.py"));
}

#[test]
fn since_sends_nothing_or_only_the_difference() {
    let sandbox = shop();
    let first = digest(&sandbox, "src/shop.py");
    assert!(sandbox.ok(&["read", "src/shop.py"]).contains("class Cart"), "without a digest, the text is sent again");
    expect![[r#"
        src/shop.py  23 lines, unchanged, digest bc23cfc8
    "#]]
    .assert_eq(&sandbox.ok(&["read", "src/shop.py", "--since", &first]));
    sandbox.write("src/shop.py", SHOP.replace("RATE = 2", "RATE = 3\nNEW = 1"));
    sandbox.ok(&["stop"]);
    expect![[r#"
        src/shop.py  24 lines, changes, digest 4b42672b
        @@ -5,3 +5,4 @@

        -RATE = 2
        +RATE = 3
        +NEW = 1
         LIMIT = 9

        src/shop.py:16-21  Cart.total, unchanged, digest 4b42672b

        notes.txt  3 lines, digest a637bb99
        one
        two
        three
    "#]]
    .assert_eq(
        &sandbox.ok(&["read", "src/shop.py", "Cart.total", "notes.txt", "--since", &first]).replace("\n \n", "\n\n"),
    );
    assert!(sandbox.ok(&["read", "src/shop.py", "--since", "00000000"]).contains("class Cart"));
}

#[test]
fn every_way_of_saving_a_file_reads_the_same() {
    let sandbox = shop();
    let read = || {
        let answer = sandbox.ok(&["read", "src/shop.py#café", "Cart.total"])
            + &sandbox.ok(&["read", "src/shop.py", "--mode", "outline"]);
        answer.replace(&digest(&sandbox, "src/shop.py"), "") + &sandbox.ok(&["search", "\"é\"$", "--mode", "regex"])
    };
    let clean = read();
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{SHOP}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [
        SHOP.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{SHOP}").into_bytes(),
        SHOP.trim_end().into(),
        SHOP.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        sandbox.write("src/shop.py", bytes);
        assert_eq!(read(), clean);
    }
}

#[test]
fn every_spelling_of_a_path_is_one_file() {
    let sandbox = shop();
    sandbox.commit("first");
    let expected = sandbox.ok(&["read", "src/shop.py:1"]);
    for spelling in [
        "./src/shop.py:1",
        "src\\shop.py:1",
        "src/../src//shop.py:1",
        &format!("{}/src/shop.py:1", sandbox.root.display()),
    ] {
        assert_eq!(sandbox.ok(&["read", spelling]), expected);
    }
    assert_eq!(
        Output::of(sandbox.command(&["read", "shop.py:1"]).current_dir(sandbox.root.join("src")), b"").ok(),
        expected
    );
}

#[test]
fn an_ignored_file_is_read_without_joining_the_index() {
    let sandbox = Sandbox::new("//- /.gitignore\ndist/\n//- /dist/out.js\nfunction built() {}\n");
    assert!(sandbox.ok(&["read", "dist/out.js#built"]).contains("function built() {}"));
    assert_eq!(sandbox.json(&["search", "built"])["total"], 0);
}

#[test]
fn a_symbol_wins_over_a_folder_of_its_name() {
    let sandbox = Sandbox::new("//- /build/steps.py\ndef build(): ...\n");
    assert!(sandbox.ok(&["read", "build"]).contains("def build()"));
    assert_eq!(sandbox.ok(&["read", "build/"]), "build/\nsteps.py\n");
}

#[test]
fn names_that_look_like_secret_files_or_hold_dots_can_be_addressed() {
    let sandbox = Sandbox::new("//- /src/a.ts\nclass A {\n  key() {}\n  [Symbol.iterator]() {}\n}\n");
    assert!(sandbox.ok(&["read", "src/a.ts#A.key"]).ends_with("  key() {}\n"));
    assert!(sandbox.ok(&["read", "src/a.ts#A.[Symbol.iterator]"]).ends_with("  [Symbol.iterator]() {}\n"));
}

#[test]
fn c_functions_are_found_after_a_brace_that_was_misread() {
    let source = "const id empty =\n\tINIT(SHA1,\n\t  { 0xe6, 0x9d });\nvoid open(void) {\n\nint after(int a)\n{\n\treturn a;\n}\n}\n";
    assert!(Sandbox::new(&format!("//- /a.c\n{source}")).ok(&["read", "after"]).contains("return a;"));
}

#[test]
fn an_attribute_with_a_comment_after_it_belongs_to_its_function() {
    let sandbox = Sandbox::new("//- /a.rs\nconst A: u8 = 1; // one\n#[test]\n#[cfg(unix)] // why\nfn checked() {}\n");
    let read = sandbox.json(&["read", "checked"]);
    assert_eq!(read["results"][0]["text"], "#[test]\n#[cfg(unix)] // why\nfn checked() {}");
}

#[test]
fn binary_files_and_images_get_one_line() {
    let sandbox = shop();
    sandbox.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x20\0\0\0\x10\x08\x02\0\0\0");
    sandbox.write("a.o", b"\x7fELF\0\0");
    expect![[r#"
        logo.png  PNG image, 32x16 pixels, 29 B

        a.o  binary O file, 6 B
    "#]]
    .assert_eq(&sandbox.ok(&["read", "logo.png", "a.o"]));
}

#[test]
fn refusals_give_their_code_and_the_next_step() {
    let sandbox = shop();
    sandbox.write(".env", "KEY=1");
    sandbox.write("other.py", "def total(): ...\n");
    sandbox.write(sandbox.home.join("private.txt"), "outside");
    std::os::unix::fs::symlink(&sandbox.home, sandbox.root.join("out")).unwrap();
    std::os::unix::fs::symlink(".env", sandbox.root.join("innocent.txt")).unwrap();
    sandbox.program("mkfifo").arg("pipe").status().unwrap();
    sandbox.ok(&["index"]);
    let targets = [
        "../home/private.txt",
        "out/private.txt",
        "out/private.txt:1",
        ".env",
        "innocent.txt",
        "notes.txt:9-12",
        "notes.txt:3-1",
        "notes.txt:0",
        "notes.txt:x",
        "lib/shop.py",
        "total",
        "Cart.totl",
        "pipe",
    ];
    let refusals =
        targets.map(|target| sandbox.run(&["read", target])).map(|it| format!("{} {}", it.status, it.stderr));
    expect![[r#"
        1 out_of_scope: name a path inside ROOT, or pass `root`; ../home/private.txt leads outside it
        1 out_of_scope: name a path inside ROOT, or pass `root`; out/private.txt leads outside it
        1 out_of_scope: name a path inside ROOT, or pass `root`; out/private.txt leads outside it
        1 out_of_scope: ask the user to list it under `allow_secrets` in their config.toml; by its name, .env holds secrets
        1 out_of_scope: ask the user to list it under `allow_secrets` in their config.toml; by its name, .env holds secrets
        2 bad_argument: pass a range within notes.txt:1-3; it has 3 lines
        2 bad_argument: write notes.txt:10-40, with lines from 1 and in order; got `3-1`
        2 bad_argument: write notes.txt:10-40, with lines from 1 and in order; got `0`
        2 bad_argument: write notes.txt:10-40, with lines from 1 and in order; got `x`
        1 no_match: did you mean src/shop.py? There is no lib/shop.py
        1 ambiguous: pass one of these; `total` has 2 definitions
          other.py#total  def total()
          src/shop.py#Cart.total  def total(self, rounded: bool = False) -> Decimal
        1 no_match: did you mean other.py#total, src/shop.py#Cart.total? No symbol is called `Cart.totl`
        1 failed: could not read pipe: it is not a plain file
    "#]].assert_eq(&refusals.concat().replace(sandbox.root.to_str().unwrap(), "ROOT"));
}

#[test]
fn the_budget_holds_and_the_cut_names_the_rest() {
    let sandbox = shop();
    sandbox.write("line.txt", "x9$é".repeat(250_000));
    sandbox.write("long.py", format!("def long():\n{}", "    step(1, 2, 3)\n".repeat(5000)));
    let tokens = |text: &str| bpe_openai::o200k_base().count(text.trim_end());
    for args in [&["line.txt"][..], &["long"], &["long", "line.txt", "notes.txt"], &["line.txt", "--json"]] {
        let answer = sandbox.ok(&[&["read", "--budget", "2000"], args].concat());
        assert!((1500..=2000).contains(&tokens(&answer)), "{} tokens for {args:?}", tokens(&answer));
    }
    assert_eq!(sandbox.json(&["read", "line.txt", "--budget", "100"])["truncated"], true);
    let cut = sandbox.ok(&["read", "long", "--budget", "300"]);
    assert!(cut.ends_with(&format!("… cut; read long.py:{}-5001 for the rest\n", cut.lines().count() - 1)), "{cut}");
}
