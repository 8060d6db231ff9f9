if vim.g.loaded_forewrite then
  return
end
vim.g.loaded_forewrite = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('Forewrite needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.api.nvim_set_hl(0, 'ForewriteGhost', { link = 'Comment', default = true })

vim.api.nvim_create_user_command('Forewrite', function(command)
  require('forewrite.commands').run(command.args)
end, {
  nargs = '*',
  desc = 'Control Forewrite',
  complete = function(lead, line)
    return require('forewrite.commands').complete(lead, line)
  end,
})

for name, action in pairs({
  ['accept'] = 'accept',
  ['accept-word'] = 'accept_word',
  ['dismiss'] = 'dismiss',
}) do
  vim.keymap.set('i', ('<Plug>(forewrite-%s)'):format(name), function()
    require('forewrite.ghost')[action]()
  end)
end
for _, action in ipairs({ 'add', 'allow', 'block', 'forget' }) do
  local plug = ('<Plug>(forewrite-%s)'):format(action)
  vim.keymap.set({ 'i', 'n' }, plug, ('<Cmd>Forewrite %s<CR>'):format(action))
end

-- Scheduled: by then the user's options are set and other plugins have finished with the buffer,
-- and one that was only loaded in passing (by :vimgrep, say) starts no server.
local function sync_soon(buf)
  vim.schedule(function()
    require('forewrite.buffers').sync(buf)
  end)
end

vim.api.nvim_create_autocmd({ 'FileType', 'BufEnter', 'BufFilePost', 'BufWritePost' }, {
  group = vim.api.nvim_create_augroup('forewrite', {}),
  desc = 'Attach Forewrite to prose buffers',
  callback = function(event)
    sync_soon(event.buf)
  end,
})
-- A plugin manager may load this file after the first buffer.
sync_soon(vim.api.nvim_get_current_buf())
