// A slice, in place of the graph: the steps that were kept, and what matters of each state.

import { drawTerm } from './blocks.js';
import { button, byId, element } from './dom.js';
import { drawCitation, FULL_ROOM } from './inspector.js';
import { outline } from './outline.js';
import { count, nameCase, nameStep } from './wording.js';

/** @import { Edge } from './graph.js' */
/** @import { Session } from './session.js' */
/** @import { Row, Slice } from './slice.js' */

const ROWS_AT_A_TIME = 40;
/** In blocks. */
const HEADING_ROOM = 10;

/**
 * @param {Session} session
 * @param {Slice} slice
 */
export function drawSlice(session, slice) {
  const { isForward, part, rows, steps, symbols, keptSymbols } = slice;
  const chosen = element('span', 'text', drawTerm(outline(part, HEADING_ROOM)));
  const title = isForward ? ['What ', chosen, ' affects'] : ['Where ', chosen, ' comes from'];
  byId('slice-title').replaceChildren(...title);
  byId('slice-counts').textContent =
    `${rows.length - 1} of ${count(steps, 'step')} kept · ` +
    `${Math.floor(100 * (1 - keptSymbols / symbols))}% of ${count(symbols, 'symbol')} cut`;
  byId('slice-rows').replaceChildren();
  appendRows(session, slice, 0);
  byId('slice-rows').scrollTop = 0;
}

/**
 * @param {Session} session
 * @param {Slice} slice
 * @param {number} first
 */
function appendRows(session, slice, first) {
  const [list, end] = [byId('slice-rows'), first + ROWS_AT_A_TIME];
  list.append(...slice.rows.slice(first, end).flatMap((row) => drawRow(session, row)));
  if (end < slice.rows.length) {
    const showMore = () => {
      list.focus();
      list.lastChild?.remove();
      appendRows(session, slice, end);
    };
    list.append(button('', showMore, `Show more (${count(slice.rows.length - end, 'step')} left)`));
  } else {
    const passed = slice.rows.slice(1).reduce((sum, row) => sum + 1 + row.cutBefore, 0);
    list.append(...drawCut(slice.steps - passed));
  }
}

/**
 * @param {Session} session
 * @param {Row} row
 */
function drawRow(session, { state, marks, step, cutBefore }) {
  const term = drawTerm(outline(state.term, FULL_ROOM, { marks }), ({ at, form }) => ({
    around: form === 'symbol' && marks[at] === 0,
  }));
  const into = step ? drawKept(session, step) : [];
  return [...drawCut(cutBefore), ...into, element('div', 'row', term)];
}

/**
 * @param {Session} session
 * @param {Edge} step
 */
function drawKept(session, step) {
  const { rule, guardRules } = step.rewrite;
  const inGuard = guardRules.flatMap((used) => {
    const own = session.graph.caseOf(used);
    if (own === null) return [];
    return element('div', 'in-guard', 'guard uses ', drawCitation(session, used, nameCase(own)));
  });
  const citation = drawCitation(session, rule, nameStep(session.graph, step));
  return [element('div', 'kept', '↓ ', citation, ...inGuard)];
}

/** @param {number} steps */
function drawCut(steps) {
  return steps === 0 ? [] : [element('div', 'skipped', `⋮ ${count(steps, 'step')} cut`)];
}
