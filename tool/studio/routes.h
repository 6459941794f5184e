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

/* {"options": those of `janken import`, by name} gives an `ImportReport` on the query's "batch". */
jk_route jk_route_import;

/* tune_route.c. {"on": "postures", "motions", "gates" or "streams", "decision": changes} gives a
 * `Trial`. Streams also take "shows_nothing", the lists "map" and "ignore", and the query's "batch"
 * and "rate". */
jk_route jk_route_tune;

/* history_routes.c. A run is given by its whole id. */
jk_route jk_route_runs;     /* a list of `Run`, oldest first */
jk_route jk_route_name_run; /* {"id", "name"}; an empty name takes the name away */
jk_route jk_route_compare;  /* the query's "a" and "b" give a `Comparison` */
bool jk_api_check_run(const jk_api *api, const char *id, jk_error *error);

/* release_routes.c */
jk_route jk_route_releases; /* `Releases` */
jk_route jk_route_download; /* the query's "kind", as in downloads.h; or "package" and "version" */

#endif
