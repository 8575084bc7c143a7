// What the page calls things.

import { isResult, stepsOf } from './graph.js';

/** @import { Case, Status } from './data.js' */
/** @import { Edge, Graph, State } from './graph.js' */

/** @type {Record<Status, string>} */
export const STATUS_TAGS = {
  unexpanded: 'not expanded',
  expanded: '',
  value: '✓ result',
  stuck: '■ stuck result',
  undecided: 'more steps?',
  'too-large': 'too large',
};

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/**
 * @param {State} state
 * @param {boolean} canGrow
 */
export function describeStatus(state, canGrow) {
  switch (state.status) {
    case 'unexpanded':
      return canGrow
        ? 'Looking for its steps…'
        : 'Not expanded: the page ends here. It may have steps, or be a result.';
    case 'expanded':
      return `${count(stepsOf(state).length, 'step')} possible.`;
    case 'value':
      return 'A result: no case applies.';
    case 'stuck':
      return 'A result, but no value: no case applies to what is left.';
    case 'undecided':
      return 'It may have more steps: a guard or a number takes too long to compute.';
    case 'too-large':
      return 'Too large to expand. It may have steps, or be a result.';
  }
}

/**
 * What takes the step, in a word or two.
 * @param {Graph} graph
 * @param {Edge} edge
 */
export function nameStep(graph, edge) {
  const own = graph.caseOf(edge.rewrite.rule);
  const { kind, name } = edge.rewrite.redex.symbol;
  if (own === null) return kind === 'apply' ? 'apply' : `operator ${name}`;
  return edge.rewrite.isGuard ? `guard on ${nameCase(own)}` : nameCase(own);
}

/** @param {Case} own */
export function nameCase({ file, line }) {
  return `${file ?? 'line'} ${line}`;
}

/**
 * @param {Graph} graph
 * @param {number} shown
 */
export function describeCounts({ states }, shown) {
  const open = states.filter((state) => state.status !== 'expanded' && !isResult(state)).length;
  return [
    `${shown.toLocaleString('en')} of ${count(states.length, 'state')} shown`,
    count(states.filter(isResult).length, 'result'),
    open === 0 ? 'all expanded' : `${open.toLocaleString('en')} not fully expanded`,
  ].join(' · ');
}
