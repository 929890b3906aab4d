//! The programs that a command line runs, seen through wrappers. This only picks rules: what runs is never changed.

/// Words that run the rest of their command. The longest that fits comes first.
const WRAPPERS: [&str; 31] = [
    "uv run",
    "uv tool run",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "pipx run",
    "conda run",
    "pixi run",
    "bundle exec",
    "npm exec",
    "pnpm exec",
    "pnpm dlx",
    "yarn exec",
    "yarn dlx",
    "mise exec",
    "uvx",
    "npx",
    "bunx",
    "sudo",
    "env",
    "time",
    "nice",
    "timeout",
    "nohup",
    "command",
    "exec",
    "xargs",
    "stdbuf",
    "xvfb-run",
    "python",
];
/// A program may be given to these in place of one of their own subcommands.
const SCRIPT_RUNNERS: [&str; 3] = ["pnpm", "yarn", "bun"];
const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];
/// Options whose value could be mistaken for a program or a subcommand.
const TAKE_A_VALUE: [&str; 19] = [
    "-C",
    "-c",
    "-n",
    "-u",
    "-p",
    "-f",
    "-R",
    "-W",
    "-X",
    "--with",
    "--python",
    "--project",
    "--directory",
    "--package",
    "--group",
    "--extra",
    "--filter",
    "--prefix",
    "--namespace",
];
const MAX_BYTES: usize = 4096;

/// Each simple command as its program's name and its arguments, without options.
pub fn programs(line: &str) -> Vec<Vec<String>> {
    let mut found = Vec::new();
    for words in simple_commands(crate::text::prefix(line, MAX_BYTES)) {
        let name = words.first().map_or("", |first| program_name(first));
        if let Some(script) = words.get(2).filter(|_| SHELLS.contains(&name) && words[1].ends_with('c')) {
            found.extend(programs(script));
            continue;
        }
        let bare = unwrapped(operands(&words));
        if bare.first().is_some_and(|name| SCRIPT_RUNNERS.contains(&name.as_str())) {
            found.push(bare[1..].to_vec());
        }
        found.push(bare);
    }
    found
}

/// Whether `words` open with the words of `name`, such as `git status`.
pub fn is(words: &[String], name: &str) -> bool {
    name.split(' ').enumerate().all(|(at, word)| words.get(at).is_some_and(|given| given == word))
}

fn simple_commands(line: &str) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    let (mut start, mut quote, mut is_escaped) = (0, None, false);
    for (at, c) in line.char_indices().chain([(line.len(), ';')]) {
        match (c, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', None | Some('"')) => is_escaped = true,
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(open)) if c == open => quote = None,
            (';' | '&' | '|' | '\n' | '(' | ')', None) => {
                commands.extend(shlex::split(&line[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    commands
}

fn operands(words: &[String]) -> Vec<String> {
    let is_value = |at: usize| at > 0 && TAKE_A_VALUE.contains(&words[at - 1].as_str());
    let is_operand =
        |word: &str| !word.starts_with(|c: char| "-+".contains(c) || c.is_ascii_digit()) && !word.contains('=');
    (0..words.len()).filter(|&at| is_operand(&words[at]) && !is_value(at)).map(|at| words[at].clone()).collect()
}

fn unwrapped(mut words: Vec<String>) -> Vec<String> {
    while let Some(first) = words.first_mut() {
        *first = program_name(first).to_owned();
        let Some(wrapper) = WRAPPERS.iter().find(|wrapper| is(&words, wrapper)) else { break };
        words.drain(..wrapper.split(' ').count());
    }
    words
}

/// `pytest` for `.venv/bin/pytest`, `python` for `python3.12`, `gcc` for `gcc-13`, `jest` for `jest@29`.
fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = name.split('@').next().unwrap_or(name);
    name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_through_wrappers() {
        for (line, name) in [
            ("uv run --with rich pytest -x", "pytest"),
            ("cd 'a b' && CI=1 npx --yes jest@29 2>&1 | tail", "jest"),
            ("python3.12 -m pip install x", "pip install"),
            ("timeout 60 .venv/bin/mypy .", "mypy"),
            ("git -C api --no-pager status", "git status"),
            ("bash -lc 'cargo +nightly test'", "cargo test"),
            ("pnpm vitest run", "vitest"),
        ] {
            assert!(programs(line).iter().any(|words| is(words, name)), "{line}");
        }
        assert!(!programs("echo 'x && pytest'").iter().any(|words| is(words, "pytest")));
    }
}
