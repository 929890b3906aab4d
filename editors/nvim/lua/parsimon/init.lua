-- Finding the binary, the root and our clients, and starting the server.

local M = {}

---@return string
function M.binary()
  local installed = vim.fs.normalize('~/.cargo/bin/parsimon')
  return vim.fn.executable('parsimon') == 0 and vim.fn.executable(installed) == 1 and installed or 'parsimon'
end

--- The root that an agent started in the same place would have.
---@param buffer integer
---@return string
function M.root_of(buffer)
  return vim.fs.root(buffer, '.git') or vim.fn.getcwd()
end

---@param buffer? integer
---@return vim.lsp.Client[]
function M.clients(buffer)
  return vim.lsp.get_clients({ name = 'parsimon', bufnr = buffer })
end

---@param buffer integer
function M.attach(buffer)
  local config = vim.lsp.config.parsimon
  local is_file = vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].buftype == '' and vim.fn.bufname(buffer) ~= ''
  if is_file and (type(config.cmd) ~= 'table' or vim.fn.executable(config.cmd[1]) == 1) then
    vim.lsp.start(vim.tbl_extend('force', vim.deepcopy(config), { root_dir = M.root_of(buffer) }), { bufnr = buffer })
  end
end

function M.enable()
  local group = vim.api.nvim_create_augroup('parsimon', {})
  require('parsimon.sharing').listen(group)
  require('parsimon.stand_back').listen(group)
  -- vim.lsp.enable waits for a file type, which some files never get.
  vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
    group = group,
    callback = vim.schedule_wrap(function(event)
      local is_untyped = vim.api.nvim_buf_is_loaded(event.buf) and vim.bo[event.buf].filetype == ''
      if is_untyped and (not vim.lsp.is_enabled or vim.lsp.is_enabled('parsimon')) then
        M.attach(event.buf)
      end
    end),
  })
  vim.lsp.enable('parsimon')
end

--- The same as vim.lsp.config('parsimon', config), for plugin managers that call `setup`.
---@param config? vim.lsp.Config
function M.setup(config)
  vim.lsp.config('parsimon', config or {})
end

return M
