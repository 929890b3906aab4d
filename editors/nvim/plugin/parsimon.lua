-- Enables the server and defines :Parsimon. Set vim.g.loaded_parsimon to prevent both.

if vim.g.loaded_parsimon then
  return
end
vim.g.loaded_parsimon = true

if vim.fn.has('nvim-0.11') == 0 then
  return vim.notify('parsimon needs Neovim 0.11 or later', vim.log.levels.WARN)
end

vim.api.nvim_create_user_command('Parsimon', function(call)
  require('parsimon.commands').run(call.args)
end, {
  nargs = '?',
  desc = 'parsimon: status, edits, calls, diff, undo or restart',
  complete = function(typed)
    return require('parsimon.commands').complete(typed)
  end,
})

require('parsimon').enable()
