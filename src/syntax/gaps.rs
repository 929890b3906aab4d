//! Valid code that a grammar rejects, rewritten into code that it takes, to tell real errors from the grammar's.
//!
//! Invariant: every offset stays as it is. Unlike what a row `hides`, this decides no fact, and costs only where errors
//! are about to be reported.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{Language, SyntaxError};
use crate::text::Text;

/// In a match of a pattern, each group whose brackets and quotes are closed is blanked. One called `name` then starts
/// with a name, and one called `end` with a semicolon. In one called `bars`, only each `&` changes, to `|`.
struct Gaps {
    languages: &'static [&'static str],
    patterns: &'static [&'static str],
}

const GAPS: [Gaps; 10] = [
    Gaps {
        languages: &["javascript", "typescript", "tsx"],
        patterns: &[
            // `&` in an attribute or the text of JSX.
            r#"\w="(?<bars>[^"\n]*&[^"\n]*)""#,
            r"[>}](?<bars>[^<>{}]*&[^<>{}]*)[<{]",
            // Type arguments of a tagged template.
            r"[\w)](<(?:[^`<>]|<[^`<>]*>|=>)*>)`",
            r#"[:<|,(=] *(import\(["'][^)\n]*\)\.)\w"#,
            r#"typeof (?<name>import\(["'][^)\n]*\))"#,
            r"\bexport (type) \*|\bimport (defer) \*",
            r"[<,]\s*(in out|in|out) +[A-Z]",
            r#"\bfrom *["'][^"'\n]*["'] *((?:with|assert) *\{[^{}]*\})"#,
            r"\b(accessor) +[\w#]|\bkeyof (readonly) ",
            r"^\s*(global) *\{",
            // A reserved word as the name of an export.
            r"\w (as (?:break|case|catch|class|const|continue|debugger|delete|do|else|enum|export|extends|false|finally|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw|true|try|typeof|var|void|while|with))\s*[,}]",
            r"\bfor *(?:await *)?\(((?:await )?using) \w",
        ],
    },
    Gaps {
        languages: &["c", "cpp", "objc", "cuda"],
        patterns: &[
            // A type as the argument of a macro.
            r"[(,]\s*(?<name>(?:const +)?(?:(?:struct|union|enum) +\w+|(?:(?:unsigned|signed|long|short) +)+\w+)[ *]*)[,)]",
            r"[(,]\s*(?<name>(?:const +\w+|char|void|int|float|double|\w+_t|[A-Z]\w*[a-z]\w*)(?: +const)? *\*[ *]*)[,)]",
            // A macro that opens a loop.
            r"^\s*(\w*(?i:for_?each|for_all|iterate)\w* *\((?:[^();{}]|\([^();{}]*\))*\))\s*\{",
            r"^\s*(\w*for_each_\w+ *\((?:[^();{}]|\([^();{}]*\))*\))\s*\w",
            // A macro that qualifies a declaration, or stands for a whole one.
            r"[\w*] +(__[a-z_]+)\b *[\w*;=,]|\((__[a-z_]+) +\w|\(([A-Z_]+) *\*\w+\) *\(",
            r"^((?:static +)?[A-Z][A-Z_0-9]+\((?:[^();{}]|\([^();{}]*\))*\);?)[ \t\r]*$",
            r"^# *define +\w+\([\w, ]*\w(\.\.\.)\)",
            r"\bcase [^:;\n]*?(\.\.\.[^:;\n]+):",
            r"\bgoto *(\*)|[=,({] *(&&)\w",
            r"\w:(?<end>\s)\s*\}",
        ],
    },
    Gaps {
        languages: &["cpp", "cuda"],
        patterns: &[
            r"\w *(= *\{[^{}]*\}) *[,)]",
            r"->(\*)|\btypeid\((?<name>[^()]+)\)",
            r"^ *((?:extern +)?template +(?:class|struct) [\w:]+<[^;{\n]*>;)",
            r"^((?:export +)?(?:module|import)\b[^;\n]*;)|^(export) ",
            r"\((this) +\w|\b(if +!?consteval)\b",
            // Qt.
            r"\b(Q_OBJECT|Q_GADGET)\b|\w +(slots|Q_SLOTS) *:|^\s*((?:signals|Q_SIGNALS) *:)|^\s*(emit|Q_EMIT) +\w",
        ],
    },
    Gaps { languages: &["bash"], patterns: &[r"\b(\d+#)\$", r"[\d ]<(>)", r"&\d +(<<)<"] },
    Gaps {
        languages: &["css", "scss"],
        patterns: &[
            r"@(?:media|container) +(?<name>[^{};\n]*[<>][^{};\n]*)\{",
            r"@container +([\w-]+) +\(",
            r"@import[^;\n]*? ((?:layer|supports)\b[^;\n]*);",
            r"(@(?:custom-variant|custom-media|custom-selector)\b[^;{}\n]*;)",
            r"@page +(:[\w-]+)",
            r#"["'] +([is])\]"#,
            r"(\d*\.)\d+% *[,{]",
            r"[{;]\s*(--[\w-]+:\s*(?:\{[^{}]*\})?;)",
            r"[\w)\]] +(?<name>&) *[,{]",
        ],
    },
    Gaps {
        languages: &["java"],
        patterns: &[
            r"\b(?:case|instanceof) +((?:\w+\.)+)\w+\(",
            r"^import (module) ",
            r"(@\w+) *\.\.\.",
            r";\s*(?<name>super|this)\(",
        ],
    },
    // The default of a type parameter.
    Gaps {
        languages: &["python"],
        patterns: &[r"\b(?:def|class|type) +\w+(\[[^=\[\]\n]*=(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]) *[(:=]"],
    },
    // `new` of a value.
    Gaps { languages: &["go"], patterns: &[r"\b(?<name>new)\("] },
    Gaps {
        languages: &["rust"],
        patterns: &[r"\b(safe) +(?:fn|static)\b", r"[{,]\s*(#\[cfg\([^\]]*\)\]) *\s*\w+\s*[,:}]", r"\b(?<name>str)!"],
    },
    Gaps {
        languages: &["kotlin"],
        // A member on the line that closes its type.
        patterns: &[r"[^\s;{,](?<end> )\}", r"^\s*(context\([^()]*\))"],
    },
];

