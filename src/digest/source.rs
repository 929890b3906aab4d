//! Tells source code from other text.

use super::terminal;

const SAMPLED_LINES: usize = 400;

/// Whether `text` is mostly source code, with or without line numbers in front.
pub fn is_source_code(text: &str) -> bool {
    let (mut lines, mut code, mut declarations) = (0, 0, 0);
    for line in text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLED_LINES) {
        let line = terminal::plain(crate::text::prefix(line, 400));
        let line = without_number(&line).trim();
        if line.is_empty()
            || ["//", "/*", "* ", "*/", "# "].iter().any(|comment| line.starts_with(comment))
            || line == "*"
        {
            continue;
        }
        let declares = is_declaration(line);
        let is_hit = line.split(' ').next().is_some_and(|first| {
            first.contains(['/', '.'])
                && first.trim_end_matches(':').contains(':')
                && !first.contains(['(', '"', '['])
                && !first.contains("::")
        });
        lines += 1;
        declarations += usize::from(declares);
        code += usize::from(!is_hit && (declares || is_statement(line)));
    }
    declarations >= 2 && code * 2 > lines
}

/// Without the number that `cat -n` and agents' file readers put in front.
fn without_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(['\t', '→']).filter(|_| rest.len() < line.trim_start().len()).unwrap_or(line)
}

fn is_declaration(line: &str) -> bool {
    const OPENERS: [&str; 28] = [
        "def ",
        "async ",
        "class ",
        "fn ",
        "pub ",
        "pub(",
        "impl ",
        "impl<",
        "struct ",
        "enum ",
        "trait ",
        "mod ",
        "use ",
        "func ",
        "function ",
        "export ",
        "import ",
        "package ",
        "public ",
        "private ",
        "protected ",
        "static ",
        "interface ",
        "type ",
        "typedef ",
        "module ",
        "#include",
        "#define",
    ];
    OPENERS.iter().any(|opener| line.starts_with(opener))
        || (line.starts_with("from ") && line.contains(" import "))
        || (line.starts_with("const ") && line.contains(" = "))
}

fn is_statement(line: &str) -> bool {
    const OPENERS: [&str; 9] = ["return", "if ", "for ", "while ", "else", "try", "raise ", "@", "#["];
    let is_data = line.starts_with('"') && line.contains("\": ");
    !is_data
        && (line.ends_with([';', '{', '}', '(', '[', ']', ','])
            || line == "end"
            || line.contains(" = ")
            || line.contains(" := ")
            || (line.ends_with(')') && !line.contains(" ("))
            || line == ")"
            || OPENERS.iter().any(|opener| line.starts_with(opener)))
}
