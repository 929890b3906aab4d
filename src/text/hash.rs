//! The identity of a text, whatever its encoding on disk.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ContentHash([u8; 16]);

impl ContentHash {
    pub fn of(bytes: impl AsRef<[u8]>) -> ContentHash {
        let full = blake3::hash(bytes.as_ref());
        ContentHash(std::array::from_fn(|i| full.as_bytes()[i]))
    }

    /// The `digest` that answers print and `since` and `base` accept.
    pub fn digest(self) -> String {
        self.to_string()[..8].to_owned()
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}
