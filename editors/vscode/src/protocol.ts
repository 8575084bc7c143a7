// What the server offers beyond standard LSP.

import type { Location, Position, Range, TextDocumentIdentifier } from 'vscode-languageclient';

import type { Growth } from '../../../server/funblocks/src/page/explorer/data';

export const LANGUAGE = 'funblocks';

/** All that the server reads. package.json has the same list. */
export const LANGUAGES = [LANGUAGE, 'rec', 'ari', 'trs', 'itrs'];

/** The language client registers these ids itself, so the palette's commands have others. */
export const ServerCommand = {
  evaluate: 'funblocks.evaluate',
  evaluateTerm: 'funblocks.evaluateTerm',
  explore: 'funblocks.explore',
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

/** An `init` or `eval`, a selected term, or a loop or conflict as its code action names it. */
export type ExploreSubject = Position | Range | { finding: Position; index: number };

export interface Exploration {
  id: number;
  title: string;
  html: string;
  /** By rule, as the page names them. */
  cases: (Location | null)[];
}

export interface Requests {
  'funblocks/explore': {
    params: { textDocument: TextDocumentIdentifier; subject: ExploreSubject };
    result: Exploration;
  };
  'funblocks/expand': {
    params: { id: number; states: number[]; more: number };
    result: Growth;
  };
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
