---@type vim.lsp.Config
return {
  cmd = { 'funblocks', 'lsp' },
  filetypes = { 'funblocks' },
}
