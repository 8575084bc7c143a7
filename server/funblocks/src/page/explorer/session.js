// What the reader has unfolded, chosen and asked for. The views only draw this.

import { measureCard } from './cards.js';
import { Graph, isResult, reach, stepsOf, wayTo } from './graph.js';
import { layOut } from './layout.js';
import { present, remembered } from './lists.js';
import { sliceBackward, sliceForward } from './slice.js';

/** @import { Opening } from './data.js' */
/** @import { Edge, State, Term } from './graph.js' */
/** @import { Host } from './host.js' */
/** @import { Layout, Size } from './layout.js' */
/** @import { Slice } from './slice.js' */

/** @typedef {'drawing' | 'selection' | 'growth'} Change The last two change the drawing too. */

/** A graph of no more states opens unfolded. */
const SMALL_GRAPH = 12;
/** How many more the editor is asked for at a time. */
const MORE_STATES = 1000;

export class Session {
  /** @type {Edge[]} The way by which the reader came to the selected state. */
  trail = [];
  /** @type {Set<Edge>} */
  trailEdges = new Set();
  /** @type {number | undefined} The node of the selected state that the keyboard is on. */
  part;
  /** @type {Slice | undefined} */
  slice;
  /** @type {{ states: Set<State>, terms: Set<Term> }} */
  found = { states: new Set(), terms: new Set() };
  /** A click on a block slices, and takes no step. */
  isSlicing = false;
  asText = false;
  notice = '';
  /** @type {Set<Edge>} */
  #taken = new Set();
  /** @type {Set<State>} What is taken below these is kept for when they are unfolded. */
  #folded = new Set();
  /** @type {Set<State>} */
  #asked = new Set();
  /** @type {Map<State, Size>} */
  #sizes = new Map();
  /** @type {Layout | undefined} */
  #layout;
  /** @type {((change: Change) => void)[]} */
  #listeners = [];
  #hasLostHost = false;

  /**
   * @param {Opening} opening
   * @param {Host | undefined} host
   */
  constructor({ cases, growth, witness }, host) {
    this.host = host;
    this.graph = new Graph(cases, growth);
    const ways = witness?.ways.map((way) => way.map((id) => present(this.graph.edges[id]))) ?? [];
    const [end, at] = [ways[0]?.at(-1)?.target, witness?.recursAt ?? undefined];
    this.recurrence = at === undefined ? undefined : { state: end, at };
    this.witnessEdges = new Set(ways.flat());
    if (witness === null) {
      const isSmall = this.graph.states.length <= SMALL_GRAPH;
      this.#take(isSmall ? this.graph.edges : this.graph.start.edges.slice(0, SMALL_GRAPH));
    } else {
      this.#take(this.witnessEdges);
    }
  }

  get selected() {
    return this.trail.at(-1)?.target ?? this.graph.start;
  }

  get canGrow() {
    return this.host !== undefined && !this.#hasLostHost && !this.graph.isFull;
  }

  get layout() {
    return (this.#layout ??= layOut(
      this.graph.start,
      (state) => this.shownEdges(state),
      (state) => remembered(this.#sizes, state, () => measureCard(state, this.asText)),
    ));
  }

