// The commands that choose which models are used.

import * as path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import type { Server, Status } from "./server";
import { change, serverSettings, settings } from "./settings";

const ENGLISH = "english";
const SHIPPED = [ENGLISH, "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr"];
const RECENT_KEY = "recentModels";
const MAX_RECENT = 8;
const POLL_MS = 50;
const MAX_POLLS = 100;

interface Choice extends vscode.QuickPickItem {
  models?: string[];
}

export async function chooseModel(server: Server, memory: vscode.Memento): Promise<void> {
  const inUse = settings().get<string[]>("models") ?? [];
  const known = [...new Set([...inUse, ...memory.get<string[]>(RECENT_KEY, [])])];
  const files = known.filter((model) => !isShipped(model)).slice(0, MAX_RECENT);
  await memory.update(RECENT_KEY, files);

  const choice = (models: string[]): Choice => ({
    label: models.map(nameOf).join(" + "),
    description: models.join() === inUse.join() ? "in use" : undefined,
    detail: models.filter((model) => !isShipped(model)).join(", "),
    models,
  });
  const chosen = await vscode.window.showQuickPick<Choice>(
    [
      {
        ...choice([]),
        label: "Automatic",
        detail: "the shipped model of the language being written",
      },
      ...files.flatMap((file) => [choice([file]), choice([file, ENGLISH])]),
      { label: "Model files…", detail: "models of other text, as .db files" },
      ...SHIPPED.map((language) => choice([language])),
    ],
    { title: "Choose a model" },
  );
  const models = chosen && (chosen.models ?? (await browse()));
  if (models) {
    await tryModels(server, models);
  }
}

/** Goes back to the earlier choice if the server cannot use one of the files. */
async function tryModels(server: Server, models: string[]): Promise<void> {
  let earlier: string[] | undefined;
  await change<string[] | undefined>("models", (old) => ((earlier = old), models));
  const files = models.filter((model) => path.isAbsolute(model));
  // The server hears of the change a little later.
  for (let polls = 0; server.runningClient && polls < MAX_POLLS; polls++) {
    const status = await server.execute<Status>("forewrite.server.status");
    const unused = files.filter((file) => !status.models.some((model) => model.path === file));
    const failed = unused.find((file) => status.problems.some((line) => line.includes(file)));
    if (failed) {
      await change("models", () => earlier);
      const message = `Forewrite cannot use ${path.basename(failed)}, and kept the models it had.`;
      void vscode.window.showInformationMessage(message);
    }
    if (failed || !unused.length) {
      return;
    }
    await delay(POLL_MS);
  }
}

/** A server that has no neural model answers an explicit `true` with how to get one. */
export async function toggleNeural(server: Server): Promise<void> {
  const { state } = server;
  const isInUse = state.kind === "on" && state.status.models.some(({ kind }) => kind === "neural");
  const isAskedFor = serverSettings().neural.enabled === true;
  await change("neural.enabled", () => !(isInUse || isAskedFor));
}

function isShipped(model: string): boolean {
  return model === "en" || SHIPPED.includes(model);
}

function nameOf(model: string): string {
  const languages = new Intl.DisplayNames("en", { type: "language" });
  const language = isShipped(model) && languages.of(model === ENGLISH ? "en" : model);
  return language || path.parse(model).name;
}

async function browse(): Promise<string[] | undefined> {
  const files = await vscode.window.showOpenDialog({
    title: "Choose model files",
    canSelectMany: true,
    filters: { "Forewrite models": ["db"], "All files": ["*"] },
  });
  return files?.map((file) => file.fsPath);
}
