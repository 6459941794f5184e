#include "studio/request.h"

#include <microhttpd.h>
#include <openssl/crypto.h>
#include <string.h>
#include <strings.h>

#include "project/streams.h"

enum {
    MAX_JSON_BYTES = 256 << 10,
    MAX_FILE_BYTES = 64 << 20,
};

const char *jk_request_text(const jk_request *request, const char *name)
{
    const char *text = jk_json_get_text(request->query, name, "");
    return *text ? text : NULL;
}

uint64_t jk_request_number(const jk_request *request, const char *name)
{
    const char *text = jk_request_text(request, name);
    return text ? strtoull(text, NULL, 10) : 0;
}

bool jk_request_has(const jk_request *request, const char *name, const char *value)
{
    return jk_json_has_text(request->query, name, value);
}

uint32_t jk_request_version(const jk_request *request)
{
    const char *text = jk_json_get_text(request->query, "version", "");
    const uint64_t version = jk_request_number(request, "version");
    return version <= UINT32_MAX && !text[strspn(text, "0123456789")] ? (uint32_t)version : 0;
}

bool jk_request_rate(double *rate_hz, const jk_request *request, jk_error *error)
{
    const char *text = jk_request_text(request, "rate");
    char *end = NULL;
    *rate_hz = text ? strtod(text, &end) : 0;
    return !text ||
           (!*end && *rate_hz >= JK_STREAM_MIN_RATE_HZ && *rate_hz <= JK_STREAM_MAX_RATE_HZ) ||
           jk_fail_usage(error, "The rate must be from %d to %d Hz.", JK_STREAM_MIN_RATE_HZ,
                         JK_STREAM_MAX_RATE_HZ);
}

bool jk_request_list(jk_string_list *texts, const jk_request *request, const char *key,
                     jk_error *error)
{
    const json_t *list = json_object_get(request->body, key);
    bool ok = !list || json_is_array(list);
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        ok = text != NULL;
        if (ok) {
            jk_string_list_add(texts, text);
        }
    }
    return ok || jk_fail_usage(error, "\"%s\" must be a list of names.", key);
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

jk_response jk_response_failure(const jk_error *error)
{
    return jk_response_error(error->usage ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_CONFLICT,
                             error->message);
}

jk_response jk_response_outcome(bool ok, const jk_error *error)
{
    return ok ? jk_response_json(json_object()) : jk_response_failure(error);
}

/* Guards ------------------------------------------------------------------------------------ */

static bool equals(const char *text, const char *wanted)
{
    return strcmp(text, wanted) == 0;
}

/* Any port is accepted, because an SSH tunnel may change it. */
static bool is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < JK_COUNT(names); i++) {
        if (strncasecmp(host, names[i], strlen(names[i])) == 0) {
            const char *port = host + strlen(names[i]);
            return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
        }
    }
    return false;
}

/* A link on another site may open the page, but may not fetch anything else. */
static bool is_from_our_page(const jk_request *request)
{
    const char *host = request->host, *origin = request->origin, *site = request->fetch_site;
    return host && is_loopback(host) &&
           (!origin || (jk_text_starts(origin, "http://") &&
                        strcasecmp(origin + strlen("http://"), host) == 0)) &&
           (!site || equals(site, "none") || equals(site, "same-origin") ||
            equals(request->path, "/"));
}

/* The time that this takes does not depend on how much of the secret was right. */
static bool strip_secret(jk_request *request, const char *secret)
{
    const char *path = request->path;
    size_t length = strlen(secret);
    if (strlen(path) < length + 2 || path[0] != '/' || path[length + 1] != '/' ||
        CRYPTO_memcmp(path + 1, secret, length) != 0) {
        return false;
    }
    request->path += length + 1;
    return true;
}

static bool is_upload(const jk_request *request)
{
    return equals(request->method, "POST") && jk_text_starts(request->path, JK_UPLOAD_PATH);
}

size_t jk_request_limit_bytes(const jk_request *request)
{
    return is_upload(request) ? MAX_FILE_BYTES : MAX_JSON_BYTES;
}

jk_response jk_request_admit(jk_request *request, const char *secret)
{
    const char *type = request->content_type, *length = request->content_length;
    if (!strip_secret(request, secret) || !is_from_our_page(request)) {
        return jk_response_error(
            MHD_HTTP_FORBIDDEN,
            "Open the whole address that `janken studio` printed. It changes with each run.");
    }
    bool is_post = equals(request->method, "POST");
    if (!is_post && !equals(request->method, "GET") && !equals(request->method, "HEAD")) {
        return jk_response_error(MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET or POST.");
    }
    const char *wanted = is_upload(request) ? "application/octet-stream" : "application/json";
    if (is_post && !(type && jk_text_starts(type, wanted))) {
        return jk_response_error(MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                                 "Send application/json, or a file as application/octet-stream.");
    }
    if (length && strtoull(length, NULL, 10) > jk_request_limit_bytes(request)) {
        return jk_response_error(
            MHD_HTTP_CONTENT_TOO_LARGE,
            is_upload(request) ? "The studio takes files of up to 64 MiB. Use the command line."
                               : "A request is at most 256 KiB.");
    }
    return (jk_response){0};
}

jk_response jk_request_handle(jk_request request, const jk_bytes *upload,
                              jk_request_handler *handler, void *context)
{
    request.file = is_upload(&request) ? upload : NULL;
    if (is_upload(&request) || !equals(request.method, "POST")) {
        return handler(context, &request);
    }
    json_error_t ignored;
    json_t *body = jk_json_parse(jk_bytes_text(upload), upload->size, 0, &ignored);
    request.body = body;
    jk_response response = json_is_object(body)
                               ? handler(context, &request)
                               : jk_response_error(MHD_HTTP_BAD_REQUEST, "Send a JSON object.");
    json_decref(body);
    return response;
}
