libstaprun_a_SOURCES += \
	runtime/staprun/flight/backlog.c runtime/staprun/flight/backlog.h \
	runtime/staprun/flight/flight.c runtime/staprun/flight/flight.h \
	runtime/staprun/flight/recorder.c runtime/staprun/flight/recorder.h \
	runtime/staprun/flight/sockets.c runtime/staprun/flight/sockets.h
