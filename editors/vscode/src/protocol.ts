// What this extension and the server say to each other beyond LSP. docs/editors.md describes each message.

import { NotificationType, RequestType, type Position, type Range } from "vscode-languageclient/node";

export interface EditedFile {
  uri: string;
  path: string;
  /** The first and last line of each change, counted from 1. */
  lines: [number, number][];
}

export interface Activity {
  tool: string;
  summary: string;
  failed: boolean;
  edit: { id: string; undoes: string | null; files: EditedFile[] } | null;
}

export interface ForeignDiagnostic {
  range: Range;
  severity: number;
  message: string;
  source: string | undefined;
}

export const attached = new NotificationType<{ root: string }>("parsimon/attached");
export const activity = new NotificationType<Activity>("parsimon/activity");
export const focus = new NotificationType<{ uri: string; cursor: Position; selection: Range }>("parsimon/focus");
export const diagnostics = new NotificationType<{ uri: string; diagnostics: ForeignDiagnostic[] }>(
  "parsimon/diagnostics",
);
export const save = new RequestType<{ uri: string; version: number }, boolean, void>("parsimon/save");
export const editTexts = new RequestType<{ uri: string; id: string }, { before: string; after: string }, void>(
  "parsimon/editTexts",
);

export const UNDO_EDIT = "parsimon.undoEdit";
export const SHOW_USES = "parsimon.showUses";
