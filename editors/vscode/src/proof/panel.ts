// The one webview that shows a report, and keeps it in step with the program.

import * as vscode from 'vscode';

import { plain, type Proof } from '../protocol';
import type { ProofTarget, Server } from '../server/server';
import { describeError, withoutLinks } from '../text';
import { follow } from './anchor';
import { securePage } from './page';

interface Subject {
  document: vscode.TextDocument;
  offset: number | undefined;
}

/** A report that changed at every keystroke would flicker. */
const SETTLE_MS = 400;

export class ProofPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private subject: Subject | undefined;
  private shownHtml: string | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly icon: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.listeners = [
      server.onProofWanted((target) => void this.show(target)),
      server.onDiagnostics((uri) => {
        if (uri.toString() === this.subject?.document.uri.toString()) this.refreshSoon();
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (this.subject?.document === document && this.subject.offset !== undefined) {
          this.subject.offset = follow(this.subject.offset, contentChanges);
        }
      }),
    ];
  }

  async show({ uri, position }: ProofTarget): Promise<void> {
    try {
      const document = await vscode.workspace.openTextDocument(uri);
      const subject = { document, offset: position && document.offsetAt(position) };
      this.subject = subject;
      const proof = await this.fetch(subject);
      if (this.subject !== subject) return;
      if (proof === null) throw new Error('the server has no report on this file');
      this.render(proof).reveal(undefined, true);
    } catch (error) {
      void vscode.window.showErrorMessage(
        withoutLinks(`Cannot show the proof: ${describeError(error)}.`),
      );
    }
  }

  dispose(): void {
    clearTimeout(this.refreshTimer);
    this.panel?.dispose();
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private fetch({ document, offset }: Subject): Promise<Proof | null> {
    return this.server.request('funblocks/proof', {
      textDocument: { uri: document.uri.toString() },
      position: offset === undefined ? undefined : plain(document.positionAt(offset)),
    });
  }

  private refreshSoon(): void {
    clearTimeout(this.refreshTimer);
    this.refreshTimer = setTimeout(() => {
      this.refresh().catch((error: unknown) =>
        this.log.warn(`The proof is out of date: ${describeError(error)}`),
      );
    }, SETTLE_MS);
  }

  private async refresh(): Promise<void> {
    const subject = this.subject;
    if (subject === undefined || subject.document.isClosed || !this.panel?.visible) return;
    const proof = await this.fetch(subject);
    if (proof !== null && this.subject === subject) this.render(proof);
  }

  private render({ title, html }: Proof): vscode.WebviewPanel {
    const page = securePage(html);
    // The bare title would look like the program's own tab.
    const label = `Proof: ${title}`;
    const panel = (this.panel ??= this.createPanel(label));
    panel.title = label;
    // Setting the page reloads it, even if only the nonce differs.
    if (html !== this.shownHtml) panel.webview.html = page;
    this.shownHtml = html;
    return panel;
  }

  private createPanel(title: string): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'funblocks.proof',
      title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      {
        enableScripts: false,
        enableForms: false,
        enableCommandUris: false,
        localResourceRoots: [],
        enableFindWidget: true,
      },
    );
    panel.iconPath = this.icon;
    // It is not refreshed while it is hidden.
    panel.onDidChangeViewState(() => this.refreshSoon());
    panel.onDidDispose(() => {
      this.panel = this.subject = this.shownHtml = undefined;
    });
    return panel;
  }
}
