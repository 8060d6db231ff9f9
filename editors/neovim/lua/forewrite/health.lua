-- :checkhealth forewrite
local config = require('forewrite.config')
local program = require('forewrite.program')
local servers = require('forewrite.servers')

local M = {}

local health = vim.health
local TIMEOUT_MS = 30 * 1000
local RESTART = 'Then run :Forewrite restart'

--- With its input closed a sound server exits at once, and a broken one says why.
local function check_start(command)
  local started, process = pcall(vim.system, command, { stdin = '', text = true })
  local complaint = vim.trim(started and process:wait(TIMEOUT_MS).stderr or tostring(process))
  local lines = vim.split(complaint, '\n')
  health.error(servers.failure .. ': ' .. command[1], {
    complaint ~= '' and lines[#lines] or 'See ' .. vim.lsp.log.get_filename(),
    'Run :Forewrite install, which also mends an earlier installation',
    RESTART,
  })
end

local function check_server(client)
  health.start('Server for ' .. client.config.forewrite_workspace.folder)
  vim.wait(TIMEOUT_MS, function()
    return servers.statuses[client.id] ~= nil or client:is_stopped()
  end)
  local status = servers.statuses[client.id]
  if not status then
    return health.error('The server does not answer', 'Run :Forewrite restart')
  end
  for _, model in ipairs(status.models) do
    health.ok(('Model %s: %s'):format(model.name, model.path))
  end
  for _, problem in ipairs(status.problems) do
    health.warn(problem)
  end
  local indexed = client.root_dir and config.settings.workspace ~= false
  health.info(indexed and "The folder's prose feeds suggestions" or 'Only open files are read')
end

function M.check()
  health.start('Forewrite')
  local command = program.server()
  if not command then
    return health.error(config.cmd[1] .. ' was not found', {
      'Run :Forewrite install. One that is inside the open folder is never used',
      "Or give its place: require('forewrite').setup({ cmd = { '/path/to/forewrite-ls' } })",
      RESTART,
    })
  elseif servers.failure then
    return check_start(command)
  end
  health.ok('Server: ' .. command[1])
  local filetypes = vim.tbl_filter(function(filetype)
    return config.filetypes[filetype]
  end, vim.tbl_keys(config.filetypes))
  table.sort(filetypes)
  health.info('File types: ' .. table.concat(filetypes, ', '))
  if not config.enabled then
    health.warn('Forewrite is off', 'Run :Forewrite on')
  elseif #servers.list() == 0 then
    health.info('No server is running: one starts with the first buffer of these types')
  end
  vim.iter(servers.list()):each(check_server)
end

return M
