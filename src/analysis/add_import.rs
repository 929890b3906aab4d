//! The import that makes a symbol of the workspace usable in a document, and where it goes.

use super::symbols;
use crate::base::path::RelPath;
use crate::db::{self, SymbolRef};
use crate::syntax::{Kind, Language, Visibility};
use crate::workspace::{Document, Snapshot};

#[derive(Clone, Debug)]
pub struct Addition {
    pub offset: u32,
    /// With its line ending.
    pub text: String,
    /// The name as the document must then write it, which in Go includes the package.
    pub written: String,
}

fn family(language: Language) -> &'static str {
    match language.name() {
        "tsx" | "typescript" => "javascript",
        name => name,
    }
}

/// Whether `document` could import from a file at `path`.
pub fn is_kin(document: &Document, path: &RelPath) -> bool {
    *path != document.path && document.language.map(family) == Language::of_path(path).map(family)
}

/// `None` for a symbol that cannot be imported there, or needs no import.
pub fn of(snapshot: &Snapshot, document: &Document, found: SymbolRef) -> Option<Addition> {
    let (symbol, path, text) = (symbols::symbol(snapshot, found), snapshot.path(found.file), snapshot.text(found.file));
    let is_offered = symbol.parent.is_none() && symbol.owner.is_none() && symbol.visibility != Visibility::Private;
    if !is_offered || symbol.is_test || !is_kin(document, path) {
        return None;
    }
    let (name, is_beside) = (&symbol.name, path.parent() == document.path.parent());
    let package = || text.lines().find_map(|line| line.strip_prefix("package ")?.split([';', ' ']).next());
    let mut written = name.clone();
    let statement = match family(document.language?) {
        "c" if path.extension() == Some("h") => {
            format!("#include \"{}\"", relative(&document.path, path).trim_start_matches("./"))
        }
        "go" if !is_beside && symbol.visibility == Visibility::Public && !path.ends_with("_test.go") => {
            written = format!("{}.{name}", package().filter(|&package| package != "main")?);
            let (manifest, below) = manifest(snapshot, &path.parent()?, "go.mod")?;
            let module = snapshot.text(snapshot.file(&manifest)?);
            let module = module.lines().find_map(|line| line.strip_prefix("module "))?.trim();
            let quoted = format!("\"{}\"", format!("{module}/{below}").trim_end_matches('/'));
            if document.text.contains(&quoted) {
                return Some(Addition { offset: 0, text: String::new(), written });
            }
            format!("import {quoted}")
        }
        "java" if !is_beside && symbol.visibility == Visibility::Public => format!("import {}.{name};", package()?),
        "javascript" if symbol.visibility == Visibility::Public => {
            node_import(document, path, name, text.slice(symbol.span).starts_with("export default"))
        }
        "python" => format!("from {} import {name}", python_module(snapshot, path, is_beside)),
        "rust" if symbol.kind != Kind::Macro => {
            format!("use {}::{name};", rust_module(snapshot, &document.path, path)?)
        }
        _ => return None,
    };
    let offset = end_of_imports(snapshot, document)?;
    let ending = if document.text.line_range(1, 1).ends_with("\r\n") { "\r\n" } else { "\n" };
    let lead = if offset == 0 || document.text[..offset as usize].ends_with('\n') { "" } else { ending };
    Some(Addition { offset, text: format!("{lead}{statement}{ending}"), written })
}

/// After the leading imports, or else after what must come first in the file.
fn end_of_imports(snapshot: &Snapshot, document: &Document) -> Option<u32> {
    let (parsed, text) = (db::parsed(snapshot.db(), snapshot.view(), document.file?)?, &document.text);
    let (root, mut offset) = (parsed.tree.root_node(), 0);
    for node in root.named_children(&mut root.walk()) {
        let (span, kind) = (crate::text::Span::from(node.byte_range()), node.kind());
        let is_import = !text.slice(span).starts_with("#if")
            && !kind.contains("function")
            && !kind.contains("class")
            && node.child_by_field_name("body").is_none()
            && document.facts.imports.iter().any(|import| span.covers(import.statement))
            && !kind.contains("comment");
        let is_opening =
            ["#!", "//!", "\"", "'", "r\"", "package ", "#pragma"].iter().any(|it| text.slice(span).starts_with(it));
        if is_import || is_opening || kind.contains("import") {
            offset = text.line_start(symbols::lines_of(text, span).1 + 1);
        } else if !kind.contains("comment") && kind != "attribute_item" {
            break;
        }
    }
    Some(offset)
}

