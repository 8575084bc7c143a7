// The buttons and the keys.

import { byId } from './dom.js';
import { stepsOf } from './graph.js';
import { movePart } from './inspector.js';

/** @import { Board } from './board.js' */
/** @import { Session } from './session.js' */

const ZOOM_STEP = 1.25;

/**
 * @param {Session} session
 * @param {Board} board
 */
export function setUpControls(session, board) {
  const help = /** @type {HTMLDialogElement} */ (byId('help'));
  const setTool = (/** @type {boolean} */ isSlicing) => {
    session.isSlicing = isSlicing;
    session.closeSlice();
  };
  const goDown = () => {
    const { selected } = session;
    session.takeSteps([...session.shownEdges(selected), ...selected.edges].slice(0, 1));
  };
  /** @type {Record<string, () => unknown>} By the id of its button. */
  const actions = {
    'as-blocks': () => session.setStyle(false),
    'as-text': () => session.setStyle(true),
    'to-step': () => setTool(false),
    'to-slice': () => setTool(true),
    result: () => session.goToResult(),
    unfold: () => session.unfoldAll(),
    tidy: () => session.foldOthers(),
    smaller: () => board.zoom(1 / ZOOM_STEP),
    larger: () => board.zoom(ZOOM_STEP),
    fit: () => board.fit(),
    keys: () => help.showModal(),
    'close-help': () => help.close(),
    'close-slice': () => session.closeSlice(),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener('click', action);

  /** @type {Record<string, (() => unknown) | undefined>} */
  const anywhere = {
    t: () => session.setStyle(!session.asText),
    '?': actions.keys,
    '/': () => byId('pattern').focus(),
  };
  /** @type {Record<string, (() => unknown) | undefined>} */
  const onGraph = {
    arrowdown: goDown,
    arrowup: () => session.walk(session.trail.slice(0, -1)),
    arrowleft: () => board.selectBeside(-1),
    arrowright: () => board.selectBeside(1),
    'shift+arrowleft': () => movePart(session, -1),
    'shift+arrowright': () => movePart(session, 1),
    home: () => session.walk([]),
    enter: () =>
      session.takeStepsAt(session.selected, session.part ?? stepsOf(session.selected)[0]?.at ?? 0),
    ' ': () => session.toggleFold(session.selected),
    s: () => session.sliceAt(session.selected, session.part ?? 0),
    r: actions.result,
    a: actions.unfold,
    o: actions.tidy,
    f: actions.fit,
    '-': actions.smaller,
    '+': actions.larger,
    '=': actions.larger,
  };
  for (let number = 1; number <= 9; number++) {
    onGraph[number] = () => session.takeSteps(stepsOf(session.selected).slice(number - 1, number));
  }

  document.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || help.open) return;
    const key = event.key.toLowerCase();
    if (key === 'escape') {
      session.closeSlice();
      byId('board').focus();
    }
    const isPress = event.target instanceof HTMLButtonElement && (key === 'enter' || key === ' ');
    if (isPress || event.target instanceof HTMLInputElement) return;
    const onState = session.slice
      ? undefined
      : ((event.shiftKey ? onGraph[`shift+${key}`] : undefined) ?? onGraph[key]);
    const action = anywhere[key] ?? onState;
    if (action === undefined) return;
    event.preventDefault();
    action();
  });
}
