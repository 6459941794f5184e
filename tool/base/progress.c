#include "base/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/note_capture.h"

enum {
    BAR_CELLS = 24,
    TERMINAL_PERIOD_MS = 100,
    LOG_PERIOD_MS = 5000
};

static _Thread_local jk_string_list *captured_notes;

void jk_notes_capture(jk_string_list *notes)
{
    captured_notes = notes;
}

static void clear_line(void)
{
    if (isatty(STDERR_FILENO)) {
        fputs("\r\033[K", stderr);
    }
}

JK_PRINTF(2, 0) static void print_line(const char *prefix, const char *format, va_list arguments)
{
    jk_error line;
    jk_message_format(line.message, sizeof line.message, format, arguments);
    if (captured_notes) {
        jk_string_list_add(captured_notes, line.message);
        return;
    }
    flockfile(stderr);
    clear_line();
    fprintf(stderr, "%s%s\n", prefix, line.message);
    funlockfile(stderr);
}

void jk_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

void jk_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("warning: ", format, arguments);
    va_end(arguments);
}

jk_progress jk_progress_start(const char *label, uint64_t total)
{
    uint64_t now = jk_clock_ms();
    return (jk_progress){.label = label, .total = total, .started_ms = now, .shown_ms = now};
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void jk_progress_update(jk_progress *progress, uint64_t done)
{
    uint64_t now = jk_clock_ms(), since_shown = now - progress->shown_ms;
    if (since_shown < TERMINAL_PERIOD_MS || captured_notes) {
        return;
    }
    bool terminal = isatty(STDERR_FILENO);
    if (!terminal && since_shown < LOG_PERIOD_MS) {
        return;
    }
    progress->shown_ms = now;

    double share = done < progress->total ? (double)done / (double)progress->total : 1;
    char bar[BAR_CELLS + 1] = {0};
    for (int i = 0; i < BAR_CELLS; i++) {
        bar[i] = i < (int)(share * (double)BAR_CELLS) ? '#' : '-';
    }
    char line[256];
    snprintf(line, sizeof line, "%s [%s] %3.0f%% %.0f s  %s", progress->label, bar, 100 * share,
             (double)(now - progress->started_ms) / 1000, progress->detail);
    if (terminal) {
        fprintf(stderr, "\r%.*s\033[K", terminal_columns() - 1, line);
    } else {
        fprintf(stderr, "%s\n", line);
    }
}

void jk_progress_end(jk_progress *progress)
{
    if (progress->shown_ms != progress->started_ms) {
        clear_line();
    }
}
