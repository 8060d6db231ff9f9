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

function M.press(encoded_key)
  local key = vim.text.hexdecode(encoded_key)
  local action = loan and loan.actions[key]
  if not (action and action()) then
    M.give_back()
    vim.api.nvim_feedkeys(vim.keycode(key), 'im', false)
  end
end

--- Inserts text as if typed, without mappings: undo, `.` and 'textwidth' treat it like the rest.
function M.type(text)
  vim.api.nvim_feedkeys(text, 'in', true)
end

return M
