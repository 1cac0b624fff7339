$(call variant,unknown-luajit,unknown_interpreter.c,-DLUAJIT)
$(call variant,unknown-lua,unknown_interpreter.c,-DLUA)
$(call variant,unknown-perl,unknown_interpreter.c,-DPERL)
$(call variant,unknown-ruby,unknown_interpreter.c,-DRUBY)
