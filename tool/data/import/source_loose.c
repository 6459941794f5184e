/* Files that are in no session: their paths give them a class, a person and bursts. */
#include <ctype.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/names.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "data/dataset/burst_cut.h"
#include "data/dataset/person.h"
#include "data/dataset/plausibility.h"
#include "data/dataset/rows.h"
#include "data/dataset/session.h"
#include "data/import/notes.h"
#include "data/import/report.h"
#include "data/import/roles.h"
#include "data/import/source_reader.h"
#include "formats/npy.h"

typedef struct {
    jk_source_reader *reader;
    jk_loose_result *results; /* from the first file that the job reads */
} read_job;

static void decode_file(jk_source_reader *reader, jk_loose_result *result)
{
    const char *path = result->file->path;
    jk_bytes contents;
    jk_error error;
    jk_sensor sensor = reader->dataset->sensor;
    jk_reading reading = {&result->frames,     path,        &sensor, reader->options,
                          &reader->vocabulary, result->file};
    bool ok = jk_file_read(&contents, path, JK_ARRAY_MAX_BYTES, &error);
    /* Loggers write a table of their settings beside the frames. */
    bool is_table = contents.size > 0 && jk_name_fits(path, "*.[ct]sv");
    if (!ok || !jk_frames_decode(&reading, &contents, &error)) {
        bool is_unplaced =
            result->file->depth == 0 &&
            jk_place_file(&reader->vocabulary, result->file, false).label == JK_NO_LABEL;
        result->is_stray =
            !result->frames.has_numbers && (result->file->may_be_stray || is_table || is_unplaced);
        jk_frames_free(&result->frames);
        result->fault = jk_text_copy(error.message);
    } else if (reader->dataset->sensor.width == 0) {
        reader->dataset->sensor = sensor;
    }
    reader->frames_read += result->frames.count;
}

static void read_file(void *context, size_t index)
{
    const read_job *job = context;
    jk_source_reader *reader = job->reader;
    jk_loose_result *result = &job->results[index];
    const jk_loose_file *file = result->file;
    if (reader->frames_read > JK_DATASET_MAX_FRAMES) {
        return;
    }
    decode_file(reader, result);

    jk_placement place = jk_place_file(&reader->vocabulary, file, result->frames.count > 1);
    bool has_labels = result->frames.labels.count > 0;
    result->label = place.label;
    result->nesting = place.nesting;
    result->home = jk_text_copy(place.home.text);
    result->home_depth =
        has_labels && strcmp(result->home, file->folder) == 0 ? file->depth : place.home_depth;
    if (place.ambiguous && place.label == JK_NO_LABEL && !has_labels &&
        !reader->options->labels_optional && !result->fault) {
        jk_frames_free(&result->frames);
        result->fault = jk_text_format(
            "%s: its path names two classes, or denies one. Say which it is with --label CLASS.",
            file->path);
    }
}

/* In rock.csv, a column that says 1 throughout is only their number for rock, unless another file
 * of rock beside it says 2. */
static bool path_overrules(jk_source_reader *reader, const jk_loose_result *result,
                           const char *label)
{
    if (result->label == JK_NO_LABEL || jk_source_class(reader, label) != JK_NO_LABEL) {
        return false;
    }
    char *key = jk_text_format("%s %d", result->file->folder, result->label);
    bool agrees = strcmp(jk_json_get_text(reader->overruled, key, label), label) == 0;
    if (agrees) {
        json_object_set_new_nocheck(reader->overruled, key, json_string_nocheck(label));
    }
    free(key);
    return agrees;
}

/* Gives each frame the class that the file itself names, or else the one that its path does, which
 * is called `name`. Drops the frames that may not be kept. */
static void label_frames(jk_source_reader *reader, jk_loose_result *result, const char *name)
{
    jk_frames *frames = &result->frames;
    const jk_string_list *labels = &frames->labels;
    bool labels_itself = labels->count > 1 ||
                         (labels->count == 1 && !path_overrules(reader, result, labels->items[0]));
    const char *overruled = labels->count == 1 && !labels_itself ? labels->items[0] : "";
    if (!labels_itself && frames->summary.label_field) {
        frames->summary.label_field[0] = '\0';
    }
    if (isalpha((uint8_t)overruled[0])) {
        jk_warn("%s: its label \"%s\" is no class, so its path gives the class.",
                result->file->path, overruled);
    }
    bool *is_refused = jk_alloc(frames->count, sizeof *is_refused);
    for (size_t i = 0; i < frames->count; i++) {
        jk_sample *sample = &frames->samples[i];
        const char *label = !labels_itself                 ? name
                            : sample->label == JK_NO_LABEL ? ""
                                                           : labels->items[sample->label];
        sample->label = labels_itself ? jk_source_class(reader, label) : result->label;
        is_refused[i] = !jk_source_accepts(reader, sample->label, label, result->file->path);
    }
    jk_frames_drop(frames, 0, is_refused);
    free(is_refused);
    result->label = frames->count > 0 ? frames->samples[0].label : JK_NO_LABEL;
}

