// What the server offers beyond standard LSP.

import type { Position, TextDocumentIdentifier } from 'vscode-languageclient';

export const LANGUAGE = 'funblocks';

/** All that the server reads. package.json has the same list. */
export const LANGUAGES = [LANGUAGE, 'rec', 'ari', 'trs', 'itrs'];

/** The language client registers these ids itself, so the palette's commands have others. */
export const ServerCommand = {
  evaluate: 'funblocks.evaluate',
  evaluateTerm: 'funblocks.evaluateTerm',
  showProof: 'funblocks.showProof',
  stopEvaluating: 'funblocks.stopEvaluating',
} as const;

export type Verdict = 'yes' | 'no' | 'maybe' | 'checking';

export interface Verdicts {
  termination: Verdict;
  confluence: Verdict;
}

export interface Proof {
  title: string;
  html: string;
}

export interface Requests {
  'funblocks/verdicts': {
    params: { textDocument: TextDocumentIdentifier };
    result: Verdicts;
  };
  'funblocks/proof': {
    params: { textDocument: TextDocumentIdentifier; position?: Position };
    result: Proof;
  };
}

/** A position as bare data, without the workings of VS Code's class. */
export function plain({ line, character }: Position): Position {
  return { line, character };
}
