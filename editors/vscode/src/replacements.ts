// Shows a typo's repair or an abbreviation's text after the cursor, for Tab to take. VS Code draws
// ghost text only if it goes on from what is typed.

import * as vscode from "vscode";

const CONTEXT = "forewrite.replacementVisible";
const MAX_SHOWN = 80;

interface Offer {
  editor: vscode.TextEditor;
  version: number;
  range: vscode.Range;
  text: string;
}

export class Replacements implements vscode.Disposable {
  private offered: Offer | undefined;
  private dismissed: Offer | undefined;
  private readonly style = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorGhostText.foreground"), fontStyle: "italic" },
  });
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => this.hide()),
    vscode.window.onDidChangeTextEditorSelection(() => this.hideIfStale()),
    vscode.workspace.onDidChangeTextDocument(() => this.hideIfStale()),
  );

  offer(document: vscode.TextDocument, item: vscode.InlineCompletionItem | undefined): void {
    this.hide();
    const editor = vscode.window.activeTextEditor;
    const { range, insertText: text } = item ?? {};
    if (editor?.document !== document || !range || typeof text !== "string") {
      return;
    }
    const offer = { editor, version: document.version, range, text };
    const isDismissed =
      this.dismissed && this.dismissed.editor === editor && isCurrent(this.dismissed);
    if (!text.startsWith(document.getText(range)) && isCurrent(offer) && !isDismissed) {
      this.offered = offer;
      void vscode.commands.executeCommand("setContext", CONTEXT, true);
      const line = text.replace(/\s+/g, " ");
      const contentText = ` → ${line.length > MAX_SHOWN ? `${line.slice(0, MAX_SHOWN)}…` : line}`;
      const end = new vscode.Range(range.end, range.end);
      editor.setDecorations(this.style, [
        { range: end, renderOptions: { after: { contentText } } },
      ]);
    }
  }

  /** It stays away until the next key, though the editor may ask again. */
  dismiss(): void {
    this.dismissed = this.offered;
    this.hide();
  }

  /** If more keys came before this Tab, it is an ordinary one. */
  async accept(): Promise<void> {
    const offer = this.offered;
    this.hide();
    if (offer && isCurrent(offer)) {
      await offer.editor.edit((edit) => edit.replace(offer.range, offer.text));
    } else {
      await vscode.commands.executeCommand("tab");
    }
  }

  hide(): void {
    if (this.offered) {
      this.offered.editor.setDecorations(this.style, []);
      this.offered = undefined;
      void vscode.commands.executeCommand("setContext", CONTEXT, false);
    }
  }

  dispose(): void {
    this.hide();
    this.style.dispose();
    this.listeners.dispose();
  }

  private hideIfStale(): void {
    if (this.offered && !isCurrent(this.offered)) {
      this.hide();
    }
  }
}

function isCurrent({ editor, version, range }: Offer): boolean {
  const { document, selection, selections } = editor;
  const isAtEnd = selections.length === 1 && selection.isEmpty && selection.end.isEqual(range.end);
  return document.version === version && isAtEnd;
}
