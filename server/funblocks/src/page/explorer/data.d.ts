// What the server tells the page, as in `analysis/src/exploring`, and what the page and an editor
// say to each other. Nodes are counted in prefix order.

export interface Opening {
  /** By rule. Those that apply a function value stand nowhere in the file. */
  cases: (Case | null)[];
  witness: Witness | null;
  growth: Growth;
}

export interface Case {
  file: string | null;
  line: number;
  text: string;
}

export interface Witness {
  message: string;
  ways: number[][];
  recursAt: number | null;
  isCutShort: boolean;
}

/** Each list continues the one from the time before, and things are named by their index. */
export interface Growth {
  symbols: TermSymbol[];
  terms: [symbol: number, ...parts: number[]][];
  rewrites: Rewrite<number>[];
  states: number[];
  statuses: [state: number, status: Status][];
  edges: [source: number, target: number, at: number, rewrite: number][];
  isFull: boolean;
}

export interface TermSymbol {
  name: string;
  kind: 'function' | 'constructor' | 'numeral' | 'variable' | 'infix' | 'prefix' | 'apply';
  precedence?: number;
}

export interface Rewrite<Term> {
  /** Null for an operator's own step. */
  rule: number | null;
  redex: Term;
  reduct: Term;
  inspected: [start: number, end: number][];
  copies: [from: number, to: number, size: number][];
  /** Those that it took to make its guard true. */
  guardRules: number[];
  isGuard: boolean;
}

export type Status = 'unexpanded' | 'expanded' | 'value' | 'stuck' | 'undecided' | 'too-large';

export type FromPage =
  | { kind: 'expand'; states: number[]; more: number }
  | { kind: 'mark'; rules: number[] }
  | { kind: 'reveal'; rule: number };

export type ToPage =
  { kind: 'grown'; growth: Growth } | { kind: 'failed'; reason: string } | { kind: 'changed' };

declare global {
  /** Only a webview has it. */
  const acquireVsCodeApi: (() => { postMessage(message: FromPage): void }) | undefined;
}
