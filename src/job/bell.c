#include "job/bell.h"

#include <time.h>

enum { NANOSECONDS_A_SECOND = 1000 * 1000 * 1000 };

void bell_ring(Bell *bell)
{
    bell->is_rung = true;
    pthread_cond_signal(&bell->rung);
}

bool bell_wait(Bell *bell, long milliseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long nanoseconds = now.tv_nsec + milliseconds % 1000 * 1000 * 1000;
    const struct timespec deadline = {now.tv_sec + milliseconds / 1000 + nanoseconds / NANOSECONDS_A_SECOND,
                                      nanoseconds % NANOSECONDS_A_SECOND};
    while (!bell->is_rung && pthread_cond_clockwait(&bell->rung, &bell->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    const bool was_rung = bell->is_rung;
    bell->is_rung = false;
    return was_rung;
}
