// Decides whether ghost text or the menu appears unasked.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { isSwitchedOn, settings } from "./settings";

/** Where Enter accepts from the menu, as in code, a menu opened unasked would take new lines. */
function menuOpensItself(document: vscode.TextDocument): boolean {
  const editor = vscode.workspace.getConfiguration("editor", document);
  return settings().get("mode") === "menu" && editor.get("acceptSuggestionOnEnter") === "off";
}

export const suggestionMiddleware: Middleware = {
  provideInlineCompletionItems: (document, position, context, token, next) =>
    menuOpensItself(document) ? null : next(document, position, context, token),

  provideCompletionItem: (document, position, context, token, next) =>
    context.triggerKind === vscode.CompletionTriggerKind.TriggerCharacter &&
    !menuOpensItself(document)
      ? null
      : next(document, position, context, token),
};

/** VS Code ignores trigger characters that are letters, so a line's first word would get no menu. */
export function openMenuOnLetter(event: vscode.TextDocumentChangeEvent): void {
  const { document, contentChanges, reason } = event;
  if (
    reason === undefined &&
    /^\p{L}$/u.test(contentChanges[0]?.text ?? "") &&
    document === vscode.window.activeTextEditor?.document &&
    isSwitchedOn(document) &&
    menuOpensItself(document)
  ) {
    void vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}
