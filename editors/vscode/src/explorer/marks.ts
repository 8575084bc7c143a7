// The cases of an exploration in the source, for as long as that is the text they were read from.

import * as vscode from 'vscode';
import type { Location } from 'vscode-languageclient';

import { createSliceStyle } from '../debug/slice';

export class CaseMarks implements vscode.Disposable {
  private cases: (vscode.Location | null)[];
  private marked: number[] = [];
  private readonly style = createSliceStyle();
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(program: vscode.Uri, cases: (Location | null)[], onChange: () => void) {
    this.cases = cases.map((own) => own && locate(own));
    const files = new Set([program, ...this.cases.flatMap((own) => own?.uri ?? [])].map(String));
    this.subscriptions = [
      this.style,
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0 || !files.has(String(document.uri))) return;
        this.cases = [];
        this.draw();
        onChange();
      }),
    ];
  }

  mark(rules: number[]): void {
    this.marked = rules;
    this.draw();
  }

  async reveal(rule: number): Promise<void> {
    const place = this.cases[rule];
    if (!place) return;
    const editor = vscode.window.visibleTextEditors.find((own) => isIn(own, place));
    const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(place.uri, { viewColumn, selection: place.range });
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private draw(): void {
    const places = this.marked.flatMap((rule) => this.cases[rule] ?? []);
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = places.filter((place) => isIn(editor, place)).map(({ range }) => range);
      editor.setDecorations(this.style, ranges);
    }
  }
}

function locate({ uri, range: { start, end } }: Location): vscode.Location {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return new vscode.Location(vscode.Uri.parse(uri), range);
}

function isIn({ document }: vscode.TextEditor, { uri }: vscode.Location): boolean {
  return String(document.uri) === String(uri);
}
