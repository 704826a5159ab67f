#include "tui/terminal.h"

#include "base/minmax.h"

#define NCURSES_NOMACROS
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

extern const char fallback_terminfo[]; /* fallback.terminfo, compiled, in the form that TERMINFO takes */

enum { ESCAPE = 27, ESCAPE_DELAY_MS = 25 };

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };

static struct {
    FILE *tty;
    SCREEN *screen;
    volatile sig_atomic_t fd, ending_signal;
    struct termios modes;
    char farewell[256]; /* what puts the terminal back */
    sigset_t usual_mask;
} terminal = { .fd = -1 };

static void note_signal(int number)
{
    terminal.ending_signal = number;
}

static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text && (intptr_t)text != -1 && !strchr(text, '$') ? text : ""; /* a dollar is padding, which needs curses */
}

static SCREEN *open_screen(void)
{
    SCREEN *screen = newterm(NULL, terminal.tty, terminal.tty);
    if (screen && tigetstr("cup"))
        return screen;
    if (screen)
        endwin();
    setenv("TERMINFO", fallback_terminfo, true);
    return newterm("proftop", terminal.tty, terminal.tty);
}

static void start_colours(void)
{
    const char *refusal = getenv("NO_COLOR");
    bool usable = !(refusal && *refusal) && draw_has_colour() && has_colors() && start_color() == OK &&
                  use_default_colors() == OK;
    draw_set_colours(usable && COLOR_PAIRS > COLOUR_COUNT ? COLORS : 0);
    for (short colour = 1; draw_has_colour() && colour < COLOUR_COUNT; colour++)
        init_pair(colour, (short)terminal_colour((enum colour)colour), -1);
}

/* They are let in only while waiting, so that none can come between a check and the sleep. */
static void hold_signals(void)
{
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGWINCH);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaddset(&held, ending_signals[i]);
        sigaction(ending_signals[i], &(struct sigaction){ .sa_handler = note_signal }, NULL);
    }
    pthread_sigmask(SIG_BLOCK, &held, &terminal.usual_mask);
}

