//! Comparing two signatures by their text, in any language.

use crate::text::words::is_word_byte;

/// Words, and every other character on its own, without white space.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word = rest.bytes().take_while(|&byte| is_word_byte(byte)).count();
        let (token, after) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        rest = after;
        Some(token)
    })
}

/// The tokens of a signature, without the trailing commas that a formatter adds.
pub(super) fn normalised(signature: &str) -> Vec<&str> {
    let mut kept: Vec<&str> = Vec::new();
    for token in tokens(signature) {
        if matches!(token, ")" | "]" | ">" | "}") && kept.last() == Some(&",") {
            kept.pop();
        }
        kept.push(token);
    }
    kept
}

/// Whether whatever used `old` still fits `new`: it only gained optional parameters at the end, or defaults.
/// When in doubt it does not, since a needless warning costs less than a missed one.
pub fn accepts_old_uses(name: &str, old: &str, new: &str) -> bool {
    let (old, new) = (normalised(old), normalised(new));
    let (Some(old), Some(new)) = (Parts::of(name, &old), Parts::of(name, &new)) else { return false };
    let is_optional = |parameter: &&[&str]| {
        has_default(parameter)
            || parameter.get(1) == Some(&"?")
            || parameter.first() == Some(&"*")
            || parameter.windows(3).any(|three| three == [".", ".", "."])
    };
    let still_fits = |(was, is): (&&[&str], &&[&str])| {
        without_default(was) == without_default(is) && (has_default(is) || !has_default(was))
    };
    (old.before, old.after) == (new.before, new.after)
        && new.parameters.len() >= old.parameters.len()
        && old.parameters.iter().zip(&new.parameters).all(still_fits)
        && new.parameters[old.parameters.len()..].iter().all(is_optional)
}

/// The text of the parameters at the end of `new`, if it differs from `old` in nothing else.
pub fn added_parameters<'a>(name: &str, old: &str, new: &'a str) -> Option<&'a str> {
    let (old_tokens, new_tokens) = (normalised(old), normalised(new));
    let (was, is) = (Parts::of(name, &old_tokens)?, Parts::of(name, &new_tokens)?);
    let added = is.parameters.strip_prefix(&was.parameters[..])?;
    let (first, last) = (added.first()?.first()?, added.last()?.last()?);
    written(new, first, last).filter(|_| (was.before, was.after) == (is.before, is.after))
}

/// The parts of `new` that differ from `old`, if those are only the types after names and the result's.
pub fn retyped_parts<'a>(name: &str, old: &str, new: &'a str) -> Option<Vec<&'a str>> {
    let (old_tokens, new_tokens) = (normalised(old), normalised(new));
    let (was, is) = (Parts::of(name, &old_tokens)?, Parts::of(name, &new_tokens)?);
    let is_same_but_for_type =
        |(was, is): (&&[&str], &&[&str])| without_type(was) == without_type(is) && has_default(was) == has_default(is);
    let parameters = || was.parameters.iter().zip(&is.parameters);
    let is_result = |after: &[&str]| matches!(after, [] | [":", ..] | ["-", ">", ..]);
    let is_retyped = (was.before, was.parameters.len()) == (is.before, is.parameters.len())
        && parameters().all(is_same_but_for_type)
        && (was.after == is.after || is_result(was.after) && is_result(is.after));
    let differing = parameters().chain([(&was.after, &is.after)]).filter(|(was, is)| was != is);
    is_retyped.then(|| differing.filter_map(|(_, is)| written(new, is.first()?, is.last()?)).collect())
}

/// The text from one of its tokens to another.
fn written<'a>(text: &'a str, first: &str, last: &str) -> Option<&'a str> {
    let offset = |token: &str| token.as_ptr().addr() - text.as_ptr().addr();
    text.get(offset(first)..offset(last) + last.len())
}

fn without_type<'a>(parameter: &'a [&'a str]) -> &'a [&'a str] {
    let parameter = without_default(parameter);
    match parameter.iter().position(|token| *token == ":") {
        // In C++, `::` is part of a type that comes before the name.
        Some(colon) if parameter.get(colon + 1) != Some(&":") => &parameter[..colon],
        _ => parameter,
    }
}

fn without_default<'a>(parameter: &'a [&'a str]) -> &'a [&'a str] {
    let is_assignment = |at: &usize| parameter[*at] == "=" && parameter.get(at + 1) != Some(&">");
    &parameter[..(0..parameter.len()).find(is_assignment).unwrap_or(parameter.len())]
}

fn has_default(parameter: &[&str]) -> bool {
    without_default(parameter).len() < parameter.len()
}

struct Parts<'a> {
    before: &'a [&'a str],
    parameters: Vec<&'a [&'a str]>,
    after: &'a [&'a str],
}

impl<'a> Parts<'a> {
    fn of(name: &str, tokens: &'a [&'a str]) -> Option<Parts<'a>> {
        let name_at = tokens.iter().position(|token| *token == name)?;
        let open = name_at + tokens[name_at..].iter().position(|token| *token == "(")?;
        let (mut parameters, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (at, token) in tokens.iter().enumerate().skip(open + 1) {
            match *token {
                ")" | "," if depth == 0 => {
                    parameters.extend(Some(&tokens[start..at]).filter(|parameter| !parameter.is_empty()));
                    start = at + 1;
                    if *token == ")" {
                        return Some(Parts { before: &tokens[..open], parameters, after: &tokens[start..] });
                    }
                }
                "(" | "[" | "{" | "<" => depth += 1,
                ">" if matches!(tokens[at - 1], "=" | "-") => {}
                ")" | "]" | "}" | ">" => depth -= 1,
                _ => {}
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::accepts_old_uses;

    #[test]
    fn only_optional_additions_are_compatible() {
        for (old, new, fits) in [
            ("def f(a)", "def f(a, b=1, *rest, **more)", true),
            ("def f(a, b=1)", "def f(\n  a,\n  b=2,\n)", true),
            ("def f(a, b=1)", "def f(a, b)", false),
            ("def f(a)", "def f(b=1, a=2)", false),
            ("def f(a)", "async def f(a)", false),
            ("def f(a)", "def f(a, *, key)", false),
            ("function f(a: Map<K, V>)", "function f(a: Map<K, V>, b?: number)", true),
            ("function f(a: T)", "function f(a: T, done: () => void)", false),
            ("func (r *R) f(a int) error", "func (r *R) f(a int, more ...Option) error", true),
            ("func (r *R) f(a int) error", "func (r *R) f(a int) (int, error)", false),
        ] {
            assert_eq!(accepts_old_uses("f", old, new), fits, "{old} -> {new}");
        }
    }
}
