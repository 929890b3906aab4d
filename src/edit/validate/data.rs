//! JSON, JSON with comments, YAML and TOML, each read by a real parser.

use std::collections::HashSet;

use jsonc_parser::{CollectOptions, ParseOptions};
use saphyr_parser::{Event, Parser};

use super::Problem;
use crate::base::path::RelPath;
use crate::text::Text;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    JsonWithComments,
    Json5,
    Yaml,
    Toml,
}

impl Format {
    pub fn of(path: &RelPath) -> Option<Format> {
        const COMMENTED: &[&str] = &["tsconfig", "jsconfig", "devcontainer", ".devcontainer", ".eslintrc", "deno"];
        let name = path.file_name();
        let takes_comments = COMMENTED.iter().any(|start| name.starts_with(start))
            || path.split('/').any(|folder| matches!(folder, ".vscode" | ".zed"));
        Some(match path.extension()?.to_ascii_lowercase().as_str() {
            "json" if takes_comments => Format::JsonWithComments,
            "json" | "ipynb" => Format::Json,
            "jsonc" | "code-workspace" => Format::JsonWithComments,
            "json5" => Format::Json5,
            "yaml" | "yml" => Format::Yaml,
            "toml" => Format::Toml,
            _ => return None,
        })
    }

    /// The first error, which is as far as these parsers go.
    pub fn problem(self, text: &Text) -> Option<Problem> {
        match self {
            Format::Json => serde_json::from_str::<serde::de::IgnoredAny>(text).err().map(|error| {
                let message = error.to_string();
                Problem::at(error.line() as u32, message.split(" at line ").next().unwrap_or_default())
            }),
            Format::JsonWithComments | Format::Json5 => {
                let loose = self == Format::Json5;
                let options = ParseOptions {
                    allow_comments: true,
                    allow_trailing_commas: true,
                    allow_missing_commas: false,
                    allow_loose_object_property_names: loose,
                    allow_single_quoted_strings: loose,
                    allow_hexadecimal_numbers: loose,
                    allow_unary_plus_numbers: loose,
                    allow_bare_decimal_point_numbers: loose,
                    allow_non_finite_numbers: loose,
                    allow_extended_string_escapes: loose,
                };
                let error = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options).err()?;
                Some(Problem::at(error.line_display() as u32, error.kind().to_string()))
            }
            Format::Yaml => yaml_problem(text),
            Format::Toml => (text.parse::<toml::Table>().err()).map(|error| {
                Problem::at(text.line_of(error.span().map_or(0, |span| span.start as u32)), error.message())
            }),
        }
    }
}

/// The parser leaves repeated keys to its caller, and an edit easily adds one.
fn yaml_problem(text: &str) -> Option<Problem> {
    // For each open mapping, its keys and whether one comes next. `None` is a sequence.
    let mut open: Vec<Option<(HashSet<String>, bool)>> = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = match event {
            Ok(event) => event,
            Err(error) => return Some(Problem::at(error.marker().line() as u32, error.info())),
        };
        let is_node =
            matches!(event, Event::Scalar(..) | Event::Alias(..) | Event::MappingStart(..) | Event::SequenceStart(..));
        if is_node && let Some(Some((keys, is_key))) = open.last_mut() {
            if let Event::Scalar(key, ..) = &event
                && *is_key
                && key != "<<"
                && !keys.insert(key.to_string())
            {
                return Some(Problem::at(span.start.line() as u32, format!("the key `{key}` is repeated")));
            }
            *is_key = !*is_key;
        }
        match event {
            Event::MappingStart(..) => open.push(Some((HashSet::new(), true))),
            Event::SequenceStart(..) => open.push(None),
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            _ => {}
        }
    }
    None
}
