// One run of the server: its process, and the language client that talks to it.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { languages, SCHEMES, SECTION, serverSettings } from "./settings";

const START_LIMIT_S = 60;
const EXIT_LIMIT_MS = 2000;

/** Left alone, the library reports one failure in up to four messages. `Server` gives one. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    // `Replacements` shows the inline items that do not go on from what is typed.
    params.capabilities.experimental = { [SECTION]: { replacements: true } };
  }
}

export class Connection {
  readonly client: LanguageClient;
  /** Settles when the process is gone, with the reason as the end of a sentence. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;

  constructor(
    command: string,
    extensionFolder: string,
    log: vscode.LogOutputChannel,
    middleware: Middleware,
  ) {
    // Not in the workspace: Windows looks for a program in the working folder first.
    this.process = spawn(command, ["--stdio"], { cwd: extensionFolder, windowsHide: true });
    this.ended = once(this.process, "exit").then(
      ([code, signal]) => (signal ? `was ended by ${signal}` : `exited with code ${code}`),
      (error: NodeJS.ErrnoException) =>
        error.code === "ENOENT" ? "was not found" : `could not be run (${error.code})`,
    );
    this.client = new QuietClient(SECTION, "Forewrite", async () => this.process, {
      documentSelector: languages().flatMap((language) =>
        SCHEMES.map((scheme) => ({ language, scheme })),
      ),
      initializationOptions: serverSettings,
      synchronize: { configurationSection: SECTION },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      middleware: {
        ...middleware,
        workspace: {
          configuration: ({ items }) =>
            items.map(({ section }) => (section === SECTION ? serverSettings() : null)),
          didChangeConfiguration: () =>
            this.client.sendNotification("workspace/didChangeConfiguration", {
              settings: { [SECTION]: serverSettings() },
            }),
        },
      },
    });
  }

  /** Why it did not start, or nothing if it did. */
  start(): Promise<string | undefined> {
    const started = this.client.start().then(
      () => undefined,
      // A closed pipe is noticed before the exit that explains it.
      () => delay(EXIT_LIMIT_MS, "did not answer as a language server"),
    );
    const late = delay(START_LIMIT_S * 1000, `did not answer in ${START_LIMIT_S} s`, {
      ref: false,
    });
    return Promise.race([started, this.ended, late]);
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) {
      // The library has logged any failure, and the process is ended below either way.
      await this.client.stop(EXIT_LIMIT_MS).catch(() => undefined);
      await Promise.race([this.ended, delay(EXIT_LIMIT_MS)]);
    }
    this.process.kill("SIGKILL");
    // A worker of a killed server may still hold the pipe, which would keep the client waiting.
    this.process.stdout?.destroy();
  }
}
