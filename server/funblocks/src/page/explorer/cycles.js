// Which states can reach each other (Tarjan).

import { present } from './lists.js';

/** @import { Edge, State } from './graph.js' */

/**
 * Numbers the groups of such states, so that an edge never leads to a higher number.
 * @param {State} start
 * @param {(state: State) => Edge[]} edgesOf
 */
export function numberGroups(start, edgesOf) {
  /** @type {Map<State, number>} */
  const groups = new Map();
  /** @type {Map<State, number>} */
  const entered = new Map();
  /** @type {State[]} */
  const ungrouped = [];
  const enter = (/** @type {State} */ state) => {
    const low = entered.size;
    entered.set(state, low);
    ungrouped.push(state);
    return { state, low, targets: edgesOf(state).map((edge) => edge.target) };
  };
  const path = [enter(start)];
  for (let visit = path.at(-1); visit !== undefined; visit = path.at(-1)) {
    const target = visit.targets.pop();
    if (target === undefined) {
      path.pop();
      const above = path.at(-1);
      if (above !== undefined) above.low = Math.min(above.low, visit.low);
      if (visit.low === entered.get(visit.state)) {
        const group = groups.size;
        for (const own of ungrouped.splice(ungrouped.lastIndexOf(visit.state))) {
          groups.set(own, group);
        }
      }
    } else if (!entered.has(target)) {
      path.push(enter(target));
    } else if (!groups.has(target)) {
      visit.low = Math.min(visit.low, present(entered.get(target)));
    }
  }
  return groups;
}
