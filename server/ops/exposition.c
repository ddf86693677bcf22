#include "exposition.h"

#include <string.h>

#include "proto/number.h"
#include "proto/text.h"

static void write_heading(tl_writer *out, const char *name, const char *help, const char *type)
{
    tl_write_short(out, "# HELP %s ", name);
    tl_write_text(out, help);
    tl_write_short(out, "\n# TYPE %s %s\n", name, type);
}

void tl_expose_family(tl_writer *out, const char *name, const char *help)
{
    write_heading(out, name, help, strcmp(strrchr(name, '_'), "_total") == 0 ? "counter" : "gauge");
}

void tl_expose_histogram(tl_writer *out, const char *name, const char *help)
{
    write_heading(out, name, help, "histogram");
}

/* What is not text is spelled out byte by byte, so that it cannot make two values into one series. */
static void write_label_value(tl_writer *out, const char *text)
{
    while (*text) {
        const char *start = text;
        uint32_t character;
        if (!tl_text_next(&text, &character) || tl_text_is_control(character)) {
            for (; start < text; start++)
                tl_write_short(out, "\\\\x%02x", (unsigned char)*start);
            continue;
        }
        if (character == '\\' || character == '"')
            tl_write_text(out, "\\");
        tl_write_bytes(out, start, (size_t)(text - start));
    }
}

void tl_expose_sample(tl_writer *out, const char *name, const char *label, const char *text, double value)
{
    tl_write_text(out, name);
    if (label) {
        tl_write_short(out, "{%s=\"", label);
        write_label_value(out, text);
        tl_write_text(out, "\"}");
    }
    tl_write_short(out, " %s\n", tl_number_format(value).text);
}

void tl_expose(tl_writer *out, const char *name, const char *help, double value)
{
    tl_expose_family(out, name, help);
    tl_expose_sample(out, name, NULL, NULL, value);
}
