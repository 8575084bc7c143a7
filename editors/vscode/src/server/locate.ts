// Which program to run as the server.

import { statSync } from 'node:fs';
import * as path from 'node:path';

export interface Surroundings {
  userSetting: string | undefined;
  workspaceSetting: string | undefined;
  isTrusted: boolean;
  workspaceFolder: string | undefined;
  home: string;
  extensionFolder: string;
  /** The value of `PATH`. */
  searchPath: string;
}

export interface Candidate {
  origin: 'setting' | 'bundle' | 'search';
  /** Absolute, unless the program was not found. */
  path: string;
}

export const PROGRAM = process.platform === 'win32' ? 'funblocks.exe' : 'funblocks';
const WORKSPACE_FOLDER = '${workspaceFolder}';

/** A wrong setting is reported rather than passed over, so nobody uses the wrong server unawares. */
export function locateServer(around: Surroundings): Candidate {
  const configured = configuredPath(around);
  if (configured !== undefined) return { origin: 'setting', path: configured };
  const bundled = path.join(around.extensionFolder, 'server', PROGRAM);
  if (isFile(bundled)) return { origin: 'bundle', path: bundled };
  return { origin: 'search', path: search(PROGRAM, around.searchPath) ?? PROGRAM };
}

function configuredPath(around: Surroundings): string | undefined {
  const fromWorkspace = around.isTrusted ? around.workspaceSetting : undefined;
  // A settings file can hold anything, whatever the schema says.
  const value: unknown = fromWorkspace ?? around.userSetting;
  const setting = typeof value === 'string' ? value.trim() : '';
  if (setting === '') return undefined;
  if (/^~[/\\]/.test(setting)) return path.join(around.home, setting.slice(2));
  if (path.isAbsolute(setting)) return setting;
  if (!/[/\\]/.test(setting)) return search(setting, around.searchPath) ?? setting;
  // Even in the user's own settings, a relative path names a file that the workspace supplies.
  if (!around.isTrusted || around.workspaceFolder === undefined) return undefined;
  const relative = setting.startsWith(WORKSPACE_FOLDER)
    ? setting.slice(WORKSPACE_FOLDER.length)
    : setting;
  return path.join(around.workspaceFolder, relative);
}

/** Skips relative entries, which the system would look up in the current folder. */
function search(name: string, searchPath: string): string | undefined {
  const names = process.platform === 'win32' ? [name, `${name}.exe`] : [name];
  return searchPath
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => names.map((file) => path.join(folder, file)))
    .find(isFile);
}

export function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
