# SPDX-License-Identifier: GPL-2.0-or-later
# Runs real code, and at many points makes a system call and notes Perl's own view of the stack.
# Usage: tracebacks.pl SCALE. It writes ./expected, in the form of frames.stp.
use strict;
use warnings;
use utf8;

my ($scale, $number, $mark, $expected);

BEGIN {
	($scale, $number) = (shift, 1_000_000_000);
	open $mark, '>', 'mark' or die;
	open $expected, '>:utf8', 'expected' or die;
}

sub note {
	my $text = '';
	for (my $level = 0; my (undef, $file, $line) = caller $level; $level++) {
		$text .= ((caller $level + 1)[3] // '(main)') . " $file:$line|";
	}
	print $expected ++$number, " $text\n";
	return $number;
}

sub point { sysseek $mark, note(), 0; 1 }

# A file handle whose every use is a point, deep inside the modules that print to it.
package Pointed {
	sub TIEHANDLE { bless [] }
	sub PRINT { main::point() }
}

package Größe {
	use overload '""' => sub { main::point() };
	sub new { main::point(); bless [] }
	sub DESTROY { main::point() }
	sub AUTOLOAD { main::point() }
}

# Loading modules runs BEGIN blocks and top-level code.
BEGIN { unshift @INC, sub { point(); return } }
use List::Util qw(first);
use Pod::Text;

sub library {
	my $parser = Pod::Text->new;
	tie *TEXT, 'Pointed';
	$parser->output_fh(\*TEXT);
	$parser->code_handler(\&point);
	$parser->parse_file($INC{'Pod/Text.pm'});
}

sub by_sub { point() }
sub jumps { goto &point }

sub recurse {
	my $depth = shift;
	if ($depth) {
		recurse($depth - 1);
	} elsif (point()) {
		point();
	}
}

sub calls {
	my sub lexical { point() }
	my $object = Größe->new;
	my @unused = ("$object", $object->unknown, sort { point() } 1, 2);
	@unused = sort by_sub 1, 2;
	first { !point() } 1, 2;
	lexical();
	jumps();
	recurse(5);
	eval { point(); eval 'point(); 1' or die };
	local $SIG{__DIE__} = \&point;
	eval { die };
	local $SIG{USR1} = sub { point() };
	kill USR1 => $$;
	(my $text = 'ab') =~ s/./point()/ge;
	$text =~ /(?{ point() })/;
}

# Each sub is freed before the next, which tends to get the same addresses.
sub temporary_code {
	for my $i (1 .. 300 * $scale) {
		# In turn, only the name, the file or the line differs from the last.
		my ($name, $file, $line) = map { int(($i + $_) / 3) + 10000 } 2, 1, 0;
		eval qq{#line $line "$file.pl"\nsub f$name { point() } f$name(); 1} or die $@;
		delete $::{"f$name"};
	}
}

# Which call of the loop runs each frame. $outside is what should follow the frames of order().
my ($ordered, $outside) = 2_000_000_000;

sub at {
	print $expected ++$ordered, ' ', "at @_ $outside " =~ s/\b(?=at|order|TIE|BEGIN)/main::/gr, "\n";
	sysseek $mark, $ordered, 0;
}

sub TIESCALAR { $_[1]->() }

sub order {
	my @unused = sort { at('/ order'); 0 } 1, 2;
	@unused = sort { at('/ order') } 1, 2;
	@unused = sort { tie my $scalar, 'main', \&order_in_sort; 0 } 1, 2;
	'a' =~ m'(?{ at("/ order") })';
	tie my $scalar, 'main', \&order_with_eval;
	# C evaluates this text. Newer releases have called the loop by the time they compile it.
	use re 'eval';
	my $compiled_by_c = '(?{ BEGIN { at("BEGIN / (eval) (eval)", ("/") x ($] >= 5.040), "order") } })';
	'a' =~ /$compiled_by_c/;
	return if $] < 5.036;
	$outside =~ s{/}{/ /};
	eval q{use feature 'defer'; no warnings; { defer { at('/ (eval) order') } } 1} or die;
}

sub order_in_sort { at('order_in_sort TIESCALAR / / order') }

# An eval there starts another loop, which goes on after it.
sub order_with_eval {
	eval { at('(eval) order_with_eval TIESCALAR / / order') };
	at('order_with_eval TIESCALAR / / order');
}

sub order_in_c { tie my $scalar, 'main', \&order }

$outside = 'TIESCALAR / order_in_c TIESCALAR / (main) /';
tie my $scalar, 'main', \&order_in_c;

calls() for 1 .. 45 * $scale;
temporary_code();
library();
