// How the language client is set up.

import * as vscode from 'vscode';
import {
  LanguageClient,
  type MessageActionItem,
  MessageType,
  type Position,
  RevealOutputChannelOn,
  ShowMessageNotification,
  ShowMessageRequest,
  type ShowMessageRequestParams,
} from 'vscode-languageclient/node';

import { withDebugLenses } from '../debug/lenses';
import { type ExploreSubject, LANGUAGES, ServerCommand } from '../protocol';
import { withoutLinks } from '../text';

export interface Hooks {
  onDiagnostics(uri: vscode.Uri): void;
  onExploreWanted(uri: vscode.Uri, subject: ExploreSubject): void;
  onProofWanted(uri: vscode.Uri, position: vscode.Position | undefined): void;
}

/** Not every scheme: the old side of a diff would add its errors to the problems list. */
const SCHEMES = ['file', 'untitled', 'vscode-vfs'];

export function isServed(document: vscode.TextDocument): boolean {
  return LANGUAGES.includes(document.languageId) && SCHEMES.includes(document.uri.scheme);
}

export function createClient(
  program: string,
  log: vscode.LogOutputChannel,
  hooks: Hooks,
): LanguageClient {
  const client: LanguageClient = new LanguageClient(
    'funblocks',
    'FunBlocks',
    { command: program, args: ['lsp'] },
    {
      documentSelector: SCHEMES.flatMap((scheme) =>
        LANGUAGES.map((language) => ({ scheme, language })),
      ),
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        async provideCodeLenses(document, token, next) {
          const lenses = await next(document, token);
          return lenses && withDebugLenses(document.uri, lenses);
        },
        handleDiagnostics(uri, diagnostics, next) {
          next(uri, diagnostics);
          hooks.onDiagnostics(uri);
        },
        executeCommand(command, args, next): unknown {
          const convert = client.protocol2CodeConverter;
          // For these two, the server would open a browser.
          if (command === ServerCommand.showProof) {
            const [uri, position] = args as [string, Position | undefined];
            hooks.onProofWanted(convert.asUri(uri), convert.asPosition(position));
          } else if (command === ServerCommand.explore) {
            const [uri, subject] = args as [string, ExploreSubject];
            hooks.onExploreWanted(convert.asUri(uri), subject);
          } else {
            return next(command, args);
          }
          return undefined;
        },
      },
    },
  );
  client.onNotification(ShowMessageNotification.type, (params) => void showMessage(params));
  client.onRequest(ShowMessageRequest.type, async (params) => (await showMessage(params)) ?? null);
  return client;
}

/** Gives the button that was pressed. */
function showMessage(params: ShowMessageRequestParams): Thenable<MessageActionItem | undefined> {
  const text = withoutLinks(params.message);
  const buttons = params.actions ?? [];
  if (params.type === MessageType.Error) return vscode.window.showErrorMessage(text, ...buttons);
  if (params.type === MessageType.Warning)
    return vscode.window.showWarningMessage(text, ...buttons);
  return vscode.window.showInformationMessage(text, ...buttons);
}
