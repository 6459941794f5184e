#include "package/key.h"
#include "package/package.h"
#include "workflow/release/release.h"

bool jk_release_attach_signature(json_t *facts, const jk_signing *signing, jk_error *error)
{
    jk_bytes file = {0};
    jk_package package;
    if (!jk_package_read(&package, &file, signing->package_path, error)) {
        return false;
    }
    jk_path usual_key =
        jk_path_join(signing->project_folder, jk_key_file_for(package.manifest.kind));
    const char *key_path = signing->public_key_path ? signing->public_key_path : usual_key.text;
    uint8_t key[JK_PUBLIC_KEY_BYTES];
    bool ok = (jk_path_exists(key_path) ||
               jk_fail(error,
                       "%s: does not exist, so the signature cannot be checked. Put the signer's "
                       "public key there, or name it with --key.",
                       key_path)) &&
              jk_key_read_public(key, key_path, error) &&
              jk_signature_read(package.manifest.signature, signing->signature_path, error) &&
              (jk_key_signed(key, &package.manifest) ||
               jk_fail(error,
                       "%s: is not a signature of %s by the key in %s. Have that key sign the "
                       "package's first %u bytes, with ECDSA and SHA-256.",
                       signing->signature_path, signing->package_path, key_path,
                       JK_MANIFEST_SIGNED_BYTES));
    jk_manifest_encode(file.data, &package.manifest);
    ok = ok && jk_file_write(signing->output_path, file.data, file.size, error);
    if (ok) {
        jk_package_describe(facts, &package);
    }
    jk_bytes_free(&file);
    return ok;
}
