-- Borrows keys only while a suggestion shows. At all other times they are not mapped by
-- Forewrite, so whatever Neovim, the user or another plugin gave them is untouched.
local M = {}

---@type {buf: integer, actions: table<string, fun(): boolean>, previous: table<string, table>}?
local loan

local function buffer_mapping(key)
  local mapping = vim.fn.maparg(key, 'i', false, true)
  return mapping.buffer == 1 and mapping or nil
end

-- Not an <expr> mapping: Neovim may evaluate one before it has inserted the keys typed ahead of it.
local function command_for(key)
  return ("<Cmd>lua require('forewrite.keys').press('%s')<CR>"):format(vim.text.hexencode(key))
end

function M.give_back()
  local ended = loan
  loan = nil
  if not ended or not vim.api.nvim_buf_is_valid(ended.buf) then
    return
  end
  vim.api.nvim_buf_call(ended.buf, function()
    for key in pairs(ended.actions) do
      -- A mapping that was made during the loan stays.
      if (buffer_mapping(key) or {}).rhs == command_for(key) then
        vim.keymap.del('i', key, { buffer = true })
        if ended.previous[key] then
          vim.fn.mapset(ended.previous[key])
        end
      end
    end
  end)
end

--- Maps keys in the current buffer. An action returns false to pass its key on.
---@param actions table<string, fun(): boolean>
function M.borrow(actions)
  M.give_back()
  loan = { buf = vim.api.nvim_get_current_buf(), actions = actions, previous = {} }
  for key in pairs(actions) do
    loan.previous[key] = buffer_mapping(key)
    vim.keymap.set('i', key, command_for(key), { buffer = true, nowait = true, desc = 'Forewrite' })
  end
end

local passed_on

function M.press(encoded_key)
  local key = vim.text.hexdecode(encoded_key)
  local action = loan and loan.actions[key]
  if not (action and action()) then
    -- A plugin that took our mapping as its fallback would hand the key back for ever.
    local press = { key, vim.api.nvim_get_current_buf(), vim.b.changedtick }
    local has_come_back = not loan and vim.deep_equal(press, passed_on)
    passed_on = press
    M.give_back()
    vim.api.nvim_feedkeys(vim.keycode(key), has_come_back and 'in' or 'im', false)
  end
end

--- Inserts text as if typed, without mappings: undo, `.` and 'textwidth' treat it like the rest.
---@param erased? integer how many characters to take back first
function M.type(text, erased)
  vim.api.nvim_feedkeys(text, 'in', true)
  -- Each call's keys go in front of the earlier ones.
  vim.api.nvim_feedkeys(vim.keycode('<BS>'):rep(erased or 0), 'in', false)
end

return M
