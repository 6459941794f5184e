#include "link/emulator.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json.h"
#include "janken/vl53l9.h"
#include "link/launch.h"
#include "link/serial.h"

#define LAST_WORDS_BYTES 3000
#define NOTE_LIMIT_BYTES 65536
#define LOCK_PATIENCE_MS 1000

struct jk_emulator {
    jk_path port, interrupt_line;
    jk_shared_memory *shared;

    /* For a board that was started here. */
    bool owned;
    jk_process process;
    jk_pty link, interrupt;
    int memory, log;
    jk_path flash_path, note_path;
    int note; /* locked for as long as the board runs */
};

static jk_path home_file(const char *home, jk_emulator_kind kind, const char *extension)
{
    jk_phrase name;
    snprintf(name.text, sizeof name.text, "%s.%s", kind == JK_EMULATOR_HOST ? "host" : "an547",
             extension);
    return jk_path_join(home, name.text);
}

static jk_shared_memory *map_shared(int file)
{
    void *shared = mmap(NULL, sizeof(jk_shared_memory), PROT_READ | PROT_WRITE, MAP_SHARED, file,
                        JK_SHARED_OFFSET);
    return shared == MAP_FAILED ? NULL : shared;
}

static void give_back_shared(int file)
{
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, JK_SHARED_OFFSET,
              sizeof(jk_shared_memory));
}

/* The board inherits the lock, and one whose tool was killed takes a moment to die. */
static bool lock_flash(int file)
{
    uint64_t deadline_ms = jk_clock_ms() + LOCK_PATIENCE_MS;
    while (flock(file, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || jk_clock_ms() > deadline_ms) {
            return false;
        }
        jk_clock_sleep_ms(10);
    }
    return true;
}

static bool open_flash(jk_emulator *emulator, const char *path, jk_error *error)
{
    if (!jk_folder_make(jk_path_parent(path).text, error)) {
        return false;
    }
    struct stat facts;
    emulator->memory = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (emulator->memory < 0 || fstat(emulator->memory, &facts) != 0 ||
        !realpath(path, emulator->flash_path.text)) {
        return jk_fail_errno(error, "open", path);
    }
    if (!S_ISREG(facts.st_mode) || (facts.st_size != 0 && facts.st_size != JK_BOARD_FILE_BYTES)) {
        return jk_fail(error,
                       "%s: is not an emulated board's flash, so it was left alone. Name a file "
                       "that does not exist yet.",
                       path);
    }
    return lock_flash(emulator->memory) ||
           jk_fail(error, "%s: another emulated board is using it. Stop that one first.", path);
}

/* `flash_path` is NULL for a board that forgets. */
static bool open_memory(jk_emulator *emulator, const char *flash_path, jk_error *error)
{
    if (!flash_path) {
        emulator->memory = memfd_create("janken-board", MFD_CLOEXEC);
    } else if (!open_flash(emulator, flash_path, error)) {
        return false;
    }
    if (emulator->memory >= 0 && ftruncate(emulator->memory, JK_BOARD_FILE_BYTES) == 0) {
        give_back_shared(emulator->memory);
        /* Better to hear of a full disk now than as a bus error later. */
        errno = flash_path
                    ? posix_fallocate(emulator->memory, JK_SHARED_OFFSET, sizeof(jk_shared_memory))
                    : 0;
        emulator->shared = errno == 0 ? map_shared(emulator->memory) : NULL;
    }
    return emulator->shared ||
           jk_fail_errno(error, "create", flash_path ? flash_path : "the board's memory");
}

static void set_up_shared(jk_shared_memory *shared, jk_emulator_kind kind,
                          const jk_emulator_options *options)
{
    shared->magic = JK_SHARED_MAGIC;
    shared->protocol = JK_PROBE_PROTOCOL;
    shared->sensor_width = options->sensor_width ? options->sensor_width : JK_VL53L9_WIDTH;
    shared->sensor_height = options->sensor_height ? options->sensor_height : JK_VL53L9_HEIGHT;
    jk_vl53l9 sensor;
    shared->sensor_is_vl53l9 =
        jk_vl53l9_init(&sensor, shared->sensor_width, shared->sensor_height, NULL) == JK_OK;
    shared->counts_instructions = options->count_instructions && kind == JK_EMULATOR_AN547;
    shared->has_debugger = options->gdb_address != NULL;
    shared->starts = shared->produced = shared->consumed = shared->pictures = 0;
}

/* The note says where the board is. Its lock, which ends with this process, says that it runs. */
bool jk_emulator_announce(jk_emulator *emulator, jk_error *error)
{
    const char *path = emulator->note_path.text;
    if (*path == '\0') {
        return true;
    }
    json_t *note = json_object();
    jk_json_set_text(note, "port", emulator->port.text);
    jk_json_set_text(note, "interrupt_line", emulator->interrupt_line.text);
    jk_json_set_text(note, "flash", emulator->flash_path.text);
    bool ok = jk_json_write(path, note, error);
    json_decref(note);
    if (ok) {
        emulator->note = open(path, O_RDONLY | O_CLOEXEC);
        ok = flock(emulator->note, LOCK_EX) == 0 || jk_fail_errno(error, "lock", path);
    }
    return ok;
}

static bool is_locked(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    bool locked = flock(file, LOCK_SH | LOCK_NB) != 0;
    close(file);
    return locked;
}

