-- The set-up for nvim-dap. No package has that plugin, so this starts a session in its stead.
local t = require('support')

local dap = { adapters = {}, configurations = { rec = { { name = "the user's" } } } }
package.loaded.dap = dap
require('funblocks.dap').register()
require('funblocks.dap').register()
t.expect_equal('each file type has one configuration', #dap.configurations.funblocks, 1)
t.expect_equal("after the user's own", dap.configurations.rec[1].name, "the user's")

t.open({ 'case größe(a) => b', 'case größe(b) => c', 'init größe(a)', 'eval größe(b)' })
vim.fn.cursor(4, 1)
local launch = vim.tbl_map(function(value)
  if type(value) == 'function' then
    return value()
  end
  return value == '${file}' and vim.fn.expand('%:p') or value
end, dap.configurations.funblocks[1])

local output, adapter = '', nil
dap.adapters[launch.type](function(executable)
  adapter = vim.system({ executable.command, unpack(executable.args) }, {
    stdin = true,
    stdout = function(_, chunk)
      output = output .. (chunk or '')
    end,
  })
end)

local seq = 0
---@param what string
---@param command string
---@param arguments table?
---@param expected string What the adapter then writes.
local function request(what, command, arguments, expected)
  seq = seq + 1
  local body = vim.json.encode({ seq = seq, type = 'request', command = command, arguments = arguments })
  adapter:write(('Content-Length: %d\r\n\r\n%s'):format(#body, body))
  t.expect(what, function()
    return output:find(expected, 1, true) ~= nil
  end)
end

request('the adapter starts', 'initialize', { adapterID = 'nvim-dap' }, '"supportsStepBack":true')
request('it takes the unsaved text', launch.request, launch, '"initialized"')
request('it stops at the start', 'configurationDone', nil, '"entry"')
request('of the eval at the cursor', 'stackTrace', { threadId = 1 }, 'größe(b)')
request('it disconnects', 'disconnect', nil, '"disconnect"')
t.expect_equal('and ends', adapter:wait().code, 0)
