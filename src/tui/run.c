/* The key loop. */
#include "tui/explorer.h"

#include "base/progress.h"
#include "tui/exporting.h"
#include "tui/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    QUICK_ANSWER_MS = 13, /* most tasks end within this, and then cost no extra frame */
    FRAME_SENT_MS = 5,
    TYPED_AHEAD_MS = 250,
    PROGRESS_MS = 100,
    LONGEST_COPY = 100000,
};

void explorer_abandon_terminal(void)
{
    terminal_abandon();
}

/* tmux ignores OSC 52 from a program unless it is set up for it, so its buffer is set as well. */
static void copy_to_tmux(const char *text)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    if (posix_spawnp(&child, "tmux", &actions, NULL, (char *[]){ "tmux", "set-buffer", "--", (char *)text, NULL },
                     environ) == 0)
        waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
}

static void send_clipboard(struct buffer *clipboard)
{
    if (!clipboard->length)
        return;
    clipboard->length = clipboard->length < LONGEST_COPY ? clipboard->length : LONGEST_COPY;
    terminal_copy(buffer_slice(clipboard));
    if (clipboard->bytes[clipboard->length - 1] == ';') { /* which tmux would take for the end of the command */
        clipboard->length--;
        buffer_add_text(clipboard, "\\;");
    }
    if (getenv("TMUX"))
        copy_to_tmux(buffer_text(clipboard));
    clipboard->length = 0;
}

static void draw(struct explorer *explorer, struct canvas *canvas)
{
    int width, height;
    terminal_size(&width, &height);
    if (width != canvas->width || height != canvas->height) {
        canvas_free(*canvas);
        *canvas = canvas_new(width, height);
    }
    explorer_draw(explorer, *canvas);
}

/* A key that acts on a row must wait for the rows that the keys before it asked for. Typing need not. */
static void drain_keys(struct explorer *explorer, struct canvas *canvas)
{
    struct input input;
    for (bool is_first = true; !explorer->quits && terminal_read(&input); is_first = false) {
        if (!is_first && !explorer->prompt && !action_of(&moving_keys, input.key) &&
            !action_of(&axis_keys, input.key)) {
            explorer_work(explorer, TYPED_AHEAD_MS);
            draw(explorer, canvas);
        }
        if (input.is_click)
            explorer_click(explorer, input.x, input.y);
        else if (*input.key)
            explorer_press(explorer, input.key);
    }
}

bool explorer_run(const struct explorer_setup *setup, struct error *err)
{
    static struct explorer *explorer; /* never freed: a large profile takes long to, and the process is ending */
    static struct canvas canvas;
    if (!terminal_open(setup->mouse, err))
        return false;
    explorer = explorer_new(setup);
    draw(explorer, &canvas);
    explorer_work(explorer, PROGRESS_MS);
    int ending_signal = 0;
    while (!ending_signal) {
        drain_keys(explorer, &canvas);
        bool busy = explorer_work(explorer, QUICK_ANSWER_MS);
        if (explorer->quits)
            break;
        draw(explorer, &canvas);
        terminal_show(canvas, explorer->wants_repaint);
        explorer->wants_repaint = false;
        send_clipboard(&explorer->clipboard);
        int wait_ms = !busy ? -1 : explorer->task ? PROGRESS_MS : FRAME_SENT_MS;
        ending_signal = terminal_wait(busy ? worker_done_fd(explorer->worker) : -1, wait_ms);
    }
    exporting_cancel(explorer);
    cancel_set(true);
    terminal_close();
    if (ending_signal)
        raise(ending_signal);
    *err = explorer->failure;
    return explorer->failure.kind == ERROR_NONE;
}
