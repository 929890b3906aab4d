//! What can be typed at a position, and which call is being typed.

use tree_sitter::Node;

use super::add_import::{self, Addition};
use super::describe::word_at;
use super::navigation::{self, Confidence, Target, VisibleName};
use super::symbols;
use crate::db::{self, File, SymbolRef};
use crate::syntax::{Kind, Symbol};
use crate::text::Span;
use crate::workspace::{Document, Snapshot};

/// A shorter start matches too much of a workspace to help.
const MIN_WORKSPACE_PREFIX: usize = 2;
const MAX_WORKSPACE_NAMES: usize = 50;

/// How far back the opening of a call is looked for.
const MAX_CALL_BYTES: usize = 8 << 10;

pub struct Completions {
    /// What has been typed of the name.
    pub typed: Span,
    /// The best first. One that is not in scope yet comes with its import.
    pub names: Vec<(VisibleName, Option<Addition>)>,
    /// Typing on may bring up names that are not listed.
    pub is_incomplete: bool,
}

pub struct Call {
    /// One for each overload.
    pub signatures: Vec<Signature>,
    pub argument: usize,
    /// The name before an `=` in the argument.
    pub keyword: Option<String>,
}

pub struct Signature {
    pub symbol: SymbolRef,
    pub label: String,
    pub parameters: Vec<String>,
}

fn is_prose(node: Node) -> bool {
    node.kind().contains("comment") || (node.kind().contains("string") && node.is_named())
}

pub fn complete(snapshot: &Snapshot, document: &Document, offset: u32) -> Option<Completions> {
    let (db, view, file) = (snapshot.db(), snapshot.view(), document.file?);
    let (parsed, at) = (db::parsed(db, view, file)?, offset as usize);
    let before = parsed.tree.root_node().descendant_for_byte_range(at.saturating_sub(1), at)?;
    if is_prose(before) || before.parent().is_some_and(|parent| parent.kind().contains("comment")) {
        return None;
    }
    let typed = Span { start: word_at(&document.text, offset).start, end: offset };
    let (prefix, lead) = (document.text.slice(typed), &document.text[..typed.start as usize]);
    let follows_receiver =
        (lead.ends_with('.') && !lead.ends_with("..")) || lead.ends_with("->") || lead.ends_with("::");
    let members = match follows_receiver {
        true => Some(navigation::members_of_receiver_at(db, view, file, offset)?),
        false => navigation::importable_at(db, view, file, offset),
    };
    if let Some(members) = members {
        return Some(Completions {
            typed,
            names: members.into_iter().map(|name| (name, None)).collect(),
            is_incomplete: false,
        });
    }
    let mut visible = navigation::names_in_scope_at(db, view, file, offset);
    visible.retain(|name| name.target.is_none_or(|target| target.file != file || target.span.start != typed.start));
    let mut names: Vec<_> = visible.into_iter().map(|name| (name, None)).collect();
    if prefix.len() >= MIN_WORKSPACE_PREFIX {
        let wanted = symbols::SymbolPath::named(prefix);
        let found = symbols::search_in_code(snapshot, &wanted, super::name_match::Fit::Prefix, &|path| {
            add_import::is_kin(document, path)
        });
        let importable = found.into_iter().filter_map(|(found, _)| {
            let Symbol { name, kind, .. } = symbols::symbol(snapshot, found);
            if names.iter().any(|(visible, _)| visible.name == *name) {
                return None;
            }
            let addition = add_import::of(snapshot, document, found)?;
            let target = Some(Target::of_symbol(db, view, found));
            Some((VisibleName { name: name.clone(), kind: *kind, target, is_local: false }, Some(addition)))
        });
        let importable: Vec<_> = importable.take(MAX_WORKSPACE_NAMES).collect();
        names.extend(importable);
    }
    Some(Completions { typed, names, is_incomplete: true })
}

pub fn call_at(snapshot: &Snapshot, document: &Document, offset: u32) -> Option<Call> {
    let (text, file) = (&document.text, document.file?);
    let parsed = db::parsed(snapshot.db(), snapshot.view(), file)?;
    let is_token = |at: usize| {
        parsed
            .tree
            .root_node()
            .descendant_for_byte_range(at, at + 1)
            .is_some_and(|node| !node.is_named() || node.is_error())
    };
    let marks = text.as_bytes()[..offset as usize].iter().enumerate().rev().take(MAX_CALL_BYTES);
    let (mut depth, mut commas) = (0, Vec::new());
    for (at, &mark) in marks.filter(|&(at, mark)| b"()[]{},;".contains(mark) && is_token(at)) {
        match (mark, depth) {
            (b')' | b']' | b'}', _) => depth += 1,
            (b'(' | b'[' | b'{', 1..) => depth -= 1,
            (b',', 0) => commas.push(at),
            (b';', 0) => return None,
            (b'(', _) if let Some(signatures) = signatures_before(snapshot, document, file, at) => {
                let argument = &text[commas.first().unwrap_or(&at) + 1..offset as usize];
                let keyword = argument.split_once('=').filter(|(_, value)| !value.starts_with(['=', '>']));
                return Some(Call {
                    signatures,
                    argument: commas.len(),
                    keyword: keyword.map(|(name, _)| name.trim().into()),
                });
            }
            // An inner call of an outside function must not pass for an argument of the outer one.
            (b'(', _) if text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_') => return None,
            (b'(' | b'[' | b'{', _) => commas.clear(),
            _ => {}
        }
    }
    None
}

