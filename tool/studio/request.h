/* A request once HTTP's framing is off it, the guards that it must pass, and its response.
 *
 * Any site that the user visits can make their browser call us. So a request reaches the handler
 * only if its Host is loopback (against DNS rebinding), no other site sent it, and, if it changes
 * anything, it is JSON, which a browser will not send across sites unasked. */
#ifndef JK_STUDIO_REQUEST_H
#define JK_STUDIO_REQUEST_H

#include "base/bytes.h"
#include "base/json.h"

#define JK_REQUEST_MAX_BODY_BYTES 262144

typedef struct {
    const char *method, *path;
    const char *host, *origin, *fetch_site, *content_type, *content_length; /* NULL if not sent */
    const json_t *query; /* a string for each parameter, which need not be UTF-8 */
    const json_t *body;  /* for the handler: an object for a POST, and otherwise NULL */
} jk_request;

typedef struct {
    unsigned status;
    const char *media_type;
    jk_bytes body;
} jk_response;

typedef jk_response jk_request_handler(void *context, const jk_request *request);

/* Needs only the headers. The status is 0 if there is nothing against the request. */
jk_response jk_request_refusal(const jk_request *request);

/* Parses the body of a request that was not refused, and calls the handler. */
jk_response jk_request_handle(jk_request request, const jk_bytes *upload,
                              jk_request_handler *handler, void *context);

/* A parameter of the query; NULL if it is missing or empty. */
const char *jk_request_text(const jk_request *request, const char *name);

/* The same as a whole number; 0 if it is none. */
uint64_t jk_request_number(const jk_request *request, const char *name);

/* Takes over `value`. */
jk_response jk_response_json(json_t *value);

/* {"error": message} */
jk_response jk_response_error(unsigned status, const char *message);

#endif
