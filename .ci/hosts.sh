# shellcheck shell=bash
# Installs the real agent clients that tests/suite/clients.rs drives. docs/hosts.md names the same versions.

agent_clients=(
    @anthropic-ai/claude-code@2.1.358
    @openai/codex@0.177.3
    @google/gemini-cli@0.72.0
    @github/copilot@1.0.102
    opencode-ai@1.19.5
)
agent_clients_folder="$CI_TOOLS/agent-clients"
if [ "$(cat "$agent_clients_folder/installed" 2>/dev/null)" != "${agent_clients[*]}" ]; then
    npm install --prefix "$agent_clients_folder" --no-audit --no-fund --loglevel error "${agent_clients[@]}" &&
        echo "${agent_clients[*]}" >"$agent_clients_folder/installed"
fi
export PARSIMON_CLIENTS="$agent_clients_folder/node_modules/.bin"
