// Terms as nested elements. The style sheet shows the same elements as blocks or as text.

import { element } from './dom.js';
import { present, remembered } from './lists.js';
import { labelOf } from './outline.js';

/** @import { Piece } from './outline.js' */

/** In pixels, as a card has them in the style sheet. */
const CARD_FONT = 'bold 16px ui-monospace, "DejaVu Sans Mono", Consolas, monospace';
const BLOCK = { width: 17, height: 6 };
const LINE_HEIGHT = 22;
/** Far apart, and none of them the yellow that marks a step. */
const HUES = [255, 150, 25, 305, 200, 55, 345, 125, 280, 175];

/** @type {Map<string, number>} */
const hues = new Map();
/** @type {Map<string, number>} */
const textWidths = new Map();
const ruler = present(document.createElement('canvas').getContext('2d'));
ruler.font = CARD_FONT;

/**
 * Each block has the number of its node in `data-at`.
 * @param {Piece[]} pieces
 * @param {(piece: Piece) => Record<string, boolean>} [classesOf]
 */
export function drawTerm(pieces, classesOf = () => ({})) {
  /** @type {HTMLElement[]} */
  const built = [];
  for (const piece of pieces.toReversed()) {
    const { kind, name } = piece.term.symbol;
    const parts = built.splice(built.length - piece.arity).reverse();
    const label = element('span', 'name', labelOf(piece));
    const block = element('span', `block ${piece.form === 'symbol' ? kind : piece.form}`);
    block.append(...arrange(kind, label, parts));
    block.dataset.at = String(piece.at);
    block.style.setProperty('--hue', String(hueOf(kind === 'numeral' ? '0' : name)));
    for (const [own, isOn] of Object.entries(classesOf(piece))) block.classList.toggle(own, isOn);
    built.push(block);
  }
  return element('span', 'term', present(built[0]));
}

/**
 * How large a card draws them. Asking the browser would take too long for thousands of states.
 * @param {Piece[]} pieces
 * @param {boolean} asText
 */
export function measureTerm(pieces, asText) {
  let [width, depth] = [0, 0];
  for (const piece of pieces) {
    const extra = piece.term.symbol.kind === 'infix' ? 1 : 0;
    width += textWidth(labelOf(piece));
    width += asText ? textWidth(', ') * (piece.arity + extra) : BLOCK.width;
    depth = Math.max(depth, piece.depth + 1);
  }
  return { width, height: LINE_HEIGHT + BLOCK.height * (asText ? 1 : depth) };
}

/**
 * @param {string} kind
 * @param {HTMLElement} label
 * @param {HTMLElement[]} parts
 */
function arrange(kind, label, parts) {
  const mark = (/** @type {string} */ text) => element('span', 'punctuation', text);
  const enclosed = (/** @type {HTMLElement} */ part) =>
    part.classList.contains('infix') ? [mark('('), part, mark(')')] : [part];
  const listed = (/** @type {HTMLElement[]} */ own) => [
    ...own.flatMap((part, index) => [mark(index === 0 ? '(' : ', '), part]),
    mark(')'),
  ];
  const [first, ...rest] = parts;
  if (first === undefined) return [label];
  if (kind === 'prefix') return [label, ...enclosed(first)];
  if (kind === 'apply') return [label, first, ...listed(rest)];
  if (kind !== 'infix') return [label, ...listed(parts)];
  return [...enclosed(first), mark(' '), label, mark(' '), ...rest.flatMap(enclosed)];
}

/** @param {string} name */
function hueOf(name) {
  return remembered(hues, name, () => present(HUES[hues.size % HUES.length]));
}

/** @param {string} text */
function textWidth(text) {
  return remembered(textWidths, text, () => ruler.measureText(text).width);
}
