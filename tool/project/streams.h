/* Recordings, played through a project's model in the order in which they were made. */
#ifndef JK_PROJECT_STREAMS_H
#define JK_PROJECT_STREAMS_H

#include "data/import/sequence.h"
#include "data/split/clips.h"
#include "learn/eval/event_score.h"
#include "project/project.h"

#define JK_STREAM_MIN_RATE_HZ 1
#define JK_STREAM_MAX_RATE_HZ 250

/* Everything is borrowed. */
typedef struct {
    const jk_project *project;
    const jk_model_file *model; /* for the project's sensor */
    jk_source_options source;
    double rate_hz;                /* 0 for a file's own times, or else decision.rate_hz */
    const jk_string_list *ignored; /* patterns of labels whose spans are not scored; or NULL */
} jk_stream_job;

/* Plays a file or folder from a fresh start. On success, close the replay. */
bool jk_stream_play(jk_replay *replay, const jk_stream_job *job, const char *path, jk_error *error);

/* Whether `path` is a session that lists clips, or that session's folder of them. */
bool jk_streams_are_stored_clips(const char *path);

/* Plays a clip from a fresh start, at its own times. Close the replay. */
void jk_stream_play_clip(jk_replay *replay, const jk_stream_job *job, const jk_clip *clip);

/* Sets `found` if one of `paths` is, or holds, a recording with NAME.events.csv beside it. */
bool jk_streams_are_labelled(bool *found, const jk_string_list *paths, jk_error *error);

/* Scores the events of such recordings; or, with the label "none", of recordings with no gesture.
 * Returns new rows, as jk_event_score_report writes them, or NULL. */
json_t *jk_streams_score(const jk_stream_job *job, const jk_string_list *paths, jk_error *error);

/* The same for clips, as `import --clips` reads them. Those that were trained on are left out. */
json_t *jk_streams_score_clips(const jk_stream_job *job, const jk_string_list *paths,
                               jk_error *error);

/* The steps of those two, for a caller that plays each recording to more than one model -------- */

/* Appends the recordings that `paths` stand for. `label` is the job's. */
bool jk_streams_find(jk_string_list *recordings, const jk_string_list *paths, const char *label,
                     jk_error *error);

/* Free the sequence, or the clips, in any case. */
bool jk_stream_read(jk_sequence *sequence, const jk_stream_job *job, const char *path,
                    jk_error *error);
bool jk_streams_read_clips(jk_clips *clips, const jk_stream_job *job, const jk_string_list *paths,
                           jk_error *error);

typedef struct {
    const jk_stream_job *job;
    jk_string_list names;   /* the model's, as the recordings have them */
    jk_string_list unknown; /* labels that were met, and are neither those nor ignored */
    jk_event_score postures, motions;
} jk_stream_scores;

jk_stream_scores jk_stream_scores_start(const jk_stream_job *job, jk_class_set left_out);

/* Whether the recordings lie in several folders. Each folder then counts as one person, as it does
 * for `import`. Otherwise each recording does. */
bool jk_streams_are_grouped(const jk_string_list *recordings);

/* Plays the sequence, which was read from the recording at that place. The place is its
 * observations' source, and their person is the place of that person's first recording. */
bool jk_stream_scores_add(jk_stream_scores *it, const jk_sequence *sequence,
                          const jk_string_list *recordings, uint32_t place, jk_error *error);
void jk_stream_scores_free(jk_stream_scores *it);

#endif
