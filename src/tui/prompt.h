/* A line being typed, with its history. */
#pragma once

#include "base/vector.h"
#include "draw/canvas.h"
#include "tui/keys.h"

/* All zeroes is empty. */
struct prompt {
    struct buffer text;
    size_t cursor;
    VEC(char *) history;
    size_t place; /* in the history */
};

void prompt_set(struct prompt *prompt, const char *text);
/* KEY is typed in if ACTION is ACT_NONE and it is a character. */
void prompt_edit(struct prompt *prompt, enum action action, const char *key);
void prompt_remember(struct prompt *prompt);
/* Returns the x after it. */
int prompt_draw(struct canvas canvas, struct prompt *prompt, const char *label);
void prompt_free(struct prompt *prompt);
