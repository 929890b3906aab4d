//! The strings that surely name a file or a module, though they stand in no import.

use crate::text::{Span, words};

const MOCKERS: &[&str] = &["vi", "jest"];
const MOCKING: &[&str] = &[
    "mock",
    "doMock",
    "unmock",
    "doUnmock",
    "dontMock",
    "setMock",
    "importActual",
    "importMock",
    "requireActual",
    "requireMock",
    "createMockFromModule",
    "unstable_mockModule",
];
const PYTHON_LOADERS: &[&str] = &["patch", "patch.dict", "patch.multiple", "import_module", "monkeypatch.setattr"];

/// The string, with its quotes, that is the first argument of a call whose name ends at `end`.
fn first_argument(text: &str, end: usize) -> Option<Span> {
    let rest = &text[end..];
    let type_arguments = rest.strip_prefix('<').and_then(|_| rest.lines().next()?.find(">("));
    let string = rest[type_arguments.map_or(0, |at| at + 1)..].strip_prefix('(')?.trim_start();
    let quote = string.chars().next().filter(|it| "\"'`".contains(*it))?;
    let length =
        string[1..].find([quote, '\n', '$', '\\']).filter(|&at| at > 0 && string[1 + at..].starts_with(quote))?;
    let start = text.len() - string.len();
    string[length + 2..].trim_start().starts_with([',', ')']).then(|| Span::from(start..start + length + 2))
}

fn first_arguments<'a>(text: &'a str, callee: &'a str) -> impl Iterator<Item = Span> + 'a {
    words::occurrences(text, callee).filter_map(move |at| first_argument(text, at + callee.len()))
}

fn unquoted(span: Span) -> Span {
    Span { start: span.start + 1, end: span.end - 1 }
}

/// What JavaScript mocks, resolves, or finds beside its file, with the quotes.
pub fn loaded_by_script(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = first_arguments(text, "require.resolve").collect();
    for (at, mocker) in MOCKERS.iter().flat_map(|it| words::occurrences(text, it).map(move |at| (at, it))) {
        let Some(rest) = text[at + mocker.len()..].strip_prefix('.') else { continue };
        let method = words::words(rest).next().filter(|it| rest.starts_with(it) && MOCKING.contains(it));
        found.extend(method.and_then(|method| first_argument(text, text.len() - rest.len() + method.len())));
    }
    // A URL of a folder most often means whichever the file lies in.
    let is_file_beside = |span: &Span| {
        let base = text[span.end as usize..].trim_start().trim_start_matches(',').trim_start();
        let name = text[unquoted(*span).range()].rsplit('/').next().unwrap_or_default();
        base.starts_with("import.meta.url") && name.trim_matches('.').contains('.')
    };
    found.extend(first_arguments(text, "new URL").filter(is_file_beside));
    found
}

pub fn included_by_rust(text: &str) -> Vec<Span> {
    let paths = ["include!", "include_str!", "include_bytes!"].into_iter().flat_map(|it| first_arguments(text, it));
    paths.map(unquoted).filter(|span| !text[span.range()].starts_with('/')).collect()
}

/// The dotted names that Python patches or imports at run time.
pub fn loaded_by_python(text: &str) -> Vec<Span> {
    // An HTTP client has a `patch` too.
    let is_of_client = |span: &Span| {
        let receiver = text[..span.start as usize].trim_end().strip_suffix(".patch(");
        receiver.is_some_and(|it| !it.ends_with("mock") && !it.ends_with("mocker"))
    };
    PYTHON_LOADERS
        .iter()
        .flat_map(|it| first_arguments(text, it))
        .filter(|it| !is_of_client(it))
        .map(unquoted)
        .collect()
}
