//! Rules: what is known about one family of commands, as data in `rules/*.toml` and the user's settings.
//!
//! Invariant: a rule applies only to output that shows one of its signs, and it cannot hide a line that speaks of an
//! error. Only the rules that apply are compiled.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};
use serde::Deserialize;

use super::wording::ascii_classes;
use super::{Hints, command};
use crate::base::refusal::{Code, Result};
use crate::base::settings::Settings;

const FILES: [&str; 7] = [
    include_str!("rules/compiled.toml"),
    include_str!("rules/files.toml"),
    include_str!("rules/git.toml"),
    include_str!("rules/javascript.toml"),
    include_str!("rules/operations.toml"),
    include_str!("rules/python.toml"),
    include_str!("rules/rust.toml"),
];

static BUILT_IN: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    FILES.iter().flat_map(|file| toml::from_str::<RuleFile>(file).expect("built-in rules are valid").rules).collect()
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RuleFile {
    rules: Vec<Rule>,
}

/// `docs/exec.md` describes the fields.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    name: String,
    commands: Vec<String>,
    signs: Vec<String>,
    any_command: bool,
    view: Option<View>,
    strip: Option<String>,
    keep: Vec<String>,
    failure: Vec<String>,
    error: Vec<String>,
    warning: Vec<String>,
    list: Vec<String>,
    pass: Vec<String>,
    plain: Vec<String>,
    noise: Vec<String>,
    skip: Vec<Section>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    from: String,
    until: String,
}

/// A kind of content with a digest of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Json,
    Html,
    Diff,
    Commits,
    Hits,
    Paths,
    Table,
    Source,
    Prose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Keep,
    Failure,
    Error,
    Warning,
    List,
    Pass,
    Plain,
    Noise,
}

impl Rule {
    /// The `[[digest.rules]]` of the user's settings, checked.
    pub fn of_user() -> Result<Vec<Rule>> {
        let rules = Settings::of_user()?.section::<RuleFile>("digest")?.rules;
        for rule in &rules {
            let invalid = |cause: String| {
                Code::Failed.because(format!("correct the rule `{}` in config.toml: {cause}", rule.name))
            };
            if rule.commands.is_empty() && (rule.signs.is_empty() || !rule.any_command) {
                return Err(invalid("it needs `commands`, or `signs` with `any_command = true`".into()));
            }
            Rules::compile(&[(rule, true)]).map_err(|error| invalid(error.to_string()))?;
        }
        Ok(rules)
    }

    fn patterns(&self) -> impl Iterator<Item = (Verdict, &String)> {
        let lists = [
            (Verdict::Keep, &self.keep),
            (Verdict::Failure, &self.failure),
            (Verdict::Error, &self.error),
            (Verdict::Warning, &self.warning),
            (Verdict::List, &self.list),
            (Verdict::Pass, &self.pass),
            (Verdict::Plain, &self.plain),
            (Verdict::Noise, &self.noise),
        ];
        lists.into_iter().flat_map(|(verdict, patterns)| patterns.iter().map(move |pattern| (verdict, pattern)))
    }

    fn applies(&self, commands: &[Vec<String>], output: &str) -> bool {
        let is_named = self.commands.iter().any(|name| commands.iter().any(|words| command::is(words, name)));
        let has_sign =
            || self.signs.iter().any(|sign| memchr::memmem::find(output.as_bytes(), sign.as_bytes()).is_some());
        (is_named && self.signs.is_empty()) || ((is_named || self.any_command) && has_sign())
    }
}

/// The rules that apply to one output.
pub struct Rules {
    lines: RegexSet,
    verdicts: Vec<Verdict>,
    strips: Vec<Regex>,
    sections: Vec<(Regex, Regex)>,
    pub views: Vec<View>,
}

impl Rules {
    pub fn applying_to(output: &str, hints: &Hints) -> Rules {
        let commands = command::programs(hints.command.as_deref().unwrap_or(""));
        let users = hints.rules.iter().map(|rule| (rule, true));
        let built_in = BUILT_IN.iter().filter(|rule| hints.rules.iter().all(|own| own.name != rule.name));
        let rules = users.chain(built_in.map(|rule| (rule, false))).filter(|(rule, _)| rule.applies(&commands, output));
        // Each was compiled alone before. Only their sum can pass the size limit, and then none applies.
        Rules::compile(&rules.collect::<Vec<_>>()).or_else(|_| Rules::compile(&[])).expect("no pattern is no error")
    }

    /// Each rule comes with whether it is the user's, whose patterns are taken exactly as written.
    fn compile(rules: &[(&Rule, bool)]) -> std::result::Result<Rules, regex::Error> {
        let (mut patterns, mut verdicts, mut strips, mut sections) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for &(rule, is_users) in rules {
            let source = |pattern: &str| if is_users { pattern.to_owned() } else { ascii_classes(pattern) };
            for (verdict, pattern) in rule.patterns() {
                verdicts.push(verdict);
                patterns.push(source(pattern));
            }
            if let Some(strip) = &rule.strip {
                strips.push(Regex::new(&format!("^(?:{})", source(strip)))?);
            }
            for Section { from, until } in &rule.skip {
                sections.push((Regex::new(&source(from))?, Regex::new(&source(until))?));
            }
        }
        let views = rules.iter().filter_map(|(rule, _)| rule.view).collect();
        Ok(Rules { lines: RegexSet::new(patterns)?, verdicts, strips, sections, views })
    }

    pub fn verdict(&self, line: &str) -> Option<Verdict> {
        self.lines.matches(line).iter().next().map(|pattern| self.verdicts[pattern])
    }

    /// Without the prefix that the tool puts on every line.
    pub fn stripped<'a>(&self, line: &'a str) -> &'a str {
        self.strips.iter().fold(line, |line, strip| strip.find(line).map_or(line, |prefix| &line[prefix.end()..]))
    }

    /// The skipped section that `line` is in, given the one that the line before it was in.
    pub fn section(&self, line: &str, open: Option<usize>) -> Option<usize> {
        (open.filter(|&open| !self.sections[open].1.is_match(line)))
            .or_else(|| self.sections.iter().position(|(from, _)| from.is_match(line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_rule_compiles_and_has_a_name_of_its_own() {
        for rule in BUILT_IN.iter() {
            assert!(Rules::compile(&[(rule, false)]).is_ok(), "{}", rule.name);
            assert_eq!(BUILT_IN.iter().filter(|other| other.name == rule.name).count(), 1, "{}", rule.name);
            assert!(!rule.any_command || !rule.signs.is_empty(), "{}", rule.name);
        }
    }
}
