-- The main job: type a program, mend it, look at its sorts, run it and read its proof.
local t = require('support')
local expect, type_keys, marks = t.expect, t.type_keys, t.marks

-- The file is never written, so all that follows is about an unsaved buffer.
t.open({})
expect('the server attaches to a .fb file', t.is_attached)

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
  return t.floating_text():find('$y :: Nat', 1, true) ~= nil
end)

expect('the lenses show the verdicts and the result', function()
  return #marks('✓ terminates') == 1 and #marks('Evaluate: succ(zero)') == 1
end)
vim.api.nvim_win_set_cursor(0, { 2, 0 })
t.choose('Explore')
vim.lsp.codelens.run()
t.expect_page('a lens opens the explorer', '<title>Explore')
t.choose('Evaluate')
vim.lsp.codelens.run()
t.expect_message('the lens evaluates init', 'gives succ(zero)')

type_keys('gra')
t.expect_message('so does the code action', 'gives succ(zero)')

type_keys('Goeval größe(suc(zero), zero)<Esc>Fs')
expect('a misspelt name gets a warning', function()
  local found = vim.diagnostic.get(0)
  return #found == 1 and found[1].code == 'undeclared-symbol'
end)
t.choose('Change to `succ`')
type_keys('gra')
expect('the quick fix mends it', function()
  return vim.fn.getline('$') == 'eval größe(succ(zero), zero)' and #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_win_set_cursor(0, { 3, 6 })
type_keys('grx')
t.expect_page('the verdict lens opens the proof', 'größe')
t.choose('Show proof')
type_keys('gra')
t.expect_page('so does the code action', 'größe')

t.open_fixture('guards.fb')
expect('a program with guards has a result, and no diagnostic', function()
  return #marks('Evaluate: 120') == 1 and #vim.diagnostic.get(0) == 0
end)
t.go_to(6, 'eval')
t.choose('Evaluate')
type_keys('grx')
t.expect_message('its lens evaluates it', 'gives 120')
