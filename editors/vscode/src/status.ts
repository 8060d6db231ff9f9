// The status bar item, and the list of commands that it opens.

import * as vscode from "vscode";
import type { Server, State } from "./server";
import { isSwitchedOn, languageSwitches, SCHEMES, settings } from "./settings";

export function statusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Forewrite";
  item.command = {
    title: "Forewrite's commands",
    command: "workbench.action.quickOpen",
    arguments: [">Forewrite: "],
  };
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    const canType = document && SCHEMES.includes(document.uri.scheme);
    if (!canType || !(document.languageId in languageSwitches())) {
      return item.hide();
    }
    const { icon, label, tooltip, alert } = isSwitchedOn(document)
      ? describe(server.state)
      : switchedOff(document.languageId);
    item.text = `$(${icon}) Forewrite: ${label}`;
    item.tooltip = tooltip;
    item.backgroundColor = alert && new vscode.ThemeColor(`statusBarItem.${alert}Background`);
    item.show();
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

function switchedOff(language: string): Appearance {
  return { icon: "circle-slash", label: "off", tooltip: `Forewrite is off for ${language}.` };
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
      const { models, language, problems } = state.status;
      const isAutomatic = language && !settings().get<string[]>("models")?.length;
      const parts = isAutomatic
        ? [language.name, ...models.flatMap(({ kind }) => kind ?? [])]
        : models.map(({ name, kind }) => kind ?? name);
      const names = parts.join(" + ") || "no model";
      return {
        icon: problems.length ? "warning" : "edit",
        label: settings().get("learning") ? names : `${names} (not learning)`,
        tooltip: [...problems, ...models.map(({ name, path }) => `${name}: ${path}`)].join("\n"),
        alert: problems.length ? "warning" : undefined,
      };
    }
  }
}
