//! An editor's settings, which arrive at the start and whenever they change.

use serde::Deserialize;
use serde_json::Value;

use crate::syntax::Language;

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub diagnostics: bool,
    pub unused_hints: bool,
    pub code_lens: bool,
    /// Languages that another server serves in this editor.
    stand_back: Vec<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options { diagnostics: true, unused_hints: true, code_lens: true, stand_back: Vec::new() }
    }
}

impl Options {
    /// Editors send either our section, or all sections by name.
    pub fn read(settings: &Value) -> serde_json::Result<Options> {
        match settings.get("parsimon").unwrap_or(settings) {
            // Lua has one empty table for objects and lists.
            Value::Array(items) if items.is_empty() => Ok(Options::default()),
            Value::Null => Ok(Options::default()),
            section => Options::deserialize(section),
        }
    }

    pub fn stands_back_for(&self, language: Option<Language>) -> bool {
        language.is_some() && self.stand_back.iter().any(|name| Language::named(name) == language)
    }
}
