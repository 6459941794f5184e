#include <microhttpd.h>

#include "studio/routes.h"
#include "workflow/release/downloads.h"
#include "workflow/release/model_packages.h"

jk_response jk_route_releases(jk_api *api, const jk_request *request)
{
    (void)request;
    jk_error error;
    jk_project project;
    if (!jk_project_open(&project, api->folder, JK_PROJECT_READ, &error)) {
        return jk_response_failure(&error);
    }
    json_t *releases = jk_model_packages_json(&project);
    jk_project_close(&project);
    return jk_response_json(releases);
}

static bool read_download(jk_bytes *contents, const char *folder, const jk_request *request,
                          jk_error *error)
{
    if (jk_request_has(request, "kind", "package")) {
        return jk_model_package_read(contents, folder, jk_request_version(request), error);
    }
    jk_project project;
    if (!jk_project_open(&project, folder, JK_PROJECT_READ, error)) {
        return false;
    }
    const bool ok =
        jk_download_model(contents, &project, jk_json_get_text(request->query, "kind", ""), error);
    jk_project_close(&project);
    return ok;
}

jk_response jk_route_download(jk_api *api, const jk_request *request)
{
    jk_error error;
    jk_response response = {.status = MHD_HTTP_OK, .media_type = "application/octet-stream"};
    if (!read_download(&response.body, api->folder, request, &error)) {
        jk_bytes_free(&response.body);
        return jk_response_failure(&error);
    }
    return response;
}
