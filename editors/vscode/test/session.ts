// A person in real VS Code and an agent on the official MCP client, in one project.
// tests/suite/lsp/editors.rs runs this in an empty folder, with a scratch home and the binary on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium, type Page } from "playwright-core";

const PATIENCE_MS = 120_000;
const [codeServer = "", browserPath = "", vsix = "", screenshots = ""] = process.argv.slice(2);
const userData = join(homedir(), "code");

const CART = `from shop.tax import with_tax


class Cart:
    def __init__(self):
        self.items = []

    def add(self, name, price):
        self.items.append((name, price))

    def total(self):
        return sum(price for _, price in self.items)
`;

const FILES: Record<string, string> = {
  "shop/__init__.py": "",
  "shop/cart.py": CART,
  "shop/tax.py": 'def with_tax(amount):\n    """Adds the sales tax."""\n    return round(amount * 1.2, 2)\n',
  "test_cart.py": "from shop.cart import Cart\n\n\ndef test_empty():\n    assert Cart().total() == 0\n",
  "web.ts": "export const count: number = 1;\n",
  [join(process.env["PARSIMON_HOME"] ?? "", "config.toml")]: `[editor]\ndiagnostics_wait_ms = ${PATIENCE_MS / 4}\n`,
  [join(userData, "User", "settings.json")]: JSON.stringify({
    "files.autoSave": "off",
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "editor.minimap.enabled": false,
    "editor.quickSuggestions": { other: "off" },
    "editor.autoClosingBrackets": "never",
    "editor.autoIndent": "none",
    "typescript.disableAutomaticTypeAcquisition": true,
    "extensions.autoCheckUpdates": false,
    "telemetry.telemetryLevel": "off",
  }),
};

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert(Date.now() < deadline, `gave up waiting until ${what}`);
    await sleep(500);
  }
}

