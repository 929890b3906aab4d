// The view of the agents' recent calls and edits, and the highlight of the lines that an edit changed.

import * as vscode from "vscode";
import * as protocol from "./protocol";

const MAX_ENTRIES = 100;
const HIGHLIGHT_MS = 3000;
/** Agents call in bursts, and each redraw lists every entry. */
const REDRAW_MS = 250;
const DIFF_SCHEME = "parsimon-edit";

interface Entry extends protocol.Activity {
  time: Date;
  undone: boolean;
}

/** A call, or one file of its edit. */
interface Row {
  entry: Entry;
  file?: protocol.EditedFile;
}

type FetchTexts = (uri: string, id: string) => Promise<{ before: string; after: string }>;

export class ActivityView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private entries: Entry[] = [];
  private redraw: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly registrations: vscode.Disposable;

  constructor(fetchTexts: FetchTexts) {
    // From the command palette there is no row, and the last edit is meant.
    const command = (name: string, run: (id: string, file: protocol.EditedFile) => Thenable<unknown>) =>
      vscode.commands.registerCommand(`parsimon.activity.${name}`, (row?: Row) => {
        const edit = (row?.entry ?? this.entries.find((it) => it.edit && !it.edit.undoes && !it.undone))?.edit;
        const file = row?.file ?? edit?.files[0];
        return edit && file ? run(edit.id, file) : vscode.window.showInformationMessage("No agent has edited yet.");
      });
    this.registrations = vscode.Disposable.from(
      this.changed,
      vscode.window.registerTreeDataProvider("parsimon.activity", this),
      vscode.workspace.registerTextDocumentContentProvider(DIFF_SCHEME, {
        provideTextDocumentContent: async ({ query }) => {
          const [uri, id, side] = JSON.parse(query) as [string, string, "before" | "after"];
          return (await fetchTexts(uri, id))[side];
        },
      }),
      command("open", (_, { uri, lines }) => {
        const line = (lines[0]?.[0] ?? 1) - 1;
        return vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection: new vscode.Range(line, 0, line, 0) });
      }),
      command("diff", (id, { uri, path }) => {
        const [before, after] = ["before", "after"].map((side) =>
          vscode.Uri.from({ scheme: DIFF_SCHEME, path: `/${path}`, query: JSON.stringify([uri, id, side]) }),
        );
        return vscode.commands.executeCommand("vscode.diff", before, after, `${path} (agent's edit ${id})`);
      }),
      command("undo", (id, { uri }) => vscode.commands.executeCommand(protocol.UNDO_EDIT, { uri, id })),
    );
  }

  add(activity: protocol.Activity): void {
    for (const entry of this.entries) {
      entry.undone ||= entry.edit !== null && entry.edit.id === activity.edit?.undoes;
    }
    this.entries = [{ ...activity, time: new Date(), undone: false }, ...this.entries.slice(0, MAX_ENTRIES - 1)];
    this.redraw ??= setTimeout(() => {
      this.redraw = undefined;
      this.changed.fire();
    }, REDRAW_MS);
    activity.edit?.files.forEach(highlight);
  }

  getChildren(row?: Row): Row[] {
    if (!row) return this.entries.map((entry) => ({ entry }));
    return row.file ? [] : (row.entry.edit?.files ?? []).map((file) => ({ entry: row.entry, file }));
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { entry, file } = row;
    const item = new vscode.TreeItem(file?.path ?? `${entry.tool} ${entry.summary}`);
    if (entry.edit) {
      item.command = { command: "parsimon.activity.open", title: "Open", arguments: [row] };
      item.contextValue = file || entry.undone ? "file" : "edit";
    }
    if (file) {
      item.iconPath = vscode.ThemeIcon.File;
      item.resourceUri = vscode.Uri.parse(file.uri);
      return item;
    }
    if ((entry.edit?.files.length ?? 0) > 1) item.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
    item.iconPath = new vscode.ThemeIcon(entry.failed ? "warning" : entry.edit ? "edit" : "eye");
    item.description = entry.undone ? "undone" : entry.time.toLocaleTimeString();
    return item;
  }

  dispose(): void {
    clearTimeout(this.redraw);
    this.registrations.dispose();
  }
}

function highlight({ uri, lines }: protocol.EditedFile): void {
  const decoration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("diffEditor.insertedLineBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.addedForeground"),
  });
  const ranges = lines.map(([first, last]) => new vscode.Range(first - 1, 0, last - 1, 0));
  const shown = vscode.Uri.parse(uri).toString();
  for (const editor of vscode.window.visibleTextEditors) {
    if (editor.document.uri.toString() === shown) editor.setDecorations(decoration, ranges);
  }
  setTimeout(() => decoration.dispose(), HIGHLIGHT_MS);
}
