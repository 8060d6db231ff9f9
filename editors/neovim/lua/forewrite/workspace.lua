-- Which folder a buffer belongs to. Each folder has its own server, so their words never mix.
local config = require('forewrite.config')

local M = {}

---@class forewrite.Workspace
---@field folder string
---@field indexed boolean whether the server may read the folder's other files

local function real(path)
  return vim.fs.normalize(vim.uv.fs_realpath(path) or path, { expand_env = false })
end

local function contains(folder, path)
  return vim.startswith(path .. '/', (folder:gsub('/$', '')) .. '/')
end

--- The home folder, the temporary folder and all above them hold unrelated things.
local function is_project(folder)
  return not contains(folder, real(vim.uv.os_homedir() or folder))
    and not contains(folder, real(vim.uv.os_tmpdir() or folder))
end

---@return forewrite.Workspace
function M.of(buf)
  local cwd = real(vim.fn.getcwd())
  local name = vim.api.nvim_buf_get_name(buf)
  local folder = name == '' and cwd or real(vim.fs.dirname(name))
  local marker = vim.fs.find(config.root_markers, { path = folder, upward = true })[1]
  if marker and is_project(vim.fs.dirname(marker)) then
    return { folder = vim.fs.dirname(marker), indexed = true }
  elseif contains(cwd, folder) and is_project(cwd) then
    return { folder = cwd, indexed = true }
  end
  return { folder = folder, indexed = false }
end

---@param workspace forewrite.Workspace
function M.holds(workspace, path)
  return contains(workspace.folder, real(path))
end

return M
