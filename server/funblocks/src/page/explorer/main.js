// Puts the page together.

import { Board } from './board.js';
import { setUpControls } from './controls.js';
import { byId, sentence } from './dom.js';
import { Host } from './host.js';
import { drawInspector } from './inspector.js';
import { setUpSearch } from './search.js';
import { Session } from './session.js';
import { drawSlice } from './slice-view.js';
import { describeCounts } from './wording.js';

/** @import { Opening, Witness } from './data.js' */
/** @import { Slice } from './slice.js' */

start();

function start() {
  /** @type {unknown} */
  const data = JSON.parse(byId('opening').textContent);
  const opening = /** @type {Opening} */ (data);
  const session = new Session(opening, Host.find());
  if (opening.witness !== null) drawWitness(opening.witness);
  if (session.host !== undefined) {
    session.host.onProgramChanged = () => {
      byId('changed').hidden = false;
    };
  }
  setUpSearch(session);
  /** @type {Slice | undefined} */
  let drawnSlice;
  const draw = () => {
    drawFrame(session);
    drawInspector(session);
    if (session.slice !== drawnSlice) switchView(session);
    drawnSlice = session.slice;
  };
  session.onChange(draw);
  draw();
  setUpControls(session, new Board(session));
  byId('board').focus();
}

/** @param {Witness} witness */
function drawWitness({ message, recursAt, isCutShort }) {
  const notes = [
    isCutShort ? 'Only the first of its steps could be laid out.' : 'The red arrows show how.',
    recursAt === null ? '' : 'The call in the red frame starts the next round.',
  ];
  byId('finding').replaceChildren(...sentence(`${message}. ${notes.join(' ')}`));
  byId('finding').hidden = false;
}

/** @param {Session} session */
function drawFrame({ asText, isSlicing, graph, layout, notice }) {
  byId('views').className = `${asText ? 'text' : 'blocks'} ${isSlicing ? 'slicing' : 'stepping'}`;
  const pressed = {
    'as-text': asText,
    'as-blocks': !asText,
    'to-slice': isSlicing,
    'to-step': !isSlicing,
  };
  for (const [id, isOn] of Object.entries(pressed)) byId(id).ariaPressed = String(isOn);
  byId('counts').textContent = describeCounts(graph, layout.cards.size);
  const hint = isSlicing
    ? 'Click a part to see where it comes from, or a part of the start to see what it affects.'
    : 'Click a part in a yellow frame to rewrite it.';
  byId('hint').textContent = notice || hint;
  byId('hint').classList.toggle('notice', notice !== '');
}

/** @param {Session} session */
function switchView(session) {
  const { slice } = session;
  byId('slice').hidden = slice === undefined;
  byId('graph').inert = slice !== undefined;
  if (slice !== undefined) drawSlice(session, slice);
  byId(slice === undefined ? 'board' : 'slice-rows').focus();
  const rewrites = slice?.rows.flatMap(({ step }) => step?.rewrite ?? []);
  const rules = rewrites?.flatMap(({ rule, guardRules }) => guardRules.concat(rule ?? []));
  session.host?.post({ kind: 'mark', rules: [...new Set(rules)] });
}
