//! `parsimon compress`: the digest of standard input.

use std::io::{Read, Write};

use clap::{Arg, value_parser};

use super::Subcommand;
use crate::base::refusal::OrFail;
use crate::digest::{self, Hints, Rule};
use crate::store::receipts;

pub const COMPRESS: Subcommand = Subcommand {
    name: "compress",
    define: |command| {
        let flag = |name: &'static str, value: &'static str| {
            Arg::new(name).long(name).value_name(value).allow_hyphen_values(true)
        };
        command
            .about("Digest a command's output from standard input")
            .arg(flag("command", "COMMAND").help("The command that printed it"))
            .arg(flag("exit-code", "N").value_parser(value_parser!(i32)).help("Its exit status"))
            .arg(flag("query", "TEXT").help("What to look for in it"))
            .arg(
                flag("budget", "TOKENS")
                    .value_parser(value_parser!(u32).range(20..))
                    .help("The most that the digest may take"),
            )
    },
    run: |matches| {
        let hints = Hints {
            command: matches.get_one("command").cloned(),
            exit_code: matches.get_one("exit-code").copied(),
            query: matches.get_one("query").cloned(),
            budget: matches.get_one::<u32>("budget").map(|&tokens| tokens as usize),
            rules: Rule::of_user()?,
        };
        let mut raw = Vec::new();
        std::io::stdin().read_to_end(&mut raw).or_fail("read standard input")?;
        let mut digest = digest::digest(&String::from_utf8_lossy(&raw), &hints);
        if digest.left_out
            && let Some(id) = receipts::save(&raw)?
        {
            digest.text = format!("{}\n{}\n", digest.text, digest::receipt_line(&id));
        }
        let _ = std::io::stdout().write_all(digest.text.as_bytes());
        Ok(0)
    },
};
