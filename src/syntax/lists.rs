//! The parameters or arguments that follow a name, from the shape of a tree, so that strings and comments need no rules.

use tree_sitter::{Node, Tree};

use super::{Language, embedded, parse};
use crate::text::Span;

const FUNCTIONS: [&str; 4] = ["arrow_function", "function_expression", "generator_function", "function_type"];

#[derive(Clone, Copy, PartialEq)]
pub enum Enclosure {
    Parentheses,
    /// The one parameter of `a => b`.
    Bare,
    /// In `f(a for a in b)`, the call's parentheses are also those of its argument.
    Shared,
    /// Parentheses in a `#define`, which a line break would end.
    Directive,
}

pub struct List {
    /// What stands between the parentheses.
    pub inside: Span,
    /// In a Rust macro, a comma between `<>` or `||` also ends one.
    pub items: Vec<Span>,
    /// Where a comma after the last item ends.
    pub last_comma: Option<u32>,
    /// The end of the last item's comma, and of the comments that share its line.
    pub tail: u32,
    pub enclosure: Enclosure,
    /// It belongs to a type, and so cannot hold a default.
    pub is_of_type: bool,
}

/// The lists of one text. It is parsed in this process, which is safe only for a text that a worker has parsed.
pub struct Lists {
    language: Language,
    text: String,
    tree: Tree,
    hidden: Vec<Span>,
}

impl Lists {
    pub fn new(language: Language, text: &str) -> Option<Lists> {
        let code = embedded::code_of(language, text);
        let (language, text) = (language.of_code(), code.as_ref().map_or(text, |code| code.text()));
        let parsed = parse(language, text, None, &|| false)?;
        Some(Lists { language, text: text.to_owned(), tree: parsed.tree, hidden: parsed.hidden })
    }

    /// Unless the name is known to be called or declared, `<` and a line break may start something else.
    pub fn after(&self, name: Span, is_known: bool) -> Option<List> {
        self.opened_at(self.opening(name.end as usize, is_known)?)
    }

    /// Whether it stands outside strings and comments.
    pub fn is_code(&self, word: Span) -> bool {
        self.node_at(word).is_some_and(|it| it.kind().ends_with("identifier") || it.kind() == "preproc_arg")
    }

    /// The lists of the type and the value of a JavaScript variable or property. `None` for one that is no function.
    pub fn of_variable(&self, name: Span) -> Vec<Option<List>> {
        let holder = self.node_at(name).and_then(|name| name.parent());
        let holder = holder.and_then(|it| if it.kind() == "member_expression" { it.parent() } else { Some(it) });
        let parts = ["type", "value", "right"].into_iter().filter_map(|field| holder?.child_by_field_name(field));
        parts.map(|part| self.of_function(part)).collect()
    }

    fn of_function(&self, part: Node) -> Option<List> {
        let function = if part.kind() == "type_annotation" { part.named_child(0)? } else { part };
        if !FUNCTIONS.contains(&function.kind()) {
            return None;
        }
        if let Some(only) = function.child_by_field_name("parameter") {
            let inside = Span::from(only.byte_range());
            let (items, enclosure) = (vec![inside], Enclosure::Bare);
            return Some(List { inside, items, last_comma: None, tail: inside.end, enclosure, is_of_type: false });
        }
        let list = self.opened_at(function.child_by_field_name("parameters")?.start_byte())?;
        Some(List { is_of_type: function.kind() == "function_type", ..list })
    }

