// Reads and changes the `forewrite` settings. Their defaults and descriptions are in package.json.

import * as vscode from "vscode";

export const SECTION = "forewrite";

const EDITOR_ONLY = new Set(["enabled", "languages", "server"]);
export const COMMIT_BOX = "vscode-scm";
// Text that a person can type into. Left out: diffs of old versions, output panes, chat boxes.
export const SCHEMES = ["file", "untitled", COMMIT_BOX, "vscode-notebook-cell"];

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration(SECTION);
}

/** A language that has never been switched on is left out. */
export function languageSwitches(): Record<string, boolean> {
  return settings().get<Record<string, boolean>>("languages") ?? {};
}

/** In any other language, the prose is in comments. */
export function isProseLanguage(language: string): boolean {
  return language in (settings().inspect<object>("languages")?.defaultValue ?? {});
}

export function languages(): string[] {
  const switches = languageSwitches();
  return Object.keys(switches).filter((language) => switches[language]);
}

export function isSwitchedOn(document: vscode.TextDocument): boolean {
  return SCHEMES.includes(document.uri.scheme) && languages().includes(document.languageId);
}

export function serverSettings() {
  const section = vscode.workspace.getConfiguration().get<object>(SECTION) ?? {};
  const shared = Object.entries(section).filter(([name]) => !EDITOR_ONLY.has(name));
  // A workspace adds to the user's patterns. The last match wins, so it cannot undo them.
  const exclude = settings().inspect<string[]>("exclude");
  const patterns = [exclude?.workspaceValue ?? [], exclude?.globalValue ?? []].flat();
  // Left to itself, the server uses the neural model if it has one, and says nothing if not.
  const { globalValue, workspaceValue } = settings().inspect("neural.enabled") ?? {};
  const isSet = (workspaceValue ?? globalValue) !== undefined;
  const enabled = isSet ? settings().get("neural.enabled") : null;
  const neural = { ...settings().get<object>("neural"), enabled };
  return { ...Object.fromEntries(shared), exclude: patterns, neural };
}

/** Writes where the setting is decided now, so that the change takes effect. */
export async function change<T>(name: string, update: (old: T | undefined) => T): Promise<void> {
  const levels = settings().inspect<T>(name);
  const inWorkspace = vscode.workspace.isTrusted && levels?.workspaceValue !== undefined;
  const value = update(inWorkspace ? levels.workspaceValue : levels?.globalValue);
  const { Workspace, Global } = vscode.ConfigurationTarget;
  await settings().update(name, value, inWorkspace ? Workspace : Global);
}

export async function toggleMode(): Promise<void> {
  const mode = settings().get("mode") === "menu" ? "ghost" : "menu";
  await change("mode", () => mode);
  const shown = mode === "menu" ? "opens the menu" : "shows ghost text";
  void vscode.window.showInformationMessage(`Forewrite now ${shown} as you type.`);
}

export async function toggleLanguage(): Promise<void> {
  const language = vscode.window.activeTextEditor?.document.languageId;
  if (language === undefined) {
    void vscode.window.showInformationMessage("Forewrite: open a file of that language first.");
    return;
  }
  const on = !languages().includes(language);
  await change<Record<string, boolean>>("languages", (old) => ({ ...old, [language]: on }));
  void vscode.window.showInformationMessage(`Forewrite is ${on ? "on" : "off"} for ${language}.`);
}
