-- The agents' edits: applying and saving them, and keeping them in a quickfix list.

local M = {}

local MAX_CALLS = 100
local HIGHLIGHT_MS = 3000
local TITLE = 'parsimon: agent edits'

---@class parsimon.EditedFile
---@field uri string
---@field path string
---@field lines [integer, integer][] The first and last line of each change, from 1.

---@class parsimon.Call
---@field tool string
---@field summary string
---@field failed boolean
---@field edit? { id: string, undoes?: string, files: parsimon.EditedFile[] }
---@field time integer
---@field client_id integer
---@field undone? boolean

--- Newest first.
---@type parsimon.Call[]
M.calls = {}

local quickfix_id = 0
local namespace = vim.api.nvim_create_namespace('parsimon.edits')
vim.api.nvim_set_hl(0, 'ParsimonEdit', { link = 'DiffAdd', default = true })

---@param uri string
---@param version integer
---@return integer? buffer If it is loaded, and at that version.
local function buffer_at(uri, version)
  local buffer = vim.uri_to_bufnr(uri)
  return vim.api.nvim_buf_is_loaded(buffer) and vim.lsp.util.buf_versions[buffer] == version and buffer or nil
end

---@param buffer integer
local function end_undo_step(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('let &l:undolevels = &l:undolevels')
  end)
end

--- Neovim's own handler reports success for an outdated edit, and joins an edit with what is being typed.
---@param params lsp.ApplyWorkspaceEditParams
---@param context lsp.HandlerContext
---@return lsp.ApplyWorkspaceEditResult
function M.apply(_, params, context)
  local client, changes = assert(vim.lsp.get_client_by_id(context.client_id)), params.edit.documentChanges or {}
  for _, change in ipairs(changes) do
    local buffer = buffer_at(change.textDocument.uri, change.textDocument.version)
    if not buffer or not vim.bo[buffer].modifiable then
      return { applied = false, failureReason = buffer and "'modifiable' is off" or 'the buffer has changed' }
    end
  end
  for _, change in ipairs(changes) do
    local buffer = vim.uri_to_bufnr(change.textDocument.uri)
    end_undo_step(buffer)
    vim.lsp.util.apply_text_edits(change.edits, buffer, client.offset_encoding)
    end_undo_step(buffer)
  end
  return { applied = true }
end

--- A later version holds the person's typing, which is theirs to save.
---@param params { uri: string, version: integer }
---@return boolean
function M.save(_, params)
  local buffer = buffer_at(params.uri, params.version)
  return buffer ~= nil
    and pcall(vim.api.nvim_buf_call, buffer, function()
      -- A formatter on BufWritePre would change what the agent wrote. Other servers still need to hear of the save.
      vim.cmd('silent noautocmd write')
      pcall(vim.api.nvim_exec_autocmds, 'BufWritePost', { buffer = buffer, modeline = false })
    end)
    and not vim.bo[buffer].modified
end

---@param file parsimon.EditedFile
local function highlight(file)
  local buffer = vim.uri_to_bufnr(file.uri)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  for _, lines in ipairs(file.lines) do
    local options = { end_row = lines[2], hl_group = 'ParsimonEdit', hl_eol = true, strict = false }
    local mark = vim.api.nvim_buf_set_extmark(buffer, namespace, lines[1] - 1, 0, options)
    vim.defer_fn(function()
      pcall(vim.api.nvim_buf_del_extmark, buffer, namespace, mark)
    end, HIGHLIGHT_MS)
  end
end

---@return table[]
local function quickfix_items()
  local items = {}
  for _, call in ipairs(M.calls) do
    for _, file in ipairs(call.edit and call.edit.files or {}) do
      for _, lines in ipairs(#file.lines > 0 and file.lines or { { 1, 1 } }) do
        local state = call.undone and ', undone' or call.edit.undoes and ', undoes ' .. call.edit.undoes or ''
        local text = ('edit %s at %s%s'):format(call.edit.id, os.date('%X', call.time), state)
        table.insert(items, { filename = vim.uri_to_fname(file.uri), lnum = lines[1], end_lnum = lines[2], text = text })
      end
    end
  end
  return items
end

--- Updates our list. A new one is made only if it displaces none that the person is working through, or if `wanted`.
---@param wanted? boolean
function M.update_quickfix(wanted)
  if quickfix_id ~= 0 and vim.fn.getqflist({ id = quickfix_id }).id ~= 0 then
    vim.fn.setqflist({}, 'r', { id = quickfix_id, items = quickfix_items() })
  elseif wanted or vim.fn.getqflist({ size = 0 }).size == 0 then
    vim.fn.setqflist({}, ' ', { title = TITLE, nr = '$', items = quickfix_items() })
    quickfix_id = vim.fn.getqflist({ id = 0 }).id
  end
  if wanted then
    vim.cmd(('silent %dchistory'):format(vim.fn.getqflist({ id = quickfix_id, nr = 0 }).nr))
  end
end

---@param call parsimon.Call
---@param context lsp.HandlerContext
function M.record(_, call, context)
  call.time, call.client_id = os.time(), context.client_id
  call.edit = call.edit ~= vim.NIL and call.edit or nil
  table.insert(M.calls, 1, call)
  M.calls[MAX_CALLS + 1] = nil
  if call.edit then
    call.edit.undoes = call.edit.undoes ~= vim.NIL and call.edit.undoes or nil
    for _, earlier in ipairs(M.calls) do
      earlier.undone = earlier.undone or (earlier.edit ~= nil and earlier.edit.id == call.edit.undoes)
    end
    vim.iter(call.edit.files):each(highlight)
    M.update_quickfix()
  end
end

--- The newest edit that still stands.
---@return parsimon.Call?
function M.last()
  return vim.iter(M.calls):find(function(call)
    return call.edit ~= nil and not call.edit.undoes and not call.undone
  end)
end

return M