fn signatures_before(snapshot: &Snapshot, document: &Document, file: File, opening: usize) -> Option<Vec<Signature>> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let lead = document.text[..opening].trim_end_matches([' ', '!']);
    let lead = if lead.ends_with('>') { lead[..lead.rfind('<')?].trim_end_matches(':') } else { lead };
    let name = word_at(lead, lead.len() as u32);
    let (spelled, lead) = (document.text.slice(name), &lead[..name.start as usize]);
    if spelled.is_empty() || document.facts.symbols.iter().any(|symbol| symbol.name_span == name) {
        return None;
    }
    let mut targets = navigation::definitions_at(db, view, file, name.start);
    targets.retain(|target| target.confidence > Confidence::Possible);
    if targets.is_empty() {
        // A call that is not closed yet may not have been parsed as one.
        let named = |visible: Vec<VisibleName>| visible.into_iter().find(|it| it.name == spelled)?.target;
        let has_receiver = lead.ends_with('.') || lead.ends_with("->") || lead.ends_with("::");
        match navigation::members_of_receiver_at(db, view, file, name.end) {
            Some(members) if !members.is_empty() => targets.extend(named(members)),
            _ if !has_receiver => targets.extend(named(navigation::names_in_scope_at(db, view, file, name.start))),
            // The open bracket has swallowed the receiver too, and the name is all that is left to go by.
            _ if !document.facts.errors.is_empty() => {
                let namesakes = navigation::possible_targets(db, view, file, spelled);
                targets.extend(namesakes.first().filter(|nearest| namesakes.len() == 1 || nearest.file == file));
            }
            _ => {}
        }
    }
    let SymbolRef { file: home, id } = targets.first()?.symbol_ref()?;
    let (facts, text) = (snapshot.facts(home), snapshot.text(home));
    let called = facts.symbol(id);
    let is_overload = |other: &Symbol| match called.kind.is_type() {
        true => other.parent == Some(id) && other.kind == Kind::Constructor,
        false => {
            other.kind.is_callable()
                && (&other.name, other.parent, &other.owner) == (&called.name, called.parent, &called.owner)
        }
    };
    let signature = |(id, symbol): (u32, &Symbol)| {
        let label = symbols::signature(&text, symbol);
        let after_name =
            crate::text::words::occurrences(&label, &symbol.name).next().map_or(0, |at| at + symbol.name.len());
        let mut parameters = parameters(&label[after_name..]);
        let takes_receiver = parameters.first().is_some_and(|first| {
            let name = first.split(':').next().unwrap_or_default().rsplit([' ', '&']).next();
            matches!(name, Some("self" | "cls" | "this"))
        });
        parameters.drain(..usize::from(takes_receiver && !lead.ends_with("::")));
        Signature { symbol: SymbolRef { file: home, id }, label, parameters }
    };
    let signatures: Vec<Signature> =
        facts.definitions().filter(|(_, other)| is_overload(other)).map(signature).collect();
    (!signatures.is_empty()).then_some(signatures)
}

/// The pieces between the commas of the first parentheses that are outside any other bracket.
fn parameters(signature: &str) -> Vec<String> {
    let (mut found, mut depth, mut start, mut quote) = (Vec::new(), 0usize, None, None);
    for (at, character) in signature.char_indices() {
        let is_lifetime = character == '\'' && signature[..at].trim_end().ends_with(['&', '<', '+', ',', ':']);
        match (character, start) {
            _ if quote.is_some() => quote = quote.filter(|&open| open != character),
            ('"' | '\'', _) if !is_lifetime => quote = Some(character),
            ('>', _) if signature[..at].ends_with(['-', '=']) => {}
            ('(', None) if depth == 0 => start = Some(at + 1),
            (',' | ')', Some(from)) if depth == 0 => {
                found.push(signature[from..at].trim().to_owned());
                start = Some(at + 1);
                if character == ')' {
                    break;
                }
            }
            ('(' | '[' | '{' | '<', _) => depth += 1,
            (')' | ']' | '}' | '>', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    // Python's `*` and `/` take no argument.
    found.retain(|parameter| !matches!(parameter.as_str(), "" | "*" | "/" | "void"));
    found
}
