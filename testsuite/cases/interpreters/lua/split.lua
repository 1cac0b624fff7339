-- SPDX-License-Identifier: GPL-2.0-or-later
-- Spends 60%, 30% and 10% of its time under three functions. It runs until it is ended.
local function less(left, right)
	return left < right
end

local function scramble(i)
	return i * 7919 % 101
end

-- It enters and leaves the loop often, so that samples meet every state of that.
local function work()
	local numbers = {}
	for i = 1, 400 do
		numbers[i % 8 + 1] = scramble(i)
	end
	table.sort(numbers, less)
end

local function sixty() work() end
local function thirty() work() end
local function ten() work() end

-- The first calls are slow, and would all count for one share.
for _ = 1, 40 do sixty() thirty() ten() end

io.open("mark", "w"):seek("set", 1000000000)
while true do
	-- In a fixed order, the calls could keep time with the samples.
	local share = math.random(10)
	if share <= 6 then sixty() elseif share <= 9 then thirty() else ten() end
end
