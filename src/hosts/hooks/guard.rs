//! Holds `exec` to the host's rules as they are now, which may be newer than the copy that `install` made.

use super::Event;
use crate::hosts::Scope;

/// Why a call that would run a command through us must not.
pub fn denial(event: &Event) -> Option<String> {
    let command = event.input["command"].as_str()?;
    if !event.tool.contains("parsimon") && !command.contains("parsimon") {
        return None;
    }
    let read = event.host.denials?;
    let mut deny = read(event.host, &Scope::User).deny;
    deny.extend(read(event.host, &Scope::Project(event.root.clone())).deny);
    deny.check_command(command).err().map(|refusal| refusal.to_string())
}
