//! The item that a call of one of the file's own `macro_rules!` defines, such as `get` in `handler!(get, GET)`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::marks::Marks;
use crate::syntax::Kind;
use crate::syntax::model::Sort;
use crate::syntax::query::{Part, Tag};

const KEYWORDS: [(&str, Kind); 7] = [
    ("fn", Kind::Function),
    ("struct", Kind::Struct),
    ("enum", Kind::Enum),
    ("trait", Kind::Interface),
    ("type", Kind::TypeAlias),
    ("const", Kind::Constant),
    ("static", Kind::Constant),
];

/// By the name of each macro that makes an item of its first identifier, the kind of that item.
pub fn kinds<'a>(marks: &Marks<'a>) -> FxHashMap<&'a str, Kind> {
    static IDENTIFIER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\$\w+) *: *ident\b").expect("the pattern is fixed"));
    let macros = marks.all.iter().filter(|mark| mark.tag == Tag::Definition(Sort::Item(Kind::Macro)));
    let kind_of = |rules: &str| {
        let variable = IDENTIFIER.captures(rules)?.get(1)?.as_str();
        let is_whole = |&(at, _): &(usize, &str)| {
            !rules[at + variable.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_')
        };
        rules.match_indices(variable).filter(is_whole).find_map(|(at, _)| {
            let before = rules[..at].strip_suffix(' ')?;
            KEYWORDS.iter().find(|(keyword, _)| before.ends_with(keyword)).map(|&(_, kind)| kind)
        })
    };
    macros.filter_map(|mark| Some((marks.slice(mark.part(Part::Name)?), kind_of(marks.slice(mark.span))?))).collect()
}
