$(call variant,unknown-luajit,unknown_interpreter.c,-DLUAJIT)
