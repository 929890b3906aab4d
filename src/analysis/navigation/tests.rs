//! Resolution cases.
