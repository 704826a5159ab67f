/* The terminal. This is the only part that knows curses. One thread uses it. */
#pragma once

#include "draw/canvas.h"

struct input {
    char key[16]; /* a byte, or a name from the key tables; empty for a click or a resize */
    bool is_click;
    int x, y;
};

/* Keys come from /dev/tty, so standard input is free to be a pipe. */
bool terminal_open(bool mouse, struct error *err);
void terminal_close(void);
/* The same as far as the user sees, from a signal handler or another thread. */
void terminal_abandon(void);
void terminal_size(int *width, int *height);
void terminal_show(struct canvas canvas, bool repaint);
/* False if nothing is queued. */
bool terminal_read(struct input *input);
/* Sleeps until there is input, OTHER_FD is readable, or TIMEOUT_MS pass (-1: never).
 * Returns the signal that ends the session, SIGHUP too if the terminal is gone; else 0. */
int terminal_wait(int other_fd, int timeout_ms);
void terminal_copy(struct slice text);
