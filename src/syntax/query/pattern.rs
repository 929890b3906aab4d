//! Reads the text of a query into patterns.

use regex::Regex;

use super::Tag;
use crate::syntax::model::Spaces;

pub struct Query {
    pub(super) patterns: Vec<Pattern>,
    /// Indexed by `slot`.
    pub(super) kinds: Vec<KindInfo>,
}

#[derive(Clone, Default)]
pub(super) struct KindInfo {
    /// The patterns that can start at a node of this kind.
    pub patterns: Vec<u16>,
    /// How many levels below the node those patterns look.
    pub depth: u8,
    pub is_mentioned: bool,
    pub is_skipped: bool,
}

pub(super) struct Pattern {
    pub root: Step,
    pub predicates: Vec<Predicate>,
    pub settings: Settings,
}

/// What `#set!` says about a pattern.
#[derive(Default)]
pub struct Settings {
    /// A name that the text does not spell: a literal's type, the member that an import takes, a nameless definition.
    pub name: Option<&'static str>,
    pub alias: Option<&'static str>,
    pub site: Site,
    pub spaces: Option<Spaces>,
    /// In injected text, a token that separates statements.
    pub separator: Option<&'static str>,
    pub extent: Extent,
}

impl Settings {
    pub const NONE: Settings =
        Settings { name: None, alias: None, site: Site::Nearest, spaces: None, separator: None, extent: Extent::Node };
}

/// How far a symbol reaches.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    #[default]
    Node,
    /// Over the next symbol too, if that has the same name.
    Clause,
    /// Up to the next heading, and at most to the end of the node captured as `@of`.
    Heading,
    /// Within a comment. Only a named type and its fields are symbols there, and an import has an empty statement.
    Comment,
}

/// The scope that receives a definition.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Site {
    #[default]
    Nearest,
    Own,
    /// The one around the nearest.
    Outer,
    /// The nearest that no definition opens.
    Block,
    Function,
    Class,
    File,
    /// That of the variable in sight which has its name, and else the nearest.
    Visible,
    /// As `Visible`, but else the file.
    Global,
}

