// One VS Code window for the tests of a file.

import * as path from 'node:path';
import { after, before, test } from 'node:test';

import { type Browser, chromium } from 'playwright-core';

import { EXTENSION } from '../../paths';
import { CodeServer } from './code-server';
import { PATIENCE_MS, required } from './waiting';
import { Workbench } from './workbench';

export interface Setup {
  files: Record<string, string>;
  settings: object;
  /** Starts in Restricted Mode. */
  isUntrusted?: boolean;
}

type Scene = (name: string, play: (code: Workbench, server: CodeServer) => Promise<void>) => void;

/** Nothing pops up or moves unless a test asks for it. */
const CALM = {
  'chat.disableAIFeatures': true,
  'breadcrumbs.enabled': false,
  'editor.accessibilitySupport': 'off',
  'editor.cursorBlinking': 'solid',
  'editor.fontSize': 16,
  'editor.hover.above': false,
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.parameterHints.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.editor.useModal': 'off',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

export const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Gives the function that declares a test. Each test leaves a screenshot of how it ended. */
export function session({ files, settings, isUntrusted }: Setup): Scene {
  const server = new CodeServer();
  let browser: Browser | undefined;
  let code: Workbench;

  before(async () => {
    for (const [file, content] of Object.entries(files)) server.write(file, content);
    server.configure('User', CALM);
    server.configure('Machine', settings);
    const address = await server.start(isUntrusted ? [] : ['--disable-workspace-trust']);
    browser = await chromium.launch({ executablePath: required('CHROMIUM_BIN'), args: OFFLINE });
    const context = await browser.newContext({
      viewport: { width: 1280, height: 760 },
      locale: 'en-US',
    });
    context.setDefaultTimeout(PATIENCE_MS);
    // A webview's files have made-up addresses, which its service worker answers before this does.
    await context.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.abort(),
    );
    const page = await context.newPage();
    await page.goto(address);
    await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    code = new Workbench(page);
  });

  after(async () => {
    try {
      await browser?.close();
    } finally {
      await server.stop();
    }
  });

  return (name, play) => {
    test(name, async () => {
      try {
        await code.tidy();
        await play(code, server);
      } finally {
        const file = `${name.toLowerCase().replace(/\W+/g, '-')}.png`;
        await code.page.screenshot({ path: path.join(EXTENSION, 'screenshots', file) });
      }
    });
  };
}
