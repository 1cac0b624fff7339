-- SPDX-License-Identifier: GPL-2.0-or-later
-- Lua's own view of the stack, in the form of frames.stp.
local view = { unnamed = {} }
local variables = { global = true, ["local"] = true, upvalue = true, field = true, method = true }

-- Lua names metamethods, iterators and hooks too, but each version in its own way.
local function name_of(frame)
	if variables[frame.namewhat] and not frame.name:find("^[?(]") and not view.unnamed[frame.func] then
		return frame.name
	end
	return frame.what == "main" and "main chunk" or ("<function:%d>"):format(frame.linedefined)
end

function view.stack(level)
	local text, frame = "", debug.getinfo(level, "nSlf")
	while frame do
		if frame.currentline > 0 then
			local file = frame.source:match("^[@=](.*)") or frame.short_src
			text = ("%s%s %s:%d|"):format(text, name_of(frame), file, frame.currentline)
		end
		level = level + 1
		frame = debug.getinfo(level, "nSlf")
	end
	return text
end

return view
