-- The first start with the manual's lines in init.lua, and a program named on the command line.
local t = require('support')

t.expect_equal('the plugin comes from the clone', vim.api.nvim_get_runtime_file('lsp/funblocks.lua', true), {
  vim.fn.stdpath('data') .. '/site/pack/core/opt/funblocks/editors/neovim/lsp/funblocks.lua',
})
t.expect_equal('the program has its file type and colours', { vim.bo.filetype, vim.b.current_syntax }, {
  'funblocks',
  'funblocks',
})
t.expect('and its diagnostic', function()
  return vim.tbl_get(vim.diagnostic.get(0), 1, 'code') == 'non-termination'
end)

local report = t.health()
t.expect(':checkhealth finds the server, and no fault', function()
  local has_fault = report:find('WARNING') or report:find('ERROR')
  return report:find('OK funblocks %d') and report:find('OK running') and not has_fault
end)

local commands = vim.tbl_keys(vim.api.nvim_buf_get_commands(0, {}))
t.expect_equal('the buffer has the commands', #commands, 6)
for _, name in ipairs(commands) do
  vim.cmd.help(':' .. name)
  t.expect_equal(':help knows :' .. name, vim.fn.expand('<cWORD>'), '*:' .. name .. '*')
end

-- Plugin managers write help tags only for a repository's root, so ours are committed.
local doc, copy = vim.fn.expand('%:p:h'), vim.fn.tempname()
vim.fn.mkdir(copy)
vim.fn.filecopy(doc .. '/funblocks.txt', copy .. '/funblocks.txt')
vim.cmd.helptags(copy)
t.expect_equal('doc/tags is what :helptags writes', vim.fn.readfile(doc .. '/tags'), vim.fn.readfile(copy .. '/tags'))
