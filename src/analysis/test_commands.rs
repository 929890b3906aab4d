//! The commands that run just some tests, in each language's usual runner.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::path::RelPath;
use crate::db::{self, Db, File, View};
use crate::syntax::SymbolId;

/// A test function, or a whole test file where the tests have no names of their own, as in `it("…", …)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub file: File,
    pub symbol: Option<SymbolId>,
}

/// A command line up to its selectors, and how those are joined onto it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Runner {
    start: String,
    joining: Joining,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Joining {
    Words,
    EachAfter(&'static str),
    Commas(&'static str),
    GoRun,
}

fn quoted(word: &str) -> String {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./:=,".contains(&byte));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}

/// To be run from the root. A language with no usual runner, such as C, gets none.
pub fn commands(db: &dyn Db, view: View, tests: &[Test]) -> Vec<String> {
    let mut selectors: BTreeMap<Runner, BTreeSet<String>> = BTreeMap::new();
    for (runner, selector) in tests.iter().filter_map(|&test| select(db, view, test)) {
        selectors.entry(runner).or_default().extend(selector);
    }
    let command = |(Runner { start, joining }, selectors): (Runner, BTreeSet<String>)| {
        let selectors: Vec<String> = selectors.into_iter().collect();
        let words = match joining {
            _ if selectors.is_empty() => Vec::new(),
            Joining::Words => selectors,
            Joining::EachAfter(flag) => selectors.into_iter().flat_map(|it| [flag.into(), it]).collect(),
            Joining::Commas(flag) => vec![format!("{flag}{}", selectors.join(","))],
            Joining::GoRun => vec!["-run".into(), format!("^({})$", selectors.join("|"))],
        };
        words.iter().fold(start, |line, word| format!("{line} {}", quoted(word)))
    };
    selectors.into_iter().map(command).collect()
}

fn select(db: &dyn Db, view: View, test: Test) -> Option<(Runner, Option<String>)> {
    let (path, facts) = (test.file.path(db), db::facts(db, view, test.file));
    let name = test.symbol.map(|id| facts.qualified_name(id));
    // The nearest folder above the test that holds `manifest`.
    let nearest = |manifest: &str| {
        std::iter::successors(path.parent(), RelPath::parent)
            .find_map(|folder| Some((db::file_at(db, view, &folder.join(manifest)?)?, folder)))
    };
    let below = |folder: &RelPath| path[folder.len()..].trim_start_matches('/').to_owned();
    let in_folder = |folder: &RelPath, line: &str| {
        if folder.is_empty() { line.into() } else { format!("cd {} && {line}", quoted(folder)) }
    };
    let (start, joining, selector) = match db::language(db, view, test.file)?.name() {
        "python" => {
            let selector = name.map_or(path.to_string(), |name| format!("{path}::{}", name.replace('.', "::")));
            ("pytest".into(), Joining::Words, Some(selector))
        }
        "go" => {
            let module = nearest("go.mod").map(|(_, folder)| folder).unwrap_or_default();
            let package = format!("./{}", below(&module).rsplit_once('/').map_or("", |(folder, _)| folder));
            // A method of a suite is run through a function that this does not know, so the package is.
            let function = name.filter(|name| !name.contains('.'));
            let joining = if function.is_some() { Joining::GoRun } else { Joining::Words };
            (in_folder(&module, &format!("go test {}", quoted(&package))), joining, function)
        }
        "rust" => {
            let package = nearest("Cargo.toml").map(|(_, folder)| folder).unwrap_or_default();
            let (target, module) = rust_target(&below(&package));
            let selector =
                module.into_iter().chain(name.map(|name| name.replace('.', "::"))).collect::<Vec<_>>().join("::");
            (
                in_folder(&package, &format!("cargo test {target}--")),
                Joining::Words,
                Some(selector).filter(|it| !it.is_empty()),
            )
        }
        "java" => {
            let class = path.file_name().trim_end_matches(".java");
            let (class, method) =
                name.as_deref().and_then(|name| name.rsplit_once('.')).map_or((class, None), |(a, b)| (a, Some(b)));
            let selector = |separator: &str| {
                [class.replace('.', "$"), method.map(|it| [separator, it].concat()).unwrap_or_default()].concat()
            };
            match nearest("build.gradle").or_else(|| nearest("build.gradle.kts")) {
                Some((_, folder)) => {
                    (in_folder(&folder, "gradle test"), Joining::EachAfter("--tests"), Some(selector(".")))
                }
                None => {
                    (in_folder(&nearest("pom.xml")?.1, "mvn test"), Joining::Commas("-Dtest="), Some(selector("#")))
                }
            }
        }
        "javascript" | "typescript" | "tsx" => {
            let (manifest, folder) = nearest("package.json").unzip();
            let root_manifest = db::file_at(db, view, &RelPath::default().join("package.json")?);
            let texts: Vec<_> =
                manifest.into_iter().chain(root_manifest).filter_map(|it| db::text(db, view, it)).collect();
            let runners = [("\"vitest", "npx vitest run"), ("\"jest", "npx jest"), ("\"mocha", "npx mocha")];
            let declared = texts.iter().find_map(|text| runners.iter().find(|(mark, _)| text.contains(mark)));
            let folder = folder.unwrap_or_default();
            (in_folder(&folder, declared.map_or("node --test", |(_, line)| line)), Joining::Words, Some(below(&folder)))
        }
        _ => return None,
    };
    Some((Runner { start, joining }, selector))
}

/// Cargo's flag for the target of a file in a package, and the file's module within that target.
fn rust_target(path: &str) -> (String, Vec<String>) {
    let parts: Vec<&str> = path.trim_end_matches(".rs").split('/').collect();
    let (target, module) = match parts.as_slice() {
        ["tests", name, module @ ..] => (format!("--test {} ", quoted(name)), module),
        ["src", "bin", name, module @ ..] => (format!("--bin {} ", quoted(name)), module),
        [_, module @ ..] => (String::new(), module),
        [] => (String::new(), &[][..]),
    };
    (target, module.iter().filter(|part| !["lib", "main", "mod"].contains(part)).map(|&part| part.into()).collect())
}
