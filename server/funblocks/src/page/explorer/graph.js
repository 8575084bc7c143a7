// All states and steps that are known, whether they are shown or not.

import { present } from './lists.js';

/** @import { Case, Growth, Rewrite, Status, TermSymbol } from './data.js' */

/**
 * Equal terms are the same object.
 * @typedef {{ symbol: TermSymbol, parts: Term[], size: number }} Term
 */
/** @typedef {{ id: number, term: Term, status: Status, edges: Edge[] }} State */
/** @typedef {{ source: State, target: State, at: number, rewrite: Rewrite<Term> }} Edge */

export class Graph {
  /** @type {TermSymbol[]} */
  symbols = [];
  /** @type {Term[]} Each comes after its parts. */
  terms = [];
  /** @type {State[]} */
  states = [];
  /** @type {Edge[]} */
  edges = [];
  isFull = false;
  /** @type {Rewrite<Term>[]} */
  #rewrites = [];
  #cases;

  /**
   * @param {(Case | null)[]} cases
   * @param {Growth} growth
   */
  constructor(cases, growth) {
    this.#cases = cases;
    this.absorb(growth);
    this.start = present(this.states[0]);
  }

  /** @param {Growth} growth */
  absorb(growth) {
    const term = (/** @type {number} */ id) => present(this.terms[id]);
    const state = (/** @type {number} */ id) => present(this.states[id]);
    for (const symbol of growth.symbols) this.symbols.push(symbol);
    for (const [symbol, ...ids] of growth.terms) {
      const parts = ids.map(term);
      const size = parts.reduce((sum, part) => sum + part.size, 1);
      this.terms.push({ symbol: present(this.symbols[symbol]), parts, size });
    }
    for (const own of growth.rewrites) {
      this.#rewrites.push({ ...own, redex: term(own.redex), reduct: term(own.reduct) });
    }
    for (const own of growth.states) {
      const id = this.states.length;
      this.states.push({ id, term: term(own), status: 'unexpanded', edges: [] });
    }
    for (const [id, status] of growth.statuses) state(id).status = status;
    for (const [source, target, at, id] of growth.edges) {
      const rewrite = present(this.#rewrites[id]);
      const edge = { source: state(source), target: state(target), at, rewrite };
      this.edges.push(edge);
      edge.source.edges.push(edge);
    }
    this.isFull = growth.isFull;
  }

  /** @param {number | null} rule */
  caseOf(rule) {
    return rule === null ? null : (this.#cases[rule] ?? null);
  }
}

/** @param {State} state */
export function isResult({ status }) {
  return status === 'value' || status === 'stuck';
}

/**
 * Without looks at a guard, which are edges too.
 * @param {State} state
 */
export function stepsOf(state) {
  return state.edges.filter((edge) => !edge.rewrite.isGuard);
}

/**
 * Each state that `from` reaches, the nearest first, with the last edge of a shortest way to it.
 * @param {State} from
 * @param {(state: State) => Edge[]} edgesOf
 */
export function reach(from, edgesOf) {
  /** @type {Map<State, Edge | null>} */
  const reached = new Map([[from, null]]);
  for (const state of reached.keys()) {
    for (const edge of edgesOf(state)) {
      if (!reached.has(edge.target)) reached.set(edge.target, edge);
    }
  }
  return reached;
}

/**
 * @param {Map<State, Edge | null>} reached
 * @param {State} goal
 */
export function wayTo(reached, goal) {
  const way = [];
  for (let edge = reached.get(goal); edge; edge = reached.get(edge.source)) way.push(edge);
  return way.reverse();
}
