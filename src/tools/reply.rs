//! An answer on its way out: rendered once, and held to the budget whatever the renderer did.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Args, json_budget};
use crate::base::refusal::Refusal;
use crate::text::tokens::Budget;

const CUT_NOTE: &str = "\n… cut; raise `budget`";

/// What a tool found. Its JSON form is `Serialize`.
pub trait Answer: Serialize {
    /// Text within `budget` that says what it left out and how to get it.
    fn render(&self, budget: Budget) -> String;

    /// The bytes that were really in hand and that a native call would have returned, such as the whole file.
    fn held_bytes(&self) -> Option<usize> {
        None
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reply {
    /// The answer as text, or as JSON if the caller asked for that.
    pub text: String,
    pub is_error: bool,
    pub exit_status: u8,
    /// See `Answer::held_bytes`.
    pub held_bytes: Option<usize>,
}

impl Reply {
    pub fn of(answer: &impl Answer, args: &Args) -> Reply {
        let budget = args.budget();
        let text = if args.json {
            json_budget::within(serde_json::to_value(answer).unwrap_or_default(), budget)
        } else {
            text_within(answer.render(budget), budget)
        };
        Reply { text, held_bytes: answer.held_bytes(), ..Reply::default() }
    }

    pub fn refusing(refusal: &Refusal, json: bool) -> Reply {
        let text = if json { serde_json::json!({"error": refusal}).to_string() } else { refusal.to_string() };
        Reply { text, is_error: true, exit_status: refusal.code.exit_status(), held_bytes: None }
    }

    /// Adds a remark about the call as a whole: a last line of text, or an entry in the JSON's `notes`.
    pub fn add_note(&mut self, note: &str, json: bool) {
        if !json {
            self.text.push('\n');
            self.text.push_str(note);
        } else if let Ok(Value::Object(mut answer)) = serde_json::from_str(&self.text) {
            if let Value::Array(notes) = answer.entry("notes").or_insert_with(|| Value::Array(Vec::new())) {
                notes.push(note.into());
            }
            self.text = Value::Object(answer).to_string();
        }
    }
}

/// The last guard. Renderers make their own, better cuts, and a default budget is only a guide.
fn text_within(text: String, budget: Budget) -> String {
    let limit = if budget.exact { budget } else { budget.with_tokens(budget.tokens * 2) };
    if limit.fits(&text) { text } else { [limit.after(CUT_NOTE).prefix(&text), CUT_NOTE].concat() }
}
