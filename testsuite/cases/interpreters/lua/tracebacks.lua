-- SPDX-License-Identifier: GPL-2.0-or-later
-- Runs real code, and at many points makes a system call and notes Lua's own view of the stack.
-- Usage: tracebacks.lua SCALE. It writes ./expected, in the form of frames.stp.
package.path = arg[0]:match(".*/") .. "?.lua;/usr/share/lua/5.1/?.lua"
local view = require "view"
local scale = tonumber(arg[1])
local mark, expected = io.open("mark", "w"), io.open("expected", "w")
local number, resumers = 1000000000, ""

local function note()
	number = number + 1
	expected:write(number, " ", view.stack(3), resumers, "\n")
	return number
end

local function point()
	mark:seek("set", note())
end

-- A coroutine's frames are followed by those of whatever resumed it.
local function resume(thread)
	local outer = resumers
	resumers = view.stack(2) .. outer; assert(coroutine.resume(thread))
	resumers = outer
end

local function callback()
	point()
end
view.unnamed[callback] = true

local function library()
	local lexer, pretty, xml = require "pl.lexer", require "pl.pretty", require "pl.xml"
	local List, template = require "pl.List", require "pl.template"
	local source, words = io.open(arg[0]):read(1500), List()
	for kind, text in lexer.lua(source) do
		words:append { kind = kind, text = text }
	end
	assert(#pretty.read(pretty.write(words:slice(1, 40))) == 40)
	words:sort(function(left, right) return left.kind < right.kind end)
	local page = template.substitute("<a>\n# for i = 1, 20 do\n<b c='$(i)'/>\n# end\n</a>", {})
	assert(#tostring(xml.parse(page, false, true)) > 200)
end

local object = setmetatable({}, {
	__index = function() point() end,
	__concat = function() point() end,
	__lt = function() point() end,
	__call = function() point() end,
})

local function in_tail(...)
	if ... then return in_tail(select(2, ...)) end
	point()
end

local function descend(depth)
	if depth > 0 then
		local thread = coroutine.create(function()
			descend(depth - 1)
			coroutine.yield()
			pcall(point)
		end)
		resume(thread)
		resume(thread)
	end
	point()
end

local function calls()
	local methods = { ["größe"] = point, call = point }
	local _ = object.field, object .. "", object < object, object()
	methods["größe"]()
	methods:call()
	_ = (methods.none or methods.call)()
	for _ in function() point() end do end
	in_tail(1, 2, 3)
	string.gsub("ab", ".", point)
	xpcall(function() return methods.none.field end, callback)
	xpcall(error, callback)
	descend(3)
end

-- Each function is freed before the next, which tends to get the same addresses.
local function temporary_code()
	for i = 1, 100 * scale do
		-- In turn, only the name, the file or the line differs from the last.
		local name, file = ("f%05d"):format((i + 2) - (i + 2) % 3), (i + 1) - (i + 1) % 3
		local text = ("local p = ... local function %s()%s p() end %s()"):format(
			name, ("\n"):rep(1 + math.floor(i / 3) % 2), name)
		assert((loadstring or load)(text, ("@%05d.lua"):format(file)))(point)
		collectgarbage()
	end
end

local function odd_chunks()
	local load = loadstring or load
	load("(...)()")(point)
	load("local p = ...\n" .. ("\n"):rep(300) .. "p()")(point)
	load("local p = ..." .. ("\n"):rep(70000) .. ("x = 1\n"):rep(3000) .. "p()", "=long")(point)
end

calls()
temporary_code()
odd_chunks()
if jit then
	jit.off()
	jit.flush()
end
debug.sethook(callback, "", math.ceil((jit and 59 or 401) / scale))
library()
debug.sethook()
expected:close()
