// Starting the debugger: by its lens, a command, F5 or launch.json.

import * as vscode from 'vscode';
import type { Position } from 'vscode-languageclient';

import { isServed } from '../server/client';
import type { Server } from '../server/server';
import { DEBUG_TYPE, type DebugRequest } from './protocol';

let isStarting = false;

/** On the `init` or `eval` at `position`. Two sessions side by side would only confuse. */
export async function debugAt(uri: vscode.Uri, position: Position): Promise<void> {
  if (isStarting) return;
  isStarting = true;
  try {
    const running = vscode.debug.activeDebugSession;
    if (running?.type === DEBUG_TYPE) await vscode.debug.stopDebugging(running);
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    await vscode.debug.startDebugging(folder, configurationFor(uri, position));
  } finally {
    isStarting = false;
  }
}

/** F5 without a launch.json gives an empty configuration. */
export function resolveDebugConfiguration(
  _folder: unknown,
  given: vscode.DebugConfiguration,
): vscode.DebugConfiguration | undefined {
  if ('program' in given) return given;
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined || !isServed(editor.document)) {
    void vscode.window.showInformationMessage('Open the program to debug first.');
    return undefined;
  }
  return { ...configurationFor(editor.document.uri, editor.selection.active), ...given };
}

/** The same program as the language server, so the same rules say which may run. */
export async function adapter(server: Server): Promise<vscode.DebugAdapterExecutable> {
  const program = (await server.ensureRunning()) ? server.program : undefined;
  if (program === undefined) throw new Error('The FunBlocks server does not run.');
  return new vscode.DebugAdapterExecutable(program, ['dap']);
}

/** Not part of the configuration, because VS Code restarts with that as it was before any edit. */
export function addEditorText({ command, arguments: given }: DebugRequest): void {
  const launch =
    command === 'launch' ? given : command === 'restart' ? given?.arguments : undefined;
  const document = vscode.workspace.textDocuments.find(
    (candidate) => isServed(candidate) && pathOf(candidate.uri) === launch?.program,
  );
  if (launch === undefined || document === undefined) return;
  launch.text = document.getText();
  launch.format ??= document.languageId;
}

/** What VS Code calls a document when it talks to a debugger. */
export function pathOf(uri: vscode.Uri): string {
  return uri.scheme === 'file' ? uri.fsPath : uri.toString();
}

function configurationFor(uri: vscode.Uri, position: Position): vscode.DebugConfiguration {
  return {
    type: DEBUG_TYPE,
    request: 'launch',
    name: 'FunBlocks',
    program: pathOf(uri),
    line: position.line + 1,
    column: position.character + 1,
    internalConsoleOptions: 'openOnSessionStart',
  };
}
