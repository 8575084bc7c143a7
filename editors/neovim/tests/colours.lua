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
})

---Puts the cursor on the first `text` in a line.
---@param line integer
---@param text string
local function go_to(line, text)
  vim.fn.cursor(line, (assert(vim.fn.getline(line):find(text, 1, true))))
end

for _, check in ipairs({
  { 1, 'type', 'Keyword' },
  { 1, 'Baum', 'Sort' },
  { 1, '$t', 'SortParameter' },
  { 1, 'blatt', 'Declared' },
  { 1, 'Baum $t)', 'Sort' },
  { 2, 'eval', 'Declared' },
  { 3, 'eval', 'Keyword' },
  { 3, 'ße', 'Function' },
  { 3, 'blatt', 'Constructor' },
  { 3, '-7', 'Number' },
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
}) do
  local line, text, group = unpack(check)
  go_to(line, text)
  local found = vim.fn.synIDattr(vim.fn.synID(line, vim.fn.col('.'), 1), 'name')
  t.expect_equal(('`%s` in line %d is %s'):format(text, line, group), found, 'funblocks' .. group)
end

vim.lsp.enable('funblocks')
go_to(3, 'knoten')
t.expect('the server knows that a name with arguments is a constructor', function()
  vim.cmd.redraw()
  return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, 'type') == 'enumMember'
end)
