// The graph on screen. Only the cards in view are elements, so its size hardly matters.

import { Painter } from './arrows.js';
import { Camera, READABLE_SCALE } from './camera.js';
import { drawCard } from './cards.js';
import { byId, element } from './dom.js';
import { present, remembered } from './lists.js';

/** @import { State } from './graph.js' */
/** @import { Box, Layout } from './layout.js' */
/** @import { Change, Session } from './session.js' */

/** A graph opens no smaller than this. */
const OPENING_SCALE = 0.75;
/** In pixels. A press that moves less is a click. */
const DRAG_DISTANCE = 5;
/** Building more cards than this would make a frame late, so the rest wait for the next. */
const CARDS_PER_FRAME = 6;

export class Board {
  #element = byId('board');
  #camera = new Camera();
  #session;
  #painter;
  #layout;
  /** @type {Map<State, HTMLElement>} */
  #cards = new Map();
  #isFrameDue = false;

  /** @param {Session} session */
  constructor(session) {
    const canvas = element('canvas', '');
    this.#element.append(canvas);
    this.#session = session;
    this.#painter = new Painter(canvas, session, this.#camera);
    this.#layout = session.layout;
    this.#camera.bounds = this.#layout.bounds;
    session.onChange((change) => this.#update(change));
    new ResizeObserver(() => this.#resize()).observe(this.#element);
    this.#followTheme();
    this.#followPointer();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#camera.zoom(factor);
    this.#drawSoon();
  }

  fit() {
    this.#camera.fit();
    this.#drawSoon();
  }

  /** @param {1 | -1} direction */
  selectBeside(direction) {
    const card = this.#selectedCard();
    const row = present(this.#layout.rows[card.row]).flatMap(({ state }) => state ?? []);
    const state = row[row.indexOf(this.#session.selected) + direction];
    if (state !== undefined) this.#session.select(state);
  }

  #selectedCard() {
    return present(this.#layout.cards.get(this.#session.selected));
  }

  #resize() {
    const [camera, { clientWidth, clientHeight }] = [this.#camera, this.#element];
    if (clientWidth === 0 || clientHeight === 0) return;
    const isFirst = camera.width === 0;
    [camera.width, camera.height] = [clientWidth, clientHeight];
    if (isFirst) camera.fit(OPENING_SCALE);
    this.#draw(Infinity);
  }

  /** @param {Change} change */
  #update(change) {
    this.#adopt(this.#session.layout);
    if (change === 'selection') {
      const [next] = this.#session.shownEdges(this.#session.selected);
      const [card, below] = [this.#selectedCard(), next && this.#layout.cards.get(next.target)];
      if (below?.row === card.row + 1) this.#camera.show({ ...below, x: card.x, width: 0 });
      this.#camera.show(card);
    }
    // Growth comes by itself, and a card that is replaced under a press would lose the click.
    for (const [state, card] of this.#cards) {
      if (change !== 'growth' || card.classList.contains('unexpanded')) this.#removeCard(state);
    }
    this.#draw(Infinity);
  }

  /**
   * Keeps the last state of the reader's way that was shown before where it is on screen.
   * @param {Layout} layout
   */
  #adopt(layout) {
    const { trail, graph } = this.#session;
    const state =
      trail.findLast(({ target }) => this.#layout.cards.has(target))?.target ?? graph.start;
    const [before, after] = [
      present(this.#layout.cards.get(state)),
      present(layout.cards.get(state)),
    ];
    this.#camera.x += after.x - before.x;
    this.#camera.y += after.y - before.y;
    this.#camera.bounds = layout.bounds;
    this.#layout = layout;
  }

  /** @param {State} state */
  #removeCard(state) {
    this.#cards.get(state)?.remove();
    this.#cards.delete(state);
  }

  #drawSoon() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#isFrameDue = false;
      this.#draw(CARDS_PER_FRAME);
    });
  }

  /** @param {number} newCards How many may be built. */
  #draw(newCards) {
    const camera = this.#camera;
    const isReadable = camera.scale >= READABLE_SCALE;
    /** @type {Box[]} */
    const plain = [];
    /** @type {Set<State>} */
    const drawn = new Set();
    const isInView = camera.view(1);
    for (const box of this.#layout.rows.flat()) {
      const { state } = box;
      if (state === undefined || !isInView(box)) continue;
      if (!isReadable || (!this.#cards.has(state) && newCards-- <= 0)) {
        plain.push(box);
        continue;
      }
      const area = camera.onScreen(box);
      const build = () => this.#element.appendChild(drawCard(this.#session, state));
      Object.assign(remembered(this.#cards, state, build).style, {
        width: `${box.width}px`,
        height: `${box.height}px`,
        transform: `translate(${area.left}px, ${area.top}px) scale(${camera.scale})`,
      });
      drawn.add(state);
    }
    for (const state of this.#cards.keys()) if (!drawn.has(state)) this.#removeCard(state);
    this.#element.classList.toggle('far', !isReadable);
    this.#painter.paint(plain);
    if (isReadable && plain.length > 0) this.#drawSoon();
    this.#session.expand([...drawn.add(this.#session.selected)]);
  }

  #followTheme() {
    const repaint = () => {
      this.#painter.forgetColours();
      this.#drawSoon();
    };
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', repaint);
    new MutationObserver(repaint).observe(document.body, { attributeFilter: ['class'] });
  }

  #followPointer() {
    const [board, camera] = [this.#element, this.#camera];
    /** @type {{ x: number, y: number } | undefined} */
    let press;
    let hasDragged = false;
    const onBoard = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const { left, top } = board.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    board.addEventListener('pointerdown', (event) => {
      [press, hasDragged] = [onBoard(event), false];
    });
    board.addEventListener('pointermove', (event) => {
      if (press === undefined || event.buttons === 0) return;
      const now = onBoard(event);
      hasDragged ||= Math.hypot(now.x - press.x, now.y - press.y) > DRAG_DISTANCE;
      if (!hasDragged) return;
      // From here on, the click that ends the drag goes to the board, and not to a card.
      board.setPointerCapture(event.pointerId);
      camera.pan(press.x - now.x, press.y - now.y);
      press = now;
      this.#drawSoon();
    });
    board.addEventListener('click', (event) => {
      if (!this.#session.slice) board.focus();
      if (!hasDragged && camera.scale < READABLE_SCALE) this.#zoomToNearest(onBoard(event));
    });
    board.addEventListener('wheel', (event) => {
      event.preventDefault();
      const { x, y } = onBoard(event);
      if (event.ctrlKey || event.metaKey) camera.zoom(2 ** (-event.deltaY / 300), x, y);
      else if (event.shiftKey) camera.pan(event.deltaX + event.deltaY, 0);
      else camera.pan(event.deltaX, event.deltaY);
      this.#drawSoon();
    });
  }

  /** @param {{ x: number, y: number }} point */
  #zoomToNearest({ x, y }) {
    const distance = (/** @type {Box} */ box) => {
      const { middle, top, bottom } = this.#camera.onScreen(box);
      return Math.hypot(middle - x, (top + bottom) / 2 - y);
    };
    const nearest = [...this.#layout.cards.values()].reduce((one, other) =>
      distance(other) < distance(one) ? other : one,
    );
    Object.assign(this.#camera, { x: nearest.x, y: nearest.y, scale: OPENING_SCALE });
    this.#session.select(present(nearest.state));
  }
}
