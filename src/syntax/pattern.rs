//! Structural patterns in ast-grep's syntax: code in which `$A` stands for one node and `$$$A` for any number.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use ast_grep_core::matcher::{PatternBuilder, PatternNode};
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{AstGrep, NodeMatch, PatternError};
use regex::Regex;
use tree_sitter::Node;

use super::{Language, embedded};

/// ast-grep recurses into a pattern, and into the nodes that a repeated variable compares.
const MAX_PATTERN_DEPTH: u32 = 100;
const MAX_COMPARED_DEPTH: u32 = 400;
/// Every level of a nest may match, and each match is as long as all that it holds.
const MAX_SEARCHED_DEPTH: u32 = 4000;
const ERROR_KIND: u16 = u16::MAX;

/// A fragment may parse only inside something, or there as something else: in C `f(x)` alone is a type. Every one of
/// these that a language can read gives a reading of the pattern.
const SURROUNDINGS: &[(&str, &str)] = &[
    ("", "\n"),
    ("", ";\n"),
    ("x = ", ";\n"),
    ("void f() { ", "; }"),
    ("void f() { x = ", "; }"),
    ("func f() { ", "\n}"),
    ("func f() { x = ", "\n}"),
    ("fn f() { ", " }"),
    ("fn f(x: ", ") {}"),
    ("fn f() { match x { ", " } }"),
    ("class C { ", " }"),
    ("", "\ndef f(): pass"),
];

static VARIABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\$\$(?:[A-Z_][A-Z0-9_]*\b)?|\$[A-Z_][A-Z0-9_]*\b").ok());

/// Where variables stand in a pattern or a replacement, each with its name. `$$$` has an empty one.
pub fn variables(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    VARIABLE
        .iter()
        .flat_map(|regex| regex.find_iter(text))
        .map(|found| (found.range(), found.as_str().trim_start_matches('$')))
}

pub fn is_anonymous(variable: &str) -> bool {
    variable.is_empty() || variable.starts_with('_')
}

#[derive(Clone)]
struct Grammar(Language);

impl ast_grep_core::Language for Grammar {
    /// What stands for `$` while parsing, since that is no letter in most languages.
    fn expando_char(&self) -> char {
        'ª'
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.0.grammar().id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.0.grammar().field_id_for_name(field).map(Into::into)
    }

    fn build_pattern(&self, builder: &PatternBuilder) -> Result<ast_grep_core::Pattern, PatternError> {
        builder.build(|source| StrDoc::try_new(source, self.clone()))
    }
}

impl LanguageExt for Grammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        self.0.grammar()
    }
}

pub struct Pattern {
    /// That of the files, which may embed the code.
    language: Language,
    grammar: Grammar,
    readings: Vec<ast_grep_core::Pattern>,
    names: Vec<String>,
    /// The pattern without its variables and separators.
    fixed_text: String,
    ends_with_semicolon: bool,
}

pub struct Match {
    pub range: Range<usize>,
    /// `$$$A` that matched nothing has an empty range.
    pub captures: BTreeMap<String, Range<usize>>,
    /// ast-grep lets a match hold more than the pattern: a comment, a modifier, further statements of a block.
    /// Rewriting such a match would drop that.
    pub holds_more: bool,
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

fn without_separators(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&it| !is_separator(it))
}

/// For each offset, how many characters before it are no separators.
fn sizes_before(text: &str) -> Vec<u32> {
    let (mut sizes, mut size) = (vec![0], 0);
    for character in text.chars() {
        size += u32::from(!is_separator(character));
        sizes.resize(sizes.len() + character.len_utf8(), size);
    }
    sizes
}

