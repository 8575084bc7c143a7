// A state as an element: its term with the steps marked, its status, and a button to fold it.

import { drawTerm, measureTerm } from './blocks.js';
import { button, element } from './dom.js';
import { stepsOf } from './graph.js';
import { outline } from './outline.js';
import { count, STATUS_TAGS } from './wording.js';

/** @import { State } from './graph.js' */
/** @import { Piece } from './outline.js' */
/** @import { Session } from './session.js' */

/** In blocks. The inspector shows more. */
const CARD_ROOM = 22;
/** In pixels, around the term. */
const CARD_FRAME = { width: 28, height: 30 };
/** Room for a tag and the button. */
const MIN_CARD_WIDTH = 150;

/**
 * @param {State} state
 * @param {boolean} asText
 */
export function measureCard(state, asText) {
  const { width, height } = measureTerm(outlineState(state, CARD_ROOM), asText);
  return {
    width: Math.max(MIN_CARD_WIDTH, width + CARD_FRAME.width),
    height: height + CARD_FRAME.height,
  };
}

/**
 * @param {Session} session
 * @param {State} state
 */
export function drawCard(session, state) {
  const term = drawState(session, state, outlineState(state, CARD_ROOM));
  const card = element('div', `card ${state.status}`, term);
  card.classList.toggle('selected', state === session.selected);
  card.classList.toggle('match', session.found.states.has(state));
  card.addEventListener('click', (event) => {
    if (!event.defaultPrevented) session.select(state);
  });
  if (state === session.graph.start) card.append(element('span', 'tag', 'start'));
  const status = STATUS_TAGS[state.status];
  if (status !== '') card.append(element('span', 'tag status', status));
  if (state.edges.length > 0) {
    const hidden = state.edges.length - session.shownEdges(state).length;
    const label = hidden > 0 ? `+${hidden}` : '−';
    const fold = button('fold', () => session.toggleFold(state), label);
    fold.addEventListener('click', (event) => event.preventDefault());
    fold.title = fold.ariaLabel = hidden > 0 ? `Unfold ${count(hidden, 'step')}` : 'Fold';
    fold.tabIndex = -1;
    card.append(fold);
  }
  return card;
}

/**
 * @param {State} state
 * @param {number} room
 */
export function outlineState(state, room) {
  return outline(state.term, room, { steps: new Set(stepsOf(state).map(({ at }) => at)) });
}

/**
 * A click takes the steps of the nearest marked block around it, or else slices.
 * @param {Session} session
 * @param {State} state
 * @param {Piece[]} pieces
 */
export function drawState(session, state, pieces) {
  const nodes = stepsOf(state).map(({ at }) => at);
  const drawn = drawTerm(pieces, ({ at, term, form }) => ({
    redex: form === 'symbol' && nodes.includes(at),
    'holds-redex': form === 'elided' && nodes.some((node) => node >= at && node < at + term.size),
    fitting: session.found.states.has(state) && session.found.terms.has(term),
    recurring: state === session.recurrence?.state && at === session.recurrence.at,
    chosen: state === session.selected && at === session.part,
  }));
  drawn.addEventListener('click', (event) => {
    const slices = session.isSlicing || event.shiftKey;
    const block =
      event.target instanceof Element && event.target.closest(slices ? '.block' : '.redex');
    if (!(block instanceof HTMLElement)) return;
    event.preventDefault();
    if (slices) void session.sliceAt(state, Number(block.dataset.at));
    else session.takeStepsAt(state, Number(block.dataset.at));
  });
  return drawn;
}
