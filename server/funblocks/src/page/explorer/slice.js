// Slices: marks on the nodes of a state, carried along a way by what each step inspects and copies.

import { present } from './lists.js';

/** @import { Edge, State, Term } from './graph.js' */

/** @typedef {Uint8Array} Marks 1 or 0 for each node of a term, in prefix order. */
/**
 * A state that the slice shows, with the step into it and how many were cut just before that.
 * @typedef {{ state: State, marks: Marks, step: Edge | null, cutBefore: number }} Row
 */
/**
 * @typedef {object} Slice
 * @property {boolean} isForward
 * @property {Term} part What was chosen.
 * @property {Row[]} rows
 * @property {number} steps On the whole way.
 * @property {number} symbols In all states of the whole way.
 * @property {number} keptSymbols
 */

/**
 * What the node `at` of the last state came from.
 * @param {State} start
 * @param {Edge[]} way
 * @param {number} at
 * @returns {Slice}
 */
export function sliceBackward(start, way, at) {
  const { term } = way.at(-1)?.target ?? start;
  const { part, above } = locate(term, at);
  let marks = new Uint8Array(term.size).fill(1, at, at + part.size);
  for (const node of above) marks[node] = 1;
  const all = [marks];
  for (const { source, at: root, rewrite } of way.toReversed()) {
    const after = marks;
    marks = around(after, root, rewrite.reduct.size, source.term.size);
    if (after[root] === 1) {
      for (const [first, end] of rewrite.inspected) marks.fill(1, root + first, root + end);
      for (const [from, to, size] of rewrite.copies) {
        for (let node = root; node < root + size; node++) {
          if (after[node + to] === 1) marks[node + from] = 1;
        }
      }
    }
    all.push(marks);
  }
  return { isForward: false, part, ...keep(start, way, all.reverse()) };
}

/**
 * What the node `at` of the first state affects.
 * @param {State} start
 * @param {Edge[]} way
 * @param {number} at
 * @returns {Slice}
 */
export function sliceForward(start, way, at) {
  const { part } = locate(start.term, at);
  let marks = new Uint8Array(start.term.size).fill(1, at, at + part.size);
  const all = [marks];
  for (const { target, at: root, rewrite } of way) {
    const before = marks.subarray(root);
    marks = around(marks, root, rewrite.redex.size, target.term.size);
    const isDecisive = rewrite.inspected.some((nodes) => before.subarray(...nodes).includes(1));
    if (isDecisive) marks.fill(1, root, root + rewrite.reduct.size);
    for (const [from, to, size] of rewrite.copies) {
      marks.set(before.subarray(from, from + size), root + to);
    }
    // A step that only picks one of its parts has still decided which.
    if (isDecisive) marks[root] = 1;
    all.push(marks);
  }
  return { isForward: true, part, ...keep(start, way, all) };
}

/**
 * The marks outside the `size` nodes at `root`, in a term that has something else there.
 * @param {Marks} marks
 * @param {number} root
 * @param {number} size
 * @param {number} otherSize Of the whole other term.
 */
function around(marks, root, size, otherSize) {
  const [other, rest] = [new Uint8Array(otherSize), marks.subarray(root + size)];
  other.set(marks.subarray(0, root));
  other.set(rest, otherSize - rest.length);
  return other;
}

/**
 * A step is kept if what it rewrites has a mark.
 * @param {State} start
 * @param {Edge[]} way
 * @param {Marks[]} all For each state of the way.
 */
function keep(start, way, all) {
  /** @type {Row[]} */
  const rows = [{ state: start, marks: present(all[0]), step: null, cutBefore: 0 }];
  let cutBefore = 0;
  way.forEach((step, index) => {
    const redex = present(all[index]).subarray(step.at, step.at + step.rewrite.redex.size);
    if (redex.includes(1)) {
      rows.push({ state: step.target, marks: present(all[index + 1]), step, cutBefore });
      cutBefore = 0;
    } else {
      cutBefore += 1;
    }
  });
  return {
    rows,
    steps: way.length,
    symbols: all.reduce((sum, marks) => sum + marks.length, 0),
    keptSymbols: rows.reduce((sum, { marks }) => marks.reduce((own, mark) => own + mark, sum), 0),
  };
}

/**
 * The part at a node, and the nodes that it is within.
 * @param {Term} term
 * @param {number} at
 */
function locate(term, at) {
  const above = [];
  let [part, node] = [term, 0];
  while (node < at) {
    above.push(node);
    node += 1;
    for (const inner of part.parts) {
      part = inner;
      if (at < node + inner.size) break;
      node += inner.size;
    }
  }
  return { part, above };
}
