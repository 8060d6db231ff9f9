-- The writer's own words: block, allow, add, forget, abbreviate, list and learn.
local config = require('forewrite.config')
local cursor = require('forewrite.cursor')
local ghost = require('forewrite.ghost')
local menu = require('forewrite.menu')
local messages = require('forewrite.messages')
local servers = require('forewrite.servers')
local workspace = require('forewrite.workspace')

local M = {}

local LIST_FILETYPE = 'forewrite-words'
local START_POLL_MS = 50

--- Runs a server command. All servers share the writer's words, so any of them will do.
local function execute(command, arguments, on_result, token)
  local client = servers.current()
    or vim.iter(servers.list()):find(function(other)
      return not other:is_stopped()
    end)
  if not client then
    client = servers.get({ folder = workspace.of(0).folder, indexed = false })
    if not client then
      return messages.warn('the server is not running')
    end
    servers.stop_when_idle(client)
  end
  local params = { command = command, arguments = arguments, workDoneToken = token }
  local function send()
    if client:is_stopped() then
      messages.warn('the server stopped. See :checkhealth forewrite')
    elseif not client.initialized then
      vim.defer_fn(send, START_POLL_MS)
    else
      client:request('workspace/executeCommand', params, function(error, result)
        if error then
          messages.warn(error.message)
        elseif on_result then
          on_result(result)
        end
      end)
    end
  end
  send()
end

--- The suggested word, or else the one under the cursor. The server says what a word is.
---@param on_word fun(word: string?)
local function find_word_in_view(on_word)
  local client, suggested = servers.current(), ghost.latest_place()
  if vim.bo.filetype == LIST_FILETYPE then
    return on_word(vim.b.forewrite_words[vim.fn.line('.')])
  elseif not client or menu.word() then
    return on_word(menu.word() or vim.fn.expand('<cword>'):match('.+'))
  end
  local place = cursor.params(client)
  if suggested then
    place.position.character = vim.str_utfindex(suggested.before, client.offset_encoding)
  end
  execute('forewrite.words.at', { place }, function(words)
    on_word(suggested and words.ghost[1] or words.written[1])
  end)
end

---@param action 'add'|'allow'|'block'|'forget'
---@param word? string by default the one in view
function M.change(action, word)
  if not word then
    return find_word_in_view(function(found)
      if found then
        return M.change(action, found)
      end
      messages.warn('no word here to ' .. action)
    end)
  end
  execute('forewrite.words.' .. action, { word }, function()
    ghost.update()
    menu.refresh()
    if vim.bo.filetype == LIST_FILETYPE then
      M.list()
    end
  end)
end

---@param argument? string the abbreviation, a space, and the text that it stands for
function M.abbreviate(argument)
  local short, text = (argument or ''):match('^(%S+)%s+(.+)$')
  if not short then
    return messages.warn('use :Forewrite abbreviate SHORT TEXT')
  end
  execute('forewrite.words.abbreviate', { short, text })
end

local function describe(entry)
  local padding = (' '):rep(30 - vim.fn.strdisplaywidth(entry.word))
  local detail = entry.expansion and entry.expansion:gsub('%s+', ' ') or entry.count
  return ('%s%s %-12s %s'):format(entry.word, padding, entry.kind, detail)
end

local function open_list_window()
  vim.api.nvim_open_win(vim.api.nvim_create_buf(false, true), true, { split = 'below' })
  vim.bo.bufhidden = 'wipe'
  vim.bo.filetype = LIST_FILETYPE
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = true, desc = 'Close the list' })
end

function M.list()
  execute('forewrite.words.list', {}, function(result)
    local entries = cursor.items(result)
    if vim.bo.filetype ~= LIST_FILETYPE then
      if #entries == 0 then
        return messages.info('no words yet. :Forewrite learn FOLDER teaches it yours')
      end
      open_list_window()
    end
    vim.b.forewrite_words = vim.tbl_map(function(entry)
      return entry.word
    end, entries)
    vim.bo.modifiable = true
    vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.tbl_map(describe, entries))
    vim.bo.modifiable = false
  end)
end

local lessons = 0

local function show_progress(token)
  vim.api.nvim_create_autocmd('LspProgress', {
    desc = 'Show how far Forewrite has learned',
    callback = function(event)
      local progress = event.data.params
      if progress.token ~= token then
        return false
      elseif progress.value.kind == 'end' then
        return true
      end
      messages.progress(('learning %d%%'):format(progress.value.percentage or 0))
    end,
  })
end

---@param folder? string
function M.learn(folder)
  if not folder then
    return messages.warn('name the folder: :Forewrite learn FOLDER')
  end
  -- Completion escapes spaces; a name typed without the backslashes works too.
  local path = vim.uv.fs_stat(folder) and folder or vim.fs.normalize((folder:gsub('\\ ', ' ')))
  lessons = lessons + 1
  local token = 'forewrite-learn-' .. lessons
  show_progress(token)
  execute('forewrite.words.learn', { vim.fs.abspath(path) }, nil, token)
end

function M.set_learning(learning)
  config.settings.learning = learning
  servers.send_settings()
  messages.info(learning and 'learning resumed' or 'learning paused')
end

return M