static bool start(jk_emulator *emulator, jk_emulator_kind kind, const jk_emulator_options *options,
                  jk_error *error)
{
    jk_path usual_flash = home_file(options->home ? options->home : ".", kind, "flash");
    const char *flash_path = options->flash_path;
    if (options->home) {
        flash_path = flash_path ? flash_path : usual_flash.text;
        emulator->note_path = home_file(options->home, kind, "json");
    }
    if (options->home && is_locked(emulator->note_path.text)) {
        return jk_fail(error, "This project's emulated board is already running. Use it with "
                              "--port, or stop it first.");
    }
    if (!open_memory(emulator, flash_path, error) || !jk_pty_open(&emulator->link, error) ||
        !jk_pty_open(&emulator->interrupt, error)) {
        return false;
    }
    emulator->port = emulator->link.path;
    emulator->interrupt_line = emulator->interrupt.path;
    emulator->log = memfd_create("janken-board-log", MFD_CLOEXEC);
    set_up_shared(emulator->shared, kind, options);
    const jk_launch launch = {
        .kind = kind,
        .options = options,
        .flash_path = flash_path,
        .memory = emulator->memory,
        .link = emulator->link.board_end,
        .interrupt = emulator->interrupt.board_end,
        .log = emulator->log,
    };
    if (!jk_launch_board(&emulator->process, &launch, error)) {
        return false;
    }
    /* With the board the only holder, its end is a hang-up to whoever is connected. */
    close(emulator->link.board_end);
    close(emulator->interrupt.board_end);
    emulator->link.board_end = emulator->interrupt.board_end = -1;
    return true;
}

jk_emulator *jk_emulator_start(jk_emulator_kind kind, const jk_emulator_options *options,
                               jk_error *error)
{
    jk_emulator *emulator = jk_alloc(1, sizeof *emulator);
    emulator->owned = true;
    emulator->memory = emulator->log = emulator->note = -1;
    emulator->link = emulator->interrupt = (jk_pty){.board_end = -1, .kept_open = -1};
    if (!start(emulator, kind, options, error)) {
        jk_error ignored;
        jk_emulator_close(emulator, &ignored);
        return NULL;
    }
    return emulator;
}

jk_emulator *jk_emulator_attach(jk_emulator_kind kind, const char *home)
{
    jk_error ignored;
    jk_path path = home_file(home, kind, "json");
    json_t *note =
        is_locked(path.text) ? jk_json_read(path.text, NOTE_LIMIT_BYTES, &ignored) : NULL;
    int flash = note ? open(jk_json_get_text(note, "flash", ""), O_RDWR | O_CLOEXEC) : -1;
    jk_emulator *emulator = NULL;
    if (flash >= 0) {
        jk_shared_memory *shared = map_shared(flash);
        close(flash);
        if (shared) {
            emulator = jk_alloc(1, sizeof *emulator);
            emulator->shared = shared;
            emulator->port = jk_path_join(".", jk_json_get_text(note, "port", ""));
            emulator->interrupt_line =
                jk_path_join(".", jk_json_get_text(note, "interrupt_line", ""));
        }
    }
    json_decref(note);
    return emulator;
}

static bool fail_with_last_words(const jk_emulator *emulator, jk_error *error)
{
    char words[LAST_WORDS_BYTES] = "";
    ssize_t size = pread(emulator->log, words, sizeof words - 1, 0);
    return jk_fail(error, "The emulated board ended with status %d.%s%s", emulator->process.status,
                   size > 0 ? " It said:\n" : "", words);
}

bool jk_emulator_check(jk_emulator *emulator, jk_error *error)
{
    return !emulator->owned || jk_process_is_running(&emulator->process) ||
           fail_with_last_words(emulator, error);
}

bool jk_emulator_close(jk_emulator *emulator, jk_error *error)
{
    if (!emulator) {
        return true;
    }
    bool ok = true;
    if (emulator->owned) {
        if (emulator->note >= 0) {
            unlink(emulator->note_path.text);
            close(emulator->note);
        }
        int status = jk_process_stop(&emulator->process);
        ok = status == 0 || status == 128 + SIGTERM || fail_with_last_words(emulator, error);
        if (emulator->shared) {
            give_back_shared(emulator->memory);
        }
        jk_pty_close(&emulator->link);
        jk_pty_close(&emulator->interrupt);
        close(emulator->memory);
        close(emulator->log);
    }
    if (emulator->shared) {
        munmap(emulator->shared, sizeof(jk_shared_memory));
    }
    free(emulator);
    return ok;
}

static uint8_t widen(unsigned value, unsigned bits)
{
    unsigned largest = (1u << bits) - 1;
    return (uint8_t)((value & largest) * 255 / largest);
}

uint32_t jk_emulator_read_screen(const jk_emulator *emulator, uint8_t rgb[JK_SCREEN_PIXELS * 3])
{
    /* Once the board has finished the other screen it starts on this one, and we start again. */
    uint32_t pictures;
    do {
        pictures = emulator->shared->pictures;
        const uint16_t *pixels = emulator->shared->screens[(pictures + 1) % 2];
        for (size_t i = 0; i < (size_t)JK_SCREEN_PIXELS; i++) {
            rgb[3 * i] = widen(pixels[i] >> 11, 5);
            rgb[3 * i + 1] = widen(pixels[i] >> 5, 6);
            rgb[3 * i + 2] = widen(pixels[i], 5);
        }
    } while (pictures != emulator->shared->pictures);
    return pictures;
}

const char *jk_emulator_port(const jk_emulator *emulator)
{
    return emulator->port.text;
}

const char *jk_emulator_interrupt_line(const jk_emulator *emulator)
{
    return emulator->interrupt_line.text;
}

jk_shared_memory *jk_emulator_memory(const jk_emulator *emulator)
{
    return emulator->shared;
}
