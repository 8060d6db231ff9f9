// Connects the editor's events and commands to the other modules.

import * as vscode from "vscode";
import { Cursor } from "./cursor";
import { chooseModel, toggleNeural } from "./models";
import { Server } from "./server";
import { change, isSwitchedOn, SECTION, toggleLanguage, toggleMode } from "./settings";
import { statusItem } from "./status";
import { Suggestions } from "./suggestions";
import { abbreviate, actOnWord, learnFolder, listWords } from "./words";

// To the server, a neural setting that is unset means the value that it was started with.
const RESTARTING_SETTINGS = [
  "enabled",
  "languages",
  "server.path",
  "neural.enabled",
  "neural.path",
];

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Forewrite", { log: true });
  const suggestions = new Suggestions();
  const cursor = new Cursor();
  const server = new Server(context.extensionPath, log, suggestions.middleware);
  running = server;

  // No process runs until there is prose: a window with only code in it pays nothing.
  const startFor = (document: vscode.TextDocument | undefined) => {
    if (server.state.kind === "idle" && document && isSwitchedOn(document)) {
      void server.restart();
    }
  };
  const startForActiveEditor = () => startFor(vscode.window.activeTextEditor?.document);
  const restartIfStarted = () =>
    server.state.kind === "idle" ? startForActiveEditor() : void server.restart();

  const commands: Record<string, () => unknown> = {
    pause: () => change("enabled", () => false),
    resume: () => change("enabled", () => true),
    restart: () => server.restart(),
    showLog: () => log.show(),
    chooseModel: () => chooseModel(server, context.globalState),
    toggleNeural: () => toggleNeural(server),
    toggleMode,
    toggleLanguage,
    acceptReplacement: () => suggestions.replacements.accept(),
    dismissReplacement: () => suggestions.replacements.dismiss(),
    abbreviate: () => abbreviate(server),
    blockWord: () => actOnWord(server, cursor.place, "block"),
    forgetWord: () => actOnWord(server, cursor.place, "forget"),
    addWord: () => actOnWord(server, cursor.place, "add"),
    allowWord: () => actOnWord(server, cursor.place, "allow"),
    listWords: () => listWords(server),
    learnFolder: () => learnFolder(server),
    pauseLearning: () => change("learning", () => false),
    resumeLearning: () => change("learning", () => true),
  };

  context.subscriptions.push(
    log,
    suggestions,
    cursor,
    statusItem(server),
    server.onDidChange(() => server.state.kind === "on" || suggestions.reset()),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`${SECTION}.${name}`, async () => {
        try {
          await run();
        } catch (error) {
          void vscode.window.showErrorMessage((error as Error).message);
        }
      }),
    ),
    vscode.window.onDidChangeActiveTextEditor(startForActiveEditor),
    vscode.workspace.onDidOpenTextDocument(startForActiveEditor),
    vscode.workspace.onDidChangeTextDocument((event) => {
      // The commit box is no editor: the first key in it is the only sign that it is in use.
      startFor(event.document);
      void suggestions.changed(event, server.runningClient);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (RESTARTING_SETTINGS.some((name) => event.affectsConfiguration(`${SECTION}.${name}`))) {
        restartIfStarted();
      }
    }),
  );
  startForActiveEditor();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
