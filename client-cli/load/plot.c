#include "plot.h"

#include <math.h>

#include "load/requirements.h"

enum { WIDTH = 480, HEIGHT = 240, LEFT = 52, RIGHT = WIDTH - 16, TOP = 36, BOTTOM = HEIGHT - 28 };
enum { LEGEND_PITCH = 72 };

/* Told apart with any color vision. */
static const char *const colors[TL_PLOT_LINES] = {"#0072b2", "#d55e00", "#009e73"};

typedef struct frame {
    double duration, top; /* What the axes span. */
} frame;

static double x_of(const frame *axes, double time)
{
    return LEFT + (RIGHT - LEFT) * time / axes->duration;
}

static double y_of(const frame *axes, double value)
{
    return BOTTOM - (BOTTOM - TOP) * value / axes->top;
}

/* 1, 2 or 5 times a power of ten, of which at most five cover the span. */
static double round_step(double span)
{
    double power = pow(10, floor(log10(span / 5))), ratio = span / 5 / power;
    if (ratio > 2)
        return power * (ratio > 5 ? 10 : 5);
    return power * (ratio > 1 ? 2 : 1);
}

static double value_of(const tl_plot *plot, int line, const Tl__LoadSample *sample)
{
    double value = plot->lines[line].figure ? plot->scale * tl_figure_at(&sample->base, plot->lines[line].figure) : NAN;
    return isfinite(value) ? value : NAN;
}

static void print_axes(FILE *out, const frame *axes, double step)
{
    for (int i = 0; i * step <= axes->top * 1.001; i++) {
        double y = y_of(axes, i * step);
        fprintf(out, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>", LEFT, y, RIGHT, i ? "#e3e3e3" : "#888");
        fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n", LEFT - 6, y + 4, i * step);
    }
    double seconds = round_step(axes->duration);
    for (int i = 0; i * seconds <= axes->duration; i++)
        fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g s</text>\n", x_of(axes, i * seconds),
                BOTTOM + 17, i * seconds);
}

static void shade_ramp(FILE *out, const frame *axes, const Tl__LoadReport *report)
{
    double end = 0;
    for (size_t i = 0; i < report->n_timeline && !report->timeline[i]->measured; i++)
        end = report->timeline[i]->time;
    fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"#f1f1f1\"/>\n", LEFT, TOP,
            x_of(axes, end) - LEFT, BOTTOM - TOP);
}

/* It breaks where a sample lacks the figure. A stroke of no length shows as a dot, so a lone sample is seen too. */
static void print_line(FILE *out, const tl_plot *plot, int line, const frame *axes, const Tl__LoadReport *report)
{
    fprintf(out,
            "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-linecap=\"round\" "
            "stroke-linejoin=\"round\" d=\"",
            colors[line]);
    bool drawing = false;
    for (size_t i = 0; i < report->n_timeline; i++) {
        double value = value_of(plot, line, report->timeline[i]);
        if (!isnan(value))
            fprintf(out, drawing ? "L%.1f %.1f" : "M%.1f %.1fh0", x_of(axes, report->timeline[i]->time),
                    y_of(axes, value));
        drawing = !isnan(value);
    }
    fputs("\"/>\n", out);
}

void tl_plot_print(FILE *out, const tl_plot *plot, const Tl__LoadReport *report)
{
    int count = 0;
    double highest = NAN;
    for (; count < TL_PLOT_LINES && plot->lines[count].figure; count++)
        for (size_t i = 0; i < report->n_timeline; i++)
            highest = fmax(highest, value_of(plot, count, report->timeline[i]));
    if (isnan(highest))
        return;
    highest = highest > 1e-6 ? highest : 1;
    double step = round_step(highest);
    frame axes = {report->timeline[report->n_timeline - 1]->time, step * ceil(highest / step)};

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" role=\"img\" "
            "font-family=\"sans-serif\" font-size=\"11\" fill=\"#444\">\n<title>%s</title>\n",
            WIDTH, HEIGHT, plot->title);
    fprintf(out, "<text x=\"8\" y=\"18\" font-size=\"13\" font-weight=\"bold\">%s</text>\n", plot->title);
    shade_ramp(out, &axes, report);
    print_axes(out, &axes, step);
    for (int line = 0; line < count; line++) {
        print_line(out, plot, line, &axes, report);
        if (count > 1)
            fprintf(out, "<text x=\"%d\" y=\"18\" text-anchor=\"end\" fill=\"%s\">■ %s</text>\n",
                    RIGHT - LEGEND_PITCH * (count - 1 - line), colors[line], plot->lines[line].label);
    }
    fputs("</svg>\n", out);
}
