/* The routes that have files of their own. api.c gives them their paths, and page/types.d.ts
 * describes their replies. */
#ifndef JK_STUDIO_ROUTES_H
#define JK_STUDIO_ROUTES_H

#include "studio/api.h"

typedef jk_response jk_route(jk_api *api, const jk_request *request);

/* setup_routes.c */
jk_route jk_route_setup;    /* `Setup` */
jk_route jk_route_init;     /* {"classes", "motions", "sensor", "cpu"} makes the project */
jk_route jk_route_settings; /* saves the body, as in project/changes.h */
jk_route jk_route_posture;  /* {"pose", "keeps_direction"} gives a `PostureDraft` */

/* upload_routes.c. The query's "for" is "import" or "streams". */
jk_route jk_route_start_batch; /* gives {"batch"} */
jk_route jk_route_upload;      /* adds the file to the query's "batch", under its "name" */

/* {"batch", "options": those of `janken import`, by name} gives an `ImportReport`. */
jk_route jk_route_import;

/* {"on": "postures", "motions" or "streams", "decision": changes} gives a `Trial`. Streams also
 * take "batch" and "shows_nothing", and the query's "rate". */
jk_route jk_route_tune;

/* release_routes.c */
jk_route jk_route_releases; /* `Releases` */
jk_route jk_route_download; /* the query's "kind", as in downloads.h; or "package" and "version" */

#endif
