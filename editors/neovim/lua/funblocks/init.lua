local M = {}

---@class funblocks.Settings
---@field proofs? { effort?: number }
---@field evaluation? { maxSteps?: integer }
---@field lenses? { verdicts?: boolean, evaluate?: boolean }
---@field inlayHints? { signatures?: boolean, results?: boolean }

---Changes the given settings, in running servers and in those that start later.
---@param settings funblocks.Settings
function M.configure(settings)
  vim.validate('settings', settings, 'table')
  local change = { funblocks = settings }
  vim.lsp.config('funblocks', { settings = change })
  for _, client in ipairs(vim.lsp.get_clients({ name = 'funblocks' })) do
    client.settings = vim.tbl_deep_extend('force', client.settings, change)
    -- `:lsp restart` starts from the client's own copy of the configuration.
    client.config.settings = client.settings
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
end

return M
