// What must hold on every program in testdata/, so that the grammar keeps up with the language.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';

import { REPOSITORY } from '../paths';
import { tokenize } from './tokenize';

const root = path.join(REPOSITORY, 'testdata');
const programs = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.fb'))
  .map((file) => ({ file, text: readFileSync(path.join(root, file), 'utf8') }));

test('even in broken programs, keywords, variables and comments are found', async () => {
  assert.ok(programs.length > 12);
  for (const { file, text } of programs) {
    const lines = text.split(/\r\n|\r|\n/);
    const tokens = await tokenize(text);
    for (const { line, text: word, kind, scopes } of tokens) {
      if (scopes.includes('comment.line.double-slash.funblocks')) continue;
      const place = `${file}:${line + 1}: ${word}`;
      assert.ok(!word.includes('//'), place);
      if (/^(type|rule|case|init)$/.test(word)) assert.match(kind, /^(storage|keyword)/, place);
      if (/^\$\w/.test(word)) assert.match(kind, /\.parameter$/, place);
      if (/^(case|init) /.test(lines[line] ?? '') && !lines[line]?.includes(';')) {
        assert.doesNotMatch(kind, /^entity\.name\.type/, place);
      }
    }
  }
});

test('in valid programs, everything has a scope', async () => {
  const valid = programs.filter(
    ({ file, text }) => !text.includes('syntax-error') && !file.includes('slips'),
  );
  assert.ok(valid.length > 12);
  for (const { file, text } of valid) {
    const unscoped = (await tokenize(text)).filter(({ kind }) => /^(source|meta)/.test(kind));
    assert.deepEqual(unscoped, [], file);
  }
});
