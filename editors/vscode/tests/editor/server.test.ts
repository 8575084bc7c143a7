// Which server runs, and what happens when none does. Each scene builds on the one before.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import * as path from 'node:path';

import { example } from '../paths';
import type { CodeServer } from './support/code-server';
import { session } from './support/session';
import { eventually, required } from './support/waiting';

/** The real server, which notes the process id of each start. */
const WRAPPER = `#!/bin/sh
echo "$1 $$" >> "$0.log"
exec '${required('FUNBLOCKS_BIN')}' "$@"
`;

const scene = session({
  files: {
    'counting.fb': example('01-counting'),
    'tools/server': WRAPPER,
    '.vscode/settings.json': JSON.stringify({
      'funblocks.server.path': '${workspaceFolder}/tools/server',
    }),
  },
  settings: { 'funblocks.server.path': '/no/such/funblocks' },
  isUntrusted: true,
});

const wrapperLog = (server: CodeServer): string => path.join(server.workspace, 'tools/server.log');

/** Waits for that many starts of the wrapper, and gives the id of the last. */
function started(server: CodeServer, count: number): Promise<number> {
  return eventually(() => {
    const ids = readFileSync(wrapperLog(server), 'utf8').match(/(?<=^lsp )\d+/gm) ?? [];
    assert.equal(ids.length, count);
    return Number(ids.at(-1));
  });
}

scene('a wrong server path gives a message that says what to do', async (code) => {
  await code.open('counting.fb');
  await code.sees(code.status, /FunBlocks stopped/);
  await code.sees(
    code.messages,
    /"\/no\/such\/funblocks" was not found\. Correct the setting funblocks\.server\.path/,
  );
});

scene(
  'clearing it starts the built-in server, not that of an untrusted workspace',
  async (code, server) => {
    await code.status.click();
    await code.messages.getByRole('button', { name: 'Clear Setting' }).click();
    await code.sees(code.status, /terminates/);
    assert.ok(!existsSync(wrapperLog(server)));
  },
);

scene("once it is trusted, the workspace's server runs", async (code, server) => {
  await code.trustWorkspace();
  await started(server, 1);
  await code.open('counting.fb');
  await code.sees(code.status, /terminates/);
});

scene('the restart key replaces the server', async (code, server) => {
  const old = await started(server, 1);
  await code.open('counting.fb');
  await code.press('Control+k', 'Shift+R');
  await started(server, 2);
  await eventually(() => assert.throws(() => process.kill(old, 0)));
  await code.run('FunBlocks: Evaluate');
  await code.sees(code.messages, /gives succ/);
});

scene('a server that dies is started again', async (code, server) => {
  process.kill(await started(server, 2), 'SIGKILL');
  await started(server, 3);
  await code.sees(code.status, /terminates/);
  await code.run('FunBlocks: Evaluate');
  await code.sees(code.messages, /gives succ/);
});
