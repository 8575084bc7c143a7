-- Runs the test that TEST names, in a Neovim that started as usual, and ends with its status.
package.path = vim.env.REPOSITORY .. '/editors/neovim/tests/?.lua;' .. package.path

local passed, failure = xpcall(require, debug.traceback, vim.env.TEST)
-- Neovim only prints an error in a callback or a start-up script.
if passed and vim.v.errmsg ~= '' then
  passed, failure = false, vim.v.errmsg
end
if passed then
  io.write(('%s: %d passed\n'):format(vim.env.TEST, require('support').passed))
else
  io.write('failed: ', failure, '\n')
end

for _, client in ipairs(vim.lsp.get_clients({ _uninitialized = true })) do
  client:stop(true)
end
vim.cmd(passed and 'qall!' or 'cquit!')
