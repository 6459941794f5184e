/* Lists of files and sidecars. Every record is an object of texts. */
#include "data/import/notes.h"
#include "fuzz.h"

static bool run(uint8_t *data, size_t size)
{
    json_t *records = jk_notes_parse(data, size), *record, *note;
    size_t i, notes = 0;
    const char *name;
    json_array_foreach (records, i, record) {
        json_object_foreach (record, name, note) {
            fuzz_require(json_is_string(note));
            notes++;
        }
    }
    json_decref(records);
    return notes > 0;
}

const fuzz_target fuzz_target_notes = {run, NULL, 3000};
