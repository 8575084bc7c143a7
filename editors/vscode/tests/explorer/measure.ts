// Prints how long the offline page takes with 5,000 states unfolded. FUNBLOCKS_BIN and CHROMIUM_BIN
// name the programs to use.

import type { Page } from 'playwright-core';

import { fixture } from '../paths';
import { explore, launch, load, newPage } from './support';

type Input = { key: string } | { deltaX?: number; deltaY?: number; ctrlKey?: boolean };

/**
 * Gives one input at each frame, and prints the times from one frame to the next. The work is the
 * processor time of the page's own thread, which a busy machine changes less.
 */
async function measure(page: Page, name: string, inputs: Input[]): Promise<void> {
  const debug = await page.context().newCDPSession(page);
  await debug.send('Performance.enable');
  const worked = async (): Promise<number> => {
    const { metrics } = await debug.send('Performance.getMetrics');
    return 1000 * (metrics.find((own) => own.name === 'ThreadTime')?.value ?? NaN);
  };
  const before = await worked();
  const times = await page.locator('#board').evaluate(async (board, all) => {
    const stamps = [];
    for (const input of [...all, undefined]) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      stamps.push(performance.now());
      if (input === undefined) break;
      const common = { bubbles: true, cancelable: true, clientX: 640, clientY: 130 };
      board.dispatchEvent(
        'key' in input
          ? new KeyboardEvent('keydown', { ...common, ...input })
          : new WheelEvent('wheel', { ...common, ...input }),
      );
    }
    return stamps;
  }, inputs);
  const work = (((await worked()) - before) / inputs.length).toFixed(1);
  const frames = times.slice(1).map((time, index) => time - (times[index] ?? 0));
  frames.sort((one, other) => one - other);
  const at = (share: number): string =>
    (frames[Math.floor(share * (frames.length - 1))] ?? 0).toFixed(0);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, work ${work} ms`);
}

async function main(): Promise<void> {
  const html = explore(fixture('fibonacci.fb'), '--max-states', '5000');
  const browser = await launch();
  try {
    const page = await newPage(browser);
    const started = performance.now();
    await load(page, html);
    console.log(`open ${html.length >> 10} KiB: ${(performance.now() - started).toFixed(0)} ms`);
    const times = (count: number, input: Input): Input[] => Array<Input>(count).fill(input);
    await measure(page, 'unfold all', [{ key: 'a' }]);
    await measure(page, 'step down', times(11, { key: 'ArrowDown' }));
    await measure(page, 'select beside', times(60, { key: 'ArrowRight' }));
    await measure(page, 'fold and unfold', times(20, { key: ' ' }));
    await measure(page, 'scroll', times(200, { deltaX: 40 }));
    await measure(page, 'zoom out', times(100, { deltaY: 30, ctrlKey: true }));
    await page.keyboard.press('f');
    await measure(page, 'scroll with all in view', times(100, { deltaX: 2 }));
  } finally {
    await browser.close();
  }
}

void main();
