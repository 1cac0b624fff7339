// SPDX-License-Identifier: GPL-2.0-or-later
/* For each script in examples/, a job whose answer is known. The argument names the job. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <malloc.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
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

static SEPARATE void *map_pages(long count)
{
	void *memory = mmap(NULL, count * sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	need(memory != MAP_FAILED);
	return memory;
}

/* The large block has a mapping of its own, which is the allocator's. */
static SEPARATE void leak_more(void)
{
	const long page = sysconf(_SC_PAGESIZE);

	kept = malloc(5000000);
	kept = memalign(64, 192);
	kept = reallocarray(NULL, 7, 11);
	need(!munmap(map_pages(50), 50 * page));
	need(!munmap((char *)map_pages(10) + 2 * page, 3 * page));
}

static SEPARATE void open_link(void)
{
	need(open("link", O_RDONLY) >= 0 && open("/dev/null", O_RDONLY) >= 0);
	need(open("the.secret.gone", O_RDONLY) < 0);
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

static SEPARATE void hold_lock_during(void (*wait)(void))
{
	const int has_waiters = 2;
	pthread_t thread;

	printf("mutex %p\n", &mutex);
	pthread_mutex_lock(&mutex);
	need(!pthread_create(&thread, NULL, want_lock, NULL));
	while (__atomic_load_n(&mutex.__data.__lock, __ATOMIC_RELAXED) != has_waiters)
		usleep(1000);
	wait();
	pthread_mutex_unlock(&mutex);
	pthread_join(thread, NULL);
}

static SEPARATE void contend(void)
{
	hold_lock_during(nap);
	kept = NULL;
}

static void open_gate(void)
{
	need(open("gate", O_RDONLY) >= 0);
}

/* Until something opens the FIFO "gate" for writing. */
static SEPARATE void hold_lock(void)
{
	hold_lock_during(open_gate);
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

/* Each switch away from the process is followed by one wait for a CPU. */
static SEPARATE void doze(void)
{
	struct rusage usage;

	for (int i = 0; i < 200; i++)
		usleep(1000);
	need(!getrusage(RUSAGE_SELF, &usage));
	printf("switches %ld\n", usage.ru_nvcsw + usage.ru_nivcsw);
}

/* Sends 3,000 bytes and gets 500. The server drops what arrives until it has been sent twice more.
 */
static SEPARATE void transfer(void)
{
	struct sockaddr_in address = { AF_INET, htons(PORT + 1),
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	struct sock_fprog drop_all = { 1, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0) };
	int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	struct tcp_info info = { 0 };
	static char bytes[3000];
	int server, on = 1;

	need(!setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) &&
	     !bind(listener, (void *)&address, sizeof(address)) && !listen(listener, 1) &&
	     !connect(client, (void *)&address, sizeof(address)));
	server = accept(listener, NULL, NULL);
	need(!setsockopt(server, SOL_SOCKET, SO_ATTACH_FILTER, &drop_all, sizeof(drop_all)) &&
	     write(client, bytes, 3000) == 3000);
	while (info.tcpi_total_retrans < 2) {
		usleep(10000);
		need(!getsockopt(client, IPPROTO_TCP, TCP_INFO, &info,
				 &(socklen_t){ sizeof(info) }));
	}
	need(!setsockopt(server, SOL_SOCKET, SO_DETACH_FILTER, &on, sizeof(on)) &&
	     recv(server, bytes, 3000, MSG_WAITALL) == 3000 && write(server, bytes, 500) == 500 &&
	     recv(client, bytes, 500, MSG_WAITALL) == 500 &&
	     !getsockopt(client, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof(info) }));
	printf("retransmitted %u\n", info.tcpi_total_retrans);
	need(!close(client) && !read(server, bytes, 1) && !close(server));
}

/* Sends 700 bytes of a file to one client. If that never reads them, it resets the connection. */
static SEPARATE void serve_file(void)
{
	struct sockaddr_in address = { AF_INET, htons(PORT + 2),
				       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int listener = socket(AF_INET, SOCK_STREAM, 0), server;
	char byte;

	need(!bind(listener, (void *)&address, sizeof(address)) && !listen(listener, 1));
	server = accept(listener, NULL, NULL);
	need(sendfile(server, open("/proc/self/exe", O_RDONLY), NULL, 700) == 700);
	need(!close(open("sent", O_CREAT | O_WRONLY, 0600)) && read(server, &byte, 1) < 0);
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
	JOB(compute),
	JOB(naps),
	JOB(leak),
	JOB(open_link),
	JOB(send_signals),
	JOB(make_calls),
	JOB(recurse),
	JOB(contend),
	JOB(touch_pages),
	JOB(crash),
	JOB(make_connections),
	JOB(pass_marks),
	JOB(warm),
	JOB(leak_more),
	JOB(doze),
	JOB(transfer),
	JOB(hold_lock),
	JOB(serve_file),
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
