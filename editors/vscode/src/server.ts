// Keeps a server running while one is wanted, and says once what to do when that fails.

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  type LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { Connection } from "./connection";
import { type Executable, findExecutable } from "./executable";
import { settings } from "./settings";

const MAX_CRASHES = 5;
const CRASH_WINDOW_MS = 3 * 60 * 1000;

/** The server's `forewrite/status` notification. */
export interface Status {
  models: { name: string; path: string; kind?: "neural" }[];
  language?: { code: string; name: string } | null;
  problems: string[];
}

export type State =
  | { kind: "idle" | "paused" | "starting" }
  | { kind: "on"; status: Status }
  | { kind: "failed"; message: string };

export class Server {
  state: State = { kind: "idle" };
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private connection: Connection | undefined;
  private stopped: Promise<unknown> = Promise.resolve();
  private restarts = 0;
  private crashTimes: number[] = [];

  constructor(
    private readonly extensionFolder: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly middleware: Middleware,
  ) {}

  /** A later call takes over from one that is still under way. */
  async restart(recentCrashes: number[] = []): Promise<void> {
    this.crashTimes = recentCrashes;
    const turn = ++this.restarts;
    const enabled = settings().get<boolean>("enabled");
    this.setState({ kind: enabled ? "starting" : "paused" });
    await this.stop();
    if (enabled && turn === this.restarts) {
      await this.run(findExecutable(this.extensionFolder));
    }
  }

  async stop(): Promise<void> {
    this.stopped = Promise.all([this.stopped, this.connection?.stop()]);
    this.connection = undefined;
    await this.stopped;
  }

  get runningClient(): LanguageClient | undefined {
    return this.state.kind === "on" ? this.connection?.client : undefined;
  }

  /** The running client, started if need be. Throws what the writer should do if there is none. */
  async client(): Promise<LanguageClient> {
    if (this.state.kind === "idle") {
      void this.restart();
    }
    while (this.state.kind === "starting") {
      await new Promise<void>((resolve) => {
        const listener = this.onDidChange(() => resolve(listener.dispose()));
      });
    }
    if (!this.connection) {
      const command = this.state.kind === "paused" ? "Resume" : "Restart the Server";
      throw new Error(`Forewrite is not running. Run "Forewrite: ${command}" first.`);
    }
    return this.connection.client;
  }

  async execute<T>(command: string, ...args: unknown[]): Promise<T> {
    const client = await this.client();
    return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }

  private async run(executable: Executable): Promise<void> {
    this.log.info(`Starting ${executable.command}`);
    let connection: Connection;
    try {
      const { extensionFolder, log, middleware } = this;
      connection = new Connection(executable.command, extensionFolder, log, middleware);
    } catch (error) {
      // Node throws some of a launch's errors, and emits the others.
      return this.fail(executable, `could not be run (${(error as NodeJS.ErrnoException).code})`);
    }
    this.connection = connection;
    const isCurrent = () => this.connection === connection;
    connection.client.onNotification("forewrite/status", (status: Status) => {
      if (isCurrent()) {
        this.setState({ kind: "on", status });
      }
    });
    const failure = await connection.start();
    if (failure === undefined) {
      void connection.ended.then((reason) => isCurrent() && this.recover(executable, reason));
    } else if (isCurrent()) {
      this.fail(executable, failure);
    }
  }

  private recover(executable: Executable, reason: string): void {
    const now = Date.now();
    const crashes = [...this.crashTimes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (crashes.length < MAX_CRASHES) {
      this.log.warn(`The server ${reason}.`);
      void this.restart(crashes);
    } else {
      const advice = 'The log may say why. "Forewrite: Restart the Server" tries again.';
      this.fail({ ...executable, advice }, `keeps stopping, and last ${reason}`);
    }
  }

  private fail({ command, advice }: Executable, reason: string): void {
    const message = `Forewrite's server, ${command}, ${reason}. ${advice}`;
    void this.stop();
    this.log.error(message);
    this.setState({ kind: "failed", message });
    void vscode.window.showErrorMessage(message, "Open Settings", "Show Log").then((choice) => {
      if (choice === "Open Settings") {
        // In a remote window, the user's settings leave out those that belong to a machine.
        const page = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
        void vscode.commands.executeCommand(`workbench.action.${page}`, {
          query: "forewrite.server",
        });
      } else if (choice === "Show Log") {
        this.log.show();
      }
    });
  }

  private setState(state: State): void {
    this.state = state;
    this.changed.fire();
  }
}
