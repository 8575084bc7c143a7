-- A user who has the plugin, but not yet the server.
local t = require('support')

local program = vim.fn.exepath('funblocks')
local empty_folder = vim.fn.tempname()
vim.fn.mkdir(empty_folder)
vim.env.PATH = empty_folder

t.open({ 'eval a' })
t.expect_message('opening a program says how to install the server', 'cargo install')
vim.cmd.FunBlocksEvaluate()
t.expect_message('so does a command', 'cargo install')
local report = t.health()
t.expect('and :checkhealth', function()
  return report:find('ERROR the language server `funblocks` was not found') and report:find('cargo install')
end)

vim.lsp.config('funblocks', { cmd = { program, 'lsp' } })
vim.cmd.FunBlocksRestart()
t.expect('a server named by its path starts on :FunBlocksRestart', t.is_attached)
vim.cmd.FunBlocksEvaluate()
t.expect_message('and works', 'gives a')