bool terminal_open(bool mouse, struct error *err)
{
    terminal.tty = fopen("/dev/tty", "r+e");
    if (!terminal.tty || tcgetattr(fileno(terminal.tty), &terminal.modes) != 0)
        return error_set(err, ERROR_IO, "the explorer needs a terminal: /dev/tty: %s", strerror(errno));
    unsetenv("LINES"); /* they would pin the size */
    unsetenv("COLUMNS");
    hold_signals();
    terminal.screen = open_screen();
    if (!terminal.screen)
        return error_set(err, ERROR_IO, "the terminal cannot be set up");
    snprintf(terminal.farewell, sizeof terminal.farewell, "%s%s%s%s%s", mouse ? "\033[?1000l\033[?1006l" : "",
             capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
    terminal.fd = fileno(terminal.tty);
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    idlok(stdscr, true);
    typeahead(-1);
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    start_colours();
    mouseinterval(0);
    mousemask(mouse ? BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
    return true;
}

void terminal_close(void)
{
    terminal.fd = -1;
    endwin();
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        signal(ending_signals[i], SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &terminal.usual_mask, NULL);
}

void terminal_abandon(void)
{
    if (terminal.fd >= 0 && write(terminal.fd, terminal.farewell, strlen(terminal.farewell)) >= 0)
        tcsetattr(terminal.fd, TCSAFLUSH, &terminal.modes);
}

void terminal_size(int *width, int *height)
{
    *width = COLS;
    *height = LINES;
}

static attr_t attributes_of(unsigned style)
{
    return (style & STYLE_BOLD ? A_BOLD : 0) | (style & STYLE_DIM ? A_DIM : 0) |
           (style & STYLE_REVERSE ? A_REVERSE : 0) | (style & STYLE_UNDERLINE ? A_UNDERLINE : 0);
}

void terminal_show(struct canvas canvas, bool repaint)
{
    enum { WIDEST = 2048 };
    cchar_t line[WIDEST];
    for (int y = 0; y < canvas.height; y++) {
        int count = 0;
        for (int x = 0; x < MIN(canvas.width, WIDEST); x++) {
            const struct cell *cell = canvas_cell(canvas, x, y);
            wchar_t text[] = { (wchar_t)cell->character, (wchar_t)cell->accent, 0 };
            unsigned style =
                cell->character == ' ' && !(cell->style & (STYLE_REVERSE | STYLE_UNDERLINE)) ? 0 : cell->style;
            if (cell->character)
                setcchar(&line[count++], text, attributes_of(style),
                         (short)(draw_has_colour() ? style & STYLE_COLOUR : 0), NULL);
        }
        mvwadd_wchnstr(stdscr, y, 0, line, count);
    }
    clearok(stdscr, repaint);
    wrefresh(stdscr);
}

static const char *name_of_key(int code)
{
    static const struct {
        int code;
        const char *name;
    } names[] = { { KEY_UP, "Up" },       { KEY_DOWN, "Down" },
                  { KEY_LEFT, "Left" },   { KEY_RIGHT, "Right" },
                  { KEY_NPAGE, "PgDn" },  { KEY_PPAGE, "PgUp" },
                  { KEY_HOME, "Home" },   { KEY_END, "End" },
                  { KEY_DC, "Delete" },   { KEY_BACKSPACE, "Backspace" },
                  { 8, "Backspace" },     { 127, "Backspace" },
                  { KEY_ENTER, "Enter" }, { '\r', "Enter" },
                  { '\n', "Enter" },      { '\t', "Tab" },
                  { ' ', "Space" },       { ESCAPE, "Esc" } };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return NULL;
}

/* A key that terminfo does not know must not be taken for Esc and some letters. */
static bool swallow_unknown_sequence(void)
{
    int next = wgetch(stdscr);
    if (next != '[' && next != 'O') {
        if (next != ERR)
            ungetch(next);
        return false;
    }
    do
        next = wgetch(stdscr);
    while (next >= ' ' && next < '@');
    return true;
}

bool terminal_read(struct input *input)
{
    MEVENT event;
    int code = wgetch(stdscr);
    *input = (struct input){ 0 };
    if (code == KEY_MOUSE && getmouse(&event) == OK) {
        *input = (struct input){ .is_click = event.bstate & BUTTON1_PRESSED, .x = event.x, .y = event.y };
        code = event.bstate & BUTTON4_PRESSED ? KEY_UP : event.bstate & BUTTON5_PRESSED ? KEY_DOWN : KEY_MOUSE;
    }
    if (code == ESCAPE && swallow_unknown_sequence())
        return true;
    if (name_of_key(code))
        snprintf(input->key, sizeof input->key, "%s", name_of_key(code));
    else if (code > 0 && code < ' ')
        snprintf(input->key, sizeof input->key, "Ctrl-%c", code + '@');
    else if (code > 0 && code <= UINT8_MAX)
        input->key[0] = (char)code;
    return code != ERR;
}

int terminal_wait(int other_fd, int timeout_ms)
{
    struct pollfd fds[] = { { .fd = terminal.fd, .events = POLLIN }, { .fd = other_fd, .events = POLLIN } };
    struct timespec limit = { timeout_ms / 1000, timeout_ms % 1000 * 1000000L };
    ppoll(fds, COUNT_OF(fds), timeout_ms < 0 ? NULL : &limit, &terminal.usual_mask);
    return fds[0].revents & (POLLHUP | POLLERR | POLLNVAL) ? SIGHUP : terminal.ending_signal;
}

void terminal_copy(struct slice text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("\033]52;c;", terminal.tty);
    for (size_t at = 0; at < text.length; at += 3) {
        size_t count = MIN(text.length - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < count ? (uint8_t)text.bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=', terminal.tty);
    }
    fputs("\a", terminal.tty);
    fflush(terminal.tty);
}
