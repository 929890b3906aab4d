//! How each language writes one parameter and one argument.

use crate::syntax::Language;
use crate::text::words::{self, is_word_byte};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Python,
    Script,
    Rust,
    Go,
    Java,
    C,
    CSharp,
    Kotlin,
    Php,
}

pub const SUPPORTED: &str = "Python, JavaScript, TypeScript, Rust, Go, Java, C, C++, C#, Kotlin and PHP";

pub struct Parameter<'a> {
    pub text: &'a str,
    /// Without its default.
    pub head: &'a str,
    /// Empty where only a type or a pattern is written.
    pub name: &'a str,
    pub ty: &'a str,
    /// By TypeScript's `?`.
    pub is_marked_optional: bool,
    pub is_variadic: bool,
}

impl Parameter<'_> {
    pub fn has_default(&self) -> bool {
        self.head.len() < self.text.len()
    }

    pub fn is_optional(&self) -> bool {
        self.has_default() || self.is_marked_optional || self.is_variadic
    }

    /// For a TypeScript signature, which takes no default.
    pub fn as_optional(&self) -> String {
        match self.ty {
            _ if !self.has_default() => self.text.to_owned(),
            _ if self.name.is_empty() => self.head.to_owned(),
            "" => format!("{}?", self.name),
            ty => format!("{}?: {ty}", self.name),
        }
    }
}

impl Dialect {
    pub fn of(language: Language) -> Option<Dialect> {
        Some(match language.of_code().name() {
            // A notebook's code is quoted as JSON.
            _ if language.is_notebook() => return None,
            "python" => Dialect::Python,
            "javascript" | "typescript" | "tsx" => Dialect::Script,
            "rust" => Dialect::Rust,
            "go" => Dialect::Go,
            "java" => Dialect::Java,
            "c" | "cpp" => Dialect::C,
            "csharp" => Dialect::CSharp,
            "kotlin" => Dialect::Kotlin,
            "php" => Dialect::Php,
            _ => return None,
        })
    }

    /// What stands between an argument's name and its value.
    pub fn label_mark(self) -> Option<&'static str> {
        match self {
            Dialect::Python => Some("="),
            Dialect::Kotlin => Some(" = "),
            Dialect::CSharp | Dialect::Php => Some(": "),
            _ => None,
        }
    }

    pub fn is_labelled(self, argument: &str) -> bool {
        let name = argument.bytes().take_while(|&byte| is_word_byte(byte)).count();
        let rest = self.label_mark().and_then(|mark| argument[name..].trim_start().strip_prefix(mark.trim()));
        name > 0 && rest.is_some_and(|rest| !rest.starts_with(['=', ':']))
    }

    /// Whether it stands for any number of arguments.
    pub fn is_spread(self, argument: &str) -> bool {
        match self {
            Dialect::Python | Dialect::Kotlin => argument.starts_with('*'),
            Dialect::Script | Dialect::Php => argument.starts_with("..."),
            Dialect::Go => argument.ends_with("..."),
            Dialect::C => argument.ends_with("...") || argument.contains("__VA_"),
            Dialect::Rust => self.outermost(argument).contains("$("),
            Dialect::Java | Dialect::CSharp => false,
        }
    }

    pub fn is_several(self, parameter: &str) -> bool {
        self.outermost(parameter).contains(',')
    }

    pub fn parameter(self, text: &str) -> Parameter<'_> {
        let outer = self.outermost(text);
        let default = outer.match_indices('=').map(|(at, _)| at).find(|&at| !outer[at..].starts_with("=>"));
        let head = text[..default.unwrap_or(text.len())].trim_end();
        let outer = &outer[..head.len()];
        let last_word = |end: usize| {
            let end = outer[..end].trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_').len();
            end - outer[..end].bytes().rev().take_while(|&byte| is_word_byte(byte)).count()..end
        };
        let colon = outer.find(':');
        let (name, ty) = match self {
            Dialect::Python | Dialect::Script | Dialect::Rust | Dialect::Kotlin => {
                (&head[last_word(colon.unwrap_or(head.len()))], colon.map_or("", |at| &head[at + 1..]))
            }
            Dialect::Go => {
                let is_name =
                    |word: &str| word.bytes().all(is_word_byte) && !matches!(word, "chan" | "func" | "struct");
                head.split_once(char::is_whitespace).filter(|(first, _)| is_name(first)).unwrap_or(("", head))
            }
            Dialect::Java | Dialect::C | Dialect::CSharp | Dialect::Php => {
                let name = last_word(head.len());
                (&head[name.clone()], &head[..name.start])
            }
        };
        let is_variadic = match self {
            Dialect::Python => head.starts_with('*'),
            Dialect::CSharp => words::words(outer).next() == Some("params"),
            Dialect::Kotlin => words::words(outer).any(|word| word == "vararg"),
            _ => outer.contains("..."),
        };
        let is_marked_optional =
            self == Dialect::Script && outer[..colon.unwrap_or(head.len())].trim_end().ends_with('?');
        Parameter { text, head, name, ty: ty.trim(), is_marked_optional, is_variadic }
    }

    /// The text with blanks for all that is inside brackets, strings and comments.
    fn outermost(self, text: &str) -> String {
        let (mut result, mut closers, mut previous) = (String::new(), Vec::new(), ' ');
        for (at, character) in text.char_indices() {
            let (closer, depth) = (closers.last().copied(), closers.len());
            match (character, closer) {
                ('/', Some('/')) if previous == '*' => closers.truncate(depth - 1),
                (_, Some('"' | '\'' | '`')) if Some(character) == closer && previous != '\\' => {
                    closers.truncate(depth - 1)
                }
                (_, Some('"' | '\'' | '`' | '/')) => {}
                ('/', _) if text[at..].starts_with("/*") => closers.push('/'),
                ('\'', _) if self == Dialect::Rust => {}
                ('"' | '\'' | '`', _) => closers.push(character),
                ('(', _) => closers.push(')'),
                ('[', _) => closers.push(']'),
                ('{', _) => closers.push('}'),
                ('<', _) if previous.is_alphanumeric() || previous == '_' => closers.push('>'),
                ('>', _) if matches!(previous, '-' | '=') => {}
                _ if Some(character) == closer => closers.truncate(depth - 1),
                _ => {}
            }
            if depth.min(closers.len()) == 0 {
                result.push(character);
            } else {
                result.extend(std::iter::repeat_n(' ', character.len_utf8()));
            }
            previous = if previous == '\\' { ' ' } else { character };
        }
        result
    }
}
