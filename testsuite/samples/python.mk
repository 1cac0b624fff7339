$(call variant,python-moved,python-future.c,-DVERSION=0x030b00f0)
