/* A web server for one page, on loopback alone.
 *
 * Any site that the user visits can make their browser call us. So a request reaches the handler
 * only if its Host is loopback (against DNS rebinding), no other site sent it, and, if it changes
 * anything, it is JSON, which a browser will not send across sites unasked. */
#ifndef JK_STUDIO_HTTP_H
#define JK_STUDIO_HTTP_H

#include "base/bytes.h"
#include "base/json.h"

#define JK_HTTP_MAX_BODY_BYTES 262144

typedef struct {
    const char *path;
    const json_t *body; /* an object for a POST; NULL for a GET */
    struct MHD_Connection *connection;
} jk_request;

typedef struct {
    unsigned status;
    const char *media_type;
    jk_bytes body;
} jk_response;

/* Each connection calls it on a thread of its own, so it may wait. */
typedef jk_response jk_http_handler(void *context, const jk_request *request);

typedef struct jk_http jk_http;

/* Port 0 takes any that is free. */
jk_http *jk_http_start(uint16_t port, jk_http_handler *handler, void *context, jk_error *error);
uint16_t jk_http_port(const jk_http *http);

/* Waits for the handlers under way. Accepts NULL. */
void jk_http_stop(jk_http *http);

/* A parameter of the query; NULL if it is missing or empty. */
const char *jk_request_text(const jk_request *request, const char *name);

/* The same as a whole number; 0 if it is none. */
uint64_t jk_request_number(const jk_request *request, const char *name);

/* Takes over `value`. */
jk_response jk_response_json(json_t *value);

/* {"error": message} */
jk_response jk_response_error(unsigned status, const char *message);

#endif
