# Programs whose stacks the backtrace cases take.

app: libapp.so
