# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=bash
# Runs nginx on a socket in the case's folder.
# shellcheck source=testsuite/lib/kernels.sh
. "$TOP/testsuite/lib/kernels.sh"

servers=$UNPACKED/servers
[[ -x $servers/usr/sbin/nginx ]] || skip "no nginx; ./dev check unpacks one"
site=$(mktemp -d /run/site.XXXXXX)

# start_nginx TOP HTTP SERVER: with these lines in those parts of its configuration.
start_nginx() {
	cat >nginx.conf <<-END
		$1
		user root;
		pid $site/pid;
		events {}
		http {
			access_log off;
			$(printf "%s_temp_path $site;" client_body fastcgi proxy scgi uwsgi)
			$2
			server { listen unix:$site/socket; $3 }
		}
	END
	LD_LIBRARY_PATH=$servers/usr/lib/x86_64-linux-gnu "$servers/usr/sbin/nginx" \
		-e "$PWD/nginx.log" -c "$PWD/nginx.conf" || fail "nginx did not start: $(cat nginx.log)"
	await test -s "$site/pid"
	daemons+=("$(cat "$site/pid")")
}

daemons=()
trap 'kill "${daemons[@]}"' EXIT

# run_requests MASTER: makes requests while frames.ko traces that process's only worker.
run_requests() {
	local tracer
	await pgrep -P "$1" >worker
	staprun frames.ko -x "$(cat worker)" greeting=ready >out 2>err &
	tracer=$!
	await grep -q ready out
	perl -MIO::Socket::UNIX -e 'for (1 .. 20) {
		my $server = IO::Socket::UNIX->new($ARGV[0]) or die $!;
		print $server "GET / HTTP/1.0\r\n\r\n";
		($_ = join "", <$server>) =~ / 200 OK.*done/s or die $_;
	}' "$site/socket" || fail "a request failed: $(cat ./*.log)"
	kill $tracer
	wait $tracer || fail "$(cat err)"
	is err ""
	sed -i 1d out
}