/// `./b.ts` or `../lib/b.ts`.
fn relative(from: &RelPath, to: &RelPath) -> String {
    let folder = from.parent().unwrap_or_default();
    let folders: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let shared = folders.iter().zip(to.split('/')).take_while(|(ours, theirs)| *ours == theirs).count();
    let up = if shared == folders.len() { "./".into() } else { "../".repeat(folders.len() - shared) };
    up + &to.split('/').skip(shared).collect::<Vec<_>>().join("/")
}

/// The nearest file called `name` in `folder` or above, and the way from there down to `folder`.
fn manifest(snapshot: &Snapshot, folder: &RelPath, name: &str) -> Option<(RelPath, String)> {
    std::iter::successors(Some(folder.clone()), RelPath::parent).find_map(|above| {
        let manifest = above.join(name).filter(|path| snapshot.file(path).is_some())?;
        Some((manifest, folder[above.len()..].trim_start_matches('/').to_owned()))
    })
}

/// In the style of the document's other imports.
fn node_import(document: &Document, path: &RelPath, name: &str, is_default: bool) -> String {
    let (imports, module) = (&document.facts.imports, relative(&document.path, path));
    let (stem, extension) = module.rsplit_once('.').unwrap_or((&module, ""));
    let stem = stem.trim_end_matches(".d");
    let sample = imports.iter().map(|import| document.text.slice(import.statement)).find(|it| !it.is_empty());
    let sample = sample.unwrap_or_default();
    let is_required = sample.contains("require(");
    let names_extensions = match imports.iter().find(|import| import.module.starts_with('.')) {
        Some(import) => {
            import.module.ends_with("js") && import.module.rsplit('/').next().is_some_and(|last| last.contains('.'))
        }
        None => !is_required && extension.ends_with("js"),
    };
    let module = match names_extensions {
        true => format!("{stem}.{}", extension.replace("ts", "js").trim_end_matches('x')),
        false => stem.trim_end_matches("/index").to_owned(),
    };
    let quote = if sample.contains('\'') { '\'' } else { '"' };
    let bound = if is_default { name.to_owned() } else { format!("{{ {name} }}") };
    match is_required {
        true => format!("const {bound} = require({quote}{module}{quote});"),
        false => format!("import {bound} from {quote}{module}{quote};"),
    }
}

fn python_module(snapshot: &Snapshot, path: &RelPath, is_beside: bool) -> String {
    let is_package = |folder: &RelPath| folder.join("__init__.py").is_some_and(|path| snapshot.file(&path).is_some());
    let folder = path.parent().unwrap_or_default();
    let top = std::iter::successors(Some(folder.clone()), RelPath::parent).filter(is_package).last();
    let below = match top.and_then(|top| top.parent()).or(is_beside.then_some(folder)) {
        Some(base) => path[base.len()..].trim_start_matches('/'),
        None => path.trim_start_matches("src/"),
    };
    below.rsplit_once('.').map_or(below, |(stem, _)| stem).trim_end_matches("/__init__").replace('/', ".")
}

fn rust_module(snapshot: &Snapshot, from: &RelPath, path: &RelPath) -> Option<String> {
    let (cargo, below) = manifest(snapshot, path, "Cargo.toml")?;
    let is_own = manifest(snapshot, from, "Cargo.toml")
        .is_some_and(|(own, from)| own == cargo && from.starts_with("src/") && !from.starts_with("src/bin/"));
    let top = if is_own {
        "crate".to_owned()
    } else {
        let table: toml::Table = snapshot.text(snapshot.file(&cargo)?).parse().ok()?;
        table.get("package")?.get("name")?.as_str()?.replace('-', "_")
    };
    let below = below.strip_prefix("src/")?.strip_suffix(".rs")?.trim_end_matches("/mod");
    Some(if matches!(below, "lib" | "main") { top } else { format!("{top}::{}", below.replace('/', "::")) })
}
