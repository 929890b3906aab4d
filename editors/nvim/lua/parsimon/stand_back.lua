-- Leaving a language to another server that is attached to it, so that nothing is shown twice.

local parsimon = require('parsimon')

local M = {}

--- Requests that a language's own server answers better. Lenses and the undo action are ours alone.
local DOUBLED = {}
for name in
  ([[completion declaration definition documentHighlight documentLink documentSymbol foldingRange hover implementation
  prepareCallHierarchy prepareRename prepareTypeHierarchy references rename selectionRange signatureHelp typeDefinition
  ]]):gmatch('%S+')
do
  DOUBLED['textDocument/' .. name] = true
end

---@param client vim.lsp.Client
---@return table
local function settings_of(client)
  return client.config.settings and client.config.settings.parsimon or {}
end

--- The file types that are served by another. Linters and formatters do not count: they find no definitions.
---@param client vim.lsp.Client
---@return string[]
function M.filetypes(client)
  local settings, found = settings_of(client), {}
  for _, filetype in ipairs(settings.standBack or {}) do
    found[filetype] = true
  end
  for _, other in ipairs(vim.lsp.get_clients()) do
    if other.name ~= 'parsimon' and not other:is_stopped() then
      for buffer in pairs(other.attached_buffers) do
        if vim.api.nvim_buf_is_loaded(buffer) and other:supports_method('textDocument/definition', buffer) then
          found[vim.bo[buffer].filetype] = true
        end
      end
    end
  end
  for _, filetype in ipairs(settings.alwaysServe or {}) do
    found[filetype] = nil
  end
  local filetypes = vim.tbl_keys(found)
  table.sort(filetypes)
  return filetypes
end

---@param client vim.lsp.Client
local function send(client)
  local settings = vim.tbl_extend('force', settings_of(client), { standBack = M.filetypes(client) })
  client:notify('workspace/didChangeConfiguration', { settings = { parsimon = settings } })
end

--- The server gives empty answers where it stands back, but Neovim would still ask twice for a new name, and would
--- take over `K` and 'omnifunc' in files that the server does not parse.
---@param client vim.lsp.Client
function M.install(client)
  local supports_method = client.supports_method
  local parsed = vim.tbl_get(client.server_capabilities, 'experimental', 'languages') or {}
  client.supports_method = function(self, method, buffer)
    if DOUBLED[method] then
      local filetype = vim.bo[type(buffer) == 'number' and buffer or 0].filetype
      local language = ({ javascriptreact = 'javascript', typescriptreact = 'tsx', cpp = 'c' })[filetype] or filetype
      if not vim.list_contains(parsed, language) or vim.list_contains(M.filetypes(client), filetype) then
        return false
      end
    end
    return supports_method(self, method, buffer)
  end
  send(client)
end

---@param group integer
function M.listen(group)
  vim.api.nvim_create_autocmd({ 'LspAttach', 'LspDetach' }, {
    group = group,
    callback = vim.schedule_wrap(function()
      vim.iter(parsimon.clients()):each(send)
    end),
  })
end

return M
