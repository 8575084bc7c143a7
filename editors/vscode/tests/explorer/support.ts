// Offline pages from the real binary, and Chromium to open them in.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';

import { type Browser, chromium, type Page } from 'playwright-core';

import { OFFLINE } from '../editor/support/session';
import { PATIENCE_MS, required } from '../editor/support/waiting';

export function explore(program: string, ...args: string[]): string {
  return execFileSync(required('FUNBLOCKS_BIN'), ['explore', '-', '--output', '-', ...args], {
    input: program,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

export function launch(): Promise<Browser> {
  return chromium.launch({ executablePath: required('CHROMIUM_BIN'), args: OFFLINE });
}

/** As large as a projector's picture. */
export async function newPage(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, offline: true });
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

export async function load(page: Page, html: string): Promise<void> {
  const folder = mkdtempSync(path.join(tmpdir(), 'funblocks-'));
  try {
    const file = path.join(folder, 'page.html');
    writeFileSync(file, html);
    await page.goto(pathToFileURL(file).href);
    await page.locator('.card').first().waitFor();
  } finally {
    rmSync(folder, { recursive: true });
  }
}
