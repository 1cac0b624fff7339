// SPDX-License-Identifier: GPL-2.0-or-later
/* Reaches bottom() along several chains of calls. Its argument tells which. */
#define KEPT __attribute__((noipa))

static volatile int sink;

KEPT void bottom(int chain)
{
	sink = chain;
}

KEPT void middle(int chain)
{
	bottom(chain);
	sink = 0;
}

KEPT void detour(int chain)
{
	middle(chain);
	sink = 0;
}

KEPT void top(void)
{
	detour(3);
	middle(2);
	bottom(1);
	sink = 0;
}

int main(void)
{
	middle(-1);
	top();
	detour(-2);
	return 0;
}
