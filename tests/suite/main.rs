//! Tests through the real binary. They share one test binary, since linking the grammars is slow.

mod support;
