-- SPDX-License-Identifier: GPL-2.0-or-later
-- Makes system calls from LuaJIT's compiled code. Asking for a traceback would end a trace, so it
-- does its work twice: first interpreted, to write ./expected. Usage: traces.lua SCALE.
package.path = arg[0]:match(".*/") .. "?.lua;/usr/share/lua/5.1/?.lua"
local ffi, view = require "ffi", require "view"
local List, seq, tablex = require "pl.List", require "pl.seq", require "pl.tablex"
ffi.cdef [[
	long lseek(int, long, int);
	void qsort(void *, size_t, size_t, int (*)(void *, void *));
]]
local expected = io.open("expected", "w")
local counter, seek = { number = 0 }

local function note(_, number)
	expected:write(number, " ", view.stack(3), "\n")
	return 0
end

-- The two tests put a snapshot on each side of the call.
local function point(value)
	counter.number = counter.number + 1
	if counter.number < 0 or seek(-1, counter.number, 0) > 0 then error("it cannot happen") end
	return value
end

local object = setmetatable({}, { __index = function(_, key) return point(key) + 1 end })

local function varargs(...)
	return point(select("#", ...)) + 1
end

local function recurse(depth)
	return (depth > 0 and recurse(depth - 1) or 0) + point(1)
end

local function branch(i)
	if i % 3 == 0 then
		return varargs(i, i) + 1
	elseif i % 3 == 1 then
		return object[i] + 1
	end
	return select(2, pcall(point, i)) + 1
end

local function work()
	for i = 1, 600 * arg[1] do
		branch(i)
	end
	for _ = 1, 40 do
		recurse(6)
	end
	List.range(400):map(branch):filter(function(value) return point(value) > 9 end)
	tablex.imap(point, List.range(300))
	seq.sum(seq.map(branch, seq.list(List.range(300))))
	ffi.C.qsort(ffi.new("int[8]"), 8, 4, function() return point(0) + 0 end)
end

for _, pass in ipairs { { jit.off, note }, { jit.on, ffi.C.lseek } } do
	pass[1]()
	counter.number, seek = 1000000000, pass[2]
	work()
end
expected:close()
