// Where each shown state goes: in rows, so that every arrow points down unless it closes a loop.

import { numberGroups } from './cycles.js';
import { reach } from './graph.js';
import { present, remembered } from './lists.js';

/** @import { Edge, State } from './graph.js' */

/** @typedef {{ width: number, height: number }} Size */
/**
 * A card, or the gap that an arrow passes through. `x` is its middle, and `y` its top.
 * @typedef {Size & { x: number, y: number, row: number, above: Box[], state?: State }} Box
 */
/**
 * All shown edges from one state to another.
 * @typedef {object} Arrow
 * @property {Edge[]} edges
 * @property {Box[]} boxes From the source, through any gaps, to the target.
 * @property {boolean} closesLoop
 * @property {boolean} isFirst No shorter way leads to its target.
 */
/** @typedef {ReturnType<typeof layOut>} Layout */

const GAP = { across: 36, down: 58 };
/** Past this many gaps, long arrows go straight behind the cards. */
const MAX_GAPS = 5000;

/**
 * @param {State} start
 * @param {(state: State) => Edge[]} edgesOf
 * @param {(state: State) => Size} sizeOf
 */
export function layOut(start, edgesOf, sizeOf) {
  const reached = reach(start, edgesOf);
  /** @type {Map<State, Box>} */
  const cards = new Map();
  for (const state of reached.keys()) {
    const { width, height } = sizeOf(state);
    cards.set(state, { width, height, x: 0, y: 0, row: 0, above: [], state });
  }
  const arrows = rank(start, edgesOf, reached, cards);
  /** @type {Box[][]} */
  const rows = [];
  const add = (/** @type {Box} */ box) => (rows[box.row] ??= []).push(box);
  cards.forEach(add);
  let gapsLeft = MAX_GAPS;
  for (const { boxes } of arrows.filter((arrow) => !arrow.closesLoop)) {
    const target = present(boxes.pop());
    let last = present(boxes[0]);
    if (target.row - last.row - 1 <= gapsLeft) {
      for (; last.row + 1 < target.row; gapsLeft--) {
        last = { width: 0, height: 0, x: 0, y: 0, row: last.row + 1, above: [last] };
        boxes.push(last);
        add(last);
      }
    }
    target.above.push(last);
    boxes.push(target);
  }
  const bounds = { left: 0, right: 0, bottom: 0 };
  let y = 0;
  for (const row of rows) {
    spread(row);
    const height = row.reduce((most, box) => Math.max(most, box.height), 0);
    for (const box of row) {
      box.y = y;
      if (box.state === undefined) box.height = height;
      bounds.left = Math.min(bounds.left, box.x - box.width / 2);
      bounds.right = Math.max(bounds.right, box.x + box.width / 2);
    }
    bounds.bottom = y + height;
    y += height + GAP.down;
  }
  return { reached, cards, arrows, rows, bounds };
}

/**
 * Gives each card its row, below all that lead to it without closing a loop.
 * @param {State} start
 * @param {(state: State) => Edge[]} edgesOf
 * @param {Map<State, Edge | null>} reached
 * @param {Map<State, Box>} cards
 */
function rank(start, edgesOf, reached, cards) {
  const groups = numberGroups(start, edgesOf);
  const groupOf = (/** @type {State} */ state) => present(groups.get(state));
  /** @type {Map<State, number>} */
  const distances = new Map();
  const distanceOf = (/** @type {State} */ state) => present(distances.get(state));
  reached.forEach((edge, state) => distances.set(state, edge ? distanceOf(edge.source) + 1 : 0));
  /** @type {Arrow[]} */
  const arrows = [];
  // The sort is stable, so within a group the nearer states stay first.
  for (const source of [...reached.keys()].sort((one, other) => groupOf(other) - groupOf(one))) {
    /** @type {Map<State, Edge[]>} */
    const byTarget = new Map();
    for (const edge of edgesOf(source)) remembered(byTarget, edge.target, () => []).push(edge);
    for (const [target, edges] of byTarget) {
      const [from, to] = [present(cards.get(source)), present(cards.get(target))];
      const closesLoop =
        groupOf(source) === groupOf(target) && distanceOf(target) <= distanceOf(source);
      if (!closesLoop) to.row = Math.max(to.row, from.row + 1);
      const isFirst = reached.get(target)?.source === source;
      arrows.push({ edges, boxes: [from, to], closesLoop, isFirst });
    }
  }
  return arrows;
}

/**
 * Puts each box as near to the middle of those above it as its neighbours allow. Boxes that would
 * overlap move as one run.
 * @param {Box[]} row
 */
function spread(row) {
  for (const box of row) {
    box.x = box.above.reduce((sum, { x }) => sum + x, 0) / Math.max(1, box.above.length);
  }
  row.sort((one, other) => one.x - other.x);
  /** @type {{ shift: number, size: number }[]} */
  const runs = [];
  let end = 0;
  for (const box of row) {
    const packed = end + box.width / 2;
    const run = { shift: box.x - packed, size: 1 };
    for (let last = runs.at(-1); last && last.shift > run.shift; last = runs.at(-1)) {
      run.shift = (run.shift * run.size + last.shift * last.size) / (run.size + last.size);
      run.size += last.size;
      runs.pop();
    }
    runs.push(run);
    box.x = packed;
    end += box.width + GAP.across;
  }
  let first = 0;
  for (const { shift, size } of runs) {
    for (const box of row.slice(first, first + size)) box.x += shift;
    first += size;
  }
}