    fn node_at(&self, span: Span) -> Option<Node<'_>> {
        self.tree.root_node().descendant_for_byte_range(span.start as usize, span.end as usize)
    }

    /// Passes over type arguments, and the marks of what is optional.
    fn opening(&self, mut at: usize, is_known: bool) -> Option<usize> {
        let applies_brackets = matches!(self.language.name(), "go" | "python");
        loop {
            let rest = self.text.get(at..)?;
            at += match rest.as_bytes() {
                [b'(', ..] => return Some(at),
                [b' ', ..] => 1,
                [b'/', b'*', ..] => rest.find("*/")? + 2,
                [b':', b':', b'<', ..] => 2 + bracketed(&rest[2..], b'<', b'>')?,
                [b'[', ..] if applies_brackets => bracketed(rest, b'[', b']')?,
                [b'<', ..] if is_known => bracketed(rest, b'<', b'>')?,
                [b'?', b'.', ..] if is_known => 2,
                [b'\t' | b'\r' | b'\n' | b'?' | b'!', ..] if is_known => 1,
                _ => return None,
            };
        }
    }

    fn opened_at(&self, at: usize) -> Option<List> {
        let open = self.node_at(Span::from(at..at + 1))?;
        if open.kind() != "preproc_arg" {
            return self.read(open);
        }
        // The body of a `#define` is one token, so its call is parsed alone. Blanks keep the offsets.
        let head = "int x=f";
        let code =
            [head, &" ".repeat(at.checked_sub(head.len())?), self.text.get(at..open.end_byte())?, "\n;"].concat();
        let alone = Lists::new(self.language, &code)?;
        let list = alone.read(alone.node_at(Span::from(at..at + 1))?)?;
        Some(List { enclosure: Enclosure::Directive, ..list })
    }

    fn read(&self, open: Node) -> Option<List> {
        let holder = open.parent().filter(|it| open.kind() == "(" && !it.is_error())?;
        let mut parts = Vec::new();
        for child in holder.children(&mut holder.walk()).filter(|it| it.start_byte() >= open.end_byte()) {
            // Go's `a, b int` is one node.
            if child.kind() == "parameter_declaration" && self.language.name() == "go" {
                parts.extend(child.children(&mut child.walk()));
            } else {
                parts.push(child);
            }
        }
        let count = parts.iter().position(|it| it.kind() == ")" && !it.is_missing())?;
        let inside = Span::from(open.end_byte()..parts[count].start_byte());
        let enclosure =
            if holder.kind() == "generator_expression" { Enclosure::Shared } else { Enclosure::Parentheses };
        let mut list =
            List { inside, items: Vec::new(), last_comma: None, tail: inside.start, enclosure, is_of_type: false };
        let parts = parts[..count].iter().map(|it| (Span::from(it.byte_range()), it.kind()));
        let hidden = self.hidden.iter().filter(|it| inside.covers(**it)).map(|&it| (it, "hidden"));
        let mut parts: Vec<(Span, &str)> = parts.chain(hidden).collect();
        parts.sort();
        for (span, kind) in parts {
            let written = self.text.get(span.range())?.trim_end();
            let end = (span.start + written.len() as u32).max(list.tail);
            let is_beside = !self.text.get(list.tail as usize..span.start as usize).unwrap_or("").contains('\n');
            let is_comment = kind.contains("comment");
            match list.items.last_mut().filter(|_| list.last_comma.is_none()) {
                _ if is_comment && !is_beside || written.is_empty() || kind == "line_continuation" => continue,
                Some(item) if is_comment && written.starts_with("/*") => item.end = end,
                _ if is_comment => {}
                _ if kind == "," => list.last_comma = Some(end),
                Some(item) => item.end = end,
                None => {
                    list.items.push(Span { start: span.start, end });
                    list.last_comma = None;
                }
            }
            list.tail = end;
        }
        Some(list)
    }
}

/// The length of what the first bracket encloses, with both brackets.
fn bracketed(text: &str, open: u8, close: u8) -> Option<usize> {
    let (mut depth, mut previous) = (0_usize, 0);
    let last = text.bytes().position(|byte| {
        let is_arrow = byte == b'>' && matches!(previous, b'-' | b'=');
        depth = (depth + usize::from(byte == open)).saturating_sub(usize::from(byte == close && !is_arrow));
        previous = byte;
        depth == 0
    })?;
    Some(last + 1)
}
