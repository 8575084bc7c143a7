// Which part of the layout is on screen.

import { clamp } from './lists.js';

/** @import { Box, Layout } from './layout.js' */

/** Below this, nobody could read a card, so it is drawn as a plain shape. */
export const READABLE_SCALE = 0.35;
const MAX_SCALE = 3;
const MAX_FITTING_SCALE = 1.1;
const MARGIN = 28;
/** Beside the cards, for the arrows that close a loop. */
const LOOP_ROOM = 130;

export class Camera {
  /** The point of the layout that is in the middle of the screen. */
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** @type {Layout['bounds']} */
  bounds = { left: 0, right: 0, bottom: 0 };

  /** A large graph is far wider than tall, and would shrink to a line. */
  get scaleDown() {
    const fitting = Math.max(1, this.height - 2 * MARGIN) / this.bounds.bottom;
    return Math.max(this.scale, Math.min(READABLE_SCALE, fitting));
  }

  /** @param {Box} box */
  onScreen({ x, y, width, height }) {
    const [middle, half] = [(x - this.x) * this.scale + this.width / 2, (width * this.scale) / 2];
    const down = this.scaleDown;
    const top = (y - this.y) * down + this.height / 2;
    return { middle, left: middle - half, right: middle + half, top, bottom: top + height * down };
  }

  /**
   * Gives a test of whether the rectangle around two boxes is in view. It is asked of every card
   * and arrow at each frame, so it stays in the layout's own units.
   * @param {number} screens How many screens wide the view is taken to be.
   * @returns {(one: Box, other?: Box) => boolean}
   */
  view(screens) {
    const across = ((screens * this.width) / 2 + MARGIN) / this.scale;
    const down = (this.height / 2 + MARGIN) / this.scaleDown;
    const [left, right, top, bottom] = [
      this.x - across,
      this.x + across,
      this.y - down,
      this.y + down,
    ];
    return (one, other = one) =>
      Math.min(one.y, other.y) < bottom &&
      Math.max(one.y + one.height, other.y + other.height) > top &&
      Math.min(one.x - one.width / 2, other.x - other.width / 2) < right &&
      Math.max(one.x + one.width / 2, other.x + other.width / 2) > left;
  }

  /**
   * In pixels on screen.
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    this.x = clamp(
      this.x + across / this.scale,
      this.bounds.left - LOOP_ROOM,
      this.bounds.right + LOOP_ROOM,
    );
    const slack = Math.max(0, this.height / 2 - MARGIN) / this.scaleDown;
    this.y = clamp(this.y + down / this.scaleDown, -slack, this.bounds.bottom + slack);
  }

  /**
   * Keeps a point of the screen where it is.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [across, down] = [left - this.width / 2, top - this.height / 2];
    this.x += across / this.scale;
    this.y += down / this.scaleDown;
    this.scale = clamp(this.scale * factor, Math.min(this.#fitting(), 0.1), MAX_SCALE);
    this.pan(-across, -down);
  }

  /** Shows all that fits at no less than this scale, from the top. */
  fit(least = 0) {
    this.scale = Math.max(least, Math.min(MAX_FITTING_SCALE, this.#fitting()));
    const { left, right, bottom } = this.bounds;
    this.x = (right - left) * this.scale > this.width ? 0 : (left + right) / 2;
    this.y = Math.min(bottom / 2, (this.height / 2 - MARGIN) / this.scaleDown);
  }

  /**
   * Moves no further than it takes to show the box.
   * @param {Box} box
   */
  show(box) {
    const { left, right, top, bottom } = this.onScreen(box);
    const overhang = (/** @type {number} */ before, /** @type {number} */ after) =>
      before < MARGIN ? before - MARGIN : clamp(after + MARGIN, 0, before - MARGIN);
    this.pan(overhang(left, right - this.width), overhang(top, bottom - this.height));
  }

  #fitting() {
    const { left, right, bottom } = this.bounds;
    const across = (this.width - MARGIN) / (right - left + LOOP_ROOM);
    return Math.max(1e-6, Math.min(across, (this.height - 2 * MARGIN) / bottom));
  }
}
