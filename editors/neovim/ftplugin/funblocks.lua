if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = 1

require('funblocks.server').warn_if_unusable()

vim.bo.commentstring = '// %s'
vim.bo.comments = '://'
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.softtabstop = -1
vim.opt_local.formatoptions:remove('t')
-- So that `$xs` is one word, for `*`, `ciw` and completion.
vim.opt_local.iskeyword:append('$')
vim.wo[0][0].foldexpr = 'v:lua.vim.lsp.foldexpr()'

local undo = {
  'setlocal commentstring< comments< expandtab< shiftwidth< softtabstop< formatoptions< iskeyword< foldexpr<',
}
for name, command in pairs(require('funblocks.commands')) do
  vim.api.nvim_buf_create_user_command(0, name, command.run, { desc = command.desc, range = command.range, bar = true })
  table.insert(undo, 'delcommand -buffer ' .. name)
end
vim.b.undo_ftplugin = table.concat(undo, ' | ')
