//! A sorted map from strings to lists of file numbers, laid out to be read in place from a mapped file.
//!
//! Layout: the number of keys; where each key starts, and the end; where each list starts, and the end; the keys, each
//! followed by a newline; the lists, as varints of differences. Fixed numbers are little-endian `u32`.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct TableBuilder {
    lists: FxHashMap<Box<str>, Vec<u32>>,
}

impl TableBuilder {
    /// All keys of one file must be added before those of another.
    pub fn add(&mut self, key: &str, file: u32) {
        match self.lists.get_mut(key) {
            Some(files) if files.last() == Some(&file) => {}
            Some(files) => files.push(file),
            None => drop(self.lists.insert(key.into(), vec![file])),
        }
    }

    pub fn merge(&mut self, other: TableBuilder) {
        if self.lists.is_empty() {
            return *self = other;
        }
        for (key, files) in other.lists {
            self.lists.entry(key).or_default().extend(files);
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let mut entries: Vec<_> = self.lists.into_iter().collect();
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (mut keys, mut lists) = (Vec::new(), Vec::new());
        let (mut key_starts, mut list_starts) = (vec![0], vec![0]);
        let count = entries.len() as u32;
        for (key, mut files) in entries {
            keys.extend(key.bytes().chain([b'\n']));
            files.sort_unstable();
            let mut previous = 0;
            for file in files {
                let mut difference = file - std::mem::replace(&mut previous, file);
                while difference >= 0x80 {
                    lists.push(difference as u8 | 0x80);
                    difference >>= 7;
                }
                lists.push(difference as u8);
            }
            key_starts.push(keys.len() as u32);
            list_starts.push(lists.len() as u32);
        }
        let numbers = [count].into_iter().chain(key_starts).chain(list_starts);
        numbers.flat_map(u32::to_le_bytes).chain(keys).chain(lists).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Table<'a> {
    key_starts: &'a [[u8; 4]],
    list_starts: &'a [[u8; 4]],
    keys: &'a [u8],
    lists: &'a [u8],
}

fn number(bytes: &[u8; 4]) -> usize {
    u32::from_le_bytes(*bytes) as usize
}

impl<'a> Table<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Table<'a>> {
        let (count, rest) = bytes.split_first_chunk()?;
        let (key_starts, rest) = rest.split_at_checked((number(count) + 1) * 4)?;
        let (list_starts, rest) = rest.split_at_checked(key_starts.len())?;
        let (key_starts, list_starts) = (key_starts.as_chunks().0, list_starts.as_chunks().0);
        let (keys, lists) = rest.split_at_checked(number(key_starts.last()?))?;
        Some(Table { key_starts, list_starts, keys, lists })
    }

    fn len(self) -> usize {
        self.key_starts.len().saturating_sub(1)
    }

    fn key(self, row: usize) -> &'a [u8] {
        &self.keys[number(&self.key_starts[row])..number(&self.key_starts[row + 1]) - 1]
    }

    /// The first row whose key `is_before` rejects.
    fn first_after(self, is_before: impl Fn(&[u8]) -> bool) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if is_before(self.key(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn rows_equal_to(self, key: &str) -> Range<usize> {
        let row = self.first_after(|other| other < key.as_bytes());
        row..row + usize::from(row < self.len() && self.key(row) == key.as_bytes())
    }

    pub fn rows_starting_with(self, prefix: &str) -> Range<usize> {
        let prefix = prefix.as_bytes();
        self.first_after(|key| key < prefix)..self.first_after(|key| key < prefix || key.starts_with(prefix))
    }

    /// One pass over all keys at once, which is why they lie side by side.
    pub fn rows_matching(self, pattern: &regex::bytes::Regex) -> Vec<usize> {
        let row_at = |offset: usize| self.key_starts.partition_point(|start| number(start) <= offset) - 1;
        let mut rows: Vec<usize> = pattern.find_iter(self.keys).map(|found| row_at(found.start())).collect();
        rows.dedup();
        rows
    }

    pub fn rows_accepted_by(self, accept: &mut dyn FnMut(&str) -> bool) -> Vec<usize> {
        (0..self.len()).filter(|&row| std::str::from_utf8(self.key(row)).is_ok_and(&mut *accept)).collect()
    }

    pub fn files(self, row: usize) -> impl Iterator<Item = usize> + 'a {
        let list = &self.lists[number(&self.list_starts[row])..number(&self.list_starts[row + 1])];
        list.split_inclusive(|byte| byte & 0x80 == 0).scan(0, |file, varint| {
            *file += varint.iter().rev().fold(0, |sum, byte| sum << 7 | usize::from(byte & 0x7F));
            Some(*file)
        })
    }
}