/* Leaves in the result only the frames that are to be kept, each with its class. */
static void judge_file(jk_source_reader *reader, jk_loose_result *result)
{
    const jk_loose_file *file = result->file;
    const char *name = jk_path_name(file->depth > 0 ? file->folder : file->path);
    if (reader->finds_classes && file->depth > 0 && result->frames.labels.count == 0) {
        result->label = jk_source_class(reader, name);
        free(result->home);
        result->home = jk_text_copy(jk_path_parent(file->folder).text);
        result->home_depth = file->depth - 1;
    }
    if (result->fault) {
        jk_string_list_add(result->is_stray ? &reader->skipped_files : &reader->faults,
                           result->fault);
    } else {
        label_frames(reader, result, name);
    }
    if (result->frames.warning) {
        jk_warn("%s", result->frames.warning);
    }
}

static bool have_same_people(const jk_loose_result *a, const jk_loose_result *b)
{
    return jk_string_list_equal(&a->frames.people, &b->frames.people) &&
           strcmp(a->person ? a->person : "", b->person ? b->person : "") == 0;
}

/* Files of one frame each, in one folder and of one class and person, are a sequence, as a stack
 * is. */
static size_t sequence_files(const jk_loose_result *results, size_t left)
{
    const jk_loose_result *next = results + 1;
    while (results->frames.count == 1 && next < results + left && next->frames.count <= 1 &&
           strcmp(next->file->folder, results->file->folder) == 0 &&
           (next->frames.count == 0 ||
            (next->label == results->label && have_same_people(results, next)))) {
        next++;
    }
    return (size_t)(next - results);
}

/* A session is named after its person. Any other folder's name could give a person away, so it is
 * used only if it is plainly not a person's. The first frame's hash tells namesakes apart. */
static json_t *find_session(json_t *sessions, const char *home, const char *person,
                            const jk_sample *first)
{
    char *key = jk_text_format("%s/%s", home, person ? person : "");
    json_t *session = json_object_get(sessions, key);
    if (!session) {
        const char *folder = jk_path_name(home);
        const char *title = person ? person : jk_folder_names_recording(folder) ? folder : "import";
        session = json_pack("{ss si}", "name", jk_name_tagged(title, first->sha256.hex).text,
                            "frames", 0);
        json_object_set_new_nocheck(sessions, key, session);
    }
    free(key);
    return session;
}

static bool is_waiting(const jk_sample *sample, const jk_sample *like)
{
    return sample->depth_mm && sample->label == like->label && sample->person == like->person;
}

/* Moves the frames with the class and person of the first into the dataset, cut into bursts.
 * `sessions` leads from a home and person to their session's name and number of frames. */
static void take_frames(jk_dataset *dataset, json_t *sessions, const jk_loose_result *result,
                        jk_sample *const *samples, size_t total)
{
    const jk_sample first = **samples;
    const jk_string_list *people = &result->frames.people;
    const char *person = people->count > 0 ? people->items[first.person] : result->person;
    person = person && person[0] ? person : NULL;
    size_t count = 0, place = 0;
    for (size_t i = 0; i < total; i++) {
        count += is_waiting(samples[i], &first);
    }
    json_t *session = find_session(sessions, result->home, person, &first);
    size_t before = (size_t)json_integer_value(json_object_get(session, "frames"));
    jk_json_set_int(session, "frames", (int64_t)(before + count));

    jk_short_text burst_id = {{0}};
    for (jk_sample *const *at = samples; place < count; at++) {
        jk_sample *sample = *at;
        if (!is_waiting(sample, &first)) {
            continue;
        }
        if (jk_run_start(place, count) == place) {
            burst_id = jk_burst_id(sample->sha256.hex, (uint64_t)count << 32 | (before + place));
        }
        place++;
        if (!sample->facts.source[0]) {
            sample->facts.frame_id = (uint32_t)(before + place);
        }
        jk_frame_mark_no_return(sample->depth_mm, jk_sensor_zones(&dataset->sensor),
                                dataset->sensor.no_return_mm);
        jk_sample_names names = {person, jk_json_get_text(session, "name", ""), burst_id.text};
        jk_dataset_adopt(dataset, sample, &names);
        *sample = (jk_sample){0};
    }
}

/* A gesture's frame without any return is a sensor's first, or room in an array that was never
 * filled. Moves the other frames to the front, and returns their number. */
static size_t drop_blanks(const jk_source_reader *reader, jk_sample **samples, size_t count)
{
    size_t kept = 0, zones = jk_sensor_zones(&reader->dataset->sensor);
    for (size_t i = 0; i < count; i++) {
        samples[kept] = samples[i];
        kept += !reader->options->leaves_out_blanks || samples[i]->facts.source[0] ||
                !jk_class_shows_hand(reader->dataset, samples[i]->label) ||
                jk_frame_measure(samples[i]->depth_mm, zones).valid > 0;
    }
    return kept;
}

