#include "janken/tensor_pack.h"

#include <stddef.h>

#include "janken/endian.h"

void jk_tensor_pack_encode(uint8_t header[JK_PACK_HEADER_BYTES], const jk_tensor_pack *pack)
{
    jk_store_u32(header, pack->count);
    jk_store_u32(header + 4, pack->height);
    jk_store_u32(header + 8, pack->width);
    jk_store_u32(header + 12, pack->channels);
}

jk_status jk_tensor_pack_decode(jk_tensor_pack *pack, const uint8_t header[JK_PACK_HEADER_BYTES],
                                uint32_t pack_bytes)
{
    if (pack_bytes <= JK_PACK_HEADER_BYTES) {
        return JK_ERR_MALFORMED;
    }
    /* Dividing the size by the dimensions cannot overflow, as multiplying them could. */
    uint32_t dimensions[4], rest = pack_bytes - JK_PACK_HEADER_BYTES;
    for (size_t i = 0; i < 4; i++) {
        dimensions[i] = jk_load_u32(header + 4 * i);
        if (dimensions[i] == 0 || rest % dimensions[i] != 0) {
            return JK_ERR_MALFORMED;
        }
        rest /= dimensions[i];
    }
    *pack = (jk_tensor_pack){dimensions[0], dimensions[1], dimensions[2], dimensions[3], rest};
    return rest == 1 || rest == 4 ? JK_OK : JK_ERR_MALFORMED;
}

uint32_t jk_tensor_pack_cases(const jk_tensor_pack *pack, uint32_t case_bytes)
{
    const uint32_t dimensions[] = {pack->count, pack->height, pack->width};
    uint32_t rest = pack->count * pack->height * pack->width * pack->channels * pack->element_bytes;
    for (size_t i = 0; i < 3; i++) {
        rest /= dimensions[i];
        if (rest == case_bytes || dimensions[i] > 1) {
            return rest == case_bytes ? dimensions[i] : 0;
        }
    }
    return 0;
}
