// The entry point, which wires the parts together.

import * as vscode from 'vscode';

import { debugAt } from './debug/launch';
import { registerDebugger } from './debug/register';
import { evaluateAtCursor, evaluateSelection } from './evaluate';
import { openExample } from './examples/open';
import { openWalkthrough } from './examples/walkthrough';
import { ExplorerPanel, subjectAtCursor } from './explorer/panel';
import { ProofPanel } from './proof/panel';
import { isServed } from './server/client';
import { Server } from './server/server';
import { StatusItem } from './status/item';

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('FunBlocks', { log: true });
  const server = new Server(context.extensionPath, log);
  const icon = vscode.Uri.joinPath(context.extensionUri, 'media', 'file.svg');
  const proofs = new ProofPanel(server, icon, log);
  const explorer = new ExplorerPanel(server, icon);

  /** A button in an editor's title passes that editor's URI, and it need not be the active one. */
  const inEditor = (run: (editor: vscode.TextEditor) => Promise<void>) => async (uri: unknown) => {
    const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
      (candidate) =>
        !(uri instanceof vscode.Uri) || candidate?.document.uri.toString() === uri.toString(),
    );
    if (editor === undefined || !isServed(editor.document)) {
      void vscode.window.showInformationMessage('Open a FunBlocks, REC, ARI or TRS file first.');
    } else if (await server.ensureRunning()) {
      await run(editor);
    }
  };

  const commands: Record<string, (argument: unknown) => unknown> = {
    debugAtCursor: inEditor(({ document, selection }) => debugAt(document.uri, selection.active)),
    evaluateAtCursor: inEditor((editor) => evaluateAtCursor(server, editor)),
    evaluateSelection: inEditor((editor) => evaluateSelection(server, editor)),
    exploreAtCursor: inEditor((editor) => explorer.show(subjectAtCursor(editor))),
    showProofAtCursor: inEditor(({ document, selection }) =>
      proofs.show({ uri: document.uri, position: selection.active }),
    ),
    showFileProof: inEditor(({ document }) =>
      proofs.show({ uri: document.uri, position: undefined }),
    ),
    openExample: (id) => openExample(context.asAbsolutePath('examples'), id),
    openWalkthrough: () => openWalkthrough(context.extension.id),
    restartServer: () => server.restart(),
    showLog: () => log.show(true),
  };

  context.subscriptions.push(
    proofs,
    explorer,
    new StatusItem(server, log),
    registerDebugger(server),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`funblocks.${name}`, run),
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('funblocks')) void server.applySettings();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.applySettings()),
  );
  activeServer = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
