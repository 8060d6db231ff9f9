// Decides whether ghost text or the menu appears unasked. It changes no setting of the editor, so
// where Forewrite is silent, off or paused, everything is as it would be without it.

import * as vscode from "vscode";
import {
  CompletionRequest,
  type LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { Replacements } from "./replacements";
import { COMMIT_BOX, isProseLanguage, isSwitchedOn, settings } from "./settings";

/** While the menu may hold our words, this names the language, and Enter makes a new line. */
const MENU_CONTEXT = "forewrite.menuLanguages";
/** The editor asks by itself 10 ms after a letter. This allows for a busy machine. */
const UNASKED_WITHIN_MS = 500;

const LETTER = /^[\p{L}\p{M}]$/u;
/** Only indentation or a list's marker is before the cursor, so Tab is wanted to indent. */
const BEFORE_FIRST_WORD = /^\P{L}*(\[x\]\s*)?$/iu;

export class Suggestions implements vscode.Disposable {
  readonly replacements = new Replacements();
  /** The last letter typed, until the editor's own request for a menu has followed it. */
  private letter: { document: vscode.TextDocument; time: number } | undefined;
  private menuLanguage: string | undefined;

  readonly middleware: Middleware = {
    provideInlineCompletionItems: async (document, position, context, token, next) => {
      if (inMenuMode()) {
        return null;
      }
      const version = document.version;
      const result = await next(document, position, context, token);
      if (document.version === version) {
        this.replacements.offer(document, itemsOf(result)[0]);
      }
      return result;
    },

    provideCompletionItem: async (document, position, context, token, next) => {
      const { Invoke, TriggerCharacter } = vscode.CompletionTriggerKind;
      const isUnasked = context.triggerKind === Invoke && this.followsLetter(document);
      const before = document.lineAt(position).text.slice(0, position.character);
      const wantsIndent =
        context.triggerKind === TriggerCharacter && BEFORE_FIRST_WORD.test(before);
      const menu = wantsIndent ? null : await next(document, position, context, token);
      const hasWords = itemsOf(menu).length > 0;
      const isHeldBack = hasWords && isUnasked && !inMenuMode();
      this.setMenuLanguage(hasWords && !isHeldBack ? document.languageId : undefined);
      return isHeldBack ? [placeholder()] : menu;
    },
  };

  /** Call at each change, with the client if the server is running. */
  async changed(event: vscode.TextDocumentChangeEvent, client?: LanguageClient): Promise<void> {
    const { document, reason } = event;
    const change = event.contentChanges[0];
    if (!change || !isSwitchedOn(document)) {
      return;
    }
    const isLetter = reason === undefined && LETTER.test(change.text);
    this.letter = isLetter ? { document, time: Date.now() } : undefined;
    // A mark can open another extension's menu, with no request to us.
    if (!(inMenuMode() ? /^[\p{L}\p{M} '’-]*$/u : /^[\p{L}\p{M}'’]*$/u).test(change.text)) {
      this.setMenuLanguage(undefined);
    }
    if (isLetter && client && inMenuMode() && !opensMenuItself(document)) {
      await openMenu(client, document, change.range.start.translate(0, change.text.length));
    }
  }

  /** Call when the server stops. */
  reset(): void {
    this.setMenuLanguage(undefined);
    this.replacements.hide();
  }

  dispose(): void {
    this.replacements.dispose();
  }

  /** A request does not say whether Ctrl+Space made it, or the editor after a letter. */
  private followsLetter(document: vscode.TextDocument): boolean {
    const letter = this.letter;
    this.letter = undefined;
    const delay = editorSettings(document).get<number>("quickSuggestionsDelay") ?? 0;
    return (
      letter?.document === document &&
      Date.now() - letter.time < delay + UNASKED_WITHIN_MS &&
      opensMenuItself(document)
    );
  }

  private setMenuLanguage(language: string | undefined): void {
    if (language !== this.menuLanguage) {
      this.menuLanguage = language;
      void vscode.commands.executeCommand("setContext", MENU_CONTEXT, language ? [language] : []);
    }
  }
}

function itemsOf<T>(result: T[] | { items: T[] } | null | undefined): T[] {
  return Array.isArray(result) ? result : (result?.items ?? []);
}

function inMenuMode(): boolean {
  return settings().get("mode") === "menu";
}

function editorSettings(document: vscode.TextDocument): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("editor", document);
}

/** Whether the editor opens its menu after a letter, as it does in plain text but not Markdown. */
function opensMenuItself(document: vscode.TextDocument): boolean {
  const setting = editorSettings(document).get<unknown>("quickSuggestions");
  const kind = isProseLanguage(document.languageId) ? "other" : "comments";
  const value =
    typeof setting === "object" ? (setting as Record<string, unknown>)?.[kind] : setting;
  return document.uri.scheme !== COMMIT_BOX && value !== false && value !== "off";
}

/**
 * An item that matches nothing, and so is never shown. Given no item at all, the editor would
 * fill a menu with the document's words, which hides ghost text and takes Enter.
 */
function placeholder(): vscode.CompletionItem {
  return { label: "Forewrite", insertText: "", filterText: "\0" };
}

/** VS Code ignores trigger characters that are letters, so a first word would get no menu. */
async function openMenu(
  client: LanguageClient,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<void> {
  if (document.uri.scheme !== COMMIT_BOX && document !== vscode.window.activeTextEditor?.document) {
    return;
  }
  const version = document.version;
  // The client's own listener has yet to hear of this change.
  await new Promise(setImmediate);
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
  const menu = await client.sendRequest(CompletionRequest.type, place).catch(() => null);
  if (itemsOf(menu).length && document.version === version) {
    await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}
