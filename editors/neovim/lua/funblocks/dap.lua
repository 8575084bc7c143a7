-- The debugger, for the plugin nvim-dap.
local M = {}

---nvim-dap calls these functions when a session starts.
local at_cursor = {
  type = 'funblocks',
  request = 'launch',
  name = 'The init or eval at the cursor',
  program = '${file}',
  format = function()
    return vim.bo.filetype
  end,
  line = function()
    return vim.fn.line('.')
  end,
  -- A saved file is read by the debugger, so that a restart sees what is saved later.
  text = function()
    return vim.bo.modified and table.concat(vim.fn.getline(1, '$'), '\n') or nil
  end,
}

---Tells nvim-dap how to debug each file type that the server reads.
function M.register()
  local dap = require('dap')
  function dap.adapters.funblocks(start)
    start({ type = 'executable', command = require('funblocks.server').program() or 'funblocks', args = { 'dap' } })
  end
  for _, file_type in ipairs(vim.lsp.config.funblocks.filetypes) do
    dap.configurations[file_type] = dap.configurations[file_type] or {}
    if not vim.list_contains(dap.configurations[file_type], at_cursor) then
      table.insert(dap.configurations[file_type], at_cursor)
    end
  end
end

return M
