#include "studio/http.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 64,
    IDLE_SECONDS = 120
};

struct jk_http {
    struct MHD_Daemon *daemon;
    uint16_t port;
    jk_http_handler *handler;
    void *context;
};

const char *jk_request_text(const jk_request *request, const char *name)
{
    const char *text =
        MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return text && *text ? text : NULL;
}

uint64_t jk_request_number(const jk_request *request, const char *name)
{
    const char *text = jk_request_text(request, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

jk_response jk_response_json(json_t *value)
{
    jk_response response = {.status = MHD_HTTP_OK, .media_type = "application/json"};
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(6));
    jk_bytes_printf(&response.body, "%s", text ? text : "null");
    free(text);
    json_decref(value);
    return response;
}

jk_response jk_response_error(unsigned status, const char *message)
{
    jk_response response = jk_response_json(json_pack("{so}", "error", jk_json_string(message)));
    response.status = status;
    return response;
}

/* Guards ------------------------------------------------------------------------------------ */

static const char *header(struct MHD_Connection *connection, const char *name, const char *fallback)
{
    const char *value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : fallback;
}

/* Any port will do, since an SSH tunnel may change it. */
static bool is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < JK_COUNT(names); i++) {
        if (jk_text_starts(host, names[i])) {
            const char *port = host + strlen(names[i]);
            return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    }
    return false;
}

/* A link from elsewhere may open the page itself, and nothing else. */
static bool is_from_our_page(struct MHD_Connection *connection, const char *path)
{
    const char *host = header(connection, "Host", ""), *origin = header(connection, "Origin", NULL);
    const char *site = header(connection, "Sec-Fetch-Site", "none");
    return is_loopback(host) &&
           (!origin ||
            (jk_text_starts(origin, "http://") && strcmp(origin + strlen("http://"), host) == 0)) &&
           (strcmp(site, "none") == 0 || strcmp(site, "same-origin") == 0 ||
            strcmp(path, "/") == 0);
}

/* Has the status 0 if there is nothing against the request. */
static jk_response judge_headers(struct MHD_Connection *connection, const char *path,
                                 const char *method)
{
    if (!is_from_our_page(connection, path)) {
        return jk_response_error(MHD_HTTP_FORBIDDEN, "The studio answers its own page alone. Open "
                                                     "the address that it printed.");
    }
    bool is_post = strcmp(method, "POST") == 0;
    if (!is_post && strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        return jk_response_error(MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET or POST.");
    }
    if (is_post && !jk_text_starts(header(connection, "Content-Type", ""), "application/json")) {
        return jk_response_error(MHD_HTTP_UNSUPPORTED_MEDIA_TYPE, "Send application/json.");
    }
    if (strtoull(header(connection, "Content-Length", "0"), NULL, 10) > JK_HTTP_MAX_BODY_BYTES) {
        return jk_response_error(MHD_HTTP_CONTENT_TOO_LARGE, "A request is at most 256 KiB.");
    }
    return (jk_response){0};
}

/* Requests ---------------------------------------------------------------------------------- */

static enum MHD_Result send_response(struct MHD_Connection *connection, jk_response response)
{
    static const char *const headers[][2] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", "no-store"},
    };
    struct MHD_Response *message = MHD_create_response_from_buffer(
        response.body.size, response.body.data, MHD_RESPMEM_MUST_COPY);
    jk_bytes_free(&response.body);
    if (!message) {
        return MHD_NO;
    }
    MHD_add_response_header(message, "Content-Type", response.media_type);
    for (size_t i = 0; i < JK_COUNT(headers); i++) {
        MHD_add_response_header(message, headers[i][0], headers[i][1]);
    }
    enum MHD_Result result = MHD_queue_response(connection, response.status, message);
    MHD_destroy_response(message);
    return result;
}

static jk_response handle_post(const jk_http *http, jk_request request, const jk_bytes *upload)
{
    json_t *body = json_loadb(jk_bytes_text(upload), upload->size, 0, NULL);
    request.body = body;
    jk_response response = json_is_object(body)
                               ? http->handler(http->context, &request)
                               : jk_response_error(MHD_HTTP_BAD_REQUEST, "Send a JSON object.");
    json_decref(body);
    return response;
}

/* Called when the headers are in, then for each piece of the body, and then once more. */
static enum MHD_Result receive(void *server, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **state)
{
    (void)version;
    const jk_http *http = server;
    jk_bytes *upload = *state;
    if (!upload) {
        *state = jk_alloc(1, sizeof *upload);
        jk_response refusal = judge_headers(connection, path, method);
        return refusal.status ? send_response(connection, refusal) : MHD_YES;
    }
    if (*piece_size > 0) {
        jk_bytes_append(upload, piece, *piece_size);
        *piece_size = 0;
        return upload->size <= JK_HTTP_MAX_BODY_BYTES ? MHD_YES : MHD_NO;
    }
    jk_request request = {.path = path, .connection = connection};
    return send_response(connection, strcmp(method, "POST") == 0
                                         ? handle_post(http, request, upload)
                                         : http->handler(http->context, &request));
}

static void forget(void *server, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode reason)
{
    (void)server, (void)connection, (void)reason;
    if (*state) {
        jk_bytes_free(*state);
        free(*state);
    }
}

/* Returns a socket and sets `*port` to its own, or returns -1 with errno set. */
static int listen_on_loopback(uint16_t *port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
    if (listener >= 0 && (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
                          bind(listener, (struct sockaddr *)&address, size) != 0 ||
                          listen(listener, MOST_CONNECTIONS) != 0 ||
                          getsockname(listener, (struct sockaddr *)&address, &size) != 0)) {
        int reason = errno;
        close(listener);
        errno = reason;
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

jk_http *jk_http_start(uint16_t port, jk_http_handler *handler, void *context, jk_error *error)
{
    int listener = listen_on_loopback(&port);
    jk_http *http = jk_copy(&(jk_http){NULL, port, handler, context}, sizeof *http);
    if (listener >= 0) {
        http->daemon = MHD_start_daemon(
            MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL,
            NULL, receive, http, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED,
            forget, NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    }
    if (!http->daemon) {
        jk_error_set(error, false, "cannot listen on port %u: %s. Choose another with --listen.",
                     port, strerror(errno));
        free(http);
        return NULL;
    }
    return http;
}

uint16_t jk_http_port(const jk_http *http)
{
    return http->port;
}

void jk_http_stop(jk_http *http)
{
    if (http) {
        MHD_stop_daemon(http->daemon);
        free(http);
    }
}
