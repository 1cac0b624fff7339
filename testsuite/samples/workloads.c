// SPDX-License-Identifier: GPL-2.0-or-later
/* For each script in examples/, a job whose answer is known. The argument names the job. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sdt.h>
#include <time.h>
#include <unistd.h>

#define SEPARATE __attribute__((noipa, optimize("no-optimize-sibling-calls")))
#define PORT 4242

static void *volatile kept;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void need(int succeeded)
{
	if (!succeeded) {
		perror("workloads");
		exit(1);
	}
}

/* Counts in ticks, which is what the profiler sees, however busy the machine is. */
static inline __attribute__((always_inline)) void spin(long milliseconds)
{
	const clockid_t sampled_user_time = -7; /* this process's CPUCLOCK_VIRT */
	struct timespec start, now;

	clock_gettime(sampled_user_time, &start);
	do {
		for (volatile int i = 0; i < 200000; i++)
			;
		clock_gettime(sampled_user_time, &now);
	} while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 <
		 milliseconds);
}

static SEPARATE void hot(void)
{
	spin(600);
}

static SEPARATE void warm(void)
{
	spin(200);
}

static SEPARATE void compute(void)
{
	hot();
	warm();
}

static SEPARATE void nap(void)
{
	usleep(100000);
}

static SEPARATE void naps(void)
{
	for (int i = 0; i < 3; i++)
		nap();
}

static SEPARATE void lose_some(void)
{
	kept = malloc(100);
}

static SEPARATE void leak(void)
{
	void *aligned;

	for (volatile int i = 0; i < 5; i++)
		lose_some();
	kept = calloc(3, 70);
	kept = malloc(10);
	kept = realloc(kept, 4000);
	kept = aligned_alloc(64, 128);
	need(!posix_memalign(&aligned, 64, 64));
	kept = malloc(9999);
	free(kept);
}

static SEPARATE void open_link(void)
{
	need(open("link", O_RDONLY) >= 0 && open("/dev/null", O_RDONLY) >= 0);
}

static SEPARATE void send_signals(void)
{
	signal(SIGUSR1, SIG_IGN);
	signal(SIGUSR2, SIG_IGN);
	need(!kill(getpid(), SIGUSR1) && !kill(getpid(), SIGUSR2));
}

static SEPARATE void make_calls(void)
{
	for (int i = 0; i < 100; i++)
		need(!chdir(i < 30 ? "/missing" : "/") == (i >= 30));
}

static SEPARATE int factorial(int n)
{
	return n > 1 ? n * factorial(n - 1) : 1;
}

static SEPARATE void recurse(void)
{
	need(factorial(3) == 6);
}

static SEPARATE void *want_lock(void *unused)
{
	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
	return unused;
}

static SEPARATE void contend(void)
{
	const int has_waiters = 2;
	pthread_t thread;

	printf("mutex %p\n", &mutex);
	pthread_mutex_lock(&mutex);
	need(!pthread_create(&thread, NULL, want_lock, NULL));
	while (__atomic_load_n(&mutex.__data.__lock, __ATOMIC_RELAXED) != has_waiters)
		usleep(1000);
	nap();
	pthread_mutex_unlock(&mutex);
	pthread_join(thread, NULL);
}

static SEPARATE void touch_pages(void)
{
	long page = sysconf(_SC_PAGESIZE), size = 300 * page;
	volatile char *memory =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	need(memory != MAP_FAILED);
	madvise((void *)memory, size, MADV_NOHUGEPAGE);
	for (long offset = 0; offset < size; offset += page)
		memory[offset] = 1;
}

static SEPARATE void store(int *pointer)
{
	*pointer = 1; /* the line that crashes */
}

static SEPARATE void crash(void)
{
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	store((int *)0x10);
}

static void connect_to_self(const void *address, socklen_t size)
{
	int family = ((const struct sockaddr *)address)->sa_family;
	int server = socket(family, SOCK_STREAM, 0), client = socket(family, SOCK_STREAM, 0);

	need(!bind(server, address, size) && !listen(server, 1) &&
	     !connect(client, address, size) && accept(server, NULL, NULL) >= 0);
	close(client);
}

static SEPARATE void make_connections(void)
{
	struct sockaddr_in four = { AF_INET, htons(PORT), .sin_addr = { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_in6 six = { AF_INET6, htons(PORT), .sin6_addr = IN6ADDR_LOOPBACK_INIT };

	connect_to_self(&four, sizeof(four));
	connect_to_self(&six, sizeof(six));
}

static SEPARATE void pass_marks(void)
{
	STAP_PROBE(shop, open);
	for (int i = 0; i < 3; i++)
		STAP_PROBE2(shop, sale, i, 10 * i);
}

#define JOB(function)                                                                              \
	{                                                                                          \
#function, function                                                                \
	}

static const struct job {
	const char *name;
	void (*run)(void);
} jobs[] = {
	JOB(compute),	       JOB(naps),	JOB(leak),    JOB(open_link),	JOB(send_signals),
	JOB(make_calls),       JOB(recurse),	JOB(contend), JOB(touch_pages), JOB(crash),
	JOB(make_connections), JOB(pass_marks), JOB(warm),
};

int main(int count, char **arguments)
{
	for (size_t i = 0; count == 2 && i < sizeof(jobs) / sizeof(*jobs); i++) {
		if (!strcmp(arguments[1], jobs[i].name)) {
			jobs[i].run();
			return 0;
		}
	}
	return 2;
}
