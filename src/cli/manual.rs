//! Shell completions and the man page, both made from the command line's own definition.

use clap::{Arg, Command, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Subcommand, output};
use crate::base::refusal::{OrFail, Result};

pub const COMPLETIONS: Subcommand = Subcommand {
    name: "completions",
    define: |command| {
        let shell = Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
        command.about("Print a shell's completion script").arg(shell)
    },
    run: |matches| {
        let mut script = Vec::new();
        if let Some(&shell) = matches.get_one::<Shell>("shell") {
            clap_complete::generate(shell, &mut public_commands(), "parsimon", &mut script);
        }
        print(&script)
    },
};

pub const MAN: Subcommand = Subcommand {
    name: "man",
    define: |command| command.about("Print the man page, as in `parsimon man | man -l -`"),
    run: |_| print(&man_page().or_fail("write the man page")?),
};

fn print(text: &[u8]) -> Result<u8> {
    output::line(String::from_utf8_lossy(text).trim_end());
    Ok(0)
}

/// The generators would also offer the commands that only parsimon itself runs.
fn public_commands() -> Command {
    let all = super::command(None);
    let public = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    Command::new("parsimon").version(env!("CARGO_PKG_VERSION")).about(env!("CARGO_PKG_DESCRIPTION")).subcommands(public)
}

/// One page, with a section for each command.
fn man_page() -> std::io::Result<Vec<u8>> {
    let mut all = public_commands().disable_help_subcommand(true);
    all.build();
    let (top, mut page) = (Man::new(all.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    for command in all.get_subcommands() {
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        page.extend(format!(".SH \"parsimon {}\"\n", command.get_name()).bytes());
        for line in String::from_utf8_lossy(&section).lines() {
            page.extend(if line.starts_with(".SH ") { ".PP" } else { line }.bytes().chain(*b"\n"));
        }
    }
    Ok(page)
}
