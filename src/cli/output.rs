//! Printing that ends quietly when the reader has gone, as after `| head`.

use std::io::Write;

use crate::tools::Reply;

pub fn line(text: &str) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

pub fn error_line(text: &str) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

/// Prints a tool's reply and returns its exit status. JSON goes to standard output even when it is a refusal.
pub fn reply(reply: &Reply, json: bool) -> u8 {
    if reply.is_error && !json {
        error_line(&reply.text);
    } else {
        line(&reply.text);
    }
    reply.exit_status
}
