//! The language server, through `parsimon lsp`.

mod assists;
mod documents;
mod editors;
mod lifecycle;
mod navigation;
mod sharing;

use serde_json::Value;

/// One string field of each item of a list.
#[track_caller]
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().expect("a list").iter().map(|item| item[key].as_str().unwrap()).collect()
}
