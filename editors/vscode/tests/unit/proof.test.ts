import assert from 'node:assert/strict';
import { test } from 'node:test';

import { follow } from '../../src/proof/anchor';
import { securePage } from '../../src/proof/page';

const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;
const BODY = '<body><code>f($1, $&amp;) &lt;style&gt;</code></body>';
const PAGE = `<!doctype html><head>${POLICY}<style>p {}</style></head>${BODY}`;

test('only the style element is allowed, by a fresh nonce', () => {
  const page = securePage(PAGE);
  const nonce = /<style nonce="([^"]{24})">/.exec(page)?.[1] ?? assert.fail(page);
  assert.ok(page.includes(`content="default-src 'none'; style-src 'nonce-${nonce}';`));
  assert.ok(!page.includes('unsafe-inline'));
  assert.ok(page.endsWith(BODY));
  assert.ok(!securePage(PAGE).includes(nonce));
});

test('a script is allowed only when asked for', () => {
  const scripted = `${PAGE}<script type="module"></script>`;
  assert.ok(!securePage(scripted).includes('script-src'));
  assert.match(
    securePage(scripted, { runsScript: true }),
    /script-src 'nonce-([^']+)';.*<script type="module" nonce="\1">/,
  );
});

test('a page that the policy would not cover is refused', () => {
  for (const page of [
    `<style></style>${BODY}`,
    `<style></style>${POLICY}`,
    `${BODY}${POLICY}<style></style>`,
  ]) {
    assert.throws(() => securePage(page), /expected form/);
  }
});

test('an anchor moves with the text before it only', () => {
  const edit = (rangeOffset: number, rangeLength: number, text: string): number =>
    follow(10, [{ rangeOffset, rangeLength, text }]);
  assert.equal(edit(0, 2, 'abcde'), 13);
  assert.equal(edit(10, 0, '\n'), 11);
  assert.equal(edit(11, 5, ''), 10);
  assert.equal(edit(10, 3, 'renamed'), 10);
  assert.equal(edit(4, 20, ''), 4);
  assert.equal(
    follow(10, [
      { rangeOffset: 8, rangeLength: 0, text: 'ab' },
      { rangeOffset: 0, rangeLength: 5, text: '' },
    ]),
    7,
  );
});
