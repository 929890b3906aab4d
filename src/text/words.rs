//! Words, as the index and the cold scan both understand them: runs of ASCII letters, digits and `_`.
//!
//! A name with other characters (`größe`, `$el`, `empty?`) is found through the words inside it.

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| is_word_byte(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        Some(&text[start..at])
    })
}

/// The offsets at which `name` stands without being part of a longer word.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let bytes = text.as_bytes();
    let joins = move |left: usize| {
        bytes.get(left).is_some_and(|&byte| is_word_byte(byte))
            && bytes.get(left.wrapping_add(1)).is_some_and(|&byte| is_word_byte(byte))
    };
    memchr::memmem::find_iter(bytes, name)
        .filter(move |&start| !joins(start.wrapping_sub(1)) && !joins((start + name.len()).wrapping_sub(1)))
}
