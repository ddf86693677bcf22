#include "rules_file.h"

#include <stdlib.h>

#include "proto/script.h"
#include "side_file.h"

static bool read_source(Tl__Rules *rules, const char *path, tl_pool *pool, tl_error *error)
{
    struct stat status;
    char *text = tl_side_file_check(path, &status, error) ? tl_script_read(path, error) : NULL;
    rules->source = tl_pool_keep(pool, text);
    free(text);
    return rules->source != NULL;
}

bool tl_rules_file_load(Tl__Scene *scene, const char *scene_path, tl_pool *pool, tl_error *error)
{
    Tl__Rules *rules = scene->rules;
    if (!rules || !rules->file)
        return true;
    if (rules->source)
        return tl_fail_at(error, "rules", "give one of \"file\" and \"source\", not both");
    const char *path = tl_side_file_path(scene_path, rules->file, pool);
    tl_error cause;
    return read_source(rules, path, pool, &cause) || tl_fail_at(error, "rules.file", "%s: %s", path, cause.message);
}
