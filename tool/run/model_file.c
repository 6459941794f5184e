#include "run/model_file.h"

#include <string.h>

#include "base/file.h"
#include "compile/compile.h"
#include "graph/tflite.h"

bool jk_jkm_recognize(const uint8_t *data, size_t size)
{
    return size >= 4 && memcmp(data, JK_MODEL_MAGIC, 4) == 0;
}

bool jk_model_file_parse(jk_model_file *file, const uint8_t *data, size_t size, const char *name,
                         jk_error *error)
{
    *file = (jk_model_file){0};
    if (jk_jkm_recognize(data, size)) {
        jk_bytes_append(&file->jkm, data, size);
    } else if (!jk_compile(&file->jkm, data, size, name, NULL, error)) {
        return false;
    }
    jk_status status = jk_model_open(&file->model, file->jkm.data, file->jkm.size);
    if (status != JK_OK) {
        jk_model_file_free(file);
        bool is_foreign = status == JK_ERR_VERSION || status == JK_ERR_UNSUPPORTED;
        return jk_fail(error, "%s: %s (%s). Compile it again from its .tflite.", name,
                       is_foreign ? "was compiled by another release" : "is damaged",
                       jk_status_text(status));
    }
    return true;
}

bool jk_model_file_read(jk_model_file *file, const char *path, jk_error *error)
{
    jk_bytes contents;
    *file = (jk_model_file){0};
    bool ok = jk_file_read(&contents, path, JK_TFLITE_MAX_BYTES, error) &&
              jk_model_file_parse(file, contents.data, contents.size, path, error);
    jk_bytes_free(&contents);
    return ok;
}

void jk_model_file_free(jk_model_file *file)
{
    jk_bytes_free(&file->jkm);
    *file = (jk_model_file){0};
}
