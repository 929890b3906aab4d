//! What can be folded and selected, from the shape of a tree alone, so that no language needs rules for it.

use tree_sitter::{Node, Tree};

use crate::text::Span;

/// Editors and JSON parsers recurse along a chain of selections.
const MAX_SELECTIONS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    Imports,
}

/// Rows count from 0. The first stays in view, and the last is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub first: u32,
    pub last: u32,
    pub kind: FoldKind,
}

/// At most one fold for each first row, in order. `imports` are the first and last rows of the import statements.
pub fn folds(tree: &Tree, imports: &[(u32, u32)]) -> Vec<Fold> {
    let (mut folds, mut comments) = (Vec::new(), Vec::new());
    let mut cursor = tree.walk();
    // Where the last token ended, which is where the line that introduces an indented block ends.
    let mut previous_row = None;
    loop {
        let node = cursor.node();
        let (first, last) = rows(node);
        let is_comment = node.kind().ends_with("comment");
        if is_comment {
            comments.extend((previous_row != Some(first)).then_some((first, last)));
        } else if let Some((first, last)) = block_rows(node, previous_row) {
            folds.push(Fold { first, last, kind: FoldKind::Code });
        }
        if !is_comment && first < last && cursor.goto_first_child() {
            continue;
        }
        if !is_comment {
            previous_row = Some(last);
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                let runs = runs(imports, 2, FoldKind::Imports).into_iter().chain(runs(&comments, 1, FoldKind::Comment));
                let mut all: Vec<Fold> = runs.chain(folds).filter(|fold| fold.first < fold.last).collect();
                all.sort_by_key(|fold| (fold.first, u32::MAX - fold.last));
                all.dedup_by_key(|fold| fold.first);
                return all;
            }
        }
    }
}

fn rows(node: Node) -> (u32, u32) {
    let (start, end) = (node.start_position(), node.end_position());
    (start.row as u32, (end.row - usize::from(end.column == 0 && end.row > start.row)) as u32)
}

fn block_rows(node: Node, previous_row: Option<u32>) -> Option<(u32, u32)> {
    let (first, last) = rows(node);
    let closer = node.child(node.child_count().checked_sub(1)?)?;
    if matches!(closer.kind(), "}" | ")" | "]" | "#endif" | "jsx_closing_element") {
        // The line of the closing bracket may open the next block.
        Some((first, last.saturating_sub(1)))
    } else if node.kind() == "block" {
        Some((previous_row?, last))
    } else {
        (node.kind().contains("string") || node.kind().contains("case")).then_some((first, last))
    }
}

/// Joins the ranges that begin at most `gap` rows after the one before.
fn runs(rows: &[(u32, u32)], gap: u32, kind: FoldKind) -> Vec<Fold> {
    let chunks = rows.chunk_by(|before, after| after.0 <= before.1 + gap);
    chunks.map(|run| Fold { first: run[0].0, last: run[run.len() - 1].1, kind }).collect()
}

/// Ever larger pieces around `offset`.
pub fn selections(tree: &Tree, offset: u32) -> Vec<Span> {
    let mut cursor = tree.walk();
    let mut spans = vec![Span::from(cursor.node().byte_range())];
    while cursor.goto_first_child_for_byte(offset as usize).is_some() && cursor.node().start_byte() <= offset as usize {
        spans.push(cursor.node().byte_range().into());
    }
    spans.retain(|span| span.start <= offset && offset <= span.end);
    spans.dedup();
    spans.into_iter().rev().take(MAX_SELECTIONS).collect()
}
