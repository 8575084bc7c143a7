-- The user commands and the settings.
local t = require('support')

t.open({
  'type Nat :: zero | succ Nat',
  'case größe(zero) => 零',
  'case größe(succ($x)) => größe($x)',
  'type Word :: 零',
  'init succ(zero)',
  'eval größe(succ(succ(zero)))',
  'case spin => spin // allow-file: non-termination',
  'eval spin',
})
t.expect('the server attaches', t.is_attached)

t.type_keys('6G:FunBlocksEvaluate<CR>')
t.expect_message('Evaluate runs the eval at the cursor', 'gives 零')
t.type_keys('gg:FunBlocksEvaluate<CR>')
t.expect_message('or else init', 'gives succ(zero)')
t.type_keys(':6FunBlocksEvaluate<CR>')
t.expect_message('or the line that it is given', 'gives 零')
t.type_keys('6G0fsvf)l:FunBlocksEvaluate<CR>')
t.expect_message('or the selection', 'gives succ(succ(zero))')
t.type_keys('2G$v:FunBlocksEvaluate<CR>')
t.expect_message('which may end in a character of several bytes', 'gives 零')

t.type_keys('3G0w:FunBlocksProof<CR>')
t.expect_page('Proof opens the page', 'größe')

t.type_keys('6G:FunBlocksExplore<CR>')
t.expect_page('Explore opens the page of the eval', 'case größe(succ($x)) => größe($x)')

local configure = require('funblocks').configure
local function has_signature_hint()
  return vim.iter(t.marks('LspInlayHint')):any(function(mark)
    return vim.inspect(mark[4].virt_text):find('Nat => Word', 1, true) ~= nil
  end)
end
t.expect('an inlay hint shows the inferred signature', has_signature_hint)
configure({ inlayHints = { signatures = false }, evaluation = { maxSteps = 1e15 } })
t.expect('a setting hides it without a restart', function()
  return not has_signature_hint()
end)

-- After an edit, Neovim by itself would ignore the server's requests to fetch the lenses again.
t.type_keys('Goeval zero<Esc>')
t.expect('a new eval gets a lens', function()
  return #t.marks('Evaluate: zero') == 1
end)
configure({ lenses = { verdicts = false } })
t.expect('a setting hides the verdicts', function()
  return #t.marks('terminates') == 0
end)

t.type_keys('8G:FunBlocksEvaluate<CR>')
t.expect('an endless evaluation offers to stop', function()
  return #t.marks('Stop') > 0
end)
vim.cmd.FunBlocksStop()
t.expect('Stop ends it', function()
  return #t.marks('Stop') == 0
end)

configure({ evaluation = { maxSteps = 12345 } })
local old = t.client()
vim.cmd.FunBlocksRestart()
t.expect('Restart starts another server', function()
  return old:is_stopped() and t.is_attached() and t.client() ~= old
end)
t.type_keys('8G:FunBlocksEvaluate<CR>')
t.expect_message('which keeps the settings', 'after 12345 steps')

t.open_fixture('long-result.fb')
t.expect('the server attaches to another file', t.is_attached)
vim.cmd.FunBlocksEvaluate()
t.expect_message('a long result is shortened, without a prompt', 'Shortened')
vim.cmd.FunBlocksResult()
t.expect('Result opens the whole', function()
  return vim.endswith(vim.fn.getline(1), 'leaf)))))))), end)')
end)
vim.cmd.buffer('#')

vim.bo.filetype = 'text'
t.expect_equal('another file type takes the commands away', vim.fn.exists(':FunBlocksEvaluate'), 0)
