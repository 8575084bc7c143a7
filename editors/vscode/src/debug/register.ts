// Tells VS Code of the debugger's parts.

import * as vscode from 'vscode';

import { LANGUAGE } from '../protocol';
import type { Server } from '../server/server';
import { adapter, addEditorText, debugAt, resolveDebugConfiguration } from './launch';
import { DEBUG_LENS_COMMAND } from './lenses';
import { DEBUG_TYPE } from './protocol';
import { clearSlice, sliceFrom, SliceMarks } from './slice';

export function registerDebugger(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand(DEBUG_LENS_COMMAND, debugAt),
    // They differ in their titles. The debugger knows which way to slice.
    vscode.commands.registerCommand('funblocks.sliceFrom', sliceFrom),
    vscode.commands.registerCommand('funblocks.sliceForward', sliceFrom),
    vscode.commands.registerCommand('funblocks.clearSlice', clearSlice),
    vscode.debug.registerDebugConfigurationProvider(DEBUG_TYPE, { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, {
      createDebugAdapterDescriptor: () => adapter(server),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory(DEBUG_TYPE, {
      createDebugAdapterTracker: () => ({ onWillReceiveMessage: addEditorText }),
    }),
    vscode.debug.onDidStartDebugSession(showVariables),
    vscode.languages.registerInlineValuesProvider(LANGUAGE, { provideInlineValues }),
    new SliceMarks(),
  );
}

/** After the first session, VS Code would open that view only at a breakpoint. */
async function showVariables({ type, configuration }: vscode.DebugSession): Promise<void> {
  const isUnwanted = vscode.workspace.getConfiguration('debug').get('openDebug') === 'neverOpen';
  if (type !== DEBUG_TYPE || configuration.noDebug === true || isUnwanted) return;
  await vscode.commands.executeCommand('workbench.debug.action.focusVariablesView', {
    preserveFocus: true,
  });
}

/** Shows the bindings beside the case. VS Code would take any `$x` in sight for this case's. */
function provideInlineValues(
  document: vscode.TextDocument,
  _visible: vscode.Range,
  { stoppedLocation }: vscode.InlineValueContext,
): vscode.InlineValue[] {
  const names = new Set(document.getText(stoppedLocation).match(/\$\p{XID_Continue}+/gu));
  const place = new vscode.Range(stoppedLocation.start, stoppedLocation.start);
  return [...names].map((name) => new vscode.InlineValueVariableLookup(place, name));
}
