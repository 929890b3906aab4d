//! Valid code that a grammar cannot read. The parser is shown blanks instead, which saves the
//! definitions around it and loses the names inside.
#![cfg_attr(not(feature = "languages"), allow(dead_code))]

use std::sync::LazyLock;

use regex::Regex;

use super::macros;
use crate::text::Span;

/// Defines a function that finds what the pattern's groups match. An alternative without a group steps over its text.
macro_rules! hiding {
    ($(#[$doc:meta])* $name:ident, $($alternative:literal),+) => {
        $(#[$doc])*
        pub fn $name(text: &str) -> Vec<Span> {
            static PATTERN: LazyLock<Regex> =
                LazyLock::new(|| Regex::new(&[$($alternative),+].join("|")).expect("the pattern is fixed"));
            groups(&PATTERN, text)
        }
    };
}

fn groups(pattern: &Regex, text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for captures in pattern.captures_iter(text) {
        found.extend(captures.iter().skip(1).flatten().filter(|it| !it.is_empty()).map(|it| Span::from(it.range())));
    }
    found
}

/// Embedded SQL and CICS, and the last lines if they end within the six columns of sequence numbers: the scanner never
/// returns from those.
pub fn in_cobol(text: &str) -> Vec<Span> {
    let is_short = |line: &&str| line.trim_end().chars().nth(6).is_none();
    let start = text.len() - text.split_inclusive('\n').rev().take_while(is_short).map(str::len).sum::<usize>();
    let mut found = exec_blocks(&text[..start]);
    found.extend((!text[start..].trim().is_empty()).then(|| Span::from(start..text.len())));
    found
}

hiding!(
    exec_blocks,
    r"(?m:^.{6}[*/].*)",
    r#""[^"\n]*"|'[^'\n]*'"#,
    r"(?i:[ ](EXEC[ ][^.]*?(?:[.][^ \r\n][^.]*?)*END-EXEC))"
);

hiding!(
    /// Unquoted relative addresses.
    in_css,
    r"url\(([./][^()\n]*)\)"
);

hiding!(
    /// What would make one token with the name of the stage that is copied from.
    in_dockerfile,
    r"(?im:^[ \t]*COPY[ ]+(--from=)[\w-]+[ ]+[^-\[\s])"
);

hiding!(
    /// `final` before a type and a name.
    in_groovy,
    r"\b(final)[ ]+[\w.]+(?:<[^=(){}\n]*>)?(?:\[\])*[ ]+\w"
);

hiding!(
    /// Properties that only publish an inherited one, subrange types, and some directives.
    in_pascal,
    r"'[^'\n]*'|//.*",
    r"(?im:^[ \t]*(property[ ]+\w+(?:[ ]+(?:default|stored|nodefault|read|write)\b[^;\n]*)?;))",
    r"(?m:^[ \t]*(\w+[ ]*=[ ]*-?[\w$]+[ ]*\.\.[^;{}\n]*;))",
    r"(?i:;[ ]*((?:cdecl|stdcall|deprecated(?:[ ]*'[^'\n]*')?);))"
);

hiding!(
    /// Flags, empty argument lists, a map after its first key, and interpolation: in a name whole, else its brackets.
    in_scss,
    r#""[^"\n]*"|'[^'\n]*'|//.*"#,
    r"url\(([./][^()\n]*)\)",
    r"(!(?:default|global|optional))",
    r"@(?:mixin|include|function)[ ]+[\w.-]+[ ]*(\([ ]*\))",
    r"\$[\w-]+(\.\.\.)",
    r#"\$[\w-]+:[ ]*(\()\s*(?:"[^"\n]*"|[\w-]+)(:[^;]*);"#,
    r"(@extend[ ]+%[^;\n]*;)",
    r"(--#\{[^{}\n]*\})[a-z]",
    r"[\w&]((?:-*#\{[^{}\n]*\})+[\w-]*)",
    r"(#\{)[^{}\n]*(\})",
    r"(?m:^[ \t]*([>+~])[ ]+[.#\w*\[:])"
);

hiding!(
    /// Type arguments, directives, attributes, clauses on their own lines, `As New` and `?`.
    in_visual_basic,
    r#""[^"\n]*"|'.*"#,
    r"(?i:(\(Of[ ](?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\)))",
    r"(?im:^[ \t]*((?:#|Inherits[ ]|Implements[ ]|AddHandler[ ]|RemoveHandler[ ]|RaiseEvent[ ])[^\r\n]*))",
    r"(?m:^[ \t]*(<[A-Za-z][^\r\n]*>)[ \t]*\r?$)",
    r"(?i:\bAs[ ]+(New)[ ]+[\w.]+((?:\([^\r\n]*\))*))",
    r"(?i:\bEnum[ ]+\w+[ ]+(As[ ]+\w+))",
    r"(?i:\)[ ]+((?:Handles|Implements)[ ][^\r\n]*))",
    r"(?i:\b(TypeOf|AddressOf|Await|Async|Iterator)[ ])",
    r"(\?)"
);

hiding!(
    /// The directives of the preprocessors that engines add.
    in_wgsl,
    r"(?m:^[ \t]*(#(?:import[^{\n]*\{[^}]*\})?[^\r\n]*))"
);

hiding!(
    /// The commands of `psql` and other shells, and the brackets around SQL Server's names.
    in_sql,
    r"'[^'\n]*'|--.*",
    r"(?m:^([\\.][a-z][^\r\n]*|GO[ \t]*\r?$))",
    r"[\s.(,](\[)[A-Za-z_]\w*(\])"
);

/// The blank before a generic call signature that starts a line. Without a semicolon there, the grammar takes `<T>` for
/// arguments of the type on the line before, and loses the rest of the file.
pub fn in_typescript(text: &str) -> Vec<Span> {
    static SIGNATURE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^<(?:const )?(?:[A-Z][^\n]*?>\(|\r?\n|[A-Z]\w* extends )").expect("the pattern is fixed")
    });
    let is_comment = |line: &&str| line.is_empty() || line.starts_with("//") || line.starts_with(['*', '/']);
    let ends_type = |line: &str| {
        let is_header = ["class ", "interface ", "function ", "type "].iter().any(|it| line.contains(it));
        let is_open = line.ends_with("=>") || line.ends_with("return") || (is_header && !line.contains(':'));
        line.ends_with(|it: char| it.is_alphanumeric() || "_>])}'\"".contains(it)) && !is_open
    };
    let starts = memchr::memchr_iter(b'<', text.as_bytes()).filter(|&at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.len() < at
            && before.ends_with('\n')
            && SIGNATURE.is_match(&text[at..])
            && before.lines().rev().map(str::trim).find(|line| !is_comment(line)).is_some_and(ends_type)
    });
    starts.map(|at| Span::from(at - 1..at)).collect()
}

/// Macros in declarations, but for CUDA's own qualifiers.
pub fn in_cuda(text: &str) -> Vec<Span> {
    const QUALIFIERS: [&str; 6] =
        ["__global__", "__device__", "__host__", "__shared__", "__constant__", "__forceinline__"];
    let mut found = macros::stray_macros(text);
    found.retain(|span| !QUALIFIERS.contains(&&text[span.range()]));
    found
}

/// The comments of fixed form, which is a text whose first five columns hold nothing else but labels.
pub fn in_fortran(text: &str) -> Vec<Span> {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let margin = line.bytes().take(5).take_while(|byte| !b"\t!#\r\n".contains(byte));
        if line.starts_with(['c', 'C', '*']) {
            found.push(Span::from(start..start + line.trim_end().len()));
        } else if margin.into_iter().any(|byte| byte != b' ' && !byte.is_ascii_digit()) {
            return Vec::new();
        }
        start += line.len();
    }
    found
}
