-- Tells the server what LSP does not: where the person is, and what other language servers have found.

local parsimon = require('parsimon')

local M = {}

local MAX_DIAGNOSTICS_PER_FILE = 200

---@class parsimon.Focus
---@field buffer integer
---@field cursor [integer, integer] A row and a byte, from 0.
---@field first [integer, integer]
---@field last [integer, integer] Just past the selection.

--- It stays when the person leaves visual mode or moves to a terminal, which is where they say "fix this".
---@type parsimon.Focus?
local focus

---@param client vim.lsp.Client
---@param buffer integer
---@param place [integer, integer]
---@return lsp.Position
local function position(client, buffer, place)
  local line = vim.api.nvim_buf_get_lines(buffer, place[1], place[1] + 1, false)[1] or ''
  return { line = place[1], character = vim.str_utfindex(line, client.offset_encoding, place[2], false) }
end

local function send_focus()
  if not focus or not vim.api.nvim_buf_is_loaded(focus.buffer) then
    return
  end
  local buffer = focus.buffer
  for _, client in ipairs(parsimon.clients(buffer)) do
    client:notify('parsimon/focus', {
      uri = vim.uri_from_bufnr(buffer),
      cursor = position(client, buffer, focus.cursor),
      selection = { start = position(client, buffer, focus.first), ['end'] = position(client, buffer, focus.last) },
    })
  end
end

local function follow_cursor()
  local buffer, mode = vim.api.nvim_get_current_buf(), vim.fn.mode()
  if #parsimon.clients(buffer) == 0 then
    return
  end
  local cursor = { vim.fn.line('.') - 1, vim.fn.col('.') - 1 }
  focus = { buffer = buffer, cursor = cursor, first = cursor, last = cursor }
  if mode:match('^[vV\22]') then
    local region = vim.fn.getregionpos(vim.fn.getpos('v'), vim.fn.getpos('.'), { type = mode })
    local first, last = region[1][1], region[#region][2]
    focus.first, focus.last = { first[2] - 1, math.max(first[3] - 1, 0) }, { last[2] - 1, last[3] }
  end
  send_focus()
end

--- Other servers also report on files that are not loaded, and so have no client.
---@param buffer integer
local function send_diagnostics(buffer)
  if not vim.api.nvim_buf_is_valid(buffer) or vim.fn.bufname(buffer) == '' then
    return
  end
  local found = vim.tbl_filter(function(diagnostic)
    return diagnostic.source ~= 'parsimon'
  end, vim.diagnostic.get(buffer))
  table.sort(found, function(a, b)
    return a.severity < b.severity
  end)
  local diagnostics = vim.tbl_map(function(diagnostic)
    local start = { line = diagnostic.lnum, character = diagnostic.col }
    local range = { start = start, ['end'] = start }
    return { range = range, severity = diagnostic.severity, message = diagnostic.message, source = diagnostic.source }
  end, vim.list_slice(found, 1, MAX_DIAGNOSTICS_PER_FILE))
  local name = vim.api.nvim_buf_get_name(buffer)
  for _, client in ipairs(parsimon.clients()) do
    if client.attached_buffers[buffer] or vim.startswith(name, (client.root_dir or '') .. '/') then
      client:notify('parsimon/diagnostics', { uri = vim.uri_from_bufnr(buffer), diagnostics = diagnostics })
    end
  end
end

--- A server that has just started, or replaced one that crashed, knows nothing yet.
function M.send_all()
  if focus then
    send_focus()
  else
    follow_cursor()
  end
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if next(vim.diagnostic.count(buffer)) then
      send_diagnostics(buffer)
    end
  end
end

---@param group integer
function M.listen(group)
  local on = vim.api.nvim_create_autocmd
  on({ 'CursorMoved', 'CursorMovedI', 'BufEnter', 'FocusGained', 'LspAttach' }, { group = group, callback = follow_cursor })
  on('ModeChanged', { group = group, pattern = '*:[vV\22i]', callback = follow_cursor })
  on('DiagnosticChanged', {
    group = group,
    callback = function(event)
      send_diagnostics(event.buf)
    end,
  })
end

return M
