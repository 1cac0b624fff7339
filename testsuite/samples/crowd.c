// SPDX-License-Identifier: GPL-2.0-or-later
/* Five thousand functions, member_1000 to member_5999, each called once with its number. */

/* clang-format off */
#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define HUNDRED(f, n) TEN(f, n##0) TEN(f, n##1) TEN(f, n##2) TEN(f, n##3) TEN(f, n##4) \
	TEN(f, n##5) TEN(f, n##6) TEN(f, n##7) TEN(f, n##8) TEN(f, n##9)
#define THOUSAND(f, n) HUNDRED(f, n##0) HUNDRED(f, n##1) HUNDRED(f, n##2) HUNDRED(f, n##3) \
	HUNDRED(f, n##4) HUNDRED(f, n##5) HUNDRED(f, n##6) HUNDRED(f, n##7) HUNDRED(f, n##8) \
	HUNDRED(f, n##9)
#define ALL(f) THOUSAND(f, 1) THOUSAND(f, 2) THOUSAND(f, 3) THOUSAND(f, 4) THOUSAND(f, 5)

#define DEFINE(n) static int member_##n(int number) { return number; }
#define LIST(n) member_##n,

ALL(DEFINE)

static int (*const members[])(int) = { ALL(LIST) };
/* clang-format on */

int main(void)
{
	for (int i = 0; i < 5000; i++)
		members[i](1000 + i);
	return 0;
}
