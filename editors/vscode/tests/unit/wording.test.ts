import assert from 'node:assert/strict';
import { test } from 'node:test';

import { readExamples } from '../../src/examples/catalogue';
import { summarise } from '../../src/status/summary';
import { withoutLinks } from '../../src/text';
import { EXAMPLES } from '../paths';

test('the status item tells the two verdicts apart', () => {
  const text = (...[verdicts]: Parameters<typeof summarise>): string =>
    summarise(verdicts).text.replace(/\s/g, ' ');
  assert.equal(
    text({ termination: 'yes', confluence: 'no' }),
    '$(check) terminates $(close) can give two results',
  );
  assert.equal(
    text({ termination: 'checking', confluence: 'maybe' }),
    '$(loading~spin) checking termination $(question) confluence unknown',
  );
});

test('quoted text does not become a link', () => {
  assert.equal(withoutLinks('f(a) // [b](c) [d](e)'), 'f(a) // [b]\u200b(c) [d]\u200b(e)');
});

test('an example is listed by its name and its first sentence', async () => {
  const examples = await readExamples(EXAMPLES);
  const loop = examples.find(({ id }) => id === '08-mend-the-loop');
  assert.equal(loop?.label, 'Mend the loop');
  assert.equal(loop.detail, 'Exercise: length never finishes.');
  for (const { id, detail } of examples) assert.doesNotMatch(detail, /\/\/|\n/, id);
});
