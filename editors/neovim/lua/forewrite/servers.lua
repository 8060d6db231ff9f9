-- Starts, restarts and stops the server processes: one for each workspace.
local config = require('forewrite.config')
local messages = require('forewrite.messages')
local program = require('forewrite.program')

local M = {}

local IDLE_MS = 60 * 1000
local SHUTDOWN_MS = 5 * 1000
local CRASH_WINDOW_S = 180
local MAX_CRASHES = 3
local LANGUAGE_IDS = {
  [''] = 'plaintext',
  text = 'plaintext',
  rst = 'restructuredtext',
  tex = 'latex',
  plaintex = 'latex',
}

--- Why no server is started until :Forewrite restart.
---@type string?
M.failure = nil

--- The last `forewrite/status` of each server, by client id.
---@type table<integer, {models: {name: string, path: string}[], language: table?, problems: string[]}>
M.statuses = {}

local crash_times = {}

--- The servers that are starting or running; with `buf`, the one attached to it.
---@return vim.lsp.Client[]
function M.list(buf)
  return vim.lsp.get_clients({ name = 'forewrite', bufnr = buf, _uninitialized = true })
end

--- The server that can answer for the current buffer.
---@return vim.lsp.Client?
function M.current()
  local client = vim.lsp.get_clients({ name = 'forewrite', bufnr = 0 })[1]
  return client and not client:is_stopped() and client or nil
end

local function fail(reason, advice)
  if not M.failure then
    M.failure = reason
    messages.warn(reason .. '. ' .. (advice or 'See :checkhealth forewrite'))
  end
end

local function count_crash(client)
  if not client.initialized then
    return fail('the server did not start')
  end
  table.insert(crash_times, 1, os.time())
  if os.time() - (crash_times[MAX_CRASHES] or 0) < CRASH_WINDOW_S then
    fail('the server keeps stopping')
  end
end

local function on_exit(rpc, crashed)
  local client = vim.iter(M.list()):find(function(client)
    return client.rpc == rpc
  end)
  if not client or vim.v.exiting ~= vim.NIL then
    return
  end
  M.statuses[client.id] = nil
  local buffers = require('forewrite.buffers')
  local orphans = vim.tbl_keys(client.attached_buffers)
  vim.iter(orphans):each(buffers.detach)
  if #orphans > 0 and (crashed or not client.initialized) then
    count_crash(client)
    vim.iter(orphans):each(buffers.sync)
  end
end

local function spawn(command, dispatchers)
  local rpc
  local function exited(code, signal)
    vim.schedule(function()
      -- Told of a crash, Neovim would prompt in the middle of a sentence.
      dispatchers.on_exit(0, 0)
      on_exit(rpc, code ~= 0 or signal ~= 0)
    end)
  end
  rpc = vim.lsp.rpc.start(command, vim.tbl_extend('force', dispatchers, { on_exit = exited }))
  return rpc
end

local handlers = {
  ['forewrite/status'] = function(_, status, context)
    M.statuses[context.client_id] = status
  end,
  ['window/showMessage'] = function(_, params)
    local show = params.type <= vim.lsp.protocol.MessageType.Warning and messages.warn
      or messages.info
    show((params.message:gsub('^Forewrite: ', '')))
  end,
}

--- The workspace's server, started if need be. It may not have initialised yet.
---@param workspace forewrite.Workspace
---@return vim.lsp.Client?
function M.get(workspace)
  local running = vim.iter(M.list()):find(function(client)
    return vim.deep_equal(client.config.forewrite_workspace, workspace) and not client:is_stopped()
  end)
  if running or M.failure then
    return running
  end
  local command = program.server()
  if not command then
    local advice = config.cmd[1] == program.SERVER and 'Run :Forewrite install' or nil
    return fail(vim.fs.basename(config.cmd[1]) .. ' was not found', advice)
  end
  local id = vim.lsp.start({
    name = 'forewrite',
    cmd = function(dispatchers)
      return spawn(command, dispatchers)
    end,
    forewrite_workspace = workspace,
    root_dir = workspace.indexed and workspace.folder or nil,
    init_options = config.settings,
    settings = { forewrite = config.settings },
    -- Pushed settings apply in order. If the server asked for them, a save could overtake a pause.
    capabilities = {
      workspace = { configuration = false },
      experimental = { forewrite = { replacements = true } },
    },
    handlers = handlers,
    get_language_id = function(_, filetype)
      local first = filetype:match('^[^.]*')
      return LANGUAGE_IDS[first] or first
    end,
    on_attach = function(_, buf)
      require('forewrite.buffers').on_attach(buf)
    end,
  }, {
    attach = false,
    silent = true,
    reuse_client = function()
      return false
    end,
  })
  if not id then
    return fail('the server did not start')
  end
  return vim.lsp.get_client_by_id(id)
end

function M.send_settings()
  for _, client in ipairs(M.list()) do
    client.settings = { forewrite = config.settings }
    if client.initialized then
      client:notify('workspace/didChangeConfiguration', { settings = client.settings })
    end
  end
end

--- Stops the server once it has no buffers and no work, to free its memory.
function M.stop_when_idle(client)
  vim.defer_fn(function()
    if client:is_stopped() or next(client.attached_buffers) then
      return
    elseif next(client.requests) then
      return M.stop_when_idle(client)
    end
    client:stop()
  end, IDLE_MS)
end

--- Stops every server, even one that hangs, and forgets past failures.
function M.reset()
  for _, client in ipairs(M.list()) do
    client:stop()
    vim.defer_fn(function()
      client:stop(true)
    end, SHUTDOWN_MS)
  end
  M.failure, crash_times = nil, {}
end

--- Stops every server, and starts none until the next reset.
function M.suspend(reason)
  M.reset()
  M.failure = reason
end

return M
