#include "studio/assets.h"

#include <string.h>

#include "base/text.h"

const char *jk_asset_text(const char *name)
{
    const jk_asset *asset = jk_assets;
    while (asset->name && strcmp(asset->name, name) != 0) {
        asset++;
    }
    return asset->text;
}

const char *jk_asset_media_type(const char *name)
{
    return jk_text_ends(name, ".js")    ? "text/javascript; charset=utf-8"
           : jk_text_ends(name, ".css") ? "text/css; charset=utf-8"
           : jk_text_ends(name, ".svg") ? "image/svg+xml"
                                        : "text/html; charset=utf-8";
}
