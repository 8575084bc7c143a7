// What a user does and sees while debugging.

import type { Locator } from 'playwright-core';

import { BRIEFLY, eventually } from './waiting';
import type { Workbench } from './workbench';

export class DebugViews {
  readonly toolbar: Locator;
  readonly frames: Locator;
  readonly variables: Locator;
  readonly console: Locator;

  private constructor(private readonly code: Workbench) {
    this.toolbar = code.page.locator('.debug-toolbar:visible');
    this.frames = code.page.locator('.debug-call-stack .stack-frame');
    this.variables = code.page.locator('.debug-variables .monaco-list-row .expression');
    this.console = code.page.locator('.repl .monaco-list-row .value');
  }

  /** Ends the session that the test before left for its screenshot. */
  static async opening(code: Workbench, file: string): Promise<DebugViews> {
    const views = new DebugViews(code);
    if (await views.toolbar.isVisible()) await views.click('Stop');
    await code.seesNo(views.toolbar);
    await code.run('View: Show Explorer');
    await code.open(file);
    await code.lenses.first().waitFor();
    return views;
  }

  async click(button: string): Promise<void> {
    await this.toolbar.locator(`.action-label[aria-label^="${button}"]:not(.disabled)`).click();
  }

  /** Types a line into the debug console. */
  async enter(line: string): Promise<void> {
    await this.code.page.locator('.repl .repl-input-wrapper .monaco-editor').click();
    await this.code.page.keyboard.insertText(line);
    await this.code.press('Enter');
  }

  /** Presses the button that shows on a variable under the mouse. */
  async slice(variable: RegExp, button: string): Promise<void> {
    const row = this.variables.filter({ hasText: variable });
    await eventually(async () => {
      await row.hover(BRIEFLY);
      await row.locator(`[aria-label="${button}"]`).click(BRIEFLY);
    });
  }

  /** The numbers of the lines in sight that have the slice's frame. */
  async markedLines(): Promise<number[]> {
    const topsOf = (things: Locator): Promise<number[]> =>
      things.evaluateAll((all) => all.map((one) => Math.round(one.getBoundingClientRect().top)));
    const marks = await topsOf(
      this.code.editor.locator('.view-overlays [class*="DecorationType"]'),
    );
    const numbers = this.code.editor.locator('.line-numbers');
    const [tops, texts] = [await topsOf(numbers), await numbers.allTextContents()];
    const marked = texts.filter((_, index) => marks.includes(tops[index] ?? NaN));
    return marked.map(Number).sort((first, second) => first - second);
  }
}
