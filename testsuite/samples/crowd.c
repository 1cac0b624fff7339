// SPDX-License-Identifier: GPL-2.0-or-later
/* Five thousand functions, member_1000 to member_5999, each called once with its number. */
#define TEN(each, n)                                                                               \
	each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)    \
		each(n##8) each(n##9)
#define HUNDRED(each, n)                                                                           \
	TEN(each, n##0)                                                                            \
	TEN(each, n##1)                                                                            \
	TEN(each, n##2) TEN(each, n##3) TEN(each, n##4) TEN(each, n##5) TEN(each, n##6)            \
		TEN(each, n##7) TEN(each, n##8) TEN(each, n##9)
#define THOUSAND(each, n)                                                                          \
	HUNDRED(each, n##0)                                                                        \
	HUNDRED(each, n##1)                                                                        \
	HUNDRED(each, n##2) HUNDRED(each, n##3) HUNDRED(each, n##4) HUNDRED(each, n##5)            \
		HUNDRED(each, n##6) HUNDRED(each, n##7) HUNDRED(each, n##8) HUNDRED(each, n##9)
#define ALL(each)                                                                                  \
	THOUSAND(each, 1) THOUSAND(each, 2) THOUSAND(each, 3) THOUSAND(each, 4) THOUSAND(each, 5)

#define DEFINE(n)                                                                                  \
	static int member_##n(int number)                                                          \
	{                                                                                          \
		return number;                                                                     \
	}
#define CALL(n) member_##n(n);

ALL(DEFINE)

int main(void)
{
	ALL(CALL)
	return 0;
}
