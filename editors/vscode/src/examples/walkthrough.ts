// The walkthrough, whose steps are in package.json.

import * as vscode from 'vscode';

export async function openWalkthrough(extensionId: string): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`);
  // VS Code loads extensions' walkthroughs only when the first is asked for, too late to show it.
  await open();
  await open();
}

/** Ticks off the step that offers this example. */
export async function noteOpened(exampleId: string): Promise<void> {
  await vscode.commands.executeCommand('setContext', 'funblocks.lastExample', exampleId);
}
