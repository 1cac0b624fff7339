// SPDX-License-Identifier: GPL-2.0-or-later
/* A plugin whose frames are a template's method and an overloaded function. */
#include "frames.h"

namespace garden
{
FRAME void water(void (*callback)(), int)
{
	callback();
	NO_TAIL_CALL();
}

template <typename Plant> struct Bed {
	FRAME static void tend(void (*callback)())
	{
		water(callback, 1);
		NO_TAIL_CALL();
	}
};
} // namespace garden

extern "C" void plugin_run(void (*callback)())
{
	garden::Bed<long>::tend(callback);
	NO_TAIL_CALL();
}
