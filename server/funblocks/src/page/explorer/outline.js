// Which parts of a term are drawn, when there is room for only so many.

import { present } from './lists.js';

/** @import { Term } from './graph.js' */
/** @import { Marks } from './slice.js' */

/**
 * One block.
 * @typedef {object} Piece
 * @property {Term} term
 * @property {number} at
 * @property {number} depth
 * @property {'symbol' | 'elided' | 'cut'} form Left out for want of room, or by a slice.
 * @property {number} arity How many pieces are directly within it.
 * @property {number} repeat It stands for so many of its symbol, one within the other.
 */

/** A browser lays out deeper nests slowly, and nobody can read them. */
const MAX_DEPTH = 80;
/** From this height on, `succ(succ(…))` is one block. */
const MIN_TOWER = 6;
const MAX_NAME = 40;

/**
 * In prefix order.
 * @param {Term} whole
 * @param {number} room In blocks.
 * @param {{ steps?: Set<number>, marks?: Marks }} [features] The nodes with steps, and of a slice.
 */
export function outline(whole, room, { steps, marks } = {}) {
  /** @type {Piece[]} */
  const pieces = [];
  const pending = [{ term: whole, at: 0, depth: 0, room }];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const { term, at, depth } = next;
    if (marks?.subarray(at, at + term.size).includes(1) === false) {
      pieces.push({ term, at, depth, form: 'cut', arity: 0, repeat: 1 });
    } else if (term.size > 1 && (next.room < 2 || depth === MAX_DEPTH)) {
      pieces.push({ term, at, depth, form: 'elided', arity: 0, repeat: 1 });
    } else {
      const isPlain = (/** @type {number} */ node) =>
        steps?.has(node) !== true && marks?.[node] === marks?.[at];
      const { repeat, parts } = tower(term, (floor) => isPlain(at + floor));
      const shares = term.size > next.room ? share(next.room - 1, parts) : undefined;
      pieces.push({ term, at, depth, form: 'symbol', arity: parts.length, repeat });
      let end = at + term.size;
      for (let index = parts.length - 1; index >= 0; index--) {
        const part = present(parts[index]);
        end -= part.size;
        pending.push({ term: part, at: end, depth: depth + 1, room: shares?.[index] ?? part.size });
      }
    }
  }
  return pieces;
}

/** @param {Piece} piece */
export function labelOf({ term: { symbol }, form, repeat }) {
  if (form === 'cut') return '•';
  const name = symbol.kind === 'apply' ? 'apply' : symbol.name;
  if (form === 'elided') return '…';
  const short = name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}…` : name;
  return repeat > 1 ? `${short}×${repeat}` : short;
}

/**
 * @param {Term} term
 * @param {(floor: number) => boolean} isPlain
 */
function tower(term, isPlain) {
  let [repeat, inner] = [0, term];
  const canRepeat = term.parts.length === 1 && term.symbol.kind === 'constructor';
  while (canRepeat && inner.symbol === term.symbol && isPlain(repeat)) {
    [repeat, inner] = [repeat + 1, present(inner.parts[0])];
  }
  return repeat < MIN_TOWER ? { repeat: 1, parts: term.parts } : { repeat, parts: [inner] };
}

/**
 * Small parts get all that they need, and the others the same each.
 * @param {number} room
 * @param {Term[]} parts
 */
function share(room, parts) {
  const shares = parts.map(() => 0);
  const sizeOf = (/** @type {number} */ index) => present(parts[index]).size;
  const bySize = parts.map((_, index) => index).sort((one, other) => sizeOf(one) - sizeOf(other));
  bySize.forEach((index, done) => {
    const own = Math.min(sizeOf(index), Math.floor(room / (parts.length - done)));
    shares[index] = own;
    room -= own;
  });
  return shares;
}
