// The command that chooses which models are used.

import * as path from "node:path";
import * as vscode from "vscode";
import { change, settings } from "./settings";

const SHIPPED = "english";
const RECENT_KEY = "recentModels";
const MAX_RECENT = 8;

interface Choice extends vscode.QuickPickItem {
  models?: string[];
}

export async function chooseModel(memory: vscode.Memento): Promise<void> {
  const configured = settings().get<string[]>("models") ?? [];
  const inUse = configured.length ? configured : [SHIPPED];
  const known = [...new Set([...inUse, ...memory.get<string[]>(RECENT_KEY, [])])];
  const files = known.filter((model) => model !== SHIPPED).slice(0, MAX_RECENT);
  await memory.update(RECENT_KEY, files);

  const choice = (models: string[]): Choice => ({
    label: models.map((model) => path.parse(model).name).join(" + "),
    description: models.join() === inUse.join() ? "in use" : undefined,
    detail: models.map((model) => (model === SHIPPED ? "the shipped model" : model)).join(", "),
    models,
  });
  const chosen = await vscode.window.showQuickPick<Choice>(
    [
      choice([SHIPPED]),
      ...files.flatMap((file) => [choice([file]), choice([file, SHIPPED])]),
      { label: "Model files…", detail: "made by forewrite build" },
    ],
    { title: "Choose a model" },
  );
  const models = chosen && (chosen.models ?? (await browse()));
  if (models) {
    await change("models", () => models);
  }
}

async function browse(): Promise<string[] | undefined> {
  const files = await vscode.window.showOpenDialog({
    title: "Choose model files",
    canSelectMany: true,
    filters: { "Forewrite models": ["db"], "All files": ["*"] },
  });
  return files?.map((file) => file.fsPath);
}
