# SPDX-License-Identifier: GPL-2.0-or-later
# PHP's frames in a worker of a php-fpm that is already running, whose code is in opcache.
#: kernel 6.1
#: module frames -d /usr/bin/php --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"
# shellcheck source=testsuite/cases/interpreters/lib/nginx.sh
. "$CASE_DIR/lib/nginx.sh"

cat >fpm.conf <<END
pid = $site/fpm.pid
error_log = $PWD/fpm.log
[pool]
user = root
listen = $site/fpm
pm = static
pm.max_children = 1
END
"$servers/usr/sbin/php-fpm8.2" -nR -y fpm.conf -d zend_extension=opcache \
	-d opcache.file_update_protection=0 || fail "php-fpm did not start"
await test -s "$site/fpm.pid"
daemons+=("$(cat "$site/fpm.pid")")
start_nginx "" "" "location / {
	fastcgi_pass unix:$site/fpm;
	fastcgi_param REQUEST_METHOD GET;
	fastcgi_param SCRIPT_FILENAME $CASE_DIR/php/request.php;
	fastcgi_param FOLDER $PWD;
}"
run_requests "${daemons[0]}"
same_points 60 Page::render array_map
