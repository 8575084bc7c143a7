import assert from 'node:assert/strict';
import { test } from 'node:test';

import { MARKDOWN, tokenize } from './tokenize';

const ROLES: Record<string, string> = {
  'storage.type': 'keyword',
  'storage.type.function': 'keyword',
  'keyword.control.case': 'keyword',
  'keyword.control.evaluate': 'keyword',
  'keyword.other.directive': 'directive',
  'constant.language.diagnostic-code': 'code',
  'constant.numeric.integer': 'numeral',
  'entity.name.type': 'sort',
  'entity.name.type.parameter': 'parameter',
  'entity.name.function': 'defined',
  'entity.name.function.call': 'call',
  'variable.other.enummember': 'constant',
  'variable.parameter': 'variable',
};

/** The words of `text`, each with its role. */
async function roles(text: string, scope?: string): Promise<string> {
  const tokens = await tokenize(text, scope);
  return tokens
    .flatMap(({ text: word, kind }) => (ROLES[kind] ? `${word}:${ROLES[kind]}` : []))
    .join(' ');
}

const CASES: [name: string, text: string, expected: string][] = [
  [
    'a type',
    'type List $t :: empty | cons $t (List $t)',
    'type:keyword List:sort $t:parameter empty:constant cons:constant $t:parameter List:sort $t:parameter',
  ],
  [
    'a type over several lines, with comments and parentheses',
    'type T\n  ::\n  | ((a)) // b\n  | // c\n (d\nT)',
    'type:keyword T:sort a:constant d:constant T:sort',
  ],
  [
    'numerals as constructors',
    'type Bit :: 0 | -1',
    'type:keyword Bit:sort 0:constant -1:constant',
  ],
  [
    'a rule',
    'rule f $a :: $a -> Nat => Bool',
    'rule:keyword f:defined $a:parameter $a:parameter Nat:sort Bool:sort',
  ],
  ['a rule whose name is on a later line', 'rule // c\n  f :: A', 'rule:keyword f:defined A:sort'],
  [
    'a case',
    'case f(s($x), z) => g($x, -7, 007, 2nd)',
    'case:keyword f:defined s:call $x:variable z:constant g:call $x:variable -7:numeral 007:numeral 2nd:constant',
  ],
  [
    'the sorts in a hover',
    'f :: List $t => Nat\nf(a) :: Nat\n$x :: $t',
    'f:defined List:sort $t:parameter Nat:sort f:call a:constant Nat:sort $x:variable $t:parameter',
  ],
  ['a case of a constant', 'case coin => heads', 'case:keyword coin:defined heads:constant'],
  [
    'semicolons',
    'type A :: a; eval a;init a',
    'type:keyword A:sort a:constant eval:keyword a:constant init:keyword a:constant',
  ],
  [
    'names that start or end with a keyword',
    'case types($case) => initial(showcase, evaluate)',
    'case:keyword types:defined $case:variable initial:call showcase:constant evaluate:constant',
  ],
  [
    '`eval` as a name in terms',
    'case eval(claim) =>\n  eval(eval)\neval eval(a)',
    'case:keyword eval:defined claim:constant eval:call eval:constant eval:keyword eval:call a:constant',
  ],
  [
    '`eval` as a name in sorts',
    'type W :: if |\n  eval W\nrule f :: eval ->\neval\neval f',
    'type:keyword W:sort if:constant eval:constant W:sort rule:keyword f:defined eval:sort eval:sort eval:keyword f:constant',
  ],
  [
    '`eval` before parentheses',
    'init a\neval (b)',
    'init:keyword a:constant eval:keyword b:constant',
  ],
  [
    'half-typed declarations',
    'type A :: a |\nrule\ncase f(\ncase g =>\neval g',
    'type:keyword A:sort a:constant rule:keyword case:keyword f:defined case:keyword g:defined eval:keyword g:constant',
  ],
  [
    'Unicode names and spaces',
    '\ufefftype 数 ::\u200b零\ncase\u00a0cafe\u0301($größe) => 零',
    'type:keyword 数:sort 零:constant case:keyword cafe\u0301:defined $größe:variable 零:constant',
  ],
  [
    '`allow` comments',
    '// allow: missing-case, non-termination on purpose\n//allow-file: non-confluence\n// we allow: case',
    'allow:directive missing-case:code non-termination:code allow-file:directive non-confluence:code',
  ],
];

for (const [name, text, expected] of CASES) {
  test(`the grammar reads ${name}`, async () => {
    assert.equal(await roles(text), expected);
  });
}

test('Markdown fences hold FunBlocks, and end even an open declaration', async () => {
  for (const [open, close] of [
    ['```funblocks', '```'],
    ['~~~~ FB title', '~~~~'],
    ['  ```fb', '  ```'],
  ]) {
    const text = `case before\n${open ?? ''}\ntype A :: a\neval a\ntype B ::\n${close ?? ''}\ncase after`;
    assert.equal(
      await roles(text, MARKDOWN),
      'type:keyword A:sort a:constant eval:keyword a:constant type:keyword B:sort',
    );
  }
});

test('other Markdown fences are left alone', async () => {
  assert.equal(await roles('```fbx\ncase a\n```', MARKDOWN), '');
  assert.equal(await roles('````text\n```funblocks\ncase a\n```\n````', MARKDOWN), '');
});
