// Starts the language server, offers the MCP server to VS Code's agents, and shows the state of both.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  State,
  type LanguageClientOptions,
  type Location,
} from "vscode-languageclient/node";
import { ActivityView } from "./activity";
import * as protocol from "./protocol";
import { findBinary, serverSettings } from "./settings";
import { share } from "./sharing";

let running: { client: LanguageClient; listeners: vscode.Disposable } | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("parsimon", { log: true });
  const status = vscode.window.createStatusBarItem("parsimon.status", vscode.StatusBarAlignment.Left);
  status.name = "parsimon";
  const view = new ActivityView(async (uri, id) => {
    if (!running) throw new Error("parsimon is not running");
    return running.client.sendRequest(protocol.editTexts, { uri, id });
  });

  const showStatus = (lastCall?: string) => {
    const isUp = running?.client.isRunning() ?? false;
    const others = serverSettings().standBack.join(", ");
    status.text = `$(${isUp ? "hubot" : "warning"}) parsimon${lastCall ? `: ${lastCall}` : ""}`;
    status.tooltip = isUp ? `Sharing this workspace with agents. Standing back for: ${others || "none"}` : "Stopped";
    status.command = isUp ? "parsimon.activity.focus" : "parsimon.restart";
    status.show();
  };

  const start = async () => {
    await deactivate();
    showStatus();
    const command = findBinary(context);
    if (!command) {
      const message = "The parsimon binary was not found. Install it, or set `parsimon.path`.";
      log.error(message);
      void vscode.window.showErrorMessage(message);
      return;
    }
    const client = new LanguageClient("parsimon", "parsimon", { command, args: ["lsp"] }, clientOptions(log));
    client.registerFeature({
      fillClientCapabilities: (capabilities) => (capabilities.experimental = { parsimon: true }),
      initialize: () => {},
      getState: () => ({ kind: "static" }),
      clear: () => {},
    });
    const listeners = vscode.Disposable.from(
      share(client),
      client.onDidChangeState(({ newState }) => newState !== State.Starting && showStatus()),
      client.onNotification(protocol.activity, (activity) => {
        view.add(activity);
        showStatus(activity.tool);
      }),
    );
    running = { client, listeners };
    await client.start();
  };

  const sendSettings = () => {
    showStatus();
    const params = { settings: { parsimon: serverSettings() } };
    if (running?.client.isRunning()) void running.client.sendNotification(DidChangeConfigurationNotification.type, params);
  };

  context.subscriptions.push(
    log,
    status,
    view,
    offerMcpServer(context),
    vscode.commands.registerCommand("parsimon.restart", start),
    vscode.commands.registerCommand("parsimon.showLog", () => log.show()),
    vscode.extensions.onDidChange(sendSettings),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("parsimon.path")) void start();
      else if (change.affectsConfiguration("parsimon")) sendSettings();
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  const stopped = running;
  running = undefined;
  stopped?.listeners.dispose();
  if (stopped?.client.isRunning()) await stopped.client.stop();
}

function clientOptions(outputChannel: vscode.LogOutputChannel): LanguageClientOptions {
  return {
    // Every file, since agents should see unsaved text in any language.
    documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
    initializationOptions: serverSettings,
    outputChannel,
    middleware: {
      executeCommand: async (command, args, next) => {
        const result: unknown = await next(command, args);
        const [convert, editor] = [running?.client.protocol2CodeConverter, vscode.window.activeTextEditor];
        if (command === protocol.SHOW_USES && convert && editor) {
          const locations = (result as Location[]).map((location) => convert.asLocation(location));
          const position = convert.asPosition((args[0] as { position: Location["range"]["start"] }).position);
          await vscode.commands.executeCommand("editor.action.showReferences", editor.document.uri, position, locations);
        }
        return result;
      },
    },
  };
}

function offerMcpServer(context: vscode.ExtensionContext): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("parsimon.path") && changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider("parsimon", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => {
        const command = findBinary(context);
        const [first, ...others] = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri);
        if (!command || !first || !vscode.workspace.isTrusted) return [];
        const args = ["mcp", ...others.flatMap(({ fsPath }) => ["--root", fsPath])];
        const server = new vscode.McpStdioServerDefinition("parsimon", command, args);
        server.cwd = first;
        return [server];
      },
    }),
  );
}
