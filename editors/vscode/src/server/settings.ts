// The setting that names the server.

import { homedir } from 'node:os';
import * as vscode from 'vscode';

import type { Surroundings } from './locate';

const SERVER_PATH = 'funblocks.server.path';

export function surroundings(extensionFolder: string): Surroundings {
  const setting = vscode.workspace.getConfiguration().inspect<string>(SERVER_PATH);
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  return {
    userSetting: setting?.globalValue,
    workspaceSetting: setting?.workspaceValue,
    isTrusted: vscode.workspace.isTrusted,
    workspaceFolder: folder?.scheme === 'file' ? folder.fsPath : undefined,
    home: homedir(),
    extensionFolder,
    searchPath: process.env.PATH ?? '',
  };
}

function isSetByWorkspace(): boolean {
  const setting = vscode.workspace.getConfiguration().inspect<string>(SERVER_PATH);
  return vscode.workspace.isTrusted && setting?.workspaceValue !== undefined;
}

export async function openServerPath(): Promise<void> {
  const page = isSetByWorkspace() ? 'openWorkspaceSettings' : 'openSettings';
  await vscode.commands.executeCommand(`workbench.action.${page}`, { query: SERVER_PATH });
}

/** Removes the value that is in force. */
export async function clearServerPath(): Promise<void> {
  const { Workspace, Global } = vscode.ConfigurationTarget;
  const target = isSetByWorkspace() ? Workspace : Global;
  await vscode.workspace.getConfiguration().update(SERVER_PATH, undefined, target);
}
