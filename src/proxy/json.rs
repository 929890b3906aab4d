//! A view of JSON text that decodes only what is asked for, and knows where each value stands.
//!
//! Invariant: a `Node` is a slice of the text that was parsed, so replacing it leaves every other byte as it came.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub raw: &'a str,
}

pub struct Object<'a> {
    /// From its opening brace to its closing one.
    pub raw: &'a str,
    pub fields: Vec<(Cow<'a, str>, Node<'a>)>,
}

impl<'a> Node<'a> {
    pub fn is_string(self) -> bool {
        self.raw.starts_with('"')
    }

    /// `None` for another type, and for a string that is not Unicode, as when a client cut a surrogate pair in two.
    pub fn text(self) -> Option<Cow<'a, str>> {
        self.is_string().then(|| serde_json::from_str::<Text>(self.raw).ok()).flatten().map(|text| text.0)
    }

    pub fn object(self) -> Option<Object<'a>> {
        let Fields(fields) = serde_json::from_str(self.raw).ok()?;
        Some(Object { raw: self.raw, fields })
    }

    /// The items of an array of objects. Anything else has none.
    pub fn objects(self) -> Vec<Object<'a>> {
        if !self.raw.starts_with('[') {
            return Vec::new();
        }
        // Finding each object's braces from its last value saves a second pass over megabytes.
        let mut end = 0;
        let with_braces = |Fields(fields): Fields<'a>| {
            let start = end + self.raw[end..].find('{')?;
            let last = fields.last().map_or(start, |(_, value)| range_in(self.raw, value.raw).end);
            end = last + self.raw[last..].find('}')? + 1;
            Some(Object { raw: &self.raw[start..end], fields })
        };
        serde_json::from_str::<Vec<Fields>>(self.raw).unwrap_or_default().into_iter().map_while(with_braces).collect()
    }
}

impl<'a> Object<'a> {
    /// A null counts as missing.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        let field = self.fields.iter().rfind(|(name, _)| name == key);
        field.map(|&(_, value)| value).filter(|value| value.raw != "null")
    }

    /// The first of several spellings that is present.
    pub fn any(&self, keys: &[&str]) -> Option<Node<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// A string field, or the empty string.
    pub fn text(&self, key: &str) -> Cow<'a, str> {
        self.get(key).and_then(Node::text).unwrap_or_default()
    }

    pub fn objects(&self, key: &str) -> Vec<Object<'a>> {
        self.get(key).map(Node::objects).unwrap_or_default()
    }
}

/// Where `part`, which must be a slice of `whole`, stands in it.
pub fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

pub fn print(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct Fields<'a>(Vec<(Cow<'a, str>, Node<'a>)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry::<Text, &RawValue>()? {
            self.0.push((key, Node { raw: value.get() }));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_know_their_own_text() {
        let objects = Node { raw: r#"[ {} , { "a{": "}", "b": {"c": [{}]} } ,{"d":1e9}]"# }.objects();
        let raw: Vec<&str> = objects.iter().map(|object| object.raw).collect();
        assert_eq!(raw, ["{}", r#"{ "a{": "}", "b": {"c": [{}]} }"#, r#"{"d":1e9}"#]);
    }
}
