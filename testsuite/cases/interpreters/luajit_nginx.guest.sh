# SPDX-License-Identifier: GPL-2.0-or-later
# Lua's frames in the workers of an nginx that is already running, with OpenResty's LuaJIT.
#: kernel 6.1
#: module frames -d /usr/bin/luajit --ldd -DSTP_NO_OVERLOAD -DMAXACTION=1000000 $CASE_DIR/lib/frames.stp
# shellcheck source=testsuite/cases/interpreters/lib/common.sh
. "$CASE_DIR/lib/common.sh"
# shellcheck source=testsuite/cases/interpreters/lib/nginx.sh
. "$CASE_DIR/lib/nginx.sh"

start_nginx "$(printf "load_module $servers/usr/lib/nginx/modules/%s;" {ndk_http,ngx_http_lua}_module.so)" \
	"lua_package_path '$servers/usr/share/lua/5.1/?.lua;$CASE_DIR/lua/?.lua';" \
	"location / { content_by_lua_block { require('handler').serve() } }"
run_requests "${daemons[0]}"
same_points 100 'content_by_lua(nginx.conf:' '|serve '
