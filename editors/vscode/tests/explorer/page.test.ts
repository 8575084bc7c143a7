// The offline page, as someone who was handed the file meets it.

import assert from 'node:assert/strict';
import * as path from 'node:path';
import { after, before, test } from 'node:test';

import type { Browser, Page } from 'playwright-core';

import { eventually } from '../editor/support/waiting';
import { example, EXTENSION, fixture } from '../paths';
import { explore, launch, load, newPage } from './support';

let browser: Browser;
let page: Page;

before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** Each test leaves a screenshot of how it ended, light and dark. */
function scene(
  name: string,
  [program, ...args]: [string, ...string[]],
  play: () => Promise<void>,
): void {
  test(name, async () => {
    page = await newPage(browser);
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => {
      if (!request.isNavigationRequest()) faults.push(`a request for ${request.url()}`);
    });
    try {
      await load(page, explore(program, ...args));
      await play();
    } finally {
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        const file = `explorer-${name.toLowerCase().replace(/\W+/g, '-')}-${colorScheme}.png`;
        await page.screenshot({ path: path.join(EXTENSION, 'screenshots', file) });
      }
      await page.close();
      assert.deepEqual(faults, []);
    }
  });
}

async function press(...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

async function reads(selector: string, ...expected: string[]): Promise<void> {
  await eventually(async () =>
    assert.deepEqual(await page.locator(selector).allTextContents(), expected),
  );
}

async function says(selector: string, expected: RegExp): Promise<void> {
  await eventually(async () =>
    assert.match((await page.locator(selector).textContent()) ?? '', expected),
  );
}

scene('a small graph opens whole, with equal states merged', [fixture('game.fb')], async () => {
  await press('f');
  await reads('#counts', '8 of 8 states shown · 1 result · all expanded');
  await reads('.card.value .term', 'win(10)');
  await reads('.card .term:has-text("win(6 + 4)")', 'win(6 + 4)');
});

scene(
  'a click takes a step, and a fold hides and restores it',
  [example('05-sorting')],
  async () => {
    await says('#counts', /^2 of 17 states/);
    await page.locator('.card:not(.selected) .redex > .name').click();
    await says('#state', /^insert\(succ\(succ\(zero\)\), insert\(zero, sort\(/);
    await page.locator('#steps .step').click();
    await says('#counts', /^4 of 17/);
    await press('Home');
    await page.locator('.card.selected .fold').click();
    await says('#counts', /^1 of 17/);
    await page.locator('.card.selected .fold').click();
    await says('#counts', /^4 of 17/);
    await page.getByRole('button', { name: 'To a result' }).click();
    await says('#standing', /A result: no case applies/);
  },
);

scene('the keys reach each step, round a loop too, and slice', [fixture('game.fb')], async () => {
  await press('t', '2', 'Enter');
  await reads('#standing', 'After 2 steps. 2 steps possible.');
  await reads('#state', 'play(coin)');
  await press('Space');
  await says('#counts', /^1 of 8/);
  await press('Space', '2', 'Enter');
  await press('ArrowUp', 'ArrowLeft', 'ArrowDown');
  await reads('#state', 'win((2 * 3) + (1 * 4))');
  await press(...Array<string>(6).fill('Shift+ArrowRight'), 'Enter');
  await reads('#state', 'win((2 * 3) + 4)');
  await press('Shift+ArrowRight', 's');
  await says('#slice-counts', /^3 of 3 steps kept/);
  await press('Escape', 'o');
  await says('#counts', /^4 of 8/);
  await press('?');
  await page.getByText('Rewrite that part').waitFor();
  await press('Escape', 'a', 'r');
  await reads('#state', 'win(10)');
});

scene(
  'a search finds the states that fit a pattern',
  [fixture('fibonacci.fb'), 'fib(3)'],
  async () => {
    await press('/');
    await page.keyboard.type('$x + (');
    await says('#matches', /^Not a pattern/);
    await page.fill('#pattern', '$x + $x');
    await page.check('#whole');
    await says('#matches', /^Found in \d+ of/);
    await page.fill('#pattern', '1 + 1');
    await says('#matches', /^Found in 1 of/);
    await press('Enter');
    await reads('.card.selected.match .term', '1 + 1');
    await page.fill('#pattern', 'fib($n - 1) + fib($n - 2)');
    await says('#matches', /^Found in 1 of/);
    await page.uncheck('#whole');
    await says('#matches', /^Found in ([2-9]|\d\d+) of/);
  },
);

scene('a slice keeps what a guard needs, and no more', [fixture('prices.fb')], async () => {
  await press('1', '1');
  await reads('#state', 'pair(coins, 42)');
  await page.getByRole('button', { name: 'Slice' }).click();
  await page.locator('#state').getByText('coins').click();
  await reads('.row', 'pair(pay(item(2 + 3, •)), •)', 'pair(coins, •)');
  await says('.in-guard', /^guard uses line 1case isCheap/);
  await says('#slice-counts', /^1 of 2 steps kept · \d+% of/);
  await page.getByRole('button', { name: 'Close' }).click();
  await page.locator('.card', { hasText: 'start' }).getByText('7', { exact: true }).click();
  await reads('#slice-title', 'What 7 affects');
  await reads('.row', 'pair(•, • * 7)', 'pair(•, 42)');
  await reads('.skipped', '⋮ 1 step cut');
});

scene('a conflict is laid out', [example('09-mend-the-otherwise'), '--line', '7'], async () => {
  await says('#finding', /can give both/);
  assert.deepEqual((await page.locator('.card.value .term').allTextContents()).sort(), [
    'false',
    'true',
  ]);
});

scene(
  'a loop through a guard is laid out',
  ['case p($x) => true when !p(s($x))', '--line', '1'],
  async () => {
    await says('#finding', /can run forever/);
    await says('.card .recurring', /^p\(s\(/);
    await says('#standing', /may have more steps/);
  },
);

scene(
  'the edge of the page is no result',
  [example('06-streams'), '--max-states', '3'],
  async () => {
    await press('a', 'ArrowDown', 'ArrowRight', 'ArrowDown');
    await says('#standing', /Not expanded: the page ends here/);
    await says('#counts', /0 results · \d+ not fully expanded/);
  },
);

scene(
  'text from the program stays text',
  ['case f( // </script><img src=x>\n  a) => b\ninit f(a)'],
  async () => {
    await says('#steps .citation', /<\/script><img src=x>/);
    assert.equal(await page.locator('img').count(), 0);
  },
);

scene(
  'a very deep term is drawn short',
  [`init f(${'s('.repeat(100_000)}z${')'.repeat(100_001)}`],
  async () => {
    await reads('#state', 'f(s×100000(z))');
    await says('#standing', /Too large to expand/);
  },
);

scene(
  'of 5,000 states only those in view are elements',
  [fixture('fibonacci.fb'), '--max-states', '5000'],
  async () => {
    await press('a');
    await says('#counts', /^5,0\d\d of 5,0\d\d states shown/);
    await press('f');
    await reads('.card');
    await page.mouse.click(640, 130);
    await page.locator('.card.selected').waitFor();
    assert.ok((await page.locator('.card').count()) < 50);
    await press('r');
    await reads('.card.value .term', '13');
  },
);
