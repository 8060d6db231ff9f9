-- The subcommands of :Forewrite.
local buffers = require('forewrite.buffers')
local config = require('forewrite.config')
local install = require('forewrite.install')
local messages = require('forewrite.messages')
local servers = require('forewrite.servers')
local words = require('forewrite.words')

local M = {}

local function status()
  local state = buffers.state(vim.api.nvim_get_current_buf())
  local parts = { state }
  local client = servers.current()
  if client then
    local report = servers.statuses[client.id] or { models = {}, problems = {} }
    local names = vim.tbl_map(function(model)
      return model.name
    end, report.models)
    table.insert(parts, 'models: ' .. (names[1] and table.concat(names, ', ') or 'none'))
    if type(report.language) == 'table' then
      table.insert(parts, 'language: ' .. report.language.name)
    end
    table.insert(parts, 'workspace: ' .. vim.fn.fnamemodify(client.root_dir or 'none', ':~'))
    vim.list_extend(parts, report.problems)
  elseif state == 'failed' then
    parts = { servers.failure .. '. See :checkhealth forewrite' }
  elseif state == 'off' and config.enabled then
    parts = { 'off in this buffer (:Forewrite toggle-buffer)' }
  end
  if config.settings.learning == false then
    table.insert(parts, 'learning paused')
  end
  messages.info(table.concat(parts, '; '))
end

local function switch(enabled)
  config.enabled = enabled
  buffers.sync_all()
  messages.info(enabled and 'on' or 'off')
end

local function toggle_buffer()
  local buf = vim.api.nvim_get_current_buf()
  if not config.enabled then
    return messages.warn('off everywhere. Use :Forewrite on')
  end
  vim.b.forewrite = buffers.state(buf) == 'off'
  buffers.sync(buf)
  messages.info((vim.b.forewrite and 'on' or 'off') .. ' in this buffer')
end

---@type table<string, fun(argument: string?)>
local SUBCOMMANDS = {
  status = status,
  on = function()
    switch(true)
  end,
  off = function()
    switch(false)
  end,
  toggle = function()
    switch(not config.enabled)
  end,
  ['toggle-buffer'] = toggle_buffer,
  restart = buffers.restart,
  install = install.run,
  abbreviate = words.abbreviate,
  words = words.list,
  learn = words.learn,
  ['pause-learning'] = function()
    words.set_learning(false)
  end,
  ['resume-learning'] = function()
    words.set_learning(true)
  end,
}
for _, action in ipairs({ 'add', 'allow', 'block', 'forget' }) do
  SUBCOMMANDS[action] = function(word)
    words.change(action, word)
  end
end

function M.run(arguments)
  local name, argument = vim.trim(arguments):match('^(%S*)%s*(.*)$')
  local subcommand = SUBCOMMANDS[name == '' and 'status' or name]
  if not subcommand then
    return messages.warn(('no command `%s`. See :help :Forewrite'):format(name))
  end
  subcommand(argument ~= '' and argument or nil)
end

function M.complete(lead, line)
  local name = line:match('Fore%a*%s+(%S+)%s')
  if name == 'learn' then
    return vim.tbl_map(function(folder)
      return (folder:gsub(' ', '\\ '))
    end, vim.fn.getcompletion(lead, 'dir'))
  end
  local candidates = name == 'install' and install.KINDS or name and {} or vim.tbl_keys(SUBCOMMANDS)
  local names = vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
  table.sort(names)
  return names
end

return M