async function steps(page: Page, agent: Client): Promise<void> {
  const call = async (name: string, args: Record<string, unknown> = {}) => {
    const result = await agent.callTool({ name, arguments: args });
    const [{ text }] = result.content as [{ text: string }];
    assert(!result.isError, text);
    return text;
  };
  const read = () => call("read", { targets: ["shop/cart.py"] });
  const stateHas = (piece: string) => until(`the state has ${piece}`, async () => (await call("editor")).includes(piece));
  const onScreen = (text: string) => page.locator(".view-line", { hasText: new RegExp(text.replaceAll(" ", "\\s")) });
  const disk = (path = "shop/cart.py") => readFileSync(path, "utf8");
  const hoverInFirstLine = async (column: number) => {
    const keys = ["Escape", "Control+Home", ...Array<string>(column).fill("ArrowRight"), "Control+k", "Control+i"];
    for (const key of keys) await page.keyboard.press(key);
  };
  const shoot = (name: string) => page.screenshot({ path: join(screenshots, `${name}.png`) });

  await until("the extension has attached", async () => !(await call("editor")).includes("no editor"));
  await page.locator(".statusbar-item", { hasText: "parsimon" }).waitFor();
  await page.locator(".pane-header", { hasText: "Agent Activity" }).click();

  console.log("an edit of a clean buffer is saved, and the view takes it back");
  await call("editor", { action: "show", target: "Cart.add" });
  await stateHas("in shop/cart.py#Cart.add");
  await page.locator(".codelens-decoration", { hasText: "1 test" }).first().waitFor();
  assert.doesNotMatch(await call("edit", { path: "shop/cart.py", old: "[]", new: "list()" }), /unsaved/);
  assert.equal(disk(), CART.replace("[]", "list()"));
  await onScreen("items = list").waitFor();
  const row = page.getByRole("treeitem", { name: /^edit shop\/cart.py/ });
  await row.hover();
  await row.getByRole("button", { name: "Diff Agent's Edit" }).click();
  await page.locator(".monaco-diff-editor .view-line", { hasText: "[]" }).first().waitFor();
  await shoot("diff");
  await row.hover();
  await row.getByRole("button", { name: "Undo Agent's Edit" }).click();
  await until("the edit is undone", () => disk() === CART);

  console.log("the agent reads unsaved typing");
  await call("editor", { action: "show", target: "shop/cart.py:12" });
  await onScreen("return sum").first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\n    def is_empty(self):\n        return not self.items\n");
  await until("the agent reads it", async () => (await read()).includes("return not self.items"));
  assert.equal(disk(), CART);

  console.log("the agent names the selection");
  await onScreen("return sum").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await stateHas("12 return sum(price for _, price in self.items)");
  assert.match(await call("editor"), /in shop\/cart.py#Cart.total/);

  console.log("an edit shows in the buffer, stays unsaved, and one undo takes it back");
  const old = "return sum(price for _, price in self.items)";
  const edit = { path: "shop/cart.py", old, new: "net = sum(price for _, price in self.items)\n        return with_tax(net)" };
  await call("search", { query: "with_tax" });
  assert.match(await call("edit", edit), /unsaved in the editor/);
  await onScreen("return with_tax").waitFor();
  await page.locator(".view-overlays [class*=TextEditorDecorationType]").first().waitFor({ state: "attached" });
  await sleep(1000);
  await shoot("session");
  await page.keyboard.press("Control+z");
  await until("the undo has arrived", async () => (await read()).includes(old));
  assert.match(await read(), /return not self.items/);

  console.log("unsaved text outlives the daemon");
  const { pid } = JSON.parse(execFileSync("parsimon", ["status", "--json"], { encoding: "utf8" })) as { pid: number };
  process.kill(pid, "SIGKILL");
  assert.match(await read(), /return not self.items/);
  await stateHas("in shop/cart.py#Cart.total");

  console.log("alone in Python, parsimon gives hovers");
  await hoverInFirstLine("from shop.tax import w".length);
  await page.locator(".monaco-hover", { hasText: "Adds the sales tax." }).waitFor();

  console.log("beside tsserver, it stands back, and passes on type errors");
  await call("editor", { action: "show", target: "web.ts" });
  const hover = page.locator(".monaco-hover", { hasText: "const count" });
  await until("tsserver answers", async () => {
    await hoverInFirstLine("export const c".length);
    await sleep(1500);
    return (await hover.isVisible()) && !(await hover.innerText()).includes("loading");
  });
  assert.doesNotMatch(await hover.innerText(), /web.ts#count/);
  assert.match(await call("edit", { path: "web.ts", old: "= 1", new: '= "one"' }), /web.ts:1 error: Type 'string'/);
  assert.match(await call("editor", { action: "diagnostics" }), /web.ts\n {2}1 error: Type 'string'/);

  console.log("VS Code knows the MCP server");
  await page.keyboard.press("F1");
  await page.keyboard.type("MCP: List Servers");
  await page.locator(".quick-input-list-row", { hasText: "List Servers" }).first().click();
  await page.locator(".quick-input-list-row", { hasText: "parsimon" }).first().waitFor();
}

async function main(): Promise<void> {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  // VS Code takes PATH from a login shell, which may reset it.
  mkdirSync(join(homedir(), ".cargo", "bin"), { recursive: true });
  const binary = execFileSync("sh", ["-c", "command -v parsimon"], { encoding: "utf8" }).trim();
  symlinkSync(binary, join(homedir(), ".cargo", "bin", "parsimon"));
  const folders = ["--user-data-dir", userData, "--extensions-dir", join(userData, "extensions")];
  execFileSync(codeServer, [...folders, "--install-extension", vsix]);
  const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(codeServer, [...folders, ...flags, "--disable-workspace-trust"], { detached: true });
  const agent = new Client({ name: "test agent", version: "1" });
  try {
    let log = "";
    server.stdout.on("data", (chunk: Buffer) => (log += chunk.toString()));
    server.stderr.resume();
    const address = () => /listening on (http:\S+)/.exec(log)?.[1];
    await until("code-server listens", () => address() !== undefined);
    const env = process.env as Record<string, string>;
    await agent.connect(new StdioClientTransport({ command: "parsimon", args: ["mcp"], env }));
    const browser = await chromium.launch({ executablePath: browserPath });
    const page = await browser.newPage({ viewport: { width: 1100, height: 620 } });
    page.setDefaultTimeout(PATIENCE_MS);
    try {
      await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
      await page.goto(`${address()}?folder=${encodeURIComponent(process.cwd())}`);
      await steps(page, agent);
      console.log("every step passed");
    } finally {
      await page.screenshot({ path: join(screenshots, "last.png") });
      await browser.close();
    }
  } finally {
    await agent.close();
    // The group holds the extension host and the language servers too.
    if (server.pid) process.kill(-server.pid, "SIGKILL");
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
