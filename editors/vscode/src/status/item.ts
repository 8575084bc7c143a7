// The status bar item: the verdicts on the active file, or else the state of the server.

import * as vscode from 'vscode';

import type { Verdicts } from '../protocol';
import { isServed } from '../server/client';
import type { Server } from '../server/server';
import { describeError } from '../text';
import { type Summary, summarise } from './summary';

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'verdicts',
    vscode.StatusBarAlignment.Left,
  );
  private readonly listeners: vscode.Disposable[];
  /** Counts updates, so that a late reply cannot overwrite a newer one. */
  private latest = 0;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.item.name = 'FunBlocks Verdicts';
    const update = (): void => void this.update();
    this.listeners = [
      server.onStateChanged(update),
      // Diagnostics follow each edit, and the end of each background proof.
      server.onDiagnostics((uri) => {
        if (uri.toString() === vscode.window.activeTextEditor?.document.uri.toString()) update();
      }),
      vscode.window.onDidChangeActiveTextEditor(update),
      // A change of language mode comes as a close and an open.
      vscode.workspace.onDidOpenTextDocument(update),
    ];
    update();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private async update(): Promise<void> {
    const turn = ++this.latest;
    const document = vscode.window.activeTextEditor?.document;
    if (document === undefined || !isServed(document)) {
      this.item.hide();
    } else if (this.server.state === 'starting') {
      this.show(
        { text: '$(loading~spin) FunBlocks', details: 'The server is starting.' },
        'showLog',
        'see its log',
      );
    } else if (this.server.state === 'stopped') {
      this.show(
        { text: '$(error) FunBlocks stopped', details: 'The server is not running.' },
        'restartServer',
        'start it',
      );
    } else {
      const verdicts = await this.verdictsOn(document);
      if (turn !== this.latest) return;
      if (verdicts === null) this.item.hide();
      else this.show(summarise(verdicts), 'showFileProof', 'read the proofs');
    }
  }

  private async verdictsOn(document: vscode.TextDocument): Promise<Verdicts | null> {
    try {
      return await this.server.request('funblocks/verdicts', {
        textDocument: { uri: document.uri.toString() },
      });
    } catch (error) {
      this.log.warn(`No verdicts: ${describeError(error)}`);
      return null;
    }
  }

  private show({ text, details }: Summary, command: string, purpose: string): void {
    const isStopped = this.server.state === 'stopped';
    this.item.text = text;
    this.item.tooltip = `${details}\nClick to ${purpose}.`;
    this.item.accessibilityInformation = { label: `FunBlocks: ${details}`, role: 'button' };
    this.item.command = `funblocks.${command}`;
    this.item.backgroundColor = isStopped
      ? new vscode.ThemeColor('statusBarItem.errorBackground')
      : undefined;
    this.item.show();
  }
}
