$(call variant,v8-moved,v8-future.c,-DVERSION=10)
