-- Whether the language server can run, and the client that talks to it.
local M = {}

---The program that the configuration names, unless it starts the server by a function.
---@return string?
function M.program()
  local cmd = vim.lsp.config.funblocks.cmd
  return type(cmd) == 'table' and cmd[1] or nil
end

---@class funblocks.Obstacle
---@field problem string
---@field advice string

---What keeps the server from starting, if anything.
---@return funblocks.Obstacle?
function M.obstacle()
  if vim.fn.has('nvim-0.12') == 0 then
    return { problem = 'this Neovim is too old for the language server.', advice = 'Install Neovim 0.12 or later.' }
  end
  local program = M.program()
  if program and vim.fn.executable(program) == 0 then
    return {
      problem = ('the language server `%s` was not found.'):format(program),
      advice = 'In the repository, run `cargo install --locked --path server/funblocks`.\n'
        .. 'Then run :FunBlocksRestart. If it is installed, see :help funblocks-server.',
    }
  end
end

---@param obstacle funblocks.Obstacle
---@return string
local function message(obstacle)
  return ('FunBlocks: %s\n%s'):format(obstacle.problem, obstacle.advice)
end

---Neovim itself only logs a missing server, which looks like a program without findings.
function M.warn_if_unusable()
  local obstacle = M.obstacle()
  if obstacle and (vim.fn.has('nvim-0.12') == 0 or vim.lsp.is_enabled('funblocks')) then
    -- Later, or the message about the opened file would cover it.
    vim.schedule(function()
      vim.notify_once(message(obstacle), vim.log.levels.WARN)
    end)
  end
end

---The current buffer's client. If it has none, the user is told why.
---@return vim.lsp.Client?
function M.client()
  local client = vim.lsp.get_clients({ bufnr = 0, name = 'funblocks' })[1]
  if not client then
    local stopped = { problem = 'the language server is not running.', advice = 'Start it with :FunBlocksRestart.' }
    vim.notify(message(M.obstacle() or stopped), vim.log.levels.WARN)
  end
  return client
end

---Starts the server anew, whether or not it is running.
function M.restart()
  local obstacle = M.obstacle()
  if obstacle then
    vim.notify(message(obstacle), vim.log.levels.WARN)
  elseif #vim.lsp.get_clients({ bufnr = 0, name = 'funblocks' }) > 0 then
    vim.cmd('lsp restart funblocks')
  else
    vim.lsp.enable('funblocks')
  end
end

return M
