-- The other formats that the server reads, and the files that only share an ending with them.
local t = require('support')

---@param name string
---@param line integer Has the rule for `spin`, which loops. The next has one for `half`.
local function check(name, line)
  t.open_fixture(name)
  t.expect(name .. ': the rule that loops gets an error', function()
    local found = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
    return #found == 1 and found[1].lnum + 1 == line and found[1].message:find('`spin` can run forever') ~= nil
  end)
  t.expect(name .. ': a lens shows the verdicts', function()
    return #t.marks('✓ terminates') == 1
  end)
  t.go_to(line + 1, 'half')
  t.type_keys('K')
  t.expect(name .. ': so does a hover', function()
    return t.floating_text():find('✓ terminates', 1, true) ~= nil
  end)
  vim.cmd.fclose()
  vim.cmd.FunBlocksProof()
  t.expect_page(name .. ': a command opens the proof', 'half')
end

for _, format in ipairs({
  { type = 'ari', line = 6, comment = '; %s' },
  { type = 'trs', line = 3, comment = '' },
  { type = 'itrs', line = 4, comment = '# %s' },
  { type = 'rec', line = 13, comment = '% %s' },
}) do
  check('half.' .. format.type, format.line)
  t.expect_equal(
    ('half.%s has its file type and comments'):format(format.type),
    { vim.bo.filetype, vim.bo.commentstring },
    { format.type, format.comment }
  )
end

t.open_fixture('includer.rec')
t.expect('a REC term has a lens', function()
  return #t.marks('Evaluate: s(d0)') == 1
end)
t.go_to(4, 'half')
t.choose('Evaluate')
t.type_keys('grx')
t.expect_message('which evaluates it', 'gives s(d0)')
t.expect('a file that it includes gets its own diagnostic before it is opened', function()
  local included = vim.fn.bufnr('included.rec')
  return included > 0 and #vim.diagnostic.get(included) > 0
end)
check('included.rec', 12)

t.open({ '(VAR x) (RULES spin(x) -> spin(x))' }, '')
vim.bo.filetype = 'trs'
t.expect('a file without an ending is read as its file type says', function()
  return vim.tbl_get(vim.diagnostic.get(0), 1, 'code') == 'non-termination'
end)

---@param lines string[]
---@return boolean
local function is_taken(lines)
  local file = vim.fn.tempname() .. '.rec'
  vim.fn.writefile(lines, file)
  vim.cmd.edit({ file, bang = true })
  return vim.bo.filetype == 'rec'
end

t.expect_equal('an empty .rec file is taken', is_taken({}), true)
t.expect_equal('so is a part of a section', is_taken({ '%note: a', 'f: Nat -> Nat' }), true)
t.expect_equal('binary data is not', is_taken({ 'a\nb' }), false)
t.expect_equal('nor is a recutils file', is_taken({ '# Books', '%rec: Book' }), false)
t.expect_equal('even without a descriptor', is_taken({ 'Title: Emma', 'Year: 1815' }), false)

local records = vim.api.nvim_get_current_buf()
vim.bo.filetype = 'rec'
t.expect_equal(
  'if another plugin calls it `rec`, it gets no colours or commands',
  { vim.b.current_syntax, vim.fn.exists(':FunBlocksProof') },
  { nil, 0 }
)
t.open({ 'eval a' })
t.expect('and no server', function()
  return t.is_attached() and #vim.lsp.get_clients({ bufnr = records }) == 0
end)
