local refresh = require('funblocks.refresh')

---@type vim.lsp.Config
return {
  cmd = { 'funblocks', 'lsp' },
  filetypes = { 'funblocks' },
  root_markers = { '.git' },
  handlers = {
    ['workspace/codeLens/refresh'] = refresh.lenses,
    ['workspace/inlayHint/refresh'] = refresh.hints,
  },
}
