#include "base/minmax.h"
#include "base/parallel.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/run.h"
#include "config.h"

#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STATUS_DONE, STATUS_TRIPPED, STATUS_USAGE, STATUS_FAILED };

static void leave_no_mess(void)
{
    explorer_abandon_terminal();
    output_abandon_all();
    end_progress();
}

static void die_of_signal(int number)
{
    leave_no_mess();
    raise(number);
}

static void die_for_lack_of_memory(const char *message)
{
    static atomic_flag dying = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&dying)) /* another thread has run out too, and will say so */
        pause();
    leave_no_mess();
    fprintf(stderr, "proftop: %s\n", message);
    _exit(STATUS_FAILED);
}

static void set_up_process(void)
{
    static const int fatal_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGSEGV, SIGBUS, SIGFPE, SIGABRT };
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction before;
        sigaction(fatal_signals[i], NULL, &before);
        if (before.sa_handler == SIG_DFL || fatal_signals[i] == SIGPIPE) /* nohup and sanitizers have their reasons */
            sigaction(fatal_signals[i],
                      &(struct sigaction){ .sa_handler = die_of_signal, .sa_flags = (int)SA_RESETHAND }, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and is reported */
    mem_set_up();
    mem_set_fatal_hook(die_for_lack_of_memory);
    struct rlimit files; /* the explorer keeps every file open, to fetch args */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
    setlocale(LC_CTYPE, "");
    text_set_ascii(!same_text(nl_langinfo(CODESET), "UTF-8"));
}

int main(int argc, char **argv)
{
    static struct options options;
    struct error err = { 0 };
    bool tripped = false;
    set_up_process();
    bool ok = options_parse(&options, argc, argv, &err);
    if (ok && (options.help || options.version)) {
        if (options.help)
            print_help(stdout, options.command);
        else
            puts("proftop " PACKAGE_VERSION);
        return fflush(stdout) == 0 ? STATUS_DONE : STATUS_FAILED;
    }
    if (ok) {
        text_set_ascii(options.ascii || text_is_ascii());
        mem_set_limit(options.max_memory == ABSENT ? mem_default_limit() : (size_t)options.max_memory);
        parallel_set_workers(options.threads == ABSENT ? 0 : (size_t)options.threads);
        ok = run_options(&options, &tripped, &err);
    }
    if (!ok)
        tell_user(err.text);
    return !ok ? (err.kind == ERROR_USAGE ? STATUS_USAGE : STATUS_FAILED) : tripped ? STATUS_TRIPPED : STATUS_DONE;
}
