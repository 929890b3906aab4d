//! A conversation in any of the four APIs, and outputs to fill it with.

use serde_json::{Value, json};

pub const FACT: &str = "src/app.c:7:3: error: expected a semicolon";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Anthropic,
    Chat,
    Responses,
    Gemini,
}

impl Api {
    pub const ALL: [Api; 4] = [Api::Anthropic, Api::Chat, Api::Responses, Api::Gemini];

    pub fn path(self) -> &'static str {
        ["/v1/messages", "/v1/chat/completions", "/v1/responses", "/v1beta/models/m:generateContent"][self as usize]
    }

    fn history(self) -> &'static str {
        ["messages", "messages", "input", "contents"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Talk {
    pub api: Api,
    pub body: Value,
}

impl Talk {
    pub fn new(api: Api, tools: &[&str]) -> Talk {
        let each = |define: fn(&str) -> Value| tools.iter().map(|name| define(name)).collect::<Value>();
        let tools = match api {
            Api::Anthropic => each(|name| json!({"name": name, "input_schema": {"type": "object"}})),
            Api::Chat => each(|name| json!({"type": "function", "function": {"name": name}})),
            Api::Responses => each(|name| json!({"type": "function", "name": name})),
            Api::Gemini => json!([{"functionDeclarations": each(|name| json!({"name": name}))}]),
        };
        let mut talk = Talk { api, body: json!({"model": "m", "tools": tools, api.history(): []}) };
        talk.say("Mend the build.");
        talk
    }

    pub fn messages(&self) -> &[Value] {
        self.body[self.api.history()].as_array().unwrap()
    }

    pub fn messages_mut(&mut self) -> &mut Vec<Value> {
        self.body[self.api.history()].as_array_mut().unwrap()
    }

    pub fn say(&mut self, text: &str) -> &mut Talk {
        let message = match self.api {
            Api::Gemini => json!({"role": "user", "parts": [{"text": text}]}),
            _ => json!({"role": "user", "content": text}),
        };
        self.messages_mut().push(message);
        self
    }

    pub fn run(&mut self, command: &str, output: &str) -> &mut Talk {
        self.call("Bash", json!({"command": command}), output)
    }

    pub fn call(&mut self, name: &str, input: Value, output: &str) -> &mut Talk {
        let (id, arguments) = (format!("call_{}", self.messages().len()), input.to_string());
        let pair = match self.api {
            Api::Anthropic => [
                json!({"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": name, "input": input}]}),
                json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": output}]}),
            ],
            Api::Chat => [
                json!({"role": "assistant", "tool_calls": [{"id": id, "function": {"name": name, "arguments": arguments}}]}),
                json!({"role": "tool", "tool_call_id": id, "content": output}),
            ],
            Api::Responses => [
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
                json!({"type": "function_call_output", "call_id": id, "output": output}),
            ],
            Api::Gemini => [
                json!({"role": "model", "parts": [{"functionCall": {"name": name, "args": input}}]}),
                json!({"role": "user", "parts": [{"functionResponse": {"name": name, "response": {"output": output}}}]}),
            ],
        };
        self.messages_mut().extend(pair);
        self
    }

    /// Adds signed thinking to the model's last turn.
    pub fn sign(&mut self) {
        let (api, at) = (self.api, self.messages().len() - 2);
        let messages = self.messages_mut();
        match api {
            Api::Anthropic => {
                let thinking = json!({"type": "thinking", "thinking": "", "signature": "c2ln"});
                messages[at]["content"].as_array_mut().unwrap().insert(0, thinking);
            }
            Api::Chat => messages[at]["reasoning_details"] = json!([{"signature": "c2ln"}]),
            Api::Responses => messages.insert(at, json!({"type": "reasoning", "encrypted_content": "c2ln"})),
            Api::Gemini => messages[at]["parts"][0]["thoughtSignature"] = "c2ln".into(),
        }
    }

    pub fn results(&self) -> Vec<String> {
        let place = ["/content/0/content", "/content", "/output", "/parts/0/functionResponse/response/output"];
        let messages = self.messages().iter().filter(|message| self.api != Api::Chat || message["role"] == "tool");
        messages.filter_map(|message| Some(message.pointer(place[self.api as usize])?.as_str()?.to_owned())).collect()
    }

    pub fn last_result(&self) -> String {
        self.results().pop().unwrap()
    }
}

/// A build's output with one error in its middle. Each seed gives another.
pub fn log(seed: usize, lines: usize) -> String {
    let line = |n| if n == lines / 2 { format!("{FACT}\n") } else { format!("checking unit {seed}.{n} ... ok\n") };
    (0..lines).map(line).collect()
}

pub fn source(name: &str) -> String {
    (0..80).map(|n| format!("def {name}_{n}(value):\n    return scale(value, {n})\n\n")).collect()
}
