-- SPDX-License-Identifier: GPL-2.0-or-later
-- A handler for nginx, with points as in tracebacks.lua. nginx resumes each coroutine itself.
local view = require "view"
local mark, expected, number = io.open("mark", "w"), io.open("expected", "w"), 1000000000

local function note()
	number = number + 1
	expected:write(number, " ", view.stack(3), "\n")
	expected:flush()
	return number
end

local function point()
	mark:seek("set", note())
end

local function wait()
	point()
	ngx.sleep(0.001)
	point()
end

local function serve()
	wait()
	ngx.thread.wait(ngx.thread.spawn(wait))
	ngx.re.gsub("ab", ".", function() point() return "" end)
	ngx.say("done")
end

return { serve = serve }
