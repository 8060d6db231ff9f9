// Where the writer is. The commit box is no editor, so only a key in it shows that it is in use.

import * as vscode from "vscode";
import { COMMIT_BOX } from "./settings";

export interface Place {
  document: vscode.TextDocument;
  position: vscode.Position;
}

export class Cursor implements vscode.Disposable {
  private inCommitBox: Place | undefined;
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => (this.inCommitBox = undefined)),
    vscode.window.onDidChangeTextEditorSelection(() => (this.inCommitBox = undefined)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges: [change] }) => {
      if (change && document.uri.scheme === COMMIT_BOX) {
        const position = document.positionAt(change.rangeOffset + change.text.length);
        this.inCommitBox = document.getText() ? { document, position } : undefined;
      }
    }),
  );

  get place(): Place | undefined {
    const editor = vscode.window.activeTextEditor;
    return (
      this.inCommitBox ??
      (editor && { document: editor.document, position: editor.selection.active })
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }
}
