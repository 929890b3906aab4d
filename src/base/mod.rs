//! What every layer needs: refusals, paths, settings and the operating system.
//!
//! Invariant: nothing here imports another folder of this crate.

pub mod deny;
pub mod frame;
pub mod home;
pub mod http;
pub mod path;
pub mod platform;
pub mod refusal;
pub mod root;
pub mod settings;

pub use platform::{child, process};

/// For threads that parse or resolve names, which recurse along nesting and imports. Untouched stack costs no memory.
pub const STACK_BYTES: usize = 64 << 20;

/// How many threads can work at once, up to the number that pays.
pub fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from).min(16));
    *CORES
}
