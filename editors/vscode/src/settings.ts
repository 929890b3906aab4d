// Where the binary is, and which languages another server already serves.

import { accessSync, chmodSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";

const TYPESCRIPT = ["vscode.typescript-language-features", "TypeScriptTeam.native-preview", "denoland.vscode-deno"];

/** VS Code does not tell which providers a language has, so this goes by the extensions that are enabled. */
const OTHER_SERVERS: Record<string, string[]> = {
  c: ["ms-vscode.cpptools", "llvm-vs-code-extensions.vscode-clangd", "ccls-project.ccls"],
  go: ["golang.go"],
  java: ["redhat.java", "Oracle.oracle-java"],
  javascript: TYPESCRIPT,
  python: [
    "ms-python.python",
    "ms-python.vscode-pylance",
    "ms-pyright.pyright",
    "detachhead.basedpyright",
    "anysphere.cursorpyright",
    "astral-sh.ty",
    "meta.pyrefly",
  ],
  rust: ["rust-lang.rust-analyzer"],
  tsx: TYPESCRIPT,
  typescript: TYPESCRIPT,
};

export interface ServerSettings {
  diagnostics: boolean;
  unusedHints: boolean;
  codeLens: boolean;
  standBack: string[];
}

export function serverSettings(): ServerSettings {
  const settings = vscode.workspace.getConfiguration("parsimon");
  const served = Object.entries(OTHER_SERVERS)
    .filter(([, extensions]) => extensions.some((id) => vscode.extensions.getExtension(id)))
    .map(([language]) => language);
  const always = settings.get<string[]>("alwaysServe", []);
  const standBack = new Set([...served, ...settings.get<string[]>("standBack", [])]);
  return {
    diagnostics: settings.get("diagnostics", true),
    unusedHints: settings.get("unusedHints", true),
    codeLens: settings.get("codeLens", true),
    standBack: [...standBack].filter((language) => !always.includes(language)),
  };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findBinary(context: vscode.ExtensionContext): string | undefined {
  const configured = vscode.workspace.getConfiguration("parsimon").get("path", "").replace(/^~(?=\/)/, homedir());
  const bundled = context.asAbsolutePath("bin/parsimon");
  if (existsSync(bundled) && !isProgram(bundled)) {
    // Not every installer keeps the modes of a .vsix.
    chmodSync(bundled, 0o755);
  }
  const folders = [...(process.env["PATH"] ?? "").split(delimiter), join(homedir(), ".cargo", "bin")];
  const named = (name: string) => folders.map((folder) => join(folder, name));
  const candidates = configured ? [configured, ...named(configured)] : [bundled, ...named("parsimon")];
  // A relative path would lead into the open project, which may not be trusted.
  return candidates.filter((path) => isAbsolute(path)).find(isProgram);
}
