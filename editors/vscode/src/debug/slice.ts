// Slicing from the Variables view, and marking the cases of the slice in the source.

import * as vscode from 'vscode';

import { pathOf } from './launch';
import { type Place, SLICE, type SliceEvent } from './protocol';

/** What a command in the menu of the Variables view is given. */
interface ChosenVariable {
  container: { variablesReference?: number };
  variable: { name: string };
}

export async function sliceFrom({ container, variable }: ChosenVariable): Promise<void> {
  const part = { variablesReference: container.variablesReference, name: variable.name };
  await vscode.debug.activeDebugSession?.customRequest(SLICE, { part });
}

export async function clearSlice(): Promise<void> {
  await vscode.debug.activeDebugSession?.customRequest(SLICE, {});
}

/** How the cases of a slice look in the source. */
export function createSliceStyle(): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor('funblocks.sliceBackground'),
    borderColor: new vscode.ThemeColor('funblocks.sliceBorder'),
    borderStyle: 'solid',
    borderWidth: '1px',
    borderRadius: '3px',
    overviewRulerColor: new vscode.ThemeColor('funblocks.sliceBorder'),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

export class SliceMarks implements vscode.Disposable {
  private readonly slices = new Map<string, SliceEvent>();
  private readonly style = createSliceStyle();
  private readonly status = vscode.window.createStatusBarItem('funblocks.slice');
  private readonly subscriptions = [
    this.style,
    this.status,
    vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (event !== SLICE) return;
      this.slices.set(session.id, body as SliceEvent);
      this.draw();
    }),
    vscode.debug.onDidTerminateDebugSession(({ id }) => {
      if (this.slices.delete(id)) this.draw();
    }),
    vscode.debug.onDidChangeActiveDebugSession(() => this.draw()),
    vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
  ];

  constructor() {
    this.status.name = 'FunBlocks Slice';
    this.status.tooltip = 'Clear the slice';
    this.status.command = 'funblocks.clearSlice';
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private draw(): void {
    const { summary, cases = [] } =
      this.slices.get(vscode.debug.activeDebugSession?.id ?? '') ?? {};
    for (const editor of vscode.window.visibleTextEditors) {
      const own = cases.filter(({ source }) => source.path === pathOf(editor.document.uri));
      editor.setDecorations(this.style, own.map(rangeOf));
    }
    this.status.text = `$(filter) Slice: ${summary ?? ''} $(close)`;
    if (summary === undefined) this.status.hide();
    else this.status.show();
    void vscode.commands.executeCommand('setContext', 'funblocks.hasSlice', summary !== undefined);
  }
}

function rangeOf({ line, column, endLine, endColumn }: Place): vscode.Range {
  return new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}