/// Their conditions may stand in the middle of any construct.
const PREPROCESSED: [&str; 5] = ["c", "cpp", "objc", "cuda", "csharp"];

fn patterns(language: Language) -> impl Iterator<Item = &'static Regex> {
    static COMPILED: [OnceLock<Vec<Regex>>; GAPS.len()] = [const { OnceLock::new() }; GAPS.len()];
    let compile = |pattern: &&str| RegexBuilder::new(pattern).unicode(false).multi_line(true).build().ok();
    let own = std::iter::zip(&GAPS, &COMPILED).filter(move |(it, _)| it.languages.contains(&language.of_code().name()));
    own.flat_map(move |(gaps, compiled)| compiled.get_or_init(|| gaps.patterns.iter().filter_map(compile).collect()))
}

/// Which side of an `#else` is read.
#[derive(Clone, Copy)]
pub enum Arm {
    First,
    Second,
}

/// `text` without the gaps that lie on or beside the lines of `errors`. `None` if there are none.
pub fn bridged(language: Language, text: &Text, errors: &[SyntaxError], arm: Arm) -> Option<String> {
    let around = |error: &SyntaxError| {
        let (first, last) = (text.line_of(error.span.start), text.line_of(error.span.end));
        text.line_start(first.saturating_sub(1).max(1)) as usize..text.line_start(last + 2) as usize
    };
    let near: Vec<Range<usize>> = errors.iter().map(around).collect();
    let is_near = |range: &Range<usize>| near.iter().any(|lines| lines.start < range.end && range.start < lines.end);
    let mut bytes = text.as_bytes().to_vec();
    if PREPROCESSED.contains(&language.name()) {
        // Those around `extern "C" {` and its `}` can only go together.
        let is_wanted =
            |parts: &[Range<usize>; 2]| parts.iter().any(is_near) || text[parts[0].clone()].contains("__cplusplus");
        let conditions = conditions(text, arm).into_iter().filter(is_wanted);
        conditions.flatten().for_each(|part| fill(&mut bytes[part], None));
    }
    for pattern in patterns(language) {
        let mut at = 0;
        while let Some(found) = pattern.captures_at(text.as_bytes(), at) {
            let groups = std::iter::zip(found.iter(), pattern.capture_names()).skip(1);
            at = found.get_match().end();
            for (group, name) in groups.filter_map(|(group, name)| Some((group?.range(), name))) {
                // What follows the last group may open the next match.
                at = group.end.max(found.get_match().start() + 1);
                match name {
                    _ if !is_near(&group) => {}
                    Some("bars") => bytes[group].iter_mut().filter(|it| **it == b'&').for_each(|it| *it = b'|'),
                    _ if is_closed(&text.as_bytes()[group.clone()]) => fill(&mut bytes[group], name),
                    _ => {}
                }
            }
        }
    }
    String::from_utf8(bytes).ok().filter(|bridged| *bridged != **text)
}

/// A real error must not be blanked with the gap around it.
fn is_closed(code: &[u8]) -> bool {
    let count = |wanted: u8| memchr::memchr_iter(wanted, code).count();
    [b"()", b"[]", b"{}"].iter().all(|&&[open, close]| count(open) == count(close))
        && count(b'"') % 2 + count(b'\'') % 2 == 0
}

/// For each `#if` of one or two arms, what lies before and after the arm that is read.
fn conditions(text: &str, arm: Arm) -> Vec<[Range<usize>; 2]> {
    let (mut found, mut open, mut end) = (Vec::new(), Vec::<Vec<Range<usize>>>::new(), 0);
    let mut lines = text.split_inclusive('\n');
    while let Some(line) = lines.next() {
        let (start, mut last) = (end, line);
        end += line.len();
        while last.trim_end().ends_with('\\')
            && let Some(next) = lines.next()
        {
            (last, end) = (next, end + next.len());
        }
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        if directive.starts_with("if") {
            open.push(Vec::from_iter(Some(start..end)));
        } else if directive.starts_with("el") {
            open.last_mut().into_iter().for_each(|heads| heads.push(start..end));
        } else if directive.starts_with("endif") {
            found.extend(match (open.pop().as_deref(), arm) {
                (Some([head, ..]), _) if !is_closed(text[head.clone()].as_bytes()) => None,
                (Some([head]), _) => Some([head.clone(), start..end]),
                (Some([head, other]), Arm::First) => Some([head.clone(), other.start..end]),
                (Some([head, other]), Arm::Second) => Some([head.start..other.end, start..end]),
                _ => None,
            });
        }
    }
    found
}

fn fill(group: &mut [u8], name: Option<&str>) {
    group.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    if let Some((first, name)) = group.first_mut().zip(name) {
        *first = if name == "end" { b';' } else { b'x' };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        for language in super::Language::all() {
            let own = super::GAPS.iter().filter(|it| it.languages.contains(&language.of_code().name()));
            assert_eq!(
                super::patterns(language).count(),
                own.map(|it| it.patterns.len()).sum::<usize>(),
                "{}",
                language.name()
            );
        }
    }
}
