-- Finds programs, never in the folder that is open: a download there could supply its own.
local config = require('forewrite.config')

local M = {}

local IS_WINDOWS = vim.fn.has('win32') == 1

M.SERVER = 'forewrite-ls'
--- The Python environment that :Forewrite install makes.
M.environment = vim.fs.joinpath(vim.fn.stdpath('data'), 'forewrite')

function M.installed(name)
  local folder = vim.fs.joinpath(M.environment, IS_WINDOWS and 'Scripts' or 'bin')
  return vim.fs.joinpath(folder, name .. (IS_WINDOWS and '.exe' or ''))
end

local function is_absolute(path)
  return path:find(IS_WINDOWS and '^%a:[/\\]' or '^/') ~= nil or path:find('^[/\\][/\\]') ~= nil
end

local function if_executable(path)
  return vim.fn.executable(path) == 1 and vim.fn.exepath(path) or nil
end

--- Unlike exepath(), this passes over relative entries of PATH and, on Windows, the current folder.
---@return string?
function M.on_path(name)
  local workspace = require('forewrite.workspace')
  local open = workspace.of(0)
  for folder in vim.gsplit(vim.env.PATH or '', IS_WINDOWS and ';' or ':') do
    local found = is_absolute(folder) and if_executable(vim.fs.joinpath(folder, name))
    if found and not (open.indexed and workspace.holds(open, folder)) then
      return found
    end
  end
end

--- The server's command line, with a whole path.
---@return string[]?
function M.server()
  local name, found = config.cmd[1], nil
  if is_absolute(name) then
    found = if_executable(name)
  elseif name:find('[/\\]') then
    found = if_executable(vim.fs.joinpath(vim.uv.os_homedir(), name))
  else
    found = name == M.SERVER and if_executable(M.installed(name)) or M.on_path(name)
  end
  return found and { found, unpack(config.cmd, 2) }
end

return M
