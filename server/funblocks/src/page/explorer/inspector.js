// The selected state in full, with a button for each of its steps.

import { drawTerm } from './blocks.js';
import { drawState, outlineState } from './cards.js';
import { button, byId, element } from './dom.js';
import { stepsOf } from './graph.js';
import { clamp, present } from './lists.js';
import { outline } from './outline.js';
import { count, describeStatus, nameStep } from './wording.js';

/** @import { Edge } from './graph.js' */
/** @import { Session } from './session.js' */

/** In blocks. */
export const FULL_ROOM = 400;
const STEP_ROOM = 8;
const MAX_LISTED_STEPS = 100;

/** @param {Session} session */
export function drawInspector(session) {
  const state = session.selected;
  const place =
    session.trail.length === 0 ? 'The start' : `After ${count(session.trail.length, 'step')}`;
  byId('standing').className = state.status;
  byId('standing').textContent = `${place}. ${describeStatus(state, session.canGrow)}`;
  byId('state').replaceChildren(drawState(session, state, outlineState(state, FULL_ROOM)));
  byId('state').querySelector('.chosen > .name')?.scrollIntoView({ block: 'nearest' });
  const [list, steps] = [byId('steps'), stepsOf(state)];
  // The button that had the focus is about to go.
  if (list.contains(document.activeElement)) byId('board').focus();
  list.replaceChildren(
    ...steps.slice(0, MAX_LISTED_STEPS).map((edge, index) => drawStep(session, edge, index)),
  );
  if (steps.length > MAX_LISTED_STEPS) {
    list.append(element('li', 'faint', `and ${steps.length - MAX_LISTED_STEPS} more`));
  }
}

/**
 * Moves the keyboard to the next or the last block of the selected state.
 * @param {Session} session
 * @param {1 | -1} direction
 */
export function movePart(session, direction) {
  const nodes = outlineState(session.selected, FULL_ROOM).map(({ at }) => at);
  const next = session.part === undefined ? 0 : nodes.indexOf(session.part) + direction;
  session.part = present(nodes[clamp(next, 0, nodes.length - 1)]);
  session.announce('drawing');
}

/**
 * A rule's name and its case. In an editor, a click on the name goes there.
 * @param {Session} session
 * @param {number | null} rule
 * @param {string} name
 */
export function drawCitation({ graph, host }, rule, name) {
  const text = graph.caseOf(rule)?.text;
  const line =
    host && rule !== null && text !== undefined
      ? button('line link', () => host.post({ kind: 'reveal', rule }), name)
      : element('span', 'line', name);
  return element('span', 'citation', line, element('code', '', text ?? ''));
}

/**
 * @param {Session} session
 * @param {Edge} edge
 * @param {number} index
 */
function drawStep(session, edge, index) {
  const [redex, reduct] = [edge.rewrite.redex, edge.rewrite.reduct].map((term) =>
    drawTerm(outline(term, STEP_ROOM)),
  );
  const key = element('kbd', '', String(index + 1));
  const take = button(
    'step text',
    () => session.takeSteps([edge]),
    key,
    present(redex),
    ' → ',
    present(reduct),
  );
  const citation = drawCitation(session, edge.rewrite.rule, nameStep(session.graph, edge));
  return element('li', '', take, citation);
}
