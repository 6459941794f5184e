/* Works out a file's class, and whose it is, from its path. Private to the module. */
#ifndef JK_DATA_IMPORT_LABELS_H
#define JK_DATA_IMPORT_LABELS_H

#include "data/import/file_search.h"
#include "data/import/source.h"

/* The words that name a class: its own name, and those that the user mapped to it. */
typedef struct {
    jk_string_list words; /* folded */
    int *classes;         /* for each word */
    int forced;           /* the class of every frame, or JK_NO_LABEL */
} jk_vocabulary;

/* Free it in any case. */
bool jk_vocabulary_make(jk_vocabulary *vocabulary, const jk_string_list *classes,
                        const jk_source_options *options, jk_error *error);
void jk_vocabulary_free(jk_vocabulary *vocabulary);

/* The class that the word names, whatever `forced` is; else JK_NO_LABEL. */
int jk_vocabulary_find(const jk_vocabulary *vocabulary, const char *word);

/* The word for the one class that `text` names among other words; else NULL. */
const char *jk_vocabulary_search(const jk_vocabulary *vocabulary, const char *text);

/* What is left of a file's name without its class, its numbers and the words that describe a
 * recording: "ana" of "ana_rock_take2.png". It is "" unless the name has a class. */
jk_short_text jk_name_beside_class(const jk_vocabulary *vocabulary, const char *path);

typedef struct {
    int label;      /* JK_NO_LABEL if the path names no class, or two */
    bool ambiguous; /* it names two, or denies one, as "not_rock" does */
    jk_path home;   /* the folder that holds the labels, which makes one session */
    int home_depth; /* if it is a person's, how far it lies below the path that was given; else 0 */
    int nesting;    /* how many folders lie between its class's and the file */
} jk_placement;

/* `has_many_frames` says that the file is a recording in itself, and not one of a folder's. */
jk_placement jk_place_file(const jk_vocabulary *vocabulary, const jk_loose_file *file,
                           bool has_many_frames);

#endif
