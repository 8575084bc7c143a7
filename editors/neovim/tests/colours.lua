-- The syntax file alone, and then with the server's semantic tokens.
local t = require('support')

vim.lsp.enable('funblocks', false)
t.open({
  'type Baum $t :: blatt | knoten (Baum $t)',
  '              | eval Int',
  'eval größe(knoten(blatt), -7, true) // a note, on case:',
  'rule größe :: Baum $t -> Int -> Bool => Int; eval 2nd',
  '// allow: non-termination on purpose',
  'case größe($b, $n, $x) =>',
  '  eval($n)',
  'case when($n) => $n-1 - -4',
  '  when $f(when) <= 1 / 2 && // note',
  '  when(a) / 2 +',
  '  eval(a)',
  '  -3',
  'rule when :: (when -> $a => $b) => Int',
  'eval -7',
  'assert assert($n) { -1 < $n }',
})

t.expect_groups('funblocks', {
  { 1, 'type', 'Keyword' },
  { 1, 'Baum', 'Sort' },
  { 1, '$t', 'SortParameter' },
  { 1, 'blatt', 'Declared' },
  { 1, 'Baum $t)', 'Sort' },
  { 2, 'eval', 'Declared' },
  { 3, 'eval', 'Keyword' },
  { 3, 'ße', 'Function' },
  { 3, 'blatt', 'Constructor' },
  { 3, '-7', 'Negative' },
  { 3, 'true', 'Boolean' },
  { 3, 'case', 'Comment' },
  { 4, 'größe', 'RuleName' },
  { 4, '->', 'Operator' },
  { 4, 'eval', 'Keyword' },
  { 4, '2nd', 'Constructor' },
  { 5, 'non-termination', 'Allow' },
  { 5, 'purpose', 'Comment' },
  { 6, 'größe', 'Defined' },
  { 6, '$b', 'Variable' },
  { 7, 'eval', 'Function' },
  { 8, 'when', 'Defined' },
  { 8, '-1', 'TermOperator' },
  { 8, '1', 'Number' },
  { 8, '-4', 'Negative' },
  { 9, 'when', 'Keyword' },
  { 9, '$f', 'Variable' },
  { 9, 'when)', 'FirstName' },
  { 9, '<=', 'TermOperator' },
  { 9, '/ 2', 'TermOperator' },
  { 9, '&&', 'TermOperator' },
  { 9, 'note', 'TermComment' },
  { 10, 'when', 'FirstCall' },
  { 11, 'eval', 'Function' },
  { 12, '-3', 'TermOperator' },
  { 13, 'when', 'RuleName' },
  { 13, 'when ->', 'Sort' },
  { 13, '=>', 'Operator' },
  { 13, '$b', 'SortParameter' },
  { 14, '-7', 'Negative' },
  { 15, 'assert', 'Keyword' },
  { 15, 'assert(', 'Function' },
  { 15, '-1', 'Negative' },
  { 15, '}', 'Delimiter' },
})

vim.lsp.enable('funblocks')
t.go_to(3, 'knoten')
t.expect('the server knows that a name with arguments is a constructor', function()
  vim.cmd.redraw()
  return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, 'type') == 'enumMember'
end)

vim.lsp.enable('funblocks', false)
t.open({
  'REC-SPEC A',
  '#include "b.rec"',
  'SORTS',
  '  Nat % note',
  'CONS',
  '  s : Nat -> Nat',
  'VARS',
  '  N N" : Nat',
  'RULES',
  "  f' (N) -> N if N -><- a and-if N ->/<- b",
}, '.rec')
t.expect_groups('rec', {
  { 1, 'SPEC', 'Section' },
  { 2, 'b.rec', 'File' },
  { 4, 'Nat', 'Sort' },
  { 4, 'note', 'Comment' },
  { 5, 'CONS', 'Section' },
  { 6, 's', 'Function' },
  { 6, 'Nat', 'Sort' },
  { 8, 'N', 'Variable' },
  { 8, '"', 'Variable' },
  { 10, 'f', 'Function' },
  { 10, 'and-if', 'Guard' },
  { 10, '/<-', 'Operator' },
})

t.open({ '(fun |;| 1) ; note', '(rule (rule x) (+ |(| y))' }, '.ari')
t.expect_groups('ari', {
  { 1, 'fun', 'Keyword' },
  { 1, ';', 'Function' },
  { 1, 'note', 'Comment' },
  { 2, 'rule', 'Keyword' },
  { 2, 'rule x', 'Function' },
  { 2, '+', 'Function' },
  { 2, '(| y', 'Name' },
})

t.open({ '(COMMENT (a) note)', '(VAR x) (RULES +(x)->f(x))' }, '.trs')
t.expect_groups('trs', {
  { 1, 'note', 'Remark' },
  { 2, 'VAR', 'Keyword' },
  { 2, 'x', 'Variables' },
  { 2, 'RULES', 'Keyword' },
  { 2, '+', 'Function' },
  { 2, '>', 'Operator' },
  { 2, 'f', 'Function' },
})

t.open({ '(RULES f(TRUE) -> 1+g(x) :|: x >= 0) # note' }, '.itrs')
t.expect_groups('', {
  { 1, 'RULES', 'trsKeyword' },
  { 1, 'TRUE', 'itrsBoolean' },
  { 1, '1', 'itrsNumber' },
  { 1, '+', 'trsOperator' },
  { 1, 'g', 'trsFunction' },
  { 1, ':|:', 'itrsGuard' },
  { 1, 'note', 'itrsComment' },
})
