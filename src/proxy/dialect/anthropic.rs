//! Anthropic's Messages.

use crate::proxy::conversation::Conversation;
use crate::proxy::json::Object;

pub fn read<'a>(request: &Object<'a>) -> Conversation<'a> {
    let mut conversation = Conversation::new(request, &["tools", "system", "tool_choice", "thinking"], "messages");
    for tool in request.objects("tools") {
        conversation.add_tool("", &tool);
    }
    for message in request.objects("messages") {
        let role = message.text("role");
        conversation.begin_message(&message, role == "assistant");
        let content = message.get("content");
        conversation.add_words(content.filter(|content| content.is_string()), role == "user");
        for block in message.objects("content") {
            match &*block.text("type") {
                "text" => conversation.add_words(block.get("text"), role == "user"),
                "thinking" => conversation.is_signed |= !block.text("signature").is_empty(),
                "redacted_thinking" => conversation.is_signed = true,
                "tool_use" => conversation.add_call(block.text("id"), block.text("name").into(), block.get("input")),
                "tool_result" => {
                    let is_error = block.get("is_error").is_some_and(|flag| flag.raw == "true");
                    conversation.add_result(&block.text("tool_use_id"), block.get("content"), is_error);
                }
                _ => {}
            }
        }
    }
    conversation
}
