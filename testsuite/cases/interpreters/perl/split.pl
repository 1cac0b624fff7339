# SPDX-License-Identifier: GPL-2.0-or-later
# Spends 60%, 30% and 10% of its time under three subs. It runs until it is ended.
use strict;
use List::Util qw(first);

sub scramble { $_[0] * 7919 % 101 }
sub less { $a <=> $b }

# It enters and leaves the loop often, so that samples meet every state of that.
sub work {
	my @numbers = sort less map { scramble($_) } 1 .. 8;
	eval { first { $_ > 90 } @numbers };
}

sub sixty { work() }
sub thirty { work() }
sub ten { work() }

# The first calls are slow, and would all count for one share.
for (1 .. 40) { sixty(); thirty(); ten() }

open my $mark, '>', 'mark' or die;
sysseek $mark, 1_000_000_000, 0;
while (1) {
	# In a fixed order, the calls could keep time with the samples.
	my $share = rand 10;
	$share < 6 ? sixty() : $share < 9 ? thirty() : ten();
}
