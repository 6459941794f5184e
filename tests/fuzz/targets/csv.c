/* Tables of distances, as frames. */
#include "fuzz.h"

static bool run(uint8_t *data, size_t size)
{
    return fuzz_decode_frames(data, size);
}

const fuzz_target fuzz_target_csv = {run, NULL, 4000};
