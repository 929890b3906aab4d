-- Plugin managers put the top of a repository on Neovim's runtime path. The plugin itself is in editors/nvim.

local top = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))))
local folder = vim.fs.joinpath(top, 'editors', 'nvim')
vim.opt.runtimepath:append(folder)
dofile(vim.fs.joinpath(folder, 'plugin', 'parsimon.lua'))
