// Commands for the writer's own words. The server does the work and reports the outcome.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { ExecuteCommandRequest, WorkDoneProgress } from "vscode-languageclient/node";
import type { Place } from "./cursor";
import type { Server } from "./server";
import { isSwitchedOn } from "./settings";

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

const ORIGINS = { ghost: "suggested", written: "under the cursor", menu: "in the menu" };
type Origin = keyof typeof ORIGINS;

export async function actOnWord(
  server: Server,
  place: Place | undefined,
  action: Action,
): Promise<void> {
  // One silences what was suggested, and adds what one wrote.
  const origins: Origin[] =
    action === "block" || action === "forget" ? ["ghost", "written", "menu"] : ["written", "ghost"];
  const offered =
    place && isSwitchedOn(place.document) ? await wordsAt(server, place, origins) : [];
  const word = await pickOrType(`${ACTIONS[action].label} a word`, offered);
  if (word) {
    await server.execute(`forewrite.words.${action}`, word);
  }
}

async function wordsAt(server: Server, { document, position }: Place, origins: Origin[]) {
  const { code2ProtocolConverter: converter } = await server.client();
  const place = converter.asTextDocumentPositionParams(document, position);
  const words = await server.execute<Record<Origin, string[]>>("forewrite.words.at", place);
  const items = origins.flatMap((origin) =>
    words[origin].map((label) => ({ label, description: ORIGINS[origin] })),
  );
  return items.filter((item) => items.find(({ label }) => label === item.label) === item);
}

/** What is typed is always the first choice, and the word that Enter takes. */
function pickOrType(title: string, offered: vscode.QuickPickItem[]): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick();
  Object.assign(picker, { title, items: offered, placeholder: "Type the word, or choose one" });
  picker.onDidChangeValue((value) => {
    const label = value.trim();
    const others = offered.filter((item) => item.label !== label);
    picker.items = label ? [{ label, description: "as typed" }, ...others] : offered;
  });
  return new Promise<string | undefined>((resolve) => {
    // Enter can arrive before the list has the last letters, so a choice counts only once seen.
    let chosenFor = "";
    picker.onDidChangeActive(([item]) => {
      chosenFor =
        item && item !== picker.items[0] && picker.items.includes(item) ? picker.value : "";
    });
    picker.onDidAccept(() => {
      const chosen = picker.selectedItems[0]?.label;
      resolve(picker.value === chosenFor ? chosen : picker.value.trim());
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}

export async function abbreviate(server: Server): Promise<void> {
  const title = "Add an abbreviation";
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection);
  const short = await vscode.window.showInputBox({ title, prompt: "What you will type: brb, say" });
  if (!short?.trim()) {
    return;
  }
  // The box would drop a selection's line breaks.
  const text = selected?.includes("\n")
    ? selected
    : await vscode.window.showInputBox({ title, prompt: "What it stands for", value: selected });
  if (text) {
    await server.execute("forewrite.words.abbreviate", short.trim(), text);
  }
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
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Forewrite is learning",
  };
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