#[derive(Default)]
pub(super) struct Step {
    pub test: Test,
    pub field: u16,
    pub children: Vec<Step>,
    pub absent_fields: Vec<u16>,
    pub captures: Vec<(&'static str, Tag)>,
    pub is_optional: bool,
    pub repeats: bool,
    /// No named sibling may lie between this and the step before it.
    pub is_anchored: bool,
    pub is_last: bool,
}

#[derive(Default)]
pub(super) enum Test {
    #[default]
    Any,
    Named,
    Kind(u16),
    OneOf(Vec<Step>),
}

pub(super) struct Predicate {
    pub capture: &'static str,
    pub expected: bool,
    pub text: TextTest,
}

pub(super) enum TextTest {
    AnyOf(Vec<&'static str>),
    Matches(Regex),
    /// Also narrows the capture to the first group of the match, or to all of it.
    Selects(Regex),
    SameAs(&'static str),
}

/// `ERROR` has the highest id, and wraps around to the first slot.
pub(super) fn slot(kind: u16) -> usize {
    usize::from(kind.wrapping_add(1))
}

impl Query {
    pub fn new(grammar: &tree_sitter::Language, sources: &[&'static str]) -> Result<Query, String> {
        let mut query = Query { patterns: Vec::new(), kinds: vec![KindInfo::default(); grammar.node_kind_count() + 1] };
        for source in sources {
            let mut reader = Reader { grammar, rest: source, predicates: Vec::new(), settings: Settings::default() };
            while !reader.peek().is_empty() {
                let root = reader.step().map_err(|problem| {
                    format!("line {}: {problem}", source[..source.len() - reader.rest.len()].lines().count())
                })?;
                query.register(&root, true)?;
                let (predicates, settings) =
                    (std::mem::take(&mut reader.predicates), std::mem::take(&mut reader.settings));
                query.patterns.push(Pattern { root, predicates, settings });
            }
        }
        Ok(query)
    }

    pub fn settings(&self, pattern: u16) -> &Settings {
        &self.patterns[usize::from(pattern)].settings
    }

    /// Returns how many levels `step` looks down.
    fn register(&mut self, step: &Step, is_root: bool) -> Result<u8, String> {
        let mut depth = 0;
        for child in &step.children {
            depth = depth.max(1 + self.register(child, false)?);
        }
        depth = depth.max(u8::from(!step.absent_fields.is_empty()));
        match &step.test {
            Test::Kind(kind) => {
                let (info, pattern) = (&mut self.kinds[slot(*kind)], self.patterns.len() as u16);
                info.is_mentioned = true;
                if is_root {
                    info.is_skipped |= step.captures.iter().any(|&(_, tag)| tag == Tag::Skip);
                    info.depth = info.depth.max(depth);
                    if info.patterns.last() != Some(&pattern) {
                        info.patterns.push(pattern);
                    }
                }
            }
            Test::OneOf(choices) => {
                for choice in choices {
                    depth = depth.max(self.register(choice, is_root)?);
                }
            }
            Test::Any | Test::Named if is_root => return Err("a pattern cannot start with a wildcard".into()),
            Test::Any | Test::Named => {}
        }
        Ok(depth)
    }
}

struct Reader<'a> {
    grammar: &'a tree_sitter::Language,
    rest: &'static str,
    predicates: Vec<Predicate>,
    settings: Settings,
}

impl Reader<'_> {
    /// The next token; empty at the end.
    fn peek(&mut self) -> &'static str {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        let rest = self.rest;
        let word = |extra: &str| {
            1 + rest[1..].chars().take_while(|&c| c.is_ascii_alphanumeric() || c == '_' || extra.contains(c)).count()
        };
        let length = match rest.chars().next() {
            None => 0,
            Some('"') => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            Some('@') => word("."),
            Some('#') => word("-?!"),
            Some(first) if first.is_ascii_alphabetic() || first == '_' => word(":"),
            Some(first) => first.len_utf8(),
        };
        &rest[..length]
    }

    fn next(&mut self) -> Result<&'static str, String> {
        let token = self.peek();
        self.rest = &self.rest[token.len()..];
        if token.is_empty() { Err("the query ends early".into()) } else { Ok(token) }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.next().is_ok()
    }

    fn field(&self, name: &str) -> Result<u16, String> {
        self.grammar.field_id_for_name(name).map(u16::from).ok_or_else(|| format!("no field `{name}`"))
    }

    fn kind(&self, name: &str, is_named: bool) -> Result<Test, String> {
        match self.grammar.id_for_node_kind(name, is_named) {
            u16::MAX => Ok(Test::Kind(u16::MAX)),
            kind if kind != 0 && self.grammar.node_kind_is_visible(kind) => Ok(Test::Kind(kind)),
            _ => Err(format!("no visible node `{name}`")),
        }
    }

    fn step(&mut self) -> Result<Step, String> {
        let mut step = match self.next()? {
            "_" => Step::default(),
            "[" => {
                let mut choices = Vec::new();
                while !self.eat("]") {
                    choices.push(self.step()?);
                }
                Step { test: Test::OneOf(choices), ..Step::default() }
            }
            "(" if matches!(self.peek(), "(" | "[") || self.peek().ends_with(':') => {
                let mut group = self.children(Test::Any)?.children;
                group.pop().filter(|_| group.is_empty()).ok_or("a group must hold one node")?
            }
            "(" => match self.next()? {
                "_" => self.children(Test::Named)?,
                name => self.children(self.kind(name, true)?)?,
            },
            token if token.starts_with('"') => Step { test: self.kind(unquoted(token), false)?, ..Step::default() },
            token => {
                let field = self.field(token.strip_suffix(':').ok_or_else(|| format!("unexpected `{token}`"))?)?;
                return Ok(Step { field, ..self.step()? });
            }
        };
        if let quantifier @ ("?" | "*" | "+") = self.peek() {
            (step.is_optional, step.repeats) = (quantifier != "+", quantifier != "?");
            self.next()?;
        }
        while let Some(name) = self.peek().strip_prefix('@') {
            step.captures.push((name, Tag::named(name).ok_or_else(|| format!("`@{name}` is not in the vocabulary"))?));
            self.next()?;
        }
        Ok(step)
    }

