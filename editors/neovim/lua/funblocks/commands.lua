-- The user commands of a FunBlocks buffer. The server shows each outcome in a message.
local server = require('funblocks.server')

---@alias funblocks.Call vim.api.keyset.create_user_command.command_args
---@alias funblocks.Encoding 'utf-8'|'utf-16'|'utf-32'

---@param line integer From 1.
---@param bytes integer How many bytes of the line come before the position.
---@param encoding funblocks.Encoding
---@return lsp.Position
local function position(line, bytes, encoding)
  return { line = line - 1, character = vim.str_utfindex(vim.fn.getline(line), encoding, bytes, false) }
end

---The cursor, or the start of the line that the command names.
---@param call funblocks.Call
---@param encoding funblocks.Encoding
---@return lsp.Position
local function place(call, encoding)
  if call.range > 0 then
    return position(call.line1, vim.fn.getline(call.line1):match('^%s*()') - 1, encoding)
  end
  local cursor = vim.api.nvim_win_get_cursor(0)
  return position(cursor[1], cursor[2], encoding)
end

---The characters that were selected. A command is told only their lines.
---@param call funblocks.Call
---@param encoding funblocks.Encoding
---@return lsp.Range?
local function selection(call, encoding)
  local first, last = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  if call.range ~= 2 or vim.fn.visualmode() ~= 'v' or call.line1 ~= first[2] or call.line2 ~= last[2] then
    return nil
  end
  -- This knows about 'selection', and about characters of several bytes.
  local lines = vim.fn.getregionpos(first, last)
  first, last = lines[1][1], lines[#lines][2]
  return {
    start = position(first[2], math.max(first[3] - 1, 0), encoding),
    ['end'] = position(last[2], last[3], encoding),
  }
end

---@param at_place string The server's command for a position.
---@param on_selection? string Its command for a range.
---@return fun(call: funblocks.Call)
local function server_command(at_place, on_selection)
  return function(call)
    local client = server.client()
    if not client then
      return
    end
    local range = on_selection and selection(call, client.offset_encoding)
    local command = range and on_selection or at_place
    local arguments = { vim.uri_from_bufnr(0), range or place(call, client.offset_encoding) }
    client:exec_cmd({ title = command, command = command, arguments = arguments }, { bufnr = 0 })
  end
end

---@type table<string, { desc: string, range?: boolean, run: fun(call: funblocks.Call) }>
return {
  FunBlocksEvaluate = {
    desc = 'Evaluate the selected term, or the init or eval at the cursor',
    range = true,
    run = server_command('funblocks.evaluate', 'funblocks.evaluateTerm'),
  },
  FunBlocksStop = {
    desc = 'Stop evaluating the init or eval at the cursor',
    range = true,
    run = server_command('funblocks.stopEvaluating'),
  },
  FunBlocksResult = {
    desc = 'Open the whole of the last result that was shortened',
    run = server_command('funblocks.openWholeResult'),
  },
  FunBlocksExplore = {
    desc = 'Open a page with all steps from the selected term, or the init or eval at the cursor',
    range = true,
    run = server_command('funblocks.explore', 'funblocks.explore'),
  },
  FunBlocksProof = {
    desc = 'Open the proof of the verdicts on the function at the cursor',
    range = true,
    run = server_command('funblocks.showProof'),
  },
  FunBlocksRestart = { desc = 'Start the language server anew', run = server.restart },
}
