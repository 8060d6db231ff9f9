-- Decides which buffers Forewrite serves, and keeps each attached to its workspace's server.
local config = require('forewrite.config')
local ghost = require('forewrite.ghost')
local menu = require('forewrite.menu')
local servers = require('forewrite.servers')
local workspace = require('forewrite.workspace')

local M = {}

local UNNAMED = 'file://'

--- What the server was told when each buffer was attached.
---@type table<integer, {uri: string, filetype: string}>
local opened = {}

local function describe(buf)
  return { uri = vim.uri_from_bufnr(buf), filetype = vim.bo[buf].filetype }
end

local function is_wanted(buf)
  if not config.enabled or (vim.bo[buf].buftype ~= '' and vim.b[buf].forewrite == nil) then
    return false
  end
  local choice = vim.b[buf].forewrite
  if choice ~= nil then
    return choice ~= false and choice ~= 0
  end
  local filetype = vim.bo[buf].filetype
  local listed = config.filetypes[filetype]
  if listed == nil then
    listed = config.filetypes[filetype:match('^[^.]*')]
  end
  return listed == true and vim.bo[buf].modifiable
end

--- Once a buffer is edited with no client attached, Neovim (0.11, 0.12) never reports its changes
--- to any server again. A client that never initialises, and so is never listed, prevents that.
local function keep_tracking_changes(buf)
  local function ignore() end
  vim.lsp.start({
    name = 'forewrite-placeholder',
    cmd = function()
      return { request = ignore, notify = ignore, is_closing = ignore, terminate = ignore }
    end,
  }, {
    bufnr = buf,
    reuse_client = function(client, placeholder)
      return client.name == placeholder.name
    end,
  })
end

function M.detach(buf)
  for _, client in ipairs(servers.list(buf)) do
    -- Neovim would close a renamed buffer under its new name only.
    if client.initialized and opened[buf] and opened[buf].uri ~= vim.uri_from_bufnr(buf) then
      client:notify('textDocument/didClose', { textDocument = { uri = opened[buf].uri } })
    end
    vim.lsp.buf_detach_client(buf, client.id)
    keep_tracking_changes(buf)
  end
  opened[buf] = nil
end

--- Neovim gives all unnamed buffers one URI, so only one of them can be open at a time.
local function detach_unnamed()
  for buf, document in pairs(opened) do
    if document.uri == UNNAMED then
      M.detach(buf)
    end
  end
end

--- Attaches, moves or detaches a buffer after a change to it or to the options.
function M.sync(buf)
  if not vim.api.nvim_buf_is_loaded(buf) then
    return
  elseif not is_wanted(buf) then
    return opened[buf] and M.detach(buf)
  end
  local document = describe(buf)
  if servers.list(buf)[1] and vim.deep_equal(opened[buf], document) then
    return menu.configure(buf)
  end
  M.detach(buf)
  -- A hidden buffer waits until it is entered.
  if buf ~= vim.api.nvim_get_current_buf() then
    return
  end
  local client = servers.get(workspace.of(buf))
  if client then
    if document.uri == UNNAMED then
      detach_unnamed()
    end
    opened[buf] = document
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

function M.sync_all()
  vim.iter(vim.api.nvim_list_bufs()):each(M.sync)
end

function M.restart()
  vim.iter(vim.tbl_keys(opened)):each(M.detach)
  servers.reset()
  M.sync_all()
end

--- Runs when the buffer's server is ready.
function M.on_attach(buf)
  opened[buf] = describe(buf)
  local group = vim.api.nvim_create_augroup('forewrite.buffer', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buf, callback = callback })
  end
  ghost.watch(on)
  menu.watch(on)
  menu.configure(buf)
  on('LspDetach', function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'forewrite' then
      vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
      ghost.hide()
      menu.restore(buf)
      servers.stop_when_idle(client)
    end
  end)
  -- The writer may have started before the server did.
  vim.schedule(ghost.update)
end

---@return 'on'|'starting'|'failed'|'off'
function M.state(buf)
  local client = servers.list(buf)[1]
  if client then
    return client.initialized and 'on' or 'starting'
  end
  return servers.failure and is_wanted(buf) and 'failed' or 'off'
end

return M
