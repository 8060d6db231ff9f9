// Connects the editor's events and commands to the other modules.

import * as vscode from "vscode";
import { chooseModel } from "./models";
import { Server } from "./server";
import { change, isSwitchedOn, SECTION, toggleLanguage } from "./settings";
import { statusItem } from "./status";
import { openMenuOnLetter } from "./suggestions";
import { actOnWord, learnFolder, listWords } from "./words";

const RESTARTING_SETTINGS = ["enabled", "languages", "server.path", "neural.path"];

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Forewrite", { log: true });
  const server = new Server(context.extensionPath, log);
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
    chooseModel: () => chooseModel(context.globalState),
    toggleLanguage,
    blockWord: () => actOnWord(server, "block"),
    forgetWord: () => actOnWord(server, "forget"),
    addWord: () => actOnWord(server, "add"),
    allowWord: () => actOnWord(server, "allow"),
    listWords: () => listWords(server),
    learnFolder: () => learnFolder(server),
    pauseLearning: () => change("learning", () => false),
    resumeLearning: () => change("learning", () => true),
  };

  context.subscriptions.push(
    log,
    statusItem(server),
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
      if (server.state.kind === "on") {
        openMenuOnLetter(event);
      }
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
