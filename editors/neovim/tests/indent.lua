-- Indentation, while typing and against the formatter.
local t = require('support')

vim.lsp.enable('funblocks', false)

local program = {
  'type Größe :: small',
  '            | large',
  '// The other one.',
  'rule flip :: Größe',
  '  => Größe',
  'case flip(small) =>',
  '  // A comment within.',
  '  large',
  'case flip(',
  '  flip(',
  '    large',
  '  )',
  ') => small',
  'case cases =>',
  '  eval(small)',
  'eval flip(small)',
  'case guarded($n) => 1',
  '  when $n > 0',
  '  && !(',
  '    $n',
  '    / 2 == 1',
  '  )',
  '  || $n',
  '  + 1',
  '  - 2',
  '  * 3',
  '  / 4',
  '  % 5',
  '  >= 6',
  '  && $n',
  '  < 7',
  '  && $n',
  '  == 8',
  '  && $n',
  '  != 9',
  '// After a guard.',
  'case waits => a when',
  '  eval(b) &&',
  '  eval',
  'case operand => 1 +',
  '  eval when c',
  'case named => when',
  'eval (when)',
  'eval when',
  'eval (a)',
  'assert flip($x)',
  '  { $x == small }',
  '  => $y',
  'assert flip($x) {',
  '  assert($x)',
  '}',
  'case unfinished =>',
  'case flip(cases) => small',
}
t.open({})
t.type_keys('i' .. table.concat(vim.tbl_map(vim.trim, program), '<CR>') .. '<Esc>')
t.expect_equal('lines find their place as they are typed', vim.fn.getline(1, '$'), program)

local files = vim.fn.glob(t.repository .. '/testdata/examples/0*.fb', true, true)
assert(#files > 0, 'there are no examples')
vim.list_extend(files, vim.fn.glob(t.repository .. '/testdata/cases/*/layout.fb', true, true))
vim.list_extend(files, vim.fn.glob(t.repository .. '/testdata/cases/extensions/*.fb', true, true))
table.insert(files, t.repository .. '/editors/fixtures/layout.fb')
local by_plugin, by_formatter = {}, {}
for _, file in ipairs(files) do
  local copy = vim.fn.tempname() .. '.fb'
  vim.fn.filecopy(file, copy)
  local run = vim.system({ 'funblocks', 'fmt', copy }):wait()
  assert(run.code == 0, run.stderr)
  local formatted = vim.fn.readfile(copy)
  t.open(vim.tbl_map(function(line)
    return line == '' and line or '     ' .. line
  end, formatted))
  vim.cmd('silent normal! gg=G')
  for number, line in ipairs(formatted) do
    if vim.fn.getline(number) ~= line then
      table.insert(by_plugin, vim.fn.getline(number))
      table.insert(by_formatter, line)
    end
  end
end
t.expect_equal(('`=` agrees with the formatter on %d files'):format(#files), by_plugin, by_formatter)
