-- Shows ghost text and takes it. Neovim's own inline completion (0.12) waits 200 ms for a pause
-- in typing, and inserts a stale suggestion in the wrong place.
local config = require('forewrite.config')
local cursor = require('forewrite.cursor')
local keys = require('forewrite.keys')
local menu = require('forewrite.menu')

local M = {}

local namespace = vim.api.nvim_create_namespace('forewrite')

-- Under ForewriteGhost, which in the default scheme has no colour without 'termguicolors'.
local function set_terminal_colour()
  vim.api.nvim_set_hl(0, 'ForewriteGhostTerminal', { ctermfg = 8, default = true })
end
set_terminal_colour()
vim.api.nvim_create_autocmd('ColorScheme', {
  group = vim.api.nvim_create_augroup('forewrite.ghost', {}),
  callback = set_terminal_colour,
})

--- A typo's repair or an abbreviation's text `replaces` what is typed; other text follows it.
---@alias forewrite.Ghost {at: forewrite.Cursor, text: string, replaces: string?}
---@type forewrite.Ghost?
local shown
--- The last ghost text, which outlives i_CTRL-O so that a command can act on it.
---@type forewrite.Ghost?
local latest
---@type forewrite.Cursor?
local dismissed_at

local function is_wanted()
  return config.settings.mode ~= 'menu'
    and vim.api.nvim_get_mode().mode == 'i'
    and cursor.is_live()
    and not menu.is_in_use()
    and not vim.deep_equal(dismissed_at, cursor.now())
end

--- What is left of the ghost text after the keys typed since it appeared, if they follow it.
---@return string?
function M.text()
  if not shown then
    return nil
  end
  local at, now = shown.at, cursor.now()
  if shown.replaces then
    return vim.deep_equal(at, now) and shown.text or nil
  end
  local completed = at.before .. shown.text
  local follows = now.buf == at.buf
    and now.row == at.row
    and now.after == at.after
    and #now.before >= #at.before
    and #now.before < #completed
    and vim.startswith(completed, now.before)
  return follows and completed:sub(#now.before + 1) or nil
end

function M.hide()
  if shown then
    if vim.api.nvim_buf_is_valid(shown.at.buf) then
      vim.api.nvim_buf_clear_namespace(shown.at.buf, namespace, 0, -1)
    end
    shown = nil
    keys.give_back()
  end
end

local function take(pattern)
  local text = M.text()
  if text and shown.replaces then
    keys.type(text, vim.fn.strchars(shown.replaces, true))
  elseif text then
    keys.type(text:match(pattern) or text)
  else
    M.hide()
  end
  return text ~= nil
end

function M.accept()
  return take('.+')
end

function M.accept_word()
  return take('^ *[^ ]+')
end

function M.dismiss()
  local text = M.text()
  dismissed_at, latest = cursor.now(), nil
  M.hide()
  return text ~= nil
end

local function show(text, replaces)
  M.hide()
  if not text then
    return
  end
  shown = { at = cursor.now(), text = text, replaces = replaces }
  latest = shown
  local drawn = replaces and ' → ' .. text:gsub('\n', ' ') or text
  vim.api.nvim_buf_set_extmark(0, namespace, shown.at.row, #shown.at.before, {
    virt_text = { { drawn, { 'ForewriteGhostTerminal', 'ForewriteGhost' } } },
    virt_text_pos = 'inline',
    hl_mode = 'combine',
  })
  local actions = {}
  for action, key in pairs(config.keys) do
    if key then
      actions[key] = M[action]
    end
  end
  keys.borrow(actions)
end

---@return string? text
---@return string? replaces
local function read_item(item, at, client)
  local typed = item.range and at.before:sub(cursor.start_of(item.range, at, client) + 1) or ''
  local text = item.insertText
  -- The text is fed as keys, where a control character would be a command.
  if text == typed or text:find('[%z\1-\9\11-\31\127]') then
    return nil
  elseif vim.startswith(text, typed) and not text:find('\n') then
    return text:sub(#typed + 1)
  end
  return text, typed
end

local AUTOMATIC = { triggerKind = 2 }
local ask = cursor.asker('textDocument/inlineCompletion', AUTOMATIC, is_wanted, function(items, ...)
  latest = nil
  if items[1] then
    show(read_item(items[1], ...))
  else
    M.hide()
  end
end)

--- Shortens the ghost text at once if the writer typed along it, so it does not flicker, and asks
--- for the next.
function M.update()
  show(is_wanted() and M.text() or nil, shown and shown.replaces)
  ask()
end

--- Where the ghost text is that shows now, or showed until i_CTRL-O.
---@return forewrite.Cursor?
function M.latest_place()
  local unchanged = latest
    and latest.at.buf == vim.api.nvim_get_current_buf()
    and latest.at.tick == vim.b.changedtick
  if unchanged and (M.text() or vim.api.nvim_get_mode().mode == 'niI') then
    return latest.at
  end
end

---@param on fun(events: string|string[], callback: function) adds an autocommand to the buffer
function M.watch(on)
  on({ 'TextChangedI', 'CursorMovedI' }, M.update)
  on({ 'BufLeave', 'WinLeave' }, M.hide)
  -- Unlike InsertLeave, this also follows CTRL-C and the opening of Neovim's menu.
  on('ModeChanged', function()
    M.hide()
    if vim.v.event.new_mode == 'i' then
      vim.schedule(M.update)
    else
      dismissed_at = nil
    end
  end)
end

return M
