//! Syntax errors, found by visiting only the nodes that hold one.

use tree_sitter::Tree;

use crate::syntax::SyntaxError;
use crate::text::prefix;

const MAX_ERRORS: usize = 100;

pub fn collect(tree: &Tree, text: &str) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    let mut cursor = tree.walk();
    while errors.len() < MAX_ERRORS {
        let node = cursor.node();
        let span = node.byte_range().into();
        if node.is_missing() {
            errors.push(SyntaxError { span, message: format!("missing `{}`", node.kind()) });
        } else if node.is_error() {
            let start = prefix(text.get(node.byte_range()).unwrap_or_default(), 40);
            let message = format!("unexpected `{}`", start.lines().next().unwrap_or_default().trim());
            errors.push(SyntaxError { span, message });
        } else if node.has_error() {
            if cursor.goto_first_child() {
                // A missing token can be hidden, and then only its parent shows it.
                if !node.children(&mut node.walk()).any(|child| child.has_error()) {
                    errors.push(SyntaxError { span, message: format!("incomplete {}", node.kind().replace('_', " ")) });
                }
                continue;
            }
            errors.push(SyntaxError { span, message: "invalid syntax".into() });
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return errors;
            }
        }
    }
    errors
}
