-- :checkhealth parsimon

local M = {}

function M.check()
  vim.health.start('parsimon')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  local binary = vim.lsp.config.parsimon.cmd[1]
  if vim.fn.executable(binary) == 0 then
    local advice = "Put it on PATH, or name it: vim.lsp.config('parsimon', { cmd = { '/path/to/parsimon', 'lsp' } })"
    return vim.health.error(binary .. ' was not found', advice)
  end
  vim.health.ok(('%s at %s'):format(vim.trim(vim.fn.system({ binary, '--version' })), vim.fn.exepath(binary)))
  local clients = require('parsimon').clients()
  if #clients == 0 then
    vim.health.warn('no server is running', 'Open a file. If none starts, look in ' .. vim.lsp.log.get_filename())
  end
  for _, client in ipairs(clients) do
    local answer = vim.system({ binary, 'status', '--json' }, { cwd = client.root_dir }):wait(5000)
    local parsed, status = pcall(vim.json.decode, answer.stdout or '')
    if parsed and status.mode == 'daemon' and status.editors > 0 then
      vim.health.ok(('%s: shared with agents, %d of %d files indexed'):format(status.root, status.indexed, status.files))
    else
      vim.health.warn(client.root_dir .. ': agents do not see this editor', 'Run `parsimon status` there')
    end
    local others = require('parsimon.stand_back').filetypes(client)
    if #others > 0 then
      vim.health.info('standing back for ' .. table.concat(others, ', '))
    end
  end
end

return M
