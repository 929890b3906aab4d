//! The hosts, as rows. `docs/hosts.md` says what each row was checked against.

use super::hooks::Dialect;
use super::host::{Event, Files, Hooks, Host, Layout, Server, When};
use super::rules;

const NO_FILES: Files = Files { user: "", project: "" };
const PLAIN_ENTRY: &str = r#"{"command": PROGRAM, "args": ["mcp"], "env": ENV}"#;
const NAME_THE_ROOT: (When, &str) =
    (When::User, r#"It may start servers outside your project. If so, add "--root", "DIR" to the entry's arguments."#);

/// Several hosts read only the first of these that exists, so a new AGENTS.md would hide the project's CLAUDE.md.
const AGENTS_FILE: &str = "AGENTS.md|CLAUDE.md|AGENTS.md";

const fn on(name: &'static str, matcher: &'static str) -> Event {
    Event { name, matcher, when: When::Always }
}

const fn plain(user: &'static str, project: &'static str) -> Server {
    Server { files: Files { user, project }, key: "mcpServers", entry: PLAIN_ENTRY, eager: None }
}

const BARE: Host = Host {
    name: "",
    title: "",
    folder: "",
    program: "",
    server: plain("", ""),
    hooks: None,
    guidance: NO_FILES,
    denials: None,
    steps: &[],
};

pub const HOSTS: &[Host] = &[
    Host {
        name: "claude",
        title: "Claude Code",
        folder: "$CLAUDE_CONFIG_DIR|~/.claude",
        program: "claude",
        server: Server {
            entry: r#"{"type": "stdio", "command": PROGRAM, "args": ["mcp"], "env": ENV, "alwaysLoad": true}"#,
            eager: Some("alwaysLoad"),
            ..plain("$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json", ".mcp.json")
        },
        hooks: Some(Hooks {
            files: Files { user: "@/settings.json", project: ".claude/settings.json" },
            dialect: Dialect::Claude,
            needs_trust: false,
            layout: Layout::Grouped {
                events: &[
                    on("SessionStart", ""),
                    // Copilot also runs a project's Claude hooks, and denies every command when this one is missing.
                    Event { name: "PreToolUse", matcher: "Bash|mcp__parsimon__exec", when: When::User },
                    on("PostToolUse", "Bash|PowerShell|Grep|Read"),
                    on("PostToolUseFailure", "Bash|PowerShell"),
                    on("PreCompact", ""),
                ],
                timeout: 10,
            },
        }),
        guidance: Files { user: "@/CLAUDE.md", project: "CLAUDE.md" },
        denials: Some(rules::of_claude),
        steps: &[(When::Project, "Approve the project's parsimon server when Claude Code asks.")],
    },
    Host {
        name: "codex",
        title: "Codex",
        folder: "$CODEX_HOME|~/.codex",
        program: "codex",
        server: Server {
            files: Files { user: "@/config.toml", project: ".codex/config.toml" },
            key: "mcp_servers",
            entry: r#"{"command": PROGRAM, "args": ["mcp"], "env": ENV, "omit_tools_from": ["deferred"]}"#,
            eager: Some("omit_tools_from"),
        },
        hooks: Some(Hooks {
            files: Files { user: "@/hooks.json", project: ".codex/hooks.json" },
            dialect: Dialect::Codex,
            needs_trust: true,
            layout: Layout::Grouped { events: &[on("SessionStart", ""), on("PostToolUse", "Bash")], timeout: 10 },
        }),
        guidance: Files { user: "@/AGENTS.override.md|@/AGENTS.md", project: "AGENTS.override.md|AGENTS.md" },
        denials: Some(rules::of_codex),
        steps: &[
            (When::Always, "Run /hooks in Codex and trust parsimon's hooks. Until then Codex skips them."),
            (When::Project, "Trust this project when Codex asks, or it ignores .codex/."),
        ],
    },
    Host {
        name: "gemini",
        title: "Gemini CLI",
        folder: "$GEMINI_CLI_HOME/.gemini|~/.gemini",
        program: "gemini",
        server: plain("@/settings.json", ".gemini/settings.json"),
        hooks: Some(Hooks {
            files: Files { user: "@/settings.json", project: ".gemini/settings.json" },
            dialect: Dialect::Gemini,
            needs_trust: false,
            layout: Layout::Grouped {
                events: &[on("SessionStart", ""), on("AfterTool", "^(run_shell_command|grep_search|read_file)$")],
                timeout: 10_000,
            },
        }),
        guidance: Files { user: "@/GEMINI.md", project: "GEMINI.md" },
        denials: Some(rules::of_gemini),
        steps: &[(When::Always, "Trust the project's folder when Gemini CLI asks.")],
    },
    Host {
        name: "cursor",
        title: "Cursor",
        folder: "~/.cursor",
        program: "cursor",
        server: Server {
            entry: r#"{"command": PROGRAM, "args": ["mcp", "--root", "${workspaceFolder}"], "env": ENV}"#,
            ..plain("@/mcp.json", ".cursor/mcp.json")
        },
        hooks: Some(Hooks {
            files: Files { user: "@/hooks.json", project: ".cursor/hooks.json" },
            dialect: Dialect::Cursor,
            needs_trust: false,
            layout: Layout::Flat {
                events: &[on("sessionStart", ""), on("postToolUse", "Shell|Grep|Read")],
                command_key: "command",
            },
        }),
        guidance: Files { user: "", project: "AGENTS.md" },
        denials: Some(rules::of_cursor),
        steps: &[(When::Project, "Switch the parsimon server on in Cursor's MCP settings.")],
    },
    Host {
        name: "vscode",
        title: "VS Code",
        folder: "%apps/Code",
        program: "code",
        server: Server {
            files: Files { user: "@/User/mcp.json", project: ".vscode/mcp.json" },
            key: "servers",
            entry: r#"{"type": "stdio", "command": PROGRAM, "args": ["mcp"], "env": ENV}"#,
            eager: None,
        },
        guidance: Files { user: "", project: ".github/copilot-instructions.md" },
        steps: &[(When::Always, "Trust the parsimon server when VS Code asks.")],
        ..BARE
    },
    Host {
        name: "copilot",
        title: "Copilot CLI",
        folder: "$COPILOT_HOME|~/.copilot",
        program: "copilot",
        server: Server {
            entry: r#"{"type": "local", "command": PROGRAM, "args": ["mcp"], "env": ENV, "tools": ["*"]}"#,
            ..plain("@/mcp-config.json", ".github/mcp.json")
        },
        hooks: Some(Hooks {
            files: Files { user: "@/hooks/parsimon.json", project: ".github/hooks/parsimon.json" },
            dialect: Dialect::Copilot,
            needs_trust: false,
            layout: Layout::Flat {
                events: &[on("sessionStart", ""), on("postToolUse", "bash|grep|rg|view")],
                command_key: "bash",
            },
        }),
        guidance: Files { user: "@/copilot-instructions.md", project: ".github/copilot-instructions.md" },
        steps: &[(When::Project, "Trust the project's folder when Copilot CLI asks.")],
        ..BARE
    },
    Host {
        name: "windsurf",
        title: "Windsurf",
        folder: "~/.codeium/windsurf",
        program: "windsurf",
        server: plain("@/mcp_config.json", ""),
        guidance: Files { user: "@/memories/global_rules.md", project: "" },
        steps: &[NAME_THE_ROOT],
        ..BARE
    },
    Host {
        name: "cline",
        title: "Cline",
        folder: "~/.cline/data|%apps/Code/User/globalStorage/saoudrizwan.claude-dev|~/.cline/data",
        program: "cline",
        server: plain("$CLINE_MCP_SETTINGS_PATH|@/settings/cline_mcp_settings.json", ""),
        guidance: Files { user: "~/Documents/Cline/Rules/parsimon.md", project: "" },
        steps: &[NAME_THE_ROOT],
        ..BARE
    },
    Host {
        name: "roo",
        title: "Roo Code",
        folder: "%apps/Code/User/globalStorage/rooveterinaryinc.roo-cline",
        server: plain("@/settings/mcp_settings.json", ".roo/mcp.json"),
        // A first file under .roo/rules would hide the project's .roorules.
        guidance: Files { user: "~/.roo/rules/parsimon.md", project: ".roorules|.roo/rules/parsimon.md" },
        ..BARE
    },
    Host {
        name: "continue",
        title: "Continue",
        folder: "$CONTINUE_GLOBAL_DIR|~/.continue",
        server: plain("@/mcpServers/parsimon.json", ".continue/mcpServers/parsimon.json"),
        guidance: Files { user: "@/rules/parsimon.md", project: ".continue/rules/parsimon.md" },
        steps: &[NAME_THE_ROOT],
        ..BARE
    },
    Host {
        name: "zed",
        title: "Zed",
        folder: "%config/zed",
        program: "zed",
        server: Server { key: "context_servers", ..plain("@/settings.json", ".zed/settings.json") },
        guidance: Files { user: "", project: ".rules|AGENTS.md|CLAUDE.md|AGENTS.md" },
        ..BARE
    },
    Host {
        name: "opencode",
        title: "OpenCode",
        folder: "%config/opencode",
        program: "opencode",
        server: Server {
            files: Files { user: "@/opencode.jsonc|@/opencode.json", project: "opencode.jsonc|opencode.json" },
            key: "mcp",
            entry: r#"{"type": "local", "command": [PROGRAM, "mcp"], "environment": ENV}"#,
            eager: None,
        },
        hooks: Some(Hooks {
            files: Files { user: "@/plugins/parsimon.js", project: ".opencode/plugins/parsimon.js" },
            dialect: Dialect::OpenCode,
            needs_trust: false,
            layout: Layout::Plugin(include_str!("opencode-plugin.js")),
        }),
        // A new AGENTS.md here would hide ~/.claude/CLAUDE.md, which OpenCode reads in its absence.
        guidance: Files { user: "@/AGENTS.md|", project: AGENTS_FILE },
        denials: Some(rules::of_opencode),
        ..BARE
    },
    Host {
        name: "kiro",
        title: "Kiro",
        folder: "~/.kiro",
        program: "kiro",
        server: plain("@/settings/mcp.json", ".kiro/settings/mcp.json"),
        guidance: Files { user: "@/steering/parsimon.md", project: ".kiro/steering/parsimon.md" },
        ..BARE
    },
    Host {
        name: "amp",
        title: "Amp",
        folder: "%config/amp",
        program: "amp",
        server: Server {
            key: "amp.mcpServers",
            ..plain("@/settings.jsonc|@/settings.json", ".amp/settings.jsonc|.amp/settings.json")
        },
        guidance: Files { user: "@/AGENTS.md", project: AGENTS_FILE },
        steps: &[(When::Project, "Approve the project's parsimon server when Amp asks.")],
        ..BARE
    },
    Host {
        name: "goose",
        title: "Goose",
        folder: "%config/goose",
        server: Server {
            files: Files { user: "@/config.yaml", project: "" },
            key: "extensions",
            entry: r#"{"type": "stdio", "name": "parsimon", "enabled": true, "cmd": PROGRAM, "args": ["mcp"],
                       "envs": ENV, "timeout": 300}"#,
            eager: None,
        },
        guidance: Files { user: "@/.goosehints", project: "" },
        ..BARE
    },
    Host {
        name: "claude-desktop",
        title: "Claude Desktop",
        folder: "%apps/Claude",
        server: plain("@/claude_desktop_config.json", ""),
        steps: &[(When::User, r#"It has no project: add "--root", "DIR" to the entry's arguments for each one."#)],
        ..BARE
    },
];
