-- The public interface. See :help forewrite.
local M = {}

--- Sets options. Each call starts from the defaults and applies at once.
---@param options? table see :help forewrite-options
function M.setup(options)
  -- Some plugin managers do not source plugin/ in a folder that is added to the runtime path.
  vim.cmd.runtime('plugin/forewrite.lua')
  local problem = require('forewrite.config').set(options or {})
  if problem then
    return require('forewrite.messages').warn(problem)
  end
  if package.loaded['forewrite.buffers'] then
    require('forewrite.buffers').restart()
  end
end

--- The state of the current buffer, for a status line.
---@return 'on'|'starting'|'failed'|'off'
function M.status()
  return require('forewrite.buffers').state(vim.api.nvim_get_current_buf())
end

--- The language being written, such as "de", for a status line.
---@return string?
function M.language()
  local servers = require('forewrite.servers')
  local client = servers.current()
  local language = vim.tbl_get(servers.statuses, client and client.id or 0, 'language')
  return type(language) == 'table' and language.code or nil
end

--- The ghost text on show, if there is any.
---@return string?
function M.ghost_text()
  return require('forewrite.ghost').text()
end

return M
