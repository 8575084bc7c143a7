// The wording of the status item, which follows that of the lenses.

import type { Verdict, Verdicts } from '../protocol';

export interface Summary {
  /** With icons. */
  text: string;
  /** Whole sentences, for the tooltip and for screen readers. */
  details: string;
}

type Wording = Record<Verdict, [label: string, sentence: string]>;

const ICONS: Record<Verdict, string> = {
  yes: 'check',
  no: 'close',
  maybe: 'question',
  checking: 'loading~spin',
};

const TERMINATION: Wording = {
  yes: ['terminates', 'Every order of steps comes to an end.'],
  no: ['can run forever', 'Some term can be rewritten forever.'],
  maybe: ['termination unknown', 'Termination is neither proved nor refuted.'],
  checking: ['checking termination', 'The search for a termination proof is still running.'],
};

const CONFLUENCE: Wording = {
  yes: ['one result', 'The order of steps never changes a result.'],
  no: ['can give two results', 'The order of steps can change a result.'],
  maybe: ['confluence unknown', 'Confluence is neither proved nor refuted.'],
  checking: ['checking confluence', 'The search for a confluence proof is still running.'],
};

export function summarise({ termination, confluence }: Verdicts): Summary {
  const [ends, endsInFull] = TERMINATION[termination];
  const [agrees, agreesInFull] = CONFLUENCE[confluence];
  return {
    text: `$(${ICONS[termination]}) ${ends}\u2003$(${ICONS[confluence]}) ${agrees}`,
    details: `${endsInFull} ${agreesInFull}`,
  };
}
