// VS Code ignores a broken reference in these files without a word.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';

import language from '../../languages/funblocks.json';
import manifest from '../../package.json';
import { LANGUAGES } from '../../src/protocol';
import { EXAMPLES, EXTENSION, REPOSITORY } from '../paths';

const { commands, grammars, keybindings, languages, menus, walkthroughs } = manifest.contributes;
const { breakpoints, debuggers } = manifest.contributes;
const declared = commands.map(({ command }) => command);

test('keys and menus name declared commands', () => {
  for (const { command } of [...keybindings, ...Object.values(menus).flat()]) {
    assert.ok(declared.includes(command), command);
  }
});

test('each language that is served has its files, starts the extension and has the commands', () => {
  assert.deepEqual(
    languages.map(({ id }) => id),
    LANGUAGES,
  );
  assert.deepEqual(
    manifest.activationEvents.filter((event) => event.startsWith('onLanguage:')),
    LANGUAGES.map((id) => `onLanguage:${id}`),
  );
  assert.deepEqual(debuggers[0]?.languages, LANGUAGES);
  assert.deepEqual(
    breakpoints.map(({ language: id }) => id),
    LANGUAGES,
  );
  for (const { id, configuration } of languages) {
    assert.ok(existsSync(path.join(EXTENSION, configuration)), id);
    const grammar = grammars.find(({ language: owner }) => owner === id)?.path ?? 'none';
    assert.ok(existsSync(path.join(REPOSITORY, 'grammars/textmate', path.basename(grammar))), id);
  }
  for (const { command, when } of [...keybindings, ...Object.values(menus).flat()]) {
    if (when === 'false' || when.startsWith('debugType')) continue;
    assert.ok(when.includes(`LangId =~ /^(${LANGUAGES.join('|')})$/`), command);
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
  assert.deepEqual('$n-1'.match(word), ['$n', '1']);
});

test('Enter indents after a line that stops short, and outdents after a whole right side', () => {
  const [stopsShort, isWhole] = language.onEnterRules.map(
    ({ beforeText }) => new RegExp(beforeText),
  );
  assert.ok(stopsShort && isWhole);
  for (const end of ['f(a) when', 'b when c &&', '1 +', '1 /', 'b when $n >']) {
    assert.match(`case a => ${end}`, stopsShort);
    assert.doesNotMatch(`  ${end}`, isWhole);
  }
  for (const end of ['when', 'b when c', '$n - 1']) {
    assert.doesNotMatch(`case a => ${end}`, stopsShort);
    assert.match(`  ${end}`, isWhole);
  }
  assert.doesNotMatch('case a => b //', stopsShort);
});
