//! grep's way of writing alternatives, `a\|b`, which in our regexes would be one literal text.

/// The regexes that such a query may mean: read as grep would, then with only its bars changed.
pub fn as_regexes(query: &str) -> Vec<String> {
    let parts: Vec<&str> = query.split(r"\|").collect();
    // `a \|\| b` is an operator, and an empty alternative would match every line.
    if parts.len() < 2 || parts.iter().any(|part| part.trim().is_empty()) {
        return Vec::new();
    }
    let (mut basic, mut chars) = (String::new(), query.chars());
    let is_swapped = |c: char| "|(){}+?".contains(c);
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            (_, Some(escaped)) if is_swapped(escaped) => basic.push(escaped),
            (_, Some(escaped)) => basic.extend(['\\', escaped]),
            (c, None) if is_swapped(c) => basic.extend(['\\', c]),
            (c, None) => basic.push(c),
        }
    }
    vec![basic, parts.join("|")]
}