  /** @param {(change: Change) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Change} change */
  announce(change) {
    for (const listener of this.#listeners) listener(change);
  }

  /** @param {State} state */
  shownEdges(state) {
    return this.#folded.has(state) ? [] : state.edges.filter((edge) => this.#taken.has(edge));
  }

  /** @param {State} state One that is shown. */
  select(state) {
    this.walk(this.#trailTo(state));
  }

  /**
   * Shows a way from the start, and selects its end.
   * @param {Edge[]} way
   */
  walk(way) {
    this.#take(way);
    [this.trail, this.trailEdges] = [way, new Set(way)];
    this.part = this.slice = undefined;
    this.notice = '';
    this.announce('selection');
  }

  /** @param {State} state Any that is known. */
  reveal(state) {
    if (this.layout.cards.has(state)) this.select(state);
    else
      this.walk(
        wayTo(
          reach(this.graph.start, (own) => own.edges),
          state,
        ),
      );
  }

  /**
   * Shows them all, and follows the first.
   * @param {Edge[]} edges From one state.
   */
  takeSteps(edges) {
    const [first] = edges;
    if (first === undefined) return;
    const way = [...this.#trailTo(first.source), first];
    this.#take(edges);
    this.walk(way);
  }

  /**
   * @param {State} state
   * @param {number} at
   */
  takeStepsAt(state, at) {
    this.takeSteps(stepsOf(state).filter((edge) => edge.at === at));
  }

  /**
   * Brings back what was folded, or else shows each step, or else folds.
   * @param {State} state
   */
  toggleFold(state) {
    const way = this.#trailTo(state);
    // A way that goes round a loop through the state would unfold it again.
    const round = way.findIndex((edge) => edge.source === state);
    if (round >= 0) way.length = round;
    if (!this.#folded.delete(state)) {
      if (this.shownEdges(state).length < state.edges.length) this.#take(state.edges);
      else this.#folded.add(state);
    }
    this.#layout = undefined;
    this.walk(way);
  }

  /** Hides all but the way to the selected state. */
  foldOthers() {
    this.#taken.clear();
    this.#folded.clear();
    this.#layout = undefined;
    this.walk(this.trail);
  }

  async unfoldAll() {
    const from = this.selected;
    await this.#grow([from], MORE_STATES);
    this.#take([...reach(from, (state) => state.edges).keys()].flatMap((state) => state.edges));
    this.announce('selection');
  }

  /** To the nearest result, or from a result to the next. */
  async goToResult() {
    if (isResult(this.selected)) {
      const results = this.graph.states.filter(isResult);
      this.reveal(present(results[(results.indexOf(this.selected) + 1) % results.length]));
      return;
    }
    const way = await this.#wayToResult(this.trail);
    if (way !== undefined) {
      this.walk(way);
      return;
    }
    const other = this.graph.states.find(isResult);
    if (other !== undefined) this.reveal(other);
    this.notice = other
      ? 'No result was found from there. This one is reached another way.'
      : 'No result has been found.';
    this.announce('drawing');
  }

  /**
   * Backward from any state but the start, and from that forward: to the selected state, or else
   * to the nearest result, or else as far as is shown.
   * @param {State} state
   * @param {number} at
   */
  async sliceAt(state, at) {
    const { start } = this.graph;
    if (state === start) {
      const shown = this.layout.reached;
      const farthest = wayTo(shown, present([...shown.keys()].at(-1)));
      this.walk(this.trail.length > 0 ? this.trail : ((await this.#wayToResult([])) ?? farthest));
      this.slice = sliceForward(start, this.trail, at);
    } else {
      this.select(state);
      this.slice = sliceBackward(start, this.trail, at);
    }
    this.announce('drawing');
  }

  closeSlice() {
    this.slice = undefined;
    this.announce('drawing');
  }

  /** @param {boolean} asText */
  setStyle(asText) {
    this.asText = asText;
    this.#sizes.clear();
    this.#layout = undefined;
    this.announce('selection');
  }

  /**
   * Has the steps of these states found, as they are about to be seen.
   * @param {State[]} states
   */
  expand(states) {
    const open = states.filter((state) => state.status === 'unexpanded' && !this.#asked.has(state));
    if (open.length > 0) void this.#grow(open, 0);
  }

  /** Finds more states, without showing them. */
  lookFurther() {
    return this.#grow([this.graph.start], MORE_STATES);
  }

  /**
   * @param {State[]} states
   * @param {number} more
   */
  async #grow(states, more) {
    if (this.host === undefined || !this.canGrow) return;
    for (const state of states) this.#asked.add(state);
    try {
      this.graph.absorb(
        await this.host.expand(
          states.map(({ id }) => id),
          more,
        ),
      );
      if (this.graph.isFull) this.notice = 'The graph has reached its limit, and grows no more.';
    } catch (error) {
      this.#hasLostHost = true;
      this.notice = `Nothing more can be expanded: ${error instanceof Error ? error.message : ''}.`;
    }
    for (const state of states) this.#asked.delete(state);
    this.announce('growth');
  }

  /** @param {Edge[]} trail What the way starts with. */
  async #wayToResult(trail) {
    const from = trail.at(-1)?.target ?? this.graph.start;
    const look = () => {
      const reached = reach(from, stepsOf);
      const result = [...reached.keys()].find(isResult);
      return result && [...trail, ...wayTo(reached, result)];
    };
    if (look() === undefined) await this.#grow([from], MORE_STATES);
    return look();
  }

  /**
   * The reader's own way, if it passes through the state.
   * @param {State} state
   */
  #trailTo(state) {
    const last = this.trail.findLastIndex((edge) => edge.target === state);
    return last < 0 ? wayTo(this.layout.reached, state) : this.trail.slice(0, last + 1);
  }

  /** @param {Iterable<Edge>} edges */
  #take(edges) {
    const before = this.#taken.size - this.#folded.size;
    for (const edge of edges) {
      this.#taken.add(edge);
      this.#folded.delete(edge.source);
    }
    if (this.#taken.size - this.#folded.size !== before) this.#layout = undefined;
  }
}
