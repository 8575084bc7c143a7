// The search box.

import { byId } from './dom.js';
import { findPattern, parsePattern } from './pattern.js';
import { count } from './wording.js';

/** @import { Session } from './session.js' */

/** @param {Session} session */
export function setUpSearch(session) {
  const input = /** @type {HTMLInputElement} */ (byId('pattern'));
  const whole = /** @type {HTMLInputElement} */ (byId('whole'));
  const search = () => {
    const { graph } = session;
    const isEmpty = input.value.trim() === '';
    const pattern = isEmpty ? '' : parsePattern(input.value, graph);
    byId('search-options').hidden = isEmpty;
    byId('further').hidden =
      !session.canGrow || graph.states.every(({ status }) => status !== 'unexpanded');
    if (typeof pattern === 'string') {
      session.found = { states: new Set(), terms: new Set() };
      byId('matches').textContent = isEmpty ? '' : `Not a pattern: ${pattern}`;
    } else {
      const { fitting, holding } = findPattern(pattern, graph);
      const states = graph.states.filter(({ term }) =>
        (whole.checked ? fitting : holding).has(term),
      );
      session.found = { states: new Set(states), terms: fitting };
      byId('matches').textContent =
        `Found in ${states.length.toLocaleString('en')} of ${count(graph.states.length, 'state')}`;
    }
  };
  const goOn = (/** @type {1 | -1} */ direction) => {
    const [states, { id }] = [[...session.found.states], session.selected];
    if (direction < 0) states.reverse();
    const next = states.find((state) => (state.id - id) * direction > 0) ?? states[0];
    if (next !== undefined) session.reveal(next);
  };
  for (const field of [input, whole]) {
    field.addEventListener('input', () => {
      search();
      session.announce('drawing');
    });
  }
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Enter') goOn(event.shiftKey ? -1 : 1);
  });
  byId('next').addEventListener('click', () => goOn(1));
  byId('further').addEventListener('click', () => void session.lookFurther());
  session.onChange((change) => {
    if (change === 'growth') search();
  });
}
