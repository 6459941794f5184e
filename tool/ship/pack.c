#include "ship/pack.h"

#include <stdio.h>

#define PACK_RANK 4

static bool check_elements(const jk_array *array, const char *name, jk_error *error)
{
    jk_dtype dtype = array->dtype;
    if (dtype != JK_DTYPE_INT8 && dtype != JK_DTYPE_UINT8 && dtype != JK_DTYPE_FLOAT32) {
        return jk_fail(error,
                       "%s: holds %s, but a model's input is int8, uint8 or float32. Save it in "
                       "the type that `janken inspect` shows for the model.",
                       name, jk_dtype_name(dtype));
    }
    return (array->rank > 0 && jk_array_count(array) > 0) ||
           jk_fail(error, "%s: has the shape %s, so it holds no case. Save at least one.", name,
                   jk_array_shape_text(array).text);
}

/* A case's missing leading dimensions are 1, and surplus ones are folded into its height. */
static jk_tensor_pack shape_of(const jk_array *array)
{
    uint32_t shape[PACK_RANK] = {1, 1, 1, 1};
    size_t first = array->rank > 1, place = PACK_RANK - 1;
    for (size_t axis = array->rank; axis-- > first; place -= place > 1) {
        shape[place] *= (uint32_t)array->shape[axis];
    }
    shape[0] = first ? (uint32_t)array->shape[0] : 1;
    return (jk_tensor_pack){shape[0], shape[1], shape[2], shape[3],
                            (uint32_t)jk_dtype_bytes(array->dtype)};
}

bool jk_pack_encode(jk_bytes *bytes, const jk_array *array, const char *name, jk_error *error)
{
    *bytes = (jk_bytes){0};
    if (!check_elements(array, name, error)) {
        return false;
    }
    jk_tensor_pack pack = shape_of(array);
    jk_tensor_pack_encode(jk_bytes_extend(bytes, JK_PACK_HEADER_BYTES), &pack);
    jk_bytes_append(bytes, array->data, jk_array_count(array) * pack.element_bytes);
    return true;
}

bool jk_pack_parse(jk_tensor_pack *pack, const uint8_t *bytes, size_t size, const char *name,
                   jk_error *error)
{
    return (size <= UINT32_MAX && jk_tensor_pack_decode(pack, bytes, (uint32_t)size) == JK_OK) ||
           jk_fail(error,
                   "%s: is not a tensor pack: its size does not match the four dimensions that it "
                   "should start with. `janken pack` makes one.",
                   name);
}

void jk_pack_describe(json_t *facts, const jk_tensor_pack *pack)
{
    jk_json_set_int(facts, "cases", pack->count);
    json_object_set_new(facts, "shape",
                        json_pack("[IIII]", (json_int_t)pack->count, (json_int_t)pack->height,
                                  (json_int_t)pack->width, (json_int_t)pack->channels));
    jk_json_set_int(facts, "element_bytes", pack->element_bytes);
}

jk_phrase jk_pack_text(const jk_tensor_pack *pack)
{
    jk_phrase text;
    snprintf(text.text, sizeof text.text, "%u case%s of %ux%ux%u %u-byte elements", pack->count,
             pack->count == 1 ? "" : "s", pack->height, pack->width, pack->channels,
             pack->element_bytes);
    return text;
}
