-- Asks the server about the cursor, and lets no answer through once the cursor or text has moved.
local servers = require('forewrite.servers')

local M = {}

---@class forewrite.Cursor
---@field buf integer
---@field tick integer
---@field row integer from 0
---@field before string the line up to the cursor
---@field after string the rest of the line

---@return forewrite.Cursor
function M.now()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  return {
    buf = vim.api.nvim_get_current_buf(),
    tick = vim.b.changedtick,
    row = row - 1,
    before = line:sub(1, column),
    after = line:sub(column + 1),
  }
end

--- Whether keys come from a writer who sees the screen, and will not be replayed by a macro.
function M.is_live()
  return vim.fn.reg_recording() == '' and vim.fn.reg_executing() == '' and not vim.o.paste
end

--- The byte at which an LSP range on the cursor's line starts.
function M.start_of(range, cursor, client)
  return vim.str_byteindex(cursor.before, client.offset_encoding, range.start.character, false)
end

function M.params(client, context)
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params.context = context
  return params
end

--- Makes a function that sends `method` for the cursor while `is_wanted()`. One request is out at
--- a time, so a slow server is never buried; a stale answer makes it ask again.
---@param on_answer fun(items: table[], cursor: forewrite.Cursor, client: vim.lsp.Client)
---@return fun()
function M.asker(method, context, is_wanted, on_answer)
  local waiting = setmetatable({}, { __mode = 'k' })
  local function ask()
    local client = servers.current()
    if not client or waiting[client] or not is_wanted() then
      return
    end
    local cursor = M.now()
    waiting[client] = client:request(method, M.params(client, context), function(_, result)
      waiting[client] = nil
      if client ~= servers.current() or not vim.deep_equal(cursor, M.now()) then
        ask()
      elseif is_wanted() then
        on_answer(M.items(result), cursor, client)
      end
    end, cursor.buf)
  end
  return ask
end

--- LSP allows a list, an object that holds one, or null.
function M.items(result)
  return type(result) == 'table' and (result.items or result) or {}
end

return M
