// The explorer in its webview, where it grows through the server.

import assert from 'node:assert/strict';

import { example, fixture } from '../paths';
import { session } from './support/session';
import { eventually } from './support/waiting';

const scene = session({
  files: {
    'prices.fb': fixture('prices.fb'),
    'countdown.fb':
      'case down($n) => down($n - 1) when $n > 0\ncase down(0) => liftoff\ninit down(300)\n',
    'length.fb': example('08-mend-the-loop'),
    'weekend.fb': example('09-mend-the-otherwise'),
  },
  settings: {},
});

scene(
  'the Explore lens opens the steps, and a slice marks its cases in the source',
  async (code) => {
    await code.open('prices.fb');
    await code.clickLens('Explore', code.page.locator('.tab', { hasText: 'Explore: prices.fb' }));
    await code.webview.locator('#state .redex > .name', { hasText: 'pay' }).click();
    await code.sees(code.webview.locator('#state'), /^pair\(coins, 6 \* 7\)$/);
    await code.press('Shift+ArrowRight', 'Shift+ArrowRight', 's');
    await code.sees(code.webview.locator('.row'), /^pair\(pay\(item\(2 \+ 3, •\)\), •\)$/);
    const marks = code.page.locator('.view-overlays [class*="TextEditorDecorationType"]');
    await eventually(async () => {
      const top = async (text: RegExp): Promise<number | undefined> =>
        (await code.page.locator('.view-line', { hasText: text }).boundingBox())?.y;
      const boxes = await Promise.all((await marks.all()).map((mark) => mark.boundingBox()));
      assert.deepEqual(
        new Set(boxes.map((box) => box?.y)),
        new Set([await top(/^case\sisCheap/), await top(/=>\scoins/)]),
      );
    });
    await code.webview.getByRole('button', { name: 'line 2' }).first().click();
    await code.sees(code.page.locator('[id="status.editor.selection"]'), /^Ln 2,/);
  },
);

scene('a loop opens in the explorer from its diagnostic', async (code) => {
  await code.open('length.fb');
  await code.errors.first().waitFor();
  await code.goTo(7, 8);
  await code.quickFix(/Explore this loop/);
  await code.sees(code.webview.locator('#finding'), /length can run forever/);
  await code.sees(code.webview.locator('.card .recurring'), /^length\(cons\(/);
});

scene('a conflict opens in the explorer from its diagnostic', async (code) => {
  await code.open('weekend.fb');
  await code.errors.first().waitFor();
  await code.goTo(7, 8);
  await code.quickFix(/Explore this conflict/);
  await code.sees(code.webview.locator('.card.value'), /^true/);
  await code.sees(code.webview.locator('.card.value'), /^false/);
});

// Last, as it leaves a file unsaved.
scene('the explorer grows on demand, and says when the program has changed', async (code) => {
  await code.open('countdown.fb');
  await code.run('FunBlocks: Explore All Steps');
  await code.sees(code.webview.locator('#counts'), /0 results · 1 not fully expanded/);
  await code.webview.locator('#pattern').fill('down(200)');
  await code.press('Enter', 'Escape');
  await code.sees(code.webview.locator('#standing'), /^After 200 steps. 1 step possible/);
  await code.press('r');
  await code.sees(code.webview.locator('.card.value'), /liftoff/);
  await code.page.locator('.view-line', { hasText: 'init' }).click();
  await code.type(' ');
  await code.sees(code.webview.locator('#changed'), /The program has changed/);
});
