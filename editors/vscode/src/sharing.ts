// Tells the server what LSP does not: where the person is, and what other language servers have found.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import * as protocol from "./protocol";

const MAX_DIAGNOSTICS_PER_FILE = 200;

export function share(client: LanguageClient): vscode.Disposable {
  const convert = client.code2ProtocolConverter;
  // It stays when the person moves to a terminal or a chat, which is where they say "fix this".
  let lastEditor: vscode.TextEditor | undefined;
  const ignore = () => {};

  const sendFocus = (editor: vscode.TextEditor | undefined) => {
    if (editor?.document.uri.scheme === "file" && !editor.document.isClosed && client.isRunning()) {
      lastEditor = editor;
      const { selection, document } = editor;
      const params = {
        uri: convert.asUri(document.uri),
        cursor: convert.asPosition(selection.active),
        selection: convert.asRange(selection),
      };
      client.sendNotification(protocol.focus, params).catch(ignore);
    }
  };

  const sendDiagnostics = (uri: vscode.Uri) => {
    if (uri.scheme === "file" && vscode.workspace.getWorkspaceFolder(uri) && client.isRunning()) {
      const diagnostics = vscode.languages
        .getDiagnostics(uri)
        .filter(({ source }) => source !== "parsimon")
        .sort((a, b) => a.severity - b.severity)
        .slice(0, MAX_DIAGNOSTICS_PER_FILE)
        .map(({ range, severity, message, source }) => ({
          range: convert.asRange(range),
          severity: severity + 1,
          message,
          source,
        }));
      client.sendNotification(protocol.diagnostics, { uri: convert.asUri(uri), diagnostics }).catch(ignore);
    }
  };

  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(sendFocus),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) sendFocus(textEditor);
    }),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) sendFocus(vscode.window.activeTextEditor);
    }),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => uris.forEach(sendDiagnostics)),
    client.onNotification(protocol.attached, () => {
      sendFocus(vscode.window.activeTextEditor ?? lastEditor);
      vscode.languages.getDiagnostics().forEach(([uri]) => sendDiagnostics(uri));
    }),
    client.onRequest(protocol.save, async ({ uri, version }) => {
      const document = vscode.workspace.textDocuments.find((open) => convert.asUri(open.uri) === uri);
      // A later version holds the person's typing, which is theirs to save.
      return document?.version === version && (!document.isDirty || (await document.save()));
    }),
  );
}
