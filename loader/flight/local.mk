libstaprun_a_SOURCES += \
	loader/flight/backlog.c loader/flight/backlog.h \
	loader/flight/flight.c loader/flight/flight.h \
	loader/flight/recorder.c loader/flight/recorder.h \
	loader/flight/sockets.c loader/flight/sockets.h
