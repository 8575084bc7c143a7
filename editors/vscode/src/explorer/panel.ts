// The one webview that shows the explorer, and passes its questions on to the server.

import * as vscode from 'vscode';

import type { FromPage, ToPage } from '../../../../server/funblocks/src/page/explorer/data';
import { securePage } from '../proof/page';
import { type Exploration, plain } from '../protocol';
import type { ExploreTarget, Server } from '../server/server';
import { describeError, withoutLinks } from '../text';
import { CaseMarks } from './marks';

export function subjectAtCursor({ document, selection }: vscode.TextEditor): ExploreTarget {
  const [start, end] = [plain(selection.start), plain(selection.end)];
  return { uri: document.uri, subject: selection.isEmpty ? start : { start, end } };
}

export class ExplorerPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { id: number; marks: CaseMarks } | undefined;
  /** Each answer continues the one before, so a question waits its turn. */
  private queue: Promise<void> = Promise.resolve();
  private readonly listener: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly icon: vscode.Uri,
  ) {
    this.listener = server.onExploreWanted((target) => void this.show(target));
  }

  async show({ uri, subject }: ExploreTarget): Promise<void> {
    try {
      const textDocument = { uri: uri.toString() };
      const exploration = await this.server.request('funblocks/explore', { textDocument, subject });
      if (exploration === null) throw new Error('the server is not running');
      this.render(uri, exploration);
    } catch (error) {
      const reason = describeError(error).replace(/\.$/, '');
      void vscode.window.showWarningMessage(withoutLinks(`Cannot explore: ${reason}.`));
    }
  }

  dispose(): void {
    this.panel?.dispose();
    this.listener.dispose();
  }

  private render(uri: vscode.Uri, { id, title, html, cases }: Exploration): void {
    const page = securePage(html, { runsScript: true });
    const isReused = this.panel !== undefined;
    const panel = (this.panel ??= this.createPanel());
    this.shown?.marks.dispose();
    this.shown = { id, marks: new CaseMarks(uri, cases, () => this.tell({ kind: 'changed' })) };
    panel.title = `Explore: ${title}`;
    panel.webview.html = page;
    // A file that is opened while the explorer has the focus lands in its column.
    const coversSource = vscode.window.activeTextEditor?.viewColumn === panel.viewColumn;
    panel.reveal(isReused && coversSource ? vscode.ViewColumn.Beside : undefined);
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'funblocks.explorer',
      'Explore',
      vscode.ViewColumn.Beside,
      {
        enableScripts: true,
        enableForms: false,
        enableCommandUris: false,
        localResourceRoots: [],
        // The page holds what has been unfolded, and the server sends each state only once.
        retainContextWhenHidden: true,
      },
    );
    panel.iconPath = this.icon;
    panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message));
    panel.onDidDispose(() => {
      this.shown?.marks.dispose();
      this.panel = this.shown = undefined;
    });
    return panel;
  }

  private receive(message: FromPage): void {
    const shown = this.shown;
    if (shown === undefined) return;
    if (message.kind === 'mark') {
      shown.marks.mark(message.rules);
    } else if (message.kind === 'reveal') {
      void shown.marks.reveal(message.rule);
    } else {
      this.queue = this.queue.then(async () => {
        const answer = await this.expand(shown.id, message.states, message.more);
        if (this.shown === shown) this.tell(answer);
      });
    }
  }

  private async expand(id: number, states: number[], more: number): Promise<ToPage> {
    try {
      const growth = await this.server.request('funblocks/expand', { id, states, more });
      if (growth === null) throw new Error('the server is not running');
      return { kind: 'grown', growth };
    } catch (error) {
      return { kind: 'failed', reason: describeError(error) };
    }
  }

  private tell(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
