/* A lock, and a way to wake the thread that sleeps between two rounds of its work. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t rung;
    bool is_rung;
} Bell;

#define BELL_NEW ((Bell){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER})

/* Call these with the lock held. */
void bell_ring(Bell *bell);
/* Sleeps for this long, unless the bell has rung since the last wait or rings meanwhile. Returns whether it did. */
bool bell_wait(Bell *bell, long milliseconds);
