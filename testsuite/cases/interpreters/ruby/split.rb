# SPDX-License-Identifier: GPL-2.0-or-later
# Spends 60%, 30% and 10% of its time under three methods. It runs until it is ended.
def scramble(number)
  number * 7919 % 101
end

# It enters and leaves the loop often, so that samples meet every state of that.
def work
  (1..8).sort_by { |number| scramble(number) }
end

def sixty() work end
def thirty() work end
def ten() work end

# The first calls are slow, and would all count for one share.
40.times { sixty; thirty; ten }

File.open("mark", "w").sysseek(1_000_000_000)
while true
  # In a fixed order, the calls could keep time with the samples.
  share = Random.rand(10)
  if share < 6 then sixty elsif share < 9 then thirty else ten end
end
