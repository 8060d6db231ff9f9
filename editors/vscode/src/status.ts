// The status bar item, and the list of commands that it opens.

import * as vscode from "vscode";
import type { Server, State } from "./server";
import { isSwitchedOn, settings } from "./settings";

export function statusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Forewrite";
  item.command = {
    title: "Forewrite's commands",
    command: "workbench.action.quickOpen",
    arguments: [">Forewrite: "],
  };
  const update = () => {
    const { icon, label, tooltip, alert } = describe(server.state);
    item.text = `$(${icon}) Forewrite: ${label}`;
    item.tooltip = tooltip;
    item.backgroundColor = alert && new vscode.ThemeColor(`statusBarItem.${alert}Background`);
    const document = vscode.window.activeTextEditor?.document;
    if (document && isSwitchedOn(document)) {
      item.show();
    } else {
      item.hide();
    }
  };
  update();
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    // Also fired when a document's language changes.
    vscode.workspace.onDidOpenTextDocument(update),
    vscode.workspace.onDidChangeConfiguration(update),
  );
}

interface Appearance {
  icon: string;
  label: string;
  tooltip: string;
  alert?: "error" | "warning";
}

function describe(state: State): Appearance {
  switch (state.kind) {
    case "idle":
    case "starting":
      return { icon: "ellipsis", label: "starting", tooltip: "The server is starting." };
    case "paused":
      return { icon: "debug-pause", label: "paused", tooltip: "Nothing is suggested or read." };
    case "failed":
      return { icon: "error", label: "failed", tooltip: state.message, alert: "error" };
    case "on": {
      const { models, problems } = state.status;
      const names = models.map(({ name }) => name).join(" + ") || "no model";
      return {
        icon: problems.length ? "warning" : "edit",
        label: settings().get("learning") ? names : `${names} (not learning)`,
        tooltip: [...problems, ...models.map(({ name, path }) => `${name}: ${path}`)].join("\n"),
        alert: problems.length ? "warning" : undefined,
      };
    }
  }
}
