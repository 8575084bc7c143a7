// VS Code ignores a broken reference in these files without a word.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';

import language from '../../language-configuration.json';
import manifest from '../../package.json';
import { EXAMPLES, EXTENSION } from '../paths';

const { commands, keybindings, menus, walkthroughs } = manifest.contributes;
const declared = commands.map(({ command }) => command);

test('keys and menus name declared commands', () => {
  for (const { command } of [...keybindings, ...Object.values(menus).flat()]) {
    assert.ok(declared.includes(command), command);
  }
});

test('each step of the walkthrough has its page, its command and its example', () => {
  for (const { id, media, description } of walkthroughs.flatMap(({ steps }) => steps)) {
    assert.ok(existsSync(path.join(EXTENSION, media.markdown)), id);
    const [, command = '', query] =
      /\(command:toSide:([\w.]+)(?:\?(.*))?\)/.exec(description) ?? [];
    assert.ok(declared.includes(command), id);
    const names = JSON.parse(decodeURIComponent(query ?? '[]')) as string[];
    for (const name of names) assert.ok(existsSync(path.join(EXAMPLES, `${name}.fb`)), name);
  }
});

test('a word is a name, a variable or a numeral', () => {
  const word = new RegExp(language.wordPattern.pattern, `g${language.wordPattern.flags}`);
  assert.deepEqual('größe($x_1,-7)->次 $'.match(word), ['größe', '$x_1', '-7', '次', '$']);
});
