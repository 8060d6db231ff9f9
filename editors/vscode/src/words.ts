// Commands for the writer's own words. The server does the work and reports the outcome.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import {
  CompletionRequest,
  ExecuteCommandRequest,
  InlineCompletionRequest,
  InlineCompletionTriggerKind,
  type LanguageClient,
  WorkDoneProgress,
} from "vscode-languageclient/node";
import type { Server } from "./server";
import { isSwitchedOn } from "./settings";

const WORD = /\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*/gu;

const ACTIONS = {
  block: { label: "Block", detail: "Never suggest it" },
  forget: { label: "Forget", detail: "Erase what is stored about it" },
  add: { label: "Add", detail: "Suggest it, though no model knows it" },
  allow: { label: "Allow", detail: "Lift a block, or the profanity filter for this word" },
};
type Action = keyof typeof ACTIONS;

interface StoredWord {
  word: string;
  count: number;
  kind: "learned" | "added" | "blocked" | "allowed" | "abbreviation";
}

export async function actOnWord(server: Server, action: Action): Promise<void> {
  const client = await server.client();
  const editor = vscode.window.activeTextEditor;
  const nearby = editor && isSwitchedOn(editor.document) ? await wordsAt(editor, client) : undefined;
  const { ghost = [], written = [], menu = [] } = nearby ?? {};
  // One silences what was suggested, and adds what one wrote.
  const offered =
    action === "block" || action === "forget"
      ? [...ghost, ...written, ...menu]
      : [...written, ...ghost];
  const distinct = offered.filter(
    (item, index) => offered.findIndex(({ label }) => label === item.label) === index,
  );
  const word = await pickOrType(`${ACTIONS[action].label} a word`, distinct);
  if (word) {
    await server.execute(`forewrite.words.${action}`, word);
  }
}

async function wordsAt({ document, selection }: vscode.TextEditor, client: LanguageClient) {
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(
    document,
    selection.active,
  );
  const context = { triggerKind: InlineCompletionTriggerKind.Automatic };
  const [ghosts, menu] = await Promise.all([
    client.sendRequest(InlineCompletionRequest.type, { ...place, context }).then(itemsOf),
    client.sendRequest(CompletionRequest.type, place).then(itemsOf),
  ]);
  const ghost = selection.isEmpty ? ghosts[0]?.insertText : undefined;
  const range = document.getWordRangeAtPosition(selection.start, WORD);
  return {
    ghost: wordsIn(typeof ghost === "string" ? ghost : "", "suggested"),
    written: wordsIn(range ? document.getText(range) : "", "under the cursor"),
    menu: menu.flatMap(({ label }) => wordsIn(label, "in the menu")),
  };
}

function itemsOf<T>(result: T[] | { items: T[] } | null): T[] {
  return Array.isArray(result) ? result : (result?.items ?? []);
}

function wordsIn(text: string, description: string): vscode.QuickPickItem[] {
  return (text.match(WORD) ?? []).map((label) => ({ label, description }));
}

async function pickOrType(title: string, offered: vscode.QuickPickItem[]) {
  const another = { label: "Another word…", alwaysShow: true };
  const choice = offered.length
    ? await vscode.window.showQuickPick([...offered, another], { title })
    : another;
  return choice === another
    ? (await vscode.window.showInputBox({ title, prompt: "Type the word" }))?.trim()
    : choice?.label;
}

export async function listWords(server: Server): Promise<void> {
  const words = await server.execute<StoredWord[] | null>("forewrite.words.list");
  if (!words?.length) {
    void vscode.window.showInformationMessage("Forewrite has stored none of your words.");
    return;
  }
  const chosen = await vscode.window.showQuickPick(
    words.map(({ word, count, kind }) => ({
      label: word,
      description: kind === "learned" ? `learned, ${count}×` : kind,
      actions: (kind === "blocked" ? ["allow"] : ["forget", "block"]) as Action[],
    })),
    { title: "Your words", placeHolder: "Choose a word to change it", matchOnDescription: true },
  );
  if (!chosen) {
    return;
  }
  const choices = chosen.actions.map((action) => ({ ...ACTIONS[action], action }));
  const choice = await vscode.window.showQuickPick(choices, { title: chosen.label });
  if (choice) {
    await server.execute(`forewrite.words.${choice.action}`, chosen.label);
  }
}

export async function learnFolder(server: Server): Promise<void> {
  const client = await server.client();
  const question = { title: "Learn from a folder", canSelectFiles: false, canSelectFolders: true };
  const folder = (await vscode.window.showOpenDialog(question))?.[0];
  if (!folder) {
    return;
  }
  const options = { location: vscode.ProgressLocation.Notification, title: "Forewrite is learning" };
  await vscode.window.withProgress(options, async (progress) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
      const percentage = (step.kind !== "end" && step.percentage) || shown;
      progress.report({ message: step.message, increment: percentage - shown });
      shown = percentage;
    });
    const request = { command: "forewrite.words.learn", arguments: [folder.fsPath], workDoneToken };
    await client.sendRequest(ExecuteCommandRequest.type, request).finally(() => listener.dispose());
  });
}
