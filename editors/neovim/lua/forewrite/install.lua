-- :Forewrite install. Sets up the server from the plugin's own clone, in a private environment.
local buffers = require('forewrite.buffers')
local messages = require('forewrite.messages')
local program = require('forewrite.program')
local servers = require('forewrite.servers')

local M = {}

local THIS_FILE = vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))
local CLONE = vim.fs.normalize(THIS_FILE .. '/../../../../..', { expand_env = false })
-- By this file the server knows to name :Forewrite install in its messages. It holds the choice.
local MARK = vim.fs.joinpath(program.environment, 'forewrite-neovim')
local PYTHONS = { 'python3', 'python', 'python3.14', 'python3.13', 'python3.12', 'python3.11' }
-- Of Python 3. ONNX Runtime has no build for a later one.
local OLDEST_MINOR, NEWEST_NEURAL_MINOR = 11, 14
local VERSIONS = {
  neural = ('>=3.%d,<3.%d'):format(OLDEST_MINOR, NEWEST_NEURAL_MINOR + 1),
  light = '>=3.' .. OLDEST_MINOR,
}
local PRINT_VERSION = 'import sys; print(*sys.version_info[:2], sep=".")'
local TICK_MS = 500
local REASON_LINES = 6

M.KINDS = { 'neural', 'light' }
local DESCRIPTIONS = {
  neural = 'With the neural model: much better suggestions, for a download of about 350 MB',
  light = 'Without it',
}

local is_running = false

local function find_python(kind)
  for _, name in ipairs(PYTHONS) do
    local python = program.on_path(name)
    local version = python and vim.system({ python, '-I', '-c', PRINT_VERSION }):wait().stdout
    local minor = tonumber((version or ''):match('^3%.(%d+)'))
    if minor and minor >= OLDEST_MINOR and (kind ~= 'neural' or minor <= NEWEST_NEURAL_MINOR) then
      return python
    end
  end
end

---@return {title: string, command: string[]}[]?
local function steps_for(kind)
  local project = kind == 'neural' and '.[neural]' or '.'
  local own_python, uv = program.installed('python'), program.on_path('uv')
  local make, fill
  if uv then
    make =
      { uv, 'venv', '--no-project', '--allow-existing', '-p', VERSIONS[kind], program.environment }
    fill = { uv, 'pip', 'install', '-p', own_python, '--reinstall-package', 'forewrite', project }
  else
    local python = find_python(kind)
    if not python then
      return nil
    end
    make = { python, '-I', '-m', 'venv', program.environment }
    fill = { own_python, '-I', '-m', 'pip', 'install', '--disable-pip-version-check', project }
  end
  return {
    { title = 'making a Python environment', command = make },
    { title = 'installing the server', command = fill },
    kind == 'neural' and {
      title = 'fetching the neural model',
      command = { program.installed('forewrite'), 'neural', 'install' },
    } or nil,
  }
end

local function finish(report, text)
  is_running = false
  buffers.restart()
  report(text)
end

local function run(steps, number, kind)
  local step = steps[number]
  if not step then
    vim.fn.writefile({ kind }, MARK)
    return finish(
      messages.info,
      'installed' .. (kind == 'neural' and ', with the neural model' or '')
    )
  end
  local started, timer = os.time(), assert(vim.uv.new_timer())
  local function show_progress()
    if timer:is_active() then
      messages.progress(('%d/%d %s (%d s)'):format(number, #steps, step.title, os.time() - started))
    end
  end
  timer:start(0, TICK_MS, vim.schedule_wrap(show_progress))
  local on_exit = vim.schedule_wrap(function(result)
    timer:close()
    if result.code == 0 and result.signal == 0 then
      return run(steps, number + 1, kind)
    end
    local lines = vim.split(vim.trim(result.stderr ~= '' and result.stderr or result.stdout), '\n')
    local reason = table.concat(lines, '\n', math.max(1, #lines - REASON_LINES + 1))
    finish(messages.warn, ('%s failed:\n%s'):format(step.title, reason))
  end)
  local ok, problem = pcall(vim.system, step.command, { cwd = CLONE, text = true }, on_exit)
  if not ok then
    on_exit({ code = 1, stderr = tostring(problem) })
  end
end

local function start(kind)
  local steps = steps_for(kind)
  if not steps then
    return messages.warn(('installing needs uv, or Python %s, on PATH'):format(VERSIONS[kind]))
  end
  is_running = true
  -- Windows cannot replace the files of a program that is running.
  servers.suspend('the server is being installed')
  run(steps, 1, kind)
end

---@param kind? 'neural'|'light' by default as last time; the first time, it asks
function M.run(kind)
  kind = kind or (vim.uv.fs_stat(MARK) and vim.fn.readfile(MARK)[1]) or nil
  if is_running then
    messages.warn('an installation is under way')
  elseif not vim.uv.fs_stat(vim.fs.joinpath(CLONE, 'pyproject.toml')) then
    messages.warn('installing needs the whole repository, not only editors/neovim')
  elseif DESCRIPTIONS[kind] then
    start(kind)
  elseif kind then
    messages.warn('use :Forewrite install [neural|light]')
  else
    local options = {
      prompt = "Install Forewrite's server:",
      format_item = function(choice)
        return DESCRIPTIONS[choice]
      end,
    }
    vim.ui.select(M.KINDS, options, function(choice)
      return choice and M.run(choice)
    end)
  end
end

return M
