// SPDX-License-Identifier: GPL-2.0-or-later
/* Has the symbols of an interpreter that Spile does not know; see interpreters.mk. */
#include <unistd.h>

#define FUNCTION(name)                                                                             \
	int name(void)                                                                             \
	{                                                                                          \
		return __LINE__;                                                                   \
	}

#ifdef LUAJIT
FUNCTION(luaJIT_setmode)
FUNCTION(luaJIT_profile_start)
#endif

#ifdef LUA
const char lua_ident[32] = "$LuaVersion: Lua 5.9.0";
FUNCTION(lua_gettop)
#endif

#ifdef PERL
const char PL_revision = 5, PL_version = 98, PL_subversion = 0;
FUNCTION(Perl_runops_standard)
#endif

#ifdef RUBY
const char ruby_version[8] = "9.9.0";
FUNCTION(ruby_init)
#endif

#ifdef PHP
const char header[64] = "X-Powered-By: PHP/99.0.0";
FUNCTION(execute_ex)
FUNCTION(zend_execute)
#endif

int main(void)
{
	return getppid() + getppid() < 0;
}
