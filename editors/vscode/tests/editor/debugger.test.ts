// The debugger, with no launch.json.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';

import { REPOSITORY } from '../paths';
import { DebugViews } from './support/debug-views';
import { session } from './support/session';
import { eventually } from './support/waiting';

const FACTORIAL = `rule fact :: Int => Int
case fact(0) => 1
case fact($n) => $n * fact($n - 1) when $n > 0

init fact(3)
eval fact(5)
`;

const LISTS = `case length(empty) => 0
case length(cons($x, $rest)) => 1 + length($rest)

case total(empty) => 0
case total(cons($x, $rest)) => $x + total($rest)

case report($list) => pair(length($list), total($list))

init report(cons(4, cons(7, empty)))
`;

const scene = session({
  files: {
    'factorial.fb': FACTORIAL,
    'lists.fb': LISTS,
    'overdraft.fb': readFileSync(
      path.join(REPOSITORY, 'testdata/cases/debugging/overdraft.fb'),
      'utf8',
    ),
  },
  settings: {},
});

scene('the Debug lens starts a run that goes forwards and backwards', async (code) => {
  const debug = await DebugViews.opening(code, 'factorial.fb');
  await code.clickLens('Debug', debug.toolbar);
  await code.sees(debug.frames, /^3 > 0/);
  for (const call of [/^fact\(3\)/, /^3 \* 2/]) {
    await debug.click('Step Over');
    await code.sees(debug.frames.first(), call);
  }
  await debug.click('Step Back');
  await code.sees(debug.frames.first(), /^2 \* 1/);
  await code.sees(debug.variables, /\$n ?= ?2/);
  await debug.enter('fact($n + 2)');
  await code.sees(debug.console, /^24$/);
  await debug.click('Reverse');
  await code.sees(debug.frames.first(), /^3 > 0/);
  await debug.click('Step Into');
  await code.sees(debug.variables, /becomes ?= ?3 \* fact\(3 - 1\)/);
  await code.sees(code.lines, /\$n = 3/);
});

scene('F5 debugs the term at the cursor up to a breakpoint', async (code) => {
  const debug = await DebugViews.opening(code, 'factorial.fb');
  await code.goTo(2, 1);
  await code.press('F9');
  await code.goTo(6, 1);
  await code.press('F5');
  await code.sees(debug.frames, /^eval fact\(5\)/);
  await debug.click('Continue');
  await code.sees(debug.frames.first(), /^fact\(0\)/);
  await code.sees(debug.frames, /^3 \* /);
  await code.sees(debug.variables, /call ?= ?fact\(0\)/);
});

scene('a second Debug takes the place of the first', async (code) => {
  const debug = await DebugViews.opening(code, 'factorial.fb');
  for (const [line, call] of [
    [5, /^init fact/],
    [6, /^eval fact/],
  ] as const) {
    await code.goTo(line, 1);
    await code.run('FunBlocks: Debug');
    await code.sees(debug.frames, call);
  }
  await code.seesNo(debug.frames.filter({ hasText: 'init' }));
});

scene('a click on a part of the result marks the cases that it came from', async (code) => {
  const debug = await DebugViews.opening(code, 'lists.fb');
  await code.clickLens('Debug', debug.toolbar);
  await code.sees(debug.frames, /^report/);
  await debug.slice(/^\$list/, 'What Does This Affect?');
  await eventually(async () => assert.deepEqual(await debug.markedLines(), [1, 2, 4, 5]));
  await debug.click('Clear the Slice');
  await eventually(async () => assert.deepEqual(await debug.markedLines(), []));
  await debug.click('Continue');
  await debug.variables.filter({ hasText: /^result/ }).click();
  await debug.slice(/^#1 ?= ?2/, 'Where Did This Come From?');
  await code.sees(debug.variables, /slice of the start ?= ?report\(cons\(•, cons\(•, empty\)\)\)/);
  await eventually(async () => assert.deepEqual(await debug.markedLines(), [1, 2, 7]));
});

scene('a failed assertion stops the run with its slice', async (code) => {
  const debug = await DebugViews.opening(code, 'overdraft.fb');
  await code.run('FunBlocks: Debug');
  await code.sees(debug.frames, /^run\(/);
  await debug.click('Continue');
  await code.sees(code.editor.locator('.exception-widget'), /does not satisfy/);
  await code.sees(debug.variables, /slice of the start ?= ?run\(cons\(withdraw\(ada, 31\)/);
  await eventually(async () => assert.ok((await debug.markedLines()).includes(12)));
});

scene('text that was never saved is debugged, and a restart takes its edits', async (code) => {
  const debug = await DebugViews.opening(code, 'lists.fb');
  await code.run('File: New Untitled Text File');
  await code.run('Change Language Mode');
  await code.type('FunBlocks');
  await code.pick('FunBlocks');
  await code.sees(code.page.locator('[id="status.editor.mode"]'), /^ ?FunBlocks/);
  await code.lines.first().click();
  await code.page.keyboard.insertText('case a => b\ncase b => c\ninit a');
  await code.goTo(2, 1);
  await code.press('F9', 'F5');
  await code.sees(debug.variables, /becomes ?= ?b/);
  await debug.click('Continue');
  await code.sees(debug.variables, /becomes ?= ?c$/);
  await code.goTo(2, 12);
  await code.type('ake');
  await code.run('Debug: Restart');
  await code.sees(debug.variables, /becomes ?= ?b/);
  await debug.click('Continue');
  await code.sees(debug.variables, /becomes ?= ?cake/);
});
