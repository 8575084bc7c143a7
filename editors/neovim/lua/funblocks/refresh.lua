-- The server asks for lenses and hints to be fetched again when a proof or an evaluation ends, or
-- a setting changes. Neovim 0.12 can lose either request, which leaves stale text on the screen.
local M = {}

---Neovim ignores the request while a buffer has a timer for its next fetch, and keeps that timer
---after it has fired. Turning lenses off and on would get round it, but make the text jump.
---@type lsp.Handler
function M.lenses(err, params, context)
  local providers = vim.tbl_get(package.loaded, 'vim.lsp._capability', 'all', 'codelens', 'active')
  for _, provider in pairs(providers or {}) do
    if provider.timer and provider.timer:is_closing() then
      provider.timer = nil
    end
  end
  return vim.lsp.handlers[context.method](err, params, context)
end

---If Neovim redraws between the request and the new hints, it takes the old ones as up to date.
---@type lsp.Handler
function M.hints(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    if vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }) then
      vim.lsp.inlay_hint.enable(false, { bufnr = buffer })
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    end
  end
  return vim.NIL
end

return M
