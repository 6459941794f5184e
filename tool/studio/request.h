/* An HTTP request, the checks that it must pass, and its response.
 *
 * Other users of this machine can reach a loopback port, and any site that the user visits can make
 * their browser call it. So a request reaches the handler only if its path starts with the secret,
 * its Host is loopback (against DNS rebinding) and no other site sent it. A request that changes
 * anything must also be JSON or, under JK_UPLOAD_PATH, application/octet-stream. A browser sends
 * neither across sites without asking first.
 *
 * The secret is in the path, and not in a cookie, because browsers send a host's cookies to all of
 * its ports. */
#ifndef JK_STUDIO_REQUEST_H
#define JK_STUDIO_REQUEST_H

#include "base/bytes.h"
#include "base/json.h"

/* A POST to a path that starts with this has a file's contents as its body. */
#define JK_UPLOAD_PATH "/api/upload/"

typedef struct {
    const char *method, *path;
    const char *host, *origin, *fetch_site, *content_type, *content_length; /* NULL if not sent */
    const json_t *query; /* a string for each parameter, which need not be UTF-8 */

    /* For the handler. A POST has one of these two, and any other request neither. */
    const json_t *body; /* an object */
    const jk_bytes *file;
} jk_request;

typedef struct {
    unsigned status;
    const char *media_type;
    jk_bytes body;
} jk_response;

typedef jk_response jk_request_handler(void *context, const jk_request *request);

/* Checks the path and the headers, and returns the refusal. If there is none, the status is 0 and
 * "/SECRET" has been taken off the front of the path. */
jk_response jk_request_admit(jk_request *request, const char *secret);

/* The most that the body of a request that was admitted may hold. */
size_t jk_request_limit_bytes(const jk_request *request);

/* Parses the body of a request that was admitted, and calls the handler. */
jk_response jk_request_handle(jk_request request, const jk_bytes *upload,
                              jk_request_handler *handler, void *context);

/* A parameter of the query; NULL if it is missing or empty. */
const char *jk_request_text(const jk_request *request, const char *name);

/* The same as a whole number; 0 if it is none. */
uint64_t jk_request_number(const jk_request *request, const char *name);

/* Whether the parameter has this value. */
bool jk_request_has(const jk_request *request, const char *name, const char *value);

/* The query's "version"; 0 if it has none that a package could have. */
uint32_t jk_request_version(const jk_request *request);

/* The query's "rate" of a recording; 0 if it has none. */
bool jk_request_rate(double *rate_hz, const jk_request *request, jk_error *error);

/* Appends the texts that the body lists under `key`, which may be missing. */
bool jk_request_list(jk_string_list *texts, const jk_request *request, const char *key,
                     jk_error *error);

/* Takes over `value`. */
jk_response jk_response_json(json_t *value);

/* {"error": message} */
jk_response jk_response_error(unsigned status, const char *message);

/* The same for work that failed, with a status that says whether the request was at fault. */
jk_response jk_response_failure(const jk_error *error);

/* {} if `ok`, and otherwise the failure. */
jk_response jk_response_outcome(bool ok, const jk_error *error);

#endif
