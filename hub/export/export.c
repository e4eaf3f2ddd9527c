#include "export/export.h"

#include <string.h>
#include <strings.h>

city_exporter exporter_for(const char *path)
{
    const char *extension = strrchr(path, '.');
    if (extension == NULL)
        return NULL;
    if (strcasecmp(extension, ".obj") == 0)
        return export_obj;
    if (strcasecmp(extension, ".geojson") == 0)
        return export_geojson;
    return strcasecmp(extension, ".svg") == 0 ? export_svg : NULL;
}
