# shellcheck shell=bash
# Installs the real editors that tests/suite/lsp/editors.rs drives, then checks and packages the VS Code extension.

editor_packages=(code-server=4.114.0 nvim=0.12.2)
editors_folder="$CI_TOOLS/editors"
if [ "$(cat "$editors_folder/installed" 2>/dev/null)" != "${editor_packages[*]}" ]; then
    micromamba create --yes --quiet --prefix "$editors_folder" --channel conda-forge "${editor_packages[@]}"
    echo "${editor_packages[*]}" >"$editors_folder/installed"
fi
if ! command -v chromium >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi
(
    cd editors/vscode || exit
    cmp -s package-lock.json node_modules/.installed ||
        { npm ci --no-audit --no-fund --loglevel error && cp package-lock.json node_modules/.installed; }
    npm run --silent check
    npm run --silent package
    npm run --silent build-test
)
export PARSIMON_TEST_NVIM="$editors_folder/bin/nvim"
export PARSIMON_TEST_CODE_SERVER="$editors_folder/bin/code-server"
PARSIMON_TEST_CHROMIUM=$(command -v chromium)
export PARSIMON_TEST_CHROMIUM