/* Takes the frames of a sequence of files, or notes a fault if they do not look like depth. */
static void take_sequence(jk_source_reader *reader, json_t *sessions, jk_loose_result *results,
                          size_t files)
{
    jk_sample **samples = jk_alloc(JK_MAX(files, results->frames.count), sizeof(jk_sample *));
    size_t count = 0;
    for (const jk_loose_result *result = results; result < results + files; result++) {
        for (size_t i = 0; i < result->frames.count; i++) {
            samples[count++] = &result->frames.samples[i];
        }
    }
    char *name = jk_text_format("%s%s", results->file->path,
                                files > 1 && count > 1 ? " and the files after it" : "");
    jk_error fault;
    size_t blanks = count - drop_blanks(reader, samples, count);
    count -= blanks;
    bool ok = count > 0 || blanks == 0 ||
              jk_fail(&fault,
                      "%s: has no return in any zone, so it shows no gesture. Record it again, or "
                      "add --label none.",
                      name);
    /* Without a list of classes, the frames are only looked at or played. */
    if (!ok ||
        (!reader->finds_classes &&
         !jk_frames_judge((const jk_sample *const *)samples, count, reader->dataset,
                          results->frames.summary.mm_per_unit, reader->options, name, &fault))) {
        jk_string_list_add(&reader->faults, fault.message);
        count = 0;
    }
    if (count > 0 && reader->options->report) {
        reader->options->report->blank_frames += blanks;
    }
    for (size_t i = 0; count > 0 && reader->options->report && i < files; i++) {
        if (results[i].frames.count > 0) {
            jk_read_report_add(reader->options->report, &results[i].frames.summary);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (samples[i]->depth_mm) {
            take_frames(reader->dataset, sessions, results, samples + i, count - i);
        }
    }
    free(samples);
    free(name);
}

static bool gather_frames(jk_source_reader *reader, jk_loose_result *results, size_t count,
                          jk_error *error)
{
    for (size_t i = 0; i < count; i++) {
        judge_file(reader, &results[i]);
    }
    if (!jk_source_find_people(reader, results, count, error)) {
        return false;
    }
    json_t *sessions = json_object();
    for (size_t first = 0, files; first < count; first += files) {
        files = sequence_files(results + first, count - first);
        take_sequence(reader, sessions, results + first, files);
    }
    json_decref(sessions);
    return true;
}

/* Deflate packs a thousand frames into the size of one, so add up what the files' headers
 * promise before any of them is unpacked. A single file has limits of its own. */
static bool check_total_size(const jk_source_reader *reader, jk_error *error)
{
    const jk_found_files *found = &reader->found_files;
    size_t values = 0, zones = jk_sensor_zones(&reader->dataset->sensor);
    if (found->count < 2) {
        return true;
    }
#pragma omp parallel for schedule(dynamic) reduction(+ : values)
    for (size_t i = 0; i < found->count; i++) {
        values += jk_frames_count_values(found->files[i].path, reader->options);
    }
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    size_t memory_bytes = JK_MIN((size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
                                 address_space.rlim_cur);
    const char *folder = found->files[0].folder;
    return jk_frame_count_check(zones ? values / zones : 0, folder, error) &&
           (values * sizeof(uint16_t) < memory_bytes ||
            jk_fail(error,
                    "%s: its frames need %s MiB of memory, and the limit here is %s. Use fewer.",
                    folder, jk_commas(values * sizeof(uint16_t) / JK_MIB).text,
                    jk_commas(memory_bytes / JK_MIB).text));
}

bool jk_source_read_loose_files(jk_source_reader *reader, jk_error *error)
{
    jk_notes_attach(&reader->found_files, &reader->vocabulary,
                    jk_sensor_zones(&reader->dataset->sensor));
    size_t paired = jk_found_files_pair(&reader->found_files, &reader->dataset->classes);
    if (reader->options->report) {
        reader->options->report->other_files = paired;
    }
    if (!check_total_size(reader, error)) {
        return false;
    }
    size_t count = reader->found_files.count, left = count;
    jk_loose_result *results = jk_alloc(count, sizeof *results);
    for (size_t i = 0; i < count; i++) {
        results[i].file = &reader->found_files.files[i];
    }
    read_job job = {reader, results};
    for (; left > 0 && reader->dataset->sensor.width == 0; left--, job.results++) {
        read_file(&job, 0);
    }
    jk_for_each_in_parallel("Reading files", left, read_file, &job);
    bool ok =
        reader->frames_read > JK_DATASET_MAX_FRAMES || gather_frames(reader, results, count, error);
    for (size_t i = 0; i < count; i++) {
        jk_frames_free(&results[i].frames);
        free(results[i].fault);
        free(results[i].home);
        free(results[i].person);
    }
    free(results);
    return ok;
}
