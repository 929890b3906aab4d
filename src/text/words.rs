//! Words, as the index and the cold scan both understand them: runs of ASCII letters, digits and `_`.
//!
//! A name with other characters (`größe`, `$el`, `empty?`) is found through the words inside it.

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// One bit for each of up to 64 bytes, set where it belongs to a word.
fn word_bits(block: &[u8]) -> u64 {
    let mut flags = [0; 64];
    std::iter::zip(&mut flags, block).for_each(|(flag, &byte)| *flag = u8::from(is_word_byte(byte)));
    // The product gathers the low bits of eight bytes in its top byte.
    let packed = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | packed(eight))
}

/// As `words`, for a whole file. Finding the edges of 64 bytes at once spares two mispredicted branches for each word.
pub fn each_word<'a>(text: &'a str, mut visit: impl FnMut(&'a [u8])) {
    let (bytes, mut start) = (text.as_bytes(), None);
    for (number, block) in bytes.chunks(64).enumerate() {
        let bits = word_bits(block);
        let mut edges = bits ^ (bits << 1 | u64::from(start.is_some()));
        while edges != 0 {
            let edge = number * 64 + edges.trailing_zeros() as usize;
            match start.take() {
                Some(start) => visit(&bytes[start..edge]),
                None => start = Some(edge),
            }
            edges &= edges - 1;
        }
    }
    start.into_iter().for_each(|start| visit(&bytes[start..]));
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

/// Whether `offset` lies between two bytes of one word.
fn is_inside_word(text: &str, offset: usize) -> bool {
    text.as_bytes().get(offset.wrapping_sub(1)..=offset).is_some_and(|pair| pair.iter().all(|&byte| is_word_byte(byte)))
}

/// The offsets at which `prefix` stands without continuing an earlier word.
pub fn starts<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), prefix).filter(|&start| !is_inside_word(text, start))
}

/// The offsets at which `name` stands without being part of a longer word.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    starts(text, name).filter(|&start| !is_inside_word(text, start + name.len()))
}

/// What a text must hold to define `name`, which may have been put together from pieces. Without a word, all of it.
pub fn longest(name: &str) -> &str {
    words(name).max_by_key(|word| word.len()).unwrap_or(name)
}

/// Moves an offset from the `$`, `@` or `:` before a name onto the name, which leaves those out.
pub fn past_sigil(text: &str, offset: u32) -> u32 {
    let Some((before, rest)) = text.as_bytes().split_at_checked(offset as usize) else { return offset };
    let length = rest.iter().take(2).take_while(|byte| b"$@:".contains(byte)).count();
    let is_word = |byte: Option<&u8>| byte.is_some_and(|&byte| is_word_byte(byte));
    if is_word(rest.get(length)) && !is_word(before.last()) { offset + length as u32 } else { offset }
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_ways_find_the_same_words() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let text: String = (0..length).filter_map(|_| random.choice(['a', 'Z', '7', '_', ' ', 'é', '`'])).collect();
            let mut found = Vec::new();
            super::each_word(&text, |word| found.push(word));
            assert_eq!(found, super::words(&text).map(str::as_bytes).collect::<Vec<_>>(), "{text}");
        }
    }
}
