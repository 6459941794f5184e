#include "device/link/board_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "janken/flash.h"

#define USED_BYTES ((off_t)(JK_SHARED_OFFSET + sizeof(jk_shared_memory)))
#define USUAL_BYTES ((off_t)32 << 20) /* the flash, and the shared memory's window */
#define DDR_BYTES ((off_t)2 << 30)
#define LOCK_TIMEOUT_MS 1000

_Static_assert(USED_BYTES <= USUAL_BYTES, "the shared memory must fit the file");

static jk_shared_memory *map_shared(int descriptor, off_t offset)
{
    void *shared = mmap(NULL, sizeof(jk_shared_memory), PROT_READ | PROT_WRITE, MAP_SHARED,
                        descriptor, offset);
    return shared == MAP_FAILED ? NULL : shared;
}

/* Truncating the file instead would cause a bus error in any other command that has mapped it. */
static void clear_shared(int descriptor)
{
    fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, JK_SHARED_OFFSET,
              sizeof(jk_shared_memory));
}

static bool fail_to_create(const jk_board_file *file, jk_error *error)
{
    return jk_fail_errno(error, "create", file->has_name ? file->path.text : "the board's memory");
}

/* On SMB a lock keeps every other descriptor from the bytes that it covers. So it covers one byte,
 * beyond the end of any file here. */
static struct flock lock_range(short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = DDR_BYTES, .l_len = 1};
}

bool jk_lock_within(int descriptor, uint32_t timeout_ms)
{
    uint64_t deadline_ms = jk_clock_ms() + timeout_ms;
    struct flock range = lock_range(F_WRLCK);
    while (fcntl(descriptor, F_OFD_SETLK, &range) != 0) {
        if (errno != EWOULDBLOCK || jk_clock_ms() >= deadline_ms) {
            return false;
        }
        jk_clock_sleep_ms(1);
    }
    return true;
}

void jk_unlock(int descriptor)
{
    struct flock range = lock_range(F_UNLCK);
    fcntl(descriptor, F_OFD_SETLK, &range);
}

bool jk_is_locked(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    struct flock range = lock_range(F_RDLCK);
    bool is_locked = fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
    close(file);
    return is_locked;
}

/* The board inherits the lock, and one whose tool was killed takes a moment to die. */
static bool lock(const jk_board_file *file, jk_error *error)
{
    return jk_lock_within(file->descriptor, LOCK_TIMEOUT_MS) ||
           (errno == EWOULDBLOCK ? jk_fail(error,
                                           "%s: another emulated board is using it. Stop that one "
                                           "first, or press Disconnect in the studio.",
                                           file->path.text)
                                 : jk_fail_errno(error, "lock", file->path.text));
}

static bool open_named(jk_board_file *file, const char *path, jk_error *error)
{
    file->path = jk_path_join(".", path);
    if (!jk_folder_make(jk_path_parent(path).text, error)) {
        return false;
    }
    struct stat facts;
    file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0) {
        return jk_fail_errno(error, "open", path);
    }
    off_t size = facts.st_size;
    if (!S_ISREG(facts.st_mode) || (size != 0 && size != USUAL_BYTES && size != DDR_BYTES)) {
        return jk_fail(error,
                       "%s: is not an emulated board's flash, so it was left alone. Name a file "
                       "that does not exist yet.",
                       path);
    }
    return lock(file, error) && (size != 0 || ftruncate(file->descriptor, USUAL_BYTES) == 0 ||
                                 fail_to_create(file, error));
}

bool jk_board_file_open(jk_board_file *file, const char *path, jk_error *error)
{
    file->has_name = path != NULL;
    if (path) {
        return open_named(file, path, error);
    }
    file->descriptor = memfd_create("janken-board", MFD_CLOEXEC);
    snprintf(file->path.text, sizeof file->path.text, "/proc/self/fd/%d", file->descriptor);
    return (file->descriptor >= 0 && ftruncate(file->descriptor, USUAL_BYTES) == 0) ||
           fail_to_create(file, error);
}

/* A chip is made with its id. A file gets one at its first use, just past the flash's layout. */
static bool set_board_id(const jk_board_file *file)
{
    static const uint32_t none[JK_BOARD_ID_WORDS];
    uint32_t *id = file->shared->board_id;
    ssize_t size = sizeof none;
    off_t offset = jk_standard_layout.end;
    if (pread(file->descriptor, id, sizeof none, offset) != size) {
        return false;
    }
    return memcmp(id, none, sizeof none) != 0 ||
           (getrandom(id, sizeof none, 0) == size &&
            pwrite(file->descriptor, id, sizeof none, offset) == size);
}

bool jk_board_file_map(jk_board_file *file, jk_error *error)
{
    clear_shared(file->descriptor);
    /* A full disk must fail now, and not as a bus error in the middle of an update. */
    errno = file->has_name ? posix_fallocate(file->descriptor, 0, USED_BYTES) : 0;
    off_t offset = file->lacks_flash ? 0 : (off_t)JK_SHARED_OFFSET;
    file->shared = errno == 0 ? map_shared(file->descriptor, offset) : NULL;
    return (file->shared && set_board_id(file)) || fail_to_create(file, error);
}

bool jk_board_file_lengthen(const jk_board_file *file, jk_error *error)
{
    return ftruncate(file->descriptor, DDR_BYTES) == 0 ||
           jk_fail(error,
                   "%s: cannot grow to the sparse 2 GiB that QEMU needs as it starts. Use `janken "
                   "emu --flash FILE` on another file system, or `--port host`.",
                   file->has_name ? file->path.text : "the board's memory");
}

bool jk_board_file_is_large(const jk_board_file *file)
{
    return !file->has_name && !file->lacks_flash;
}

void jk_board_file_shorten(const jk_board_file *file)
{
    if (!jk_board_file_is_large(file) && ftruncate(file->descriptor, USUAL_BYTES) != 0) {
        return; /* a long file works as well */
    }
}

jk_shared_memory *jk_board_file_join(const char *path)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    jk_shared_memory *shared = map_shared(descriptor, JK_SHARED_OFFSET);
    close(descriptor);
    return shared;
}

void jk_board_file_close(jk_board_file *file)
{
    if (file->shared) {
        munmap(file->shared, sizeof(jk_shared_memory));
    }
    if (file->shared && file->descriptor >= 0) {
        clear_shared(file->descriptor);
        jk_board_file_shorten(file);
    }
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    *file = (jk_board_file){.descriptor = -1};
}
