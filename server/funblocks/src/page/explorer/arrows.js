// The canvas behind the cards: the arrows and, from afar, the states as plain shapes.

import { clamp, present, remembered } from './lists.js';
import { nameStep } from './wording.js';

/** @import { Camera } from './camera.js' */
/** @import { Edge, State } from './graph.js' */
/** @import { Arrow, Box } from './layout.js' */
/** @import { Session } from './session.js' */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {[Point, Point, Point, Point]} Curve */
/** @typedef {'arrow' | 'loop' | 'witness' | 'trail'} Tone Each is a colour of the style sheet. */

/** With more in view, most are hairlines. */
const MAX_DETAILED_ARROWS = 48;
/** With more, each state gets one at most. */
const MAX_HAIRLINES = 600;
const LABEL_SCALE = 0.5;

export class Painter {
  #canvas;
  #pen;
  #session;
  #camera;
  /** @type {Map<string, string>} */
  #colours = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Session} session
   * @param {Camera} camera
   */
  constructor(canvas, session, camera) {
    this.#canvas = canvas;
    this.#pen = present(canvas.getContext('2d'));
    this.#session = session;
    this.#camera = camera;
  }

  forgetColours() {
    this.#colours.clear();
  }

  /** @param {Box[]} plainCards Those that have no element. */
  paint(plainCards) {
    const [canvas, camera] = [this.#canvas, this.#camera];
    const width = Math.round(camera.width * devicePixelRatio);
    const height = Math.round(camera.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#pen.clearRect(0, 0, camera.width, camera.height);

    const { detailed, faint } = this.#sortArrows();
    this.#hairlines(faint);
    const labels = detailed.map((arrow) => {
      const tone = this.#toneOf(arrow);
      return { arrow, tone, place: this.#arrow(arrow, tone) };
    });
    if (camera.scale >= LABEL_SCALE) this.#labels(labels.reverse());
    this.#shapes(plainCards);
  }

  /** @param {string} name */
  #colour(name) {
    const read = () => getComputedStyle(document.body).getPropertyValue(`--${name}`);
    return remembered(this.#colours, name, read);
  }

  /**
   * @param {Arrow} arrow
   * @returns {Tone}
   */
  #toneOf({ edges, closesLoop }) {
    if (edges.some((edge) => this.#session.witnessEdges.has(edge))) return 'witness';
    if (closesLoop) return 'loop';
    return edges.some((edge) => this.#session.trailEdges.has(edge)) ? 'trail' : 'arrow';
  }

  /** @param {Arrow} arrow */
  #ends({ boxes }) {
    return {
      from: this.#camera.onScreen(present(boxes[0])),
      to: this.#camera.onScreen(present(boxes.at(-1))),
    };
  }

  /** Those in view. In a crowd, only the ones that the reader is concerned with are detailed. */
  #sortArrows() {
    const { layout, selected, trailEdges, witnessEdges } = this.#session;
    const [isInView, isNear] = [this.#camera.view(1), this.#camera.view(3)];
    const arrows = layout.arrows.filter(({ boxes }) => {
      const from = present(boxes[0]);
      const to = present(boxes.at(-1));
      // In a wide graph, hundreds pass by on their way between places that are both far off.
      return isInView(from, to) && (isNear(from) || isNear(to));
    });
    const matters = (/** @type {Edge} */ edge) =>
      edge.source === selected ||
      edge.target === selected ||
      trailEdges.has(edge) ||
      witnessEdges.has(edge);
    const strong = arrows.filter(({ edges }) => edges.some(matters));
    const rest = arrows.filter(({ edges }) => !edges.some(matters));
    if (arrows.length <= MAX_DETAILED_ARROWS) return { detailed: [...rest, ...strong], faint: [] };
    const faint = [...strong.splice(MAX_DETAILED_ARROWS), ...rest];
    return { detailed: strong, faint };
  }

  /** @param {Arrow[]} arrows */
  #hairlines(arrows) {
    const pen = this.#pen;
    const chosen = arrows.length > MAX_HAIRLINES ? arrows.filter((own) => own.isFirst) : arrows;
    const stride = Math.ceil(chosen.length / MAX_HAIRLINES);
    pen.lineWidth = 1 / devicePixelRatio;
    for (const arrow of chosen.filter((_, index) => index % stride === 0)) {
      const { from, to } = this.#ends(arrow);
      pen.strokeStyle = this.#colour(arrow.closesLoop ? 'loop' : 'line');
      pen.beginPath();
      pen.moveTo(from.middle, from.bottom);
      pen.lineTo(to.middle, to.top);
      pen.stroke();
    }
  }

  /**
   * Gives the place for its label.
   * @param {Arrow} arrow
   * @param {Tone} tone
   * @returns {Point}
   */
  #arrow(arrow, tone) {
    const [pen, scale] = [this.#pen, Math.max(0.45, this.#camera.scale)];
    const curves = arrow.closesLoop ? [this.#loopCurve(arrow)] : this.#curvesDown(arrow);
    const [first, [, , before, tip]] = [present(curves[0]), present(curves.at(-1))];
    pen.strokeStyle = pen.fillStyle = this.#colour(tone);
    pen.lineWidth = (tone === 'arrow' ? 1.75 : 3) * scale;
    pen.setLineDash(arrow.edges[0]?.rewrite.isGuard ? [7 * scale, 5 * scale] : []);
    pen.beginPath();
    for (const [start, one, other, end] of curves) {
      pen.lineTo(...start);
      pen.bezierCurveTo(...one, ...other, ...end);
    }
    pen.stroke();
    pen.setLineDash([]);
    const angle = Math.atan2(tip[1] - before[1], tip[0] - before[0]);
    pen.beginPath();
    pen.moveTo(tip[0] + 3 * scale * Math.cos(angle), tip[1] + 3 * scale * Math.sin(angle));
    for (const side of [angle - 0.6, angle + 0.6]) {
      pen.lineTo(tip[0] - 11 * scale * Math.cos(side), tip[1] - 11 * scale * Math.sin(side));
    }
    pen.fill();
    const middle = (/** @type {0 | 1} */ axis) =>
      (first[0][axis] + 3 * first[1][axis] + 3 * first[2][axis] + first[3][axis]) / 8;
    return [middle(0), middle(1)];
  }

  /**
   * @param {Arrow} arrow
   * @returns {Curve[]}
   */
  #curvesDown({ boxes }) {
    const areas = boxes.map((box) => this.#camera.onScreen(box));
    return areas.slice(1).map((to, index) => {
      const from = present(areas[index]);
      // Arrows leave and arrive towards each other, so that several at one card stay apart.
      const lean = (/** @type {typeof from} */ own, /** @type {typeof from} */ other) => {
        const most = (own.right - own.left) * 0.4;
        return own.middle + clamp((other.middle - own.middle) * 0.4, -most, most);
      };
      const [start, end] = [lean(from, to), lean(to, from)];
      const [tip, half] = [to.top - 4 * this.#camera.scale, (from.bottom + to.top) / 2];
      return [
        [start, from.bottom],
        [start, half],
        [end, half - 8 * this.#camera.scale],
        [end, tip],
      ];
    });
  }

  /**
   * @param {Arrow} arrow
   * @returns {Curve}
   */
  #loopCurve(arrow) {
    const [{ from, to }, { scale }] = [this.#ends(arrow), this.#camera];
    const [source, target] = [present(arrow.boxes[0]), present(arrow.boxes[1])];
    if (source !== target && source.row === target.row) {
      const isRightward = source.x < target.x;
      const [start, end] = isRightward ? [from.bottom, to.bottom] : [from.top, to.top];
      const bend = (isRightward ? 40 : -40) * scale;
      return [
        [from.middle, start],
        [from.middle, start + bend],
        [to.middle, end + bend],
        [to.middle, end + bend / 10],
      ];
    }
    const spread = source === target ? 10 * scale : 0;
    const [start, end] = [(from.top + from.bottom) / 2 + spread, (to.top + to.bottom) / 2 - spread];
    const reach = Math.min(130, 90 + 10 * (source.row - target.row)) * scale;
    const isLeft = source.x < target.x - 1;
    const far = isLeft
      ? Math.min(from.left, to.left) - reach
      : Math.max(from.right, to.right) + reach;
    return [
      [isLeft ? from.left : from.right, start],
      [far, start + 4 * spread],
      [far, end - 4 * spread],
      [isLeft ? to.left - 4 * scale : to.right + 4 * scale, end],
    ];
  }

  /**
   * One that would cover an earlier one is left out.
   * @param {{ arrow: Arrow, tone: Tone, place: Point }[]} labels
   */
  #labels(labels) {
    const [pen, size] = [this.#pen, Math.max(11, 14 * this.#camera.scale)];
    Object.assign(pen, {
      font: `600 ${size}px system-ui`,
      textAlign: 'center',
      textBaseline: 'middle',
    });
    /** @type {{ x: number, y: number, width: number }[]} */
    const placed = [];
    for (const { arrow, tone, place } of labels) {
      const names = [...new Set(arrow.edges.map((edge) => nameStep(this.#session.graph, edge)))];
      const text = (arrow.closesLoop ? '↺ ' : '') + names.slice(0, 3).join(', ');
      const [[x, y], width] = [place, pen.measureText(text).width + 8];
      const isCovered = (/** @type {(typeof placed)[number]} */ other) =>
        Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < size;
      if (placed.some(isCovered)) continue;
      placed.push({ x, y, width });
      pen.fillStyle = this.#colour('page');
      pen.fillRect(x - width / 2, y - size * 0.6, width, size * 1.2);
      pen.fillStyle = this.#colour(tone);
      pen.fillText(text, x, y);
    }
  }

  /** @param {Box[]} cards */
  #shapes(cards) {
    const { selected, found } = this.#session;
    /** @type {[colour: string, leastSize: number, applies: (state: State) => boolean][]} */
    const layers = [
      ['arrow', 1, () => true],
      ['found', 5, (state) => found.states.has(state)],
      ['value', 12, (state) => state.status === 'value'],
      ['stuck', 12, (state) => state.status === 'stuck'],
      ['trail', 9, (state) => state === selected],
    ];
    // Of several cards on one pixel, one is enough.
    const pixelOf = (/** @type {Box} */ { x }) => Math.floor(x * this.#camera.scale);
    for (const [colour, least, applies] of layers) {
      this.#pen.fillStyle = this.#colour(colour);
      /** @type {Box | undefined} */
      let last;
      for (const card of cards.filter(({ state }) => state && applies(state))) {
        if (last?.row === card.row && pixelOf(last) === pixelOf(card)) continue;
        last = card;
        const { middle, left, right, top, bottom } = this.#camera.onScreen(card);
        const [width, height] = [Math.max(least, right - left), Math.max(least, bottom - top)];
        this.#pen.fillRect(middle - width / 2, top, width, height);
      }
    }
  }
}
