#include "base/turn.h"

#include "base/progress.h"

#include <sched.h>

/* A turn usually comes in microseconds, far sooner than a sleeping thread wakes. */
enum { SPIN_NS = 200000 };

void turn_wait(struct turn *turn, uint64_t task)
{
    for (int64_t give_up = 0; turn->task != task;) {
        int64_t now = monotonic_ns();
        give_up = give_up ? give_up : now + SPIN_NS;
        if (now < give_up) {
            sched_yield(); /* the thread that has the turn may want this core */
            continue;
        }
        pthread_mutex_lock(&turn->lock);
        turn->sleepers++;
        while (turn->task != task)
            pthread_cond_wait(&turn->changed, &turn->lock);
        turn->sleepers--;
        pthread_mutex_unlock(&turn->lock);
    }
}

void turn_pass(struct turn *turn)
{
    turn->task++;
    if (turn->sleepers) {
        pthread_mutex_lock(&turn->lock);
        pthread_cond_broadcast(&turn->changed);
        pthread_mutex_unlock(&turn->lock);
    }
}
