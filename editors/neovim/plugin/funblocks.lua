vim.lsp.enable('funblocks')

-- Verdicts and Evaluate are lenses, which Neovim shows only when asked to.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('funblocks', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'funblocks' then
      vim.lsp.codelens.enable(true, { bufnr = event.buf })
    end
  end,
})
