#include "boards/stm32n6/link.h"

#include "app/board.h"
#include "app/sizes.h"
#include "boards/stm32n6/port.h"

#define PIPE_BYTES 4096u /* a power of two, so that the counts may wrap */
#define UNPLUGGED_POLL_MS 20

/* One thread puts, and one takes. */
typedef struct {
    _Atomic unsigned put_count, taken_count;
    uint8_t bytes[PIPE_BYTES];
} pipe;

static pipe incoming, outgoing;

static size_t pipe_level(pipe *from)
{
    return from->put_count - from->taken_count;
}

static size_t pipe_put(pipe *to, const uint8_t *data, size_t size)
{
    size = jk_smaller(size, PIPE_BYTES - pipe_level(to));
    size_t start = to->put_count;
    for (size_t i = 0; i < size; i++) {
        to->bytes[(start + i) % PIPE_BYTES] = data[i];
    }
    to->put_count += (unsigned)size;
    return size;
}

static size_t pipe_peek(pipe *from, uint8_t *data, size_t capacity)
{
    size_t size = jk_smaller(capacity, pipe_level(from)), start = from->taken_count;
    for (size_t i = 0; i < size; i++) {
        data[i] = from->bytes[(start + i) % PIPE_BYTES];
    }
    return size;
}

size_t jk_board_link_read(uint8_t *data, size_t capacity)
{
    size_t size = pipe_peek(&incoming, data, capacity);
    if (size > 0) {
        incoming.taken_count += (unsigned)size;
        jk_os_signal(JK_EVENT_ROOM_TO_RECEIVE);
    }
    return size;
}

size_t jk_board_link_write(const uint8_t *data, size_t size)
{
    size = pipe_put(&outgoing, data, size);
    jk_os_signal(JK_EVENT_DATA_TO_SEND);
    return size;
}

bool jk_board_link_is_drained(void)
{
    return pipe_level(&outgoing) == 0;
}

/* A packet is asked for only when it will fit. Until then USB holds the host back. */
void jk_n6_link_receive(void)
{
    static uint8_t packet[JK_N6_USB_PACKET_BYTES];
    size_t size;
    if (PIPE_BYTES - pipe_level(&incoming) < sizeof packet) {
        jk_os_wait(JK_EVENT_ROOM_TO_RECEIVE, JK_OS_FOREVER);
    } else if (jk_n6_usb_read(packet, &size)) {
        pipe_put(&incoming, packet, size);
        jk_board_wake(JK_TASK_LINK);
    } else {
        jk_os_sleep_ms(UNPLUGGED_POLL_MS);
    }
}

void jk_n6_link_send(void)
{
    static uint8_t transfer[PIPE_BYTES / 2];
    size_t size = pipe_peek(&outgoing, transfer, sizeof transfer);
    if (size == 0) {
        jk_os_wait(JK_EVENT_DATA_TO_SEND, JK_OS_FOREVER);
        return;
    }
    /* A host keeps a transfer to itself until a short packet ends it. */
    size -= size % JK_N6_USB_FULL_SPEED_PACKET_BYTES == 0;
    jk_n6_usb_write(transfer, size);
    outgoing.taken_count += (unsigned)size;
    jk_board_wake(JK_TASK_LINK);
}
