-- The main job in real Neovim, with `funblocks` on PATH: `nvim --clean --headless -l scene.lua`.
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
vim.opt.runtimepath:prepend(plugin)
vim.cmd('runtime! plugin/funblocks.lua ftdetect/funblocks.lua')

vim.o.showmode = false

local passed = 0
local function expect(what, condition)
  assert(vim.wait(30000, condition, 10), 'failed: ' .. what)
  passed = passed + 1
  io.write('ok: ', what, '\n')
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

local function marks(kind)
  local all = vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })
  return vim.tbl_filter(function(mark)
    return vim.inspect(mark[4]):find(kind, 1, true) ~= nil
  end, all)
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= '' then
      return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), '\n')
    end
  end
  return ''
end

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

-- The file is never written, so all that follows is about an unsaved buffer.
vim.cmd.edit(vim.fn.tempname() .. '.fb')
expect('the server attaches to a .fb file', function()
  local client = vim.lsp.get_clients({ bufnr = 0, name = 'funblocks' })[1]
  return client ~= nil and client.initialized
end)

type_keys('itype Nat :: zero | succ Nat<CR>init größe(succ(zero), zero)<CR>case größe(zero, $y) => $y<Esc>')
type_keys('ocase größe(succ($x), $y) => succ(größe(succ($x), $y))<Esc>')
expect('a case that loops gets an error with an example', function()
  local found = vim.diagnostic.get(0)
  return #found == 1
    and found[1].code == 'non-termination'
    and found[1].message:find('größe(succ(zero), zero) → succ(größe(succ(zero), zero)) → …', 1, true) ~= nil
end)
expect('its left side is underlined', function()
  local mark = marks('DiagnosticUnderlineError')[1]
  return mark ~= nil
    and vim.api.nvim_buf_get_text(0, mark[2], mark[3], mark[4].end_row, mark[4].end_col, {})[1] == 'größe(succ($x), $y)'
end)

type_keys('$Fs8s$x<Esc>')
expect('mending it clears the mark', function()
  return #vim.diagnostic.get(0) == 0 and #marks('DiagnosticUnderlineError') == 0
end)

vim.fn.search([[\$y]], 'b')
type_keys('K')
expect('a hover shows the inferred sort', function()
  return floating_text():find('$y :: Nat', 1, true) ~= nil
end)

expect('the lenses show the verdicts and the result', function()
  vim.cmd.redraw()
  return #marks('✓ terminates') == 1 and #marks('Evaluate: succ(zero)') == 1
end)
vim.api.nvim_win_set_cursor(0, { 2, 0 })
vim.lsp.codelens.run()
expect('the lens evaluates init', function()
  return vim.iter(messages):any(function(message)
    return message:find('gives succ(zero)', 1, true) ~= nil
  end)
end)

io.write(passed, ' passed, 0 failed\n')
