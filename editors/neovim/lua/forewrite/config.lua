-- The plugin's options. Every other key given to setup() is a setting of the server.
local M = {}

local DEFAULTS = {
  enabled = true,
  cmd = { 'forewrite-ls' },
  filetypes = {
    asciidoc = true,
    gitcommit = true,
    jjdescription = true,
    mail = true,
    markdown = true,
    org = true,
    plaintex = true,
    quarto = true,
    rmd = true,
    rnoweb = true,
    rst = true,
    tex = true,
    text = true,
    typst = true,
  },
  keys = { accept = '<Tab>', accept_word = '<C-Right>', dismiss = '<C-]>' },
  root_markers = { '.git', '.hg', '.jj', '.obsidian' },
}

local function server_settings(options)
  local settings = { mode = 'ghost' }
  for name, value in pairs(options) do
    if DEFAULTS[name] == nil then
      settings[name] = vim.deepcopy(value)
    end
  end
  return settings
end

local function filetype_set(given)
  if given and vim.islist(given) and #given > 0 then
    return vim.iter(given):fold({}, function(set, filetype)
      set[filetype] = true
      return set
    end)
  end
  return vim.tbl_extend('force', DEFAULTS.filetypes, given or {})
end

local function problem_with(options)
  for name, default in pairs(DEFAULTS) do
    if options[name] ~= nil and type(options[name]) ~= type(default) then
      return ('`%s` must be a %s'):format(name, type(default))
    end
  end
  if options.cmd and type(options.cmd[1]) ~= 'string' then
    return '`cmd` must be a list of strings'
  end
  for action, key in pairs(options.keys or {}) do
    if not DEFAULTS.keys[action] then
      return ('`keys` has no action `%s`'):format(action)
    elseif key ~= false and (type(key) ~= 'string' or key == '') then
      return ('`keys.%s` must be a key or false'):format(action)
    end
  end
end

--- Replaces all options, or none if one is wrong.
---@return string? problem
function M.set(options)
  local problem = problem_with(options)
  if problem then
    return 'setup() was ignored: ' .. problem
  end
  M.enabled = options.enabled ~= false
  M.cmd = vim.deepcopy(options.cmd or DEFAULTS.cmd)
  M.cmd[1] = M.cmd[1]:find('^~') and vim.fs.normalize(M.cmd[1]) or M.cmd[1]
  M.filetypes = filetype_set(options.filetypes)
  M.keys = vim.tbl_extend('force', DEFAULTS.keys, options.keys or {})
  M.root_markers = options.root_markers or DEFAULTS.root_markers
  M.settings = server_settings(options)
end

M.set({})

return M