impl Pattern {
    /// `None` when the text is not one piece of code in this language.
    pub fn new(text: &str, language: Language) -> Option<Pattern> {
        let (text, grammar) = (text.trim(), Grammar(language.of_code()));
        let (mut source, mut fixed_text, mut names, mut copied) = (String::new(), String::new(), Vec::new(), 0);
        for (range, name) in variables(text) {
            // Anonymous ones get names too, so that what they matched is known.
            let own = if is_anonymous(name) { format!("ANONYMOUS_{}", names.len()) } else { name.to_owned() };
            source.extend([&text[copied..range.start], &"ª".repeat(range.len() - name.len()), &own]);
            fixed_text.extend(without_separators(&text[copied..range.start]));
            names.push(own);
            copied = range.end;
        }
        source.push_str(&text[copied..]);
        fixed_text.extend(without_separators(&text[copied..]));

        let mut readings: Vec<(bool, u16, ast_grep_core::Pattern)> = Vec::new();
        for (before, after) in SURROUNDINGS {
            let parsed = AstGrep::doc(StrDoc::try_new(&[before, &source[..], after].concat(), grammar.clone()).ok()?);
            let (root, range) = (parsed.root(), before.len()..before.len() + source.len());
            let whole = root.get_inner_node();
            let Some(node) = root.dfs().filter(|node| node.range() == range && node.is_named()).last() else {
                continue;
            };
            let is_misplaced = node.ancestors().any(|outer| outer.is_error());
            let is_unclosed = node.dfs().any(|inner| inner.is_missing() && inner.kind() != ";");
            if is_misplaced || is_unclosed || is_deeper_than(whole, MAX_PATTERN_DEPTH) {
                continue;
            }
            let (kind, reading) = (node.kind_id(), ast_grep_core::Pattern::from(node));
            if !has_error(&reading.node) {
                readings.push((whole.has_error(), kind, reading));
            }
        }
        // `$$$` in a class or a block is an error to the grammar, so such readings serve where there is no other.
        readings.sort_by_key(|&(is_mended, kind, _)| (is_mended, kind));
        let is_mended = readings.first()?.0;
        readings.retain(|reading| reading.0 == is_mended);
        readings.dedup_by_key(|(_, _, reading)| kinds(&reading.node));
        let readings = readings.into_iter().map(|(_, _, reading)| reading).collect();
        (!fixed_text.is_empty()).then(|| Pattern {
            language,
            grammar,
            readings,
            names,
            fixed_text,
            ends_with_semicolon: text.ends_with(';'),
        })
    }

    /// In the order of their starts, an outer one before those inside it. `None` when the text is beyond the limits.
    pub fn find(&self, text: &str) -> Option<Vec<Match>> {
        let code = embedded::code_of(self.language, text);
        if code.is_none() && self.language != self.grammar.0 {
            return Some(Vec::new());
        }
        let text = code.as_ref().map_or(text, |code| code.text());
        let parsed = AstGrep::doc(StrDoc::try_new(text, self.grammar.clone()).ok()?);
        let compares = self.names.iter().enumerate().any(|(index, name)| self.names[..index].contains(name));
        if is_deeper_than(
            parsed.root().get_inner_node(),
            if compares { MAX_COMPARED_DEPTH } else { MAX_SEARCHED_DEPTH },
        ) {
            return None;
        }
        let root = parsed.root();
        let found = self.readings.iter().flat_map(|reading| root.find_all(reading));
        let sizes = LazyCell::new(|| sizes_before(text));
        let mut found: Vec<Match> = found.map(|found| self.describe(text, &sizes, &found)).collect();
        found.retain(|found| code.as_ref().is_none_or(|code| code.is_written(found.range.clone().into())));
        found.sort_by_key(|found| (found.range.start, std::cmp::Reverse(found.range.end), found.holds_more));
        found.dedup_by_key(|found| found.range.clone());
        Some(found)
    }

    fn describe(&self, text: &str, sizes_before: &[u32], found: &NodeMatch<StrDoc<Grammar>>) -> Match {
        let mut range = found.range();
        let capture = |name: &String| {
            let env = found.get_env();
            let nodes = env.get_match(name).map_or_else(|| env.get_multiple_matches(name), |node| vec![node.clone()]);
            let last = nodes.iter().rfind(|node| node.text() != ",");
            (name.clone(), nodes.first().zip(last).map_or(0..0, |(first, last)| first.range().start..last.range().end))
        };
        let captures: BTreeMap<String, Range<usize>> = self.names.iter().map(capture).collect();
        let is_captured = captures.values().any(|capture| capture.end == range.end);
        range.end -= usize::from(!self.ends_with_semicolon && !is_captured && text[range.clone()].ends_with(';'));
        // Whatever the match holds beyond the pattern's own text and its captures shows in its length.
        let size = |range: &Range<usize>| sizes_before[range.end].saturating_sub(sizes_before[range.start]) as usize;
        let explained =
            self.fixed_text.chars().count() + self.names.iter().map(|name| size(&captures[name])).sum::<usize>();
        Match { holds_more: size(&range) > explained, range, captures }
    }
}

fn has_error(node: &PatternNode) -> bool {
    match node {
        PatternNode::MetaVar { .. } => false,
        PatternNode::Terminal { kind_id, .. } => *kind_id == ERROR_KIND,
        PatternNode::Internal { kind_id, children } => *kind_id == ERROR_KIND || children.iter().any(has_error),
    }
}

fn kinds(node: &PatternNode) -> String {
    match node {
        PatternNode::MetaVar { .. } => String::new(),
        PatternNode::Terminal { kind_id, .. } => format!("{kind_id} "),
        PatternNode::Internal { kind_id, children } => {
            format!("({kind_id} {})", children.iter().map(kinds).collect::<String>())
        }
    }
}

fn is_deeper_than(root: Node, limit: u32) -> bool {
    let (mut cursor, mut depth) = (root.walk(), 0);
    while depth <= limit {
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}
