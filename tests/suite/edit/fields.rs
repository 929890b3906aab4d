//! Fields that only an assignment or a constructor's parameter makes have a name, and no place in an outline.

use super::*;

const PYTHON: &str = "//- /s.py\nclass S:\n    def __init__(self):\n        self.val = 1\n    def get(self):\n        \
                      return self.val\nclass T(S): ...\nprint(S().val)\n";

#[test]
fn every_tool_finds_an_assigned_field() {
    let sandbox = Sandbox::new(PYTHON);
    let lines = |arguments: &[&str]| {
        let answer = sandbox.json(arguments);
        answer["results"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    for name in ["val", "S.val", "s.py#S.val"] {
        assert_eq!(lines(&["graph", name, "--relation", "refs"]), [5, 7]);
        assert_eq!(lines(&["search", name, "--mode", "symbol"]), [3]);
        has(&sandbox.run(&["read", name]).ok(), &["self.val = 1"]);
    }
    assert_eq!(lines(&["search", "S.val"]), [3]);
    has(&refusal(sandbox.run(&["graph", "T.val"]), "no_match"), &["s.py#S.val", "inherited"]);
    sandbox.commit("start with one");
    has(&sandbox.ok(&["git", "log", "--symbol", "S.val"]), &["start with one"]);
    assert!(!sandbox.run(&["read", "s.py", "--mode", "outline"]).ok().contains("val"));
    has(&refused(&sandbox, json!([{"symbol": "S.val", "delete": true}]), "bad_argument"), &["no declaration"]);
}

#[test]
fn such_fields_can_be_renamed() {
    check_change(&PYTHON.replace("val", "«val|v»"), json!({"symbol": "S.val", "rename": "v"}));
    let script = "//- /a.ts\nexport class Cart {\n  constructor(public «tax|vat» = 0) { console.log(«tax|vat»); }\n}\n\
                  //- /b.ts\nimport { Cart } from './a';\nnew Cart().«tax|vat»;\nconst f = (a: any) => a.tax;\n";
    has(&check_change(script, json!({"symbol": "Cart.tax", "rename": "vat"})), &["1 possible use", "b.ts:3"]);
    let php = "//- /a.php\n<?php\nclass Cart {\n  function __construct(private int $«tax|vat») {}\n  \
               function f() { return $this->«tax|vat»; }\n}\nnew Cart(«tax|vat»: 1);\n";
    check_change(php, json!({"symbol": "Cart::$tax", "rename": "vat"}));
}

#[test]
fn php_names_can_be_written_as_php_does() {
    let sandbox = Sandbox::new("//- /a.php\n<?php\nnamespace App\\Shop;\nclass Cart {\n  static $made = 0;\n}\n");
    has(&sandbox.run(&["read", "\\App\\Shop\\Cart"]).ok(), &["class Cart"]);
    has(&sandbox.run(&["read", "Cart::$made"]).ok(), &["static $made"]);
}
