-- Messages wait for Insert mode to end: a hit-enter prompt would swallow a typed key.
local M = {}

local function inserting()
  return vim.api.nvim_get_mode().mode:find('^[iR]') ~= nil
end

local function show(text, level)
  if not inserting() then
    return vim.notify('Forewrite: ' .. text, level)
  end
  vim.api.nvim_create_autocmd('ModeChanged', {
    pattern = '*:n',
    once = true,
    callback = vim.schedule_wrap(function()
      show(text, level)
    end),
  })
end

function M.info(text)
  show(text, vim.log.levels.INFO)
end

function M.warn(text)
  show(text, vim.log.levels.WARN)
end

--- One line that the next message replaces, and that stays out of the history.
function M.progress(text)
  if vim.api.nvim_get_mode().mode == 'n' then
    local line = vim.fn.strcharpart('Forewrite: ' .. text, 0, vim.v.echospace)
    vim.api.nvim_echo({ { line } }, false, {})
  end
end

return M
