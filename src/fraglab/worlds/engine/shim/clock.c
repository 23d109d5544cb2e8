/* Preloaded into the engine, this makes time pass only when the engine waits, and at once.
 * The engine's own `timescale` would lengthen the physics frame, and so change the game. */
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>

#pragma GCC visibility push(default)

static long long now_ms = 1000000000000;

int gettimeofday(struct timeval *restrict value, void *restrict zone) {
    (void)zone;
    *value = (struct timeval){.tv_sec = now_ms / 1000, .tv_usec = now_ms % 1000 * 1000};
    return 0;
}

time_t time(time_t *out) {
    return out ? (*out = now_ms / 1000) : now_ms / 1000;
}

int select(int count, fd_set *restrict reads, fd_set *restrict writes, fd_set *restrict errors,
           struct timeval *restrict wait) {
    (void)count, (void)reads, (void)writes, (void)errors, (void)wait;
    now_ms++;
    return 0;
}
