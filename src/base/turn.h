/* Lets numbered tasks on several threads take one step in order. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

struct turn {
    _Atomic uint64_t task;
    atomic_int sleepers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

#define FIRST_TURN                                                             \
    {                                                                          \
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER \
    }

/* Every task from 0 up must call both. */
void turn_wait(struct turn *turn, uint64_t task);
void turn_pass(struct turn *turn);
