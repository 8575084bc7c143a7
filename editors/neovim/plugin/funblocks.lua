if vim.g.loaded_funblocks then
  return
end
vim.g.loaded_funblocks = true

-- Opening a file says what is wrong, so an old Neovim starts in peace.
if vim.fn.has('nvim-0.12') == 0 then
  return
end

-- Verdicts, results and signatures are lenses and hints, which Neovim shows only when asked to.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('funblocks', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'funblocks' then
      vim.lsp.codelens.enable(true, { bufnr = event.buf })
      vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
    end
  end,
})

vim.lsp.enable('funblocks')
