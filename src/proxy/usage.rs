//! Reads the provider's own usage figures from a response as it passes.

use serde_json::Value;

use super::dialect::Dialect;
use crate::store::ledger::Usage;

/// The most that is held of one event, or of a response that is not a stream of events.
const MAX_HELD_BYTES: usize = 16 << 20;

pub struct Meter {
    dialect: Dialect,
    is_event_stream: bool,
    held: Vec<u8>,
    usage: Usage,
}

impl Meter {
    pub fn new(dialect: Dialect, is_event_stream: bool) -> Meter {
        Meter { dialect, is_event_stream, held: Vec::new(), usage: Usage::default() }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.held.len() < MAX_HELD_BYTES {
                self.held.extend_from_slice(piece);
            }
            if self.is_event_stream && piece.ends_with(b"\n") {
                self.read_held();
            }
        }
    }

    pub fn finish(&mut self) -> Usage {
        self.read_held();
        self.usage
    }

    fn read_held(&mut self) {
        let json = self.held.strip_prefix(b"data:").unwrap_or(&self.held);
        if memchr::memmem::find(json, b"\"usage").is_some() {
            match serde_json::from_slice(json) {
                Ok(Value::Array(events)) => events.iter().for_each(|event| self.read(event)),
                Ok(event) => self.read(&event),
                Err(_) => {}
            }
        }
        self.held.clear();
    }

    fn read(&mut self, event: &Value) {
        let places = ["/usage", "/message/usage", "/response/usage", "/usageMetadata"];
        let Some(figures) = places.iter().find_map(|place| event.pointer(place).filter(|found| found.is_object()))
        else {
            return;
        };
        let figure = |place: &str| figures.pointer(place).and_then(Value::as_u64);
        let count = |place: &str| figure(place).unwrap_or(0);
        // All but Anthropic count cached tokens as part of the input.
        let of_total = |input: u64, cache_read: u64, cache_write: u64, output: u64| Usage {
            input: input.saturating_sub(cache_read).saturating_sub(cache_write),
            cache_read,
            cache_write,
            output,
        };
        let openai = |input: &str, output: &str| {
            let detail = |name: &str| count(&format!("{input}_details/{name}"));
            of_total(count(input), detail("cached_tokens"), detail("cache_write_tokens"), count(output))
        };
        self.usage = match self.dialect {
            // Each event gives running totals, and may leave out those that have not changed.
            Dialect::Anthropic => Usage {
                input: figure("/input_tokens").unwrap_or(self.usage.input),
                cache_read: figure("/cache_read_input_tokens").unwrap_or(self.usage.cache_read),
                cache_write: figure("/cache_creation_input_tokens").unwrap_or(self.usage.cache_write),
                output: figure("/output_tokens").unwrap_or(self.usage.output),
            },
            Dialect::Chat => openai("/prompt_tokens", "/completion_tokens"),
            Dialect::Responses => openai("/input_tokens", "/output_tokens"),
            Dialect::Gemini => {
                let output = count("/candidatesTokenCount").saturating_add(count("/thoughtsTokenCount"));
                of_total(count("/promptTokenCount"), count("/cachedContentTokenCount"), 0, output)
            }
        };
    }
}
