import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { after, test } from 'node:test';

import { type Candidate, locateServer, type Surroundings } from '../../src/server/locate';
import { probeServer } from '../../src/server/probe';

const root = mkdtempSync(path.join(tmpdir(), 'funblocks-'));
after(() => rmSync(root, { recursive: true }));

function program(name: string, script = 'echo funblocks 1.2.3', mode = 0o755): string {
  const file = path.join(root, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode });
  return file;
}

const bundled = program('extension/server/funblocks');
const installed = program('bin/funblocks');

function locate(changes: Partial<Surroundings>): Candidate {
  return locateServer({
    userSetting: undefined,
    workspaceSetting: undefined,
    isTrusted: true,
    workspaceFolder: '/project',
    home: '/home/me',
    extensionFolder: path.join(root, 'extension'),
    searchPath: `/nowhere:${path.dirname(installed)}`,
    ...changes,
  });
}

async function problem(origin: Candidate['origin'], file: string): Promise<string> {
  const probe = await probeServer({ origin, path: file });
  assert.ok('problem' in probe);
  return probe.problem;
}

test('a setting wins over the built-in server, which wins over PATH', () => {
  assert.deepEqual(locate({ userSetting: '/a' }), { origin: 'setting', path: '/a' });
  assert.deepEqual(locate({ userSetting: ' ' }), { origin: 'bundle', path: bundled });
  assert.deepEqual(locate({ extensionFolder: root }), { origin: 'search', path: installed });
});

test("a trusted workspace overrides the user's setting, also with an empty one", () => {
  assert.equal(locate({ userSetting: '/a', workspaceSetting: '/b' }).path, '/b');
  assert.equal(locate({ userSetting: '/a', workspaceSetting: '' }).path, bundled);
});

test('an untrusted workspace cannot name or supply the server', () => {
  assert.equal(locate({ isTrusted: false, workspaceSetting: '/b' }).path, bundled);
  assert.equal(locate({ isTrusted: false, workspaceSetting: '/b', userSetting: '/a' }).path, '/a');
  assert.equal(locate({ isTrusted: false, userSetting: 'target/funblocks' }).path, bundled);
  assert.equal(
    locate({ isTrusted: false, userSetting: '${workspaceFolder}/funblocks' }).path,
    bundled,
  );
});

test('a setting may be relative to home, the workspace or PATH', () => {
  assert.equal(locate({ userSetting: '~/bin/fb' }).path, '/home/me/bin/fb');
  assert.equal(locate({ userSetting: '${workspaceFolder}/fb' }).path, '/project/fb');
  assert.equal(locate({ userSetting: './out/fb' }).path, '/project/out/fb');
  assert.equal(locate({ userSetting: 'funblocks' }).path, installed);
});

test('relative entries of PATH are not searched', async () => {
  const searchPath = path.relative(process.cwd(), path.dirname(installed));
  const { origin, path: file } = locate({ extensionFolder: root, searchPath });
  assert.match(
    await problem(origin, file),
    /no built-in server, and "funblocks" is not on PATH.*cargo install/,
  );
});

test('a server gives its version, and the built-in one gets its mode back', async () => {
  assert.deepEqual(await probeServer({ origin: 'setting', path: installed }), { version: '1.2.3' });
  const stripped = program('stripped', undefined, 0o644);
  assert.match(await problem('setting', stripped), /is not executable/);
  assert.deepEqual(await probeServer({ origin: 'bundle', path: stripped }), { version: '1.2.3' });
});

test('each fault is named, with what to do', async () => {
  assert.match(
    await problem('setting', root),
    /was not found\. Correct the setting funblocks\.server\.path/,
  );
  assert.match(
    await problem('setting', program('other', 'cat; echo other 1')),
    /is some other program/,
  );
  assert.match(
    await problem('bundle', program('foreign', 'echo no libc >&2; exit 1')),
    /does not run \(no libc\)\. Install the extension that was packed for this system/,
  );
});
