-- The ranked menu in Neovim's own pop-up: on i_CTRL-X_CTRL-O, and while typing in menu mode.
-- Neovim's LSP completion would apply a late answer over text typed since.
local config = require('forewrite.config')
local cursor = require('forewrite.cursor')
local keys = require('forewrite.keys')
local servers = require('forewrite.servers')

local M = {}

local METHOD = 'textDocument/completion'
local INVOKED = { triggerKind = 1 }
local TIMEOUT_MS = 3000
local CANCEL = -3 -- see :help complete-functions
local LSP_OMNIFUNC = 'v:lua.vim.lsp.omnifunc'
local OMNIFUNC = "v:lua.require'forewrite.menu'.omnifunc"
-- Without `noselect`, a menu that opens by itself also inserts by itself.
local COMPLETEOPT = 'menuone,noselect'

--- nvim-cmp and blink.cmp draw their own menus, which Neovim does not know of.
local function completion_plugin()
  return package.loaded['cmp'] or package.loaded['blink.cmp']
end

--- Whether the writer is choosing from a menu. A plugin's opens at every letter, so that it is open
--- says nothing.
function M.is_in_use()
  local cmp, blink = package.loaded['cmp'], package.loaded['blink.cmp']
  if type(cmp) == 'table' and cmp.get_active_entry() then
    return true
  elseif type(blink) == 'table' and blink.is_menu_visible() then
    return (blink.get_selected_item_idx() or 1) > 1
  end
  return vim.fn.pumvisible() == 1
end

local function is_open()
  local first = vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'items' }).items[1]
  return first and first.user_data == 'forewrite'
end

--- The highlighted word of the menu, or else its first.
---@return string?
function M.word()
  if is_open() then
    local info = vim.fn.complete_info({ 'items', 'selected' })
    return info.items[math.max(info.selected, 0) + 1].word
  end
end

--- The server sends its items best first, all replacing the same range.
---@return integer start, table[] matches
local function to_matches(items, at, client)
  local matches = vim.tbl_map(function(item)
    return {
      word = item.textEdit.newText,
      abbr = item.label,
      equal = 1, -- keeps corrections, which do not start with what is typed
      user_data = 'forewrite',
    }
  end, items)
  return cursor.start_of(items[1].textEdit.range, at, client), matches
end

local function fetch(client)
  -- Given 0 for the buffer, Neovim would not send the latest edits first.
  local buf = vim.api.nvim_get_current_buf()
  local answer = client:request_sync(METHOD, cursor.params(client, INVOKED), TIMEOUT_MS, buf)
  return cursor.items(answer and answer.result)
end

local found = {}

function M.omnifunc(findstart, base)
  local client = servers.current()
  -- Only Neovim's function can merge the items of several servers.
  if not client or #vim.lsp.get_clients({ bufnr = 0, method = METHOD }) > 1 then
    return vim.lsp.omnifunc(findstart, base)
  elseif findstart == 0 then
    return { words = found, refresh = 'always' }
  end
  local items, start = fetch(client), CANCEL
  found = {}
  if items[1] then
    start, found = to_matches(items, cursor.now(), client)
  end
  return start
end

--- Whether the writer has typed since the menu was last filled. Moving and choosing do not count.
local outdated = false
local fill

local function close()
  if is_open() then
    vim.fn.complete(vim.fn.col('.'), {})
  end
  return false
end

local function keep_open()
  outdated = true
  return false
end

local function nothing_selected()
  return vim.fn.complete_info({ 'selected' }).selected == -1
end

local function accept()
  local client = servers.current()
  -- A menu from before the last letters would replace them with some other word.
  if outdated and client and is_open() and nothing_selected() then
    fill(fetch(client), cursor.now(), client)
  end
  if not is_open() then
    return false
  end
  keys.type(vim.keycode(nothing_selected() and '<C-n><C-y>' or '<C-y>'))
  return true
end

--- After a letter, or a space that follows words: not after a list marker, where Tab indents.
local function invites_menu(before)
  return before:find('[%a\128-\255]') and before:find("[%a\128-\255 '%-]$")
end

function fill(items, at, client)
  outdated = false
  if not (items[1] and invites_menu(at.before)) then
    return close()
  end
  local start, matches = to_matches(items, at, client)
  vim.fn.complete(start + 1, matches)
  local actions = { ['<CR>'] = close, ['<BS>'] = keep_open }
  if config.keys.accept then
    actions[config.keys.accept] = accept
  end
  keys.borrow(actions)
end

local function is_wanted()
  local mode = vim.api.nvim_get_mode().mode
  return config.settings.mode == 'menu'
    and outdated
    and cursor.is_live()
    and not completion_plugin()
    and (mode == 'i' or (mode == 'ic' and vim.fn.complete_info({ 'mode' }).mode == 'eval'))
    and nothing_selected()
end

local ask = cursor.asker(METHOD, INVOKED, is_wanted, fill)

--- Refills the menu if it is open, after a change that the text does not show.
function M.refresh()
  outdated = outdated or is_open()
  ask()
end

---@param on fun(events: string|string[], callback: function) adds an autocommand to the buffer
function M.watch(on)
  on('InsertCharPre', keep_open)
  on({ 'TextChangedI', 'TextChangedP' }, ask)
  on('CompleteDone', keys.give_back)
  on('InsertEnter', function()
    outdated = false
  end)
end

local function restore_completeopt(buf)
  if vim.b[buf].forewrite_completeopt then
    vim.bo[buf].completeopt = vim.b[buf].forewrite_completeopt
    vim.b[buf].forewrite_completeopt = nil
  end
end

--- Sets the buffer's options for the mode. An 'omnifunc' that the user chose stays.
function M.configure(buf)
  if vim.bo[buf].omnifunc == LSP_OMNIFUNC then
    vim.bo[buf].omnifunc = OMNIFUNC
  end
  restore_completeopt(buf)
  if config.settings.mode == 'menu' then
    vim.b[buf].forewrite_completeopt = vim.bo[buf].completeopt
    vim.bo[buf].completeopt = COMPLETEOPT
  end
end

function M.restore(buf)
  if vim.bo[buf].omnifunc == OMNIFUNC then
    vim.bo[buf].omnifunc = LSP_OMNIFUNC
  end
  restore_completeopt(buf)
end

return M
