// The Debug lens. The server does not send it, as only an editor can start its debugger.

import * as vscode from 'vscode';

import { ServerCommand } from '../protocol';

export const DEBUG_LENS_COMMAND = 'funblocks.debugAt';

const ON_STARTS: unknown[] = [ServerCommand.evaluate, ServerCommand.stopEvaluating];

/** Puts one after each Evaluate lens. */
export function withDebugLenses(uri: vscode.Uri, lenses: vscode.CodeLens[]): vscode.CodeLens[] {
  return lenses.flatMap((lens) => {
    if (!ON_STARTS.includes(lens.command?.command)) return [lens];
    const debug = new vscode.CodeLens(lens.range, {
      title: 'Debug',
      tooltip: 'Go through the steps, forwards and backwards',
      command: DEBUG_LENS_COMMAND,
      arguments: [uri, lens.range.start],
    });
    return [lens, debug];
  });
}
