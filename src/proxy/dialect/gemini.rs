//! Gemini's generateContent, whose fields have two spellings and whose calls need not have ids.

use crate::proxy::conversation::{Conversation, FLOOR_BYTES, texts};
use crate::proxy::json::{self, Node, Object};

/// What Gemini CLI puts where a real signature is missing.
const PLACEHOLDER_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn read<'a>(path: &str, request: &Object<'a>) -> Conversation<'a> {
    let mut conversation =
        Conversation::new(request, &["tools", "systemInstruction", "system_instruction"], "contents");
    let method = path.rsplit('/').next().unwrap_or_default();
    conversation.model = method.split(':').next().unwrap_or_default().to_owned().into();
    for group in request.objects("tools") {
        let declarations = group.any(&["functionDeclarations", "function_declarations"]);
        for tool in declarations.map(Node::objects).unwrap_or_default() {
            conversation.add_tool("", &tool);
        }
    }
    let mut unanswered = Vec::new();
    for content in request.objects("contents") {
        let by_model = content.text("role") == "model";
        conversation.begin_message(&content, by_model);
        unanswered.retain(|&call: &usize| conversation.calls[call].turn == conversation.turns);
        for part in content.objects("parts") {
            conversation.add_words(part.get("text"), !by_model);
            let signature = part.any(&["thoughtSignature", "thought_signature"]).and_then(Node::text);
            conversation.is_signed |= signature.is_some_and(|signature| signature != PLACEHOLDER_SIGNATURE);
            if let Some(call) = part.any(&["functionCall", "function_call"]).and_then(Node::object) {
                unanswered.push(conversation.calls.len());
                conversation.add_call(call.text("id"), call.text("name").into(), call.get("args"));
            }
            if let Some(result) = part.any(&["functionResponse", "function_response"]).and_then(Node::object) {
                add_result(&mut conversation, &result, &mut unanswered);
            }
        }
    }
    conversation
}

fn add_result<'a>(conversation: &mut Conversation<'a>, result: &Object<'a>, unanswered: &mut Vec<usize>) {
    let (mut id, name) = (result.text("id"), result.text("name"));
    let mut call = conversation.call_named(&id).filter(|_| !id.is_empty());
    if id.is_empty() {
        // Results come in the order of their calls, and a call's name and arguments stand in for its id.
        let place = unanswered.iter().position(|&call| conversation.calls[call].name == name);
        call = place.map(|place| unanswered.remove(place));
        id = format!("{name} {}", json::print(&call.map(|call| conversation.calls[call].arguments()))).into();
    }
    let Some(response) = result.get("response") else { return };
    let Some(Object { fields, .. }) = response.object() else { return };
    let long_texts = |&(ref field, value)| {
        let is_error = *field == "error";
        texts(Some(value)).into_iter().filter(|text| text.raw.len() >= FLOOR_BYTES).map(move |text| (text, is_error))
    };
    let mut outputs: Vec<(Node, bool)> = fields.iter().flat_map(long_texts).collect();
    // Other data is replaced whole, unless it refers to an image or a document that travels beside it.
    if outputs.is_empty() && result.get("parts").is_none() {
        outputs.push((response, false));
    }
    for (literal, is_error) in outputs {
        conversation.add_output(&id, call, literal, is_error);
    }
}
