// Opens an example as an untitled copy, since an update would wipe edits in the extension's folder.

import * as vscode from 'vscode';

import { LANGUAGE } from '../protocol';
import { readExamples } from './catalogue';
import { noteOpened } from './walkthrough';

/** Asks which one, unless `id` names it. */
export async function openExample(folder: string, id: unknown): Promise<void> {
  const examples = await readExamples(folder);
  const example =
    examples.find((candidate) => candidate.id === id) ??
    (await vscode.window.showQuickPick(examples, {
      placeHolder: 'Choose an example',
      matchOnDetail: true,
    }));
  if (example === undefined) return;
  const document = await vscode.workspace.openTextDocument({
    language: LANGUAGE,
    content: example.content,
  });
  await vscode.window.showTextDocument(document, { preview: false });
  await noteOpened(example.id);
}
