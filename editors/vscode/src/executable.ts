// Chooses the server program: the path setting, then the packaged server, then PATH.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { settings } from "./settings";

const NAME = process.platform === "win32" ? "forewrite-ls.exe" : "forewrite-ls";

export interface Executable {
  command: string;
  /** What the writer can do if it fails. */
  advice: string;
}

export function findExecutable(extensionFolder: string): Executable {
  const chosen = settings().get<unknown>("server.path");
  if (typeof chosen === "string" && chosen.trim()) {
    return {
      command: resolve(chosen.trim()),
      advice: "Point the setting forewrite.server.path at forewrite-ls, or clear it.",
    };
  }
  const packaged = path.join(extensionFolder, "server", NAME);
  if (existsSync(packaged)) {
    return {
      command: packaged,
      advice: "Reinstall the extension, or set forewrite.server.path to your own forewrite-ls.",
    };
  }
  return {
    command: NAME,
    advice:
      "Install the Forewrite package made for your platform, " +
      "or put forewrite-ls on PATH or in the setting forewrite.server.path.",
  };
}

function resolve(command: string): string {
  if (path.basename(command) === command) {
    return command;
  }
  // Even in the user's own settings, `.venv/bin/…` would let an untrusted folder supply the program.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  const expanded = command.replace(/^~(?=[/\\])/, () => homedir());
  return path.resolve(folder?.uri.fsPath ?? homedir(), expanded);
}
