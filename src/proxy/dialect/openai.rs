//! OpenAI's Chat Completions and Responses.

use crate::proxy::conversation::{Conversation, qualified};
use crate::proxy::json::{Node, Object};

pub fn read_chat<'a>(request: &Object<'a>) -> Conversation<'a> {
    let mut conversation = Conversation::new(request, &["tools"], "messages");
    let inner = |outer: &Object<'a>| outer.any(&["function", "custom"]).and_then(Node::object);
    for tool in request.objects("tools").iter().filter_map(inner) {
        conversation.add_tool("", &tool);
    }
    for message in request.objects("messages") {
        let role = message.text("role");
        conversation.begin_message(&message, role == "assistant");
        if role == "tool" {
            conversation.add_result(&message.text("tool_call_id"), message.get("content"), false);
            continue;
        }
        conversation.add_words(message.get("content"), role == "user");
        // Gateways carry other providers' signed thinking in fields of their own.
        conversation.is_signed |= message.any(&["thinking_blocks", "reasoning_details", "extra_content"]).is_some();
        for call in message.objects("tool_calls") {
            conversation.is_signed |= call.get("extra_content").is_some();
            if let Some(function) = inner(&call) {
                let input = function.any(&["arguments", "input"]);
                conversation.add_call(call.text("id"), function.text("name").into(), input);
            }
        }
    }
    conversation
}

pub fn read_responses<'a>(request: &Object<'a>) -> Conversation<'a> {
    let mut conversation = Conversation::new(request, &["tools", "instructions"], "input");
    add_tools(&mut conversation, request);
    for item in request.objects("input") {
        let (kind, role) = (item.text("type"), item.text("role"));
        conversation.begin_message(&item, role == "assistant" || kind == "reasoning" || kind.ends_with("_call"));
        match &*kind {
            "" | "message" => conversation.add_words(item.get("content"), role == "user"),
            "additional_tools" | "tool_search_output" => add_tools(&mut conversation, &item),
            "reasoning" => conversation.is_signed = true,
            "function_call" | "custom_tool_call" => {
                let name = qualified(&item.text("namespace"), &item.text("name"));
                conversation.add_call(item.text("call_id"), name, item.any(&["arguments", "input"]));
            }
            "shell_call" | "local_shell_call" => {
                conversation.add_call(item.text("call_id"), "shell".into(), item.get("action"));
            }
            "function_call_output" | "custom_tool_call_output" | "local_shell_call_output" => {
                let id = item.any(&["call_id", "id"]).and_then(Node::text).unwrap_or_default();
                conversation.add_result(&id, item.get("output"), false);
            }
            "shell_call_output" => {
                for run in item.objects("output") {
                    conversation.add_result(&item.text("call_id"), run.get("stdout"), false);
                    conversation.add_result(&item.text("call_id"), run.get("stderr"), false);
                }
            }
            _ => {}
        }
    }
    conversation
}

fn add_tools<'a>(conversation: &mut Conversation<'a>, holder: &Object<'a>) {
    for tool in holder.objects("tools") {
        // A shell in the provider's container cannot reach a receipt.
        let place = tool.get("environment").and_then(Node::object);
        if place.is_none_or(|place| place.text("type") == "local") {
            conversation.add_tool("", &tool);
        }
        for member in tool.objects("tools") {
            conversation.add_tool(&tool.text("name"), &member);
        }
    }
}