    fn children(&mut self, test: Test) -> Result<Step, String> {
        let mut step = Step { test, ..Step::default() };
        let mut is_anchored = false;
        while !self.eat(")") {
            if self.eat(".") {
                is_anchored = true;
            } else if self.eat("!") {
                let name = self.next()?;
                step.absent_fields.push(self.field(name)?);
            } else if self.rest.starts_with("(#") {
                self.next()?;
                self.predicate()?;
            } else {
                step.children.push(Step { is_anchored: std::mem::take(&mut is_anchored), ..self.step()? });
            }
        }
        if let Some(last) = step.children.last_mut() {
            last.is_last = is_anchored;
        }
        Ok(step)
    }

    fn predicate(&mut self) -> Result<(), String> {
        let (operator, subject) = (self.next()?, self.next()?);
        let (mut arguments, is_capture) = (Vec::new(), self.peek().starts_with('@'));
        while !self.eat(")") {
            arguments.push(unquoted(self.next()?));
        }
        let first = *arguments.first().ok_or_else(|| format!("`{operator}` lacks an argument"))?;
        let text = match operator.trim_start_matches('#').trim_start_matches("not-") {
            "set!" => return self.set(subject, first),
            "select!" => TextTest::Selects(regex(first)?),
            "eq?" if is_capture => TextTest::SameAs(&first[1..]),
            "eq?" | "any-of?" => TextTest::AnyOf(arguments),
            "match?" => TextTest::Matches(regex(first)?),
            _ => return Err(format!("unknown predicate `{operator}`")),
        };
        self.predicates.push(Predicate { capture: &subject[1..], expected: !operator.starts_with("#not-"), text });
        Ok(())
    }

    fn set(&mut self, key: &str, value: &'static str) -> Result<(), String> {
        match (key, value) {
            ("name", _) => self.settings.name = Some(value),
            ("alias", _) => self.settings.alias = Some(value),
            ("separator", _) => self.settings.separator = Some(value),
            ("extent", "clause") => self.settings.extent = Extent::Clause,
            ("extent", "heading") => self.settings.extent = Extent::Heading,
            ("extent", "comment") => self.settings.extent = Extent::Comment,
            ("scope", "block") => self.settings.site = Site::Block,
            ("scope", "own") => self.settings.site = Site::Own,
            ("scope", "outer") => self.settings.site = Site::Outer,
            ("scope", "function") => self.settings.site = Site::Function,
            ("scope", "class") => self.settings.site = Site::Class,
            ("scope", "file") => self.settings.site = Site::File,
            ("scope", "visible") => self.settings.site = Site::Visible,
            ("scope", "global") => self.settings.site = Site::Global,
            ("space", "sigil") => self.settings.spaces = Some(Spaces::SIGIL),
            ("space", "accessor") => self.settings.spaces = Some(Spaces::CALL | Spaces::TAG),
            ("space", "tag") => self.settings.spaces = Some(Spaces::TAG),
            ("space", "macro") => self.settings.spaces = Some(Spaces::MACRO),
            ("space", "any") => self.settings.spaces = Some(Spaces::ORDINARY),
            ("space", "term") => self.settings.spaces = Some(Spaces::VALUE | Spaces::CALL),
            ("space", "value") => self.settings.spaces = Some(Spaces::VALUE),
            ("space", "call") => self.settings.spaces = Some(Spaces::CALL),
            _ => return Err(format!("unknown setting `{key} {value}`")),
        }
        Ok(())
    }
}

fn regex(written: &str) -> Result<Regex, String> {
    Regex::new(&written.replace("\\\\", "\\")).map_err(|error| error.to_string())
}

fn unquoted(token: &'static str) -> &'static str {
    token.trim_matches('"')
}
