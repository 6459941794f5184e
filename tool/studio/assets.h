/* The files of page/, which the build puts into the executable. */
#ifndef JK_STUDIO_ASSETS_H
#define JK_STUDIO_ASSETS_H

typedef struct {
    const char *name, *text;
} jk_asset;

/* Ends with {0}. */
extern const jk_asset jk_assets[];

/* NULL if there is no such file. */
const char *jk_asset_text(const char *name);

const char *jk_asset_media_type(const char *name);

#endif
