#include "report/grades.h"

#include "base/array.h"
#include "examiner/fault.h"

#include <glib.h>
#include <stdint.h>

#define KIND(name) (1U << FAULT_##name)

enum {
    REPEATED_MINORS = 3,
    MOST_ADVICE = 3
};

typedef struct area {
    const char *title;
    uint32_t kinds;
    bool counts_hazards;
} area;

static const area areas[] = {
    {"Speed", KIND(SPEEDING), false},
    {"Junctions and lights", KIND(RED_LIGHT) | KIND(MISSED_STOP) | KIND(GIVE_WAY) | KIND(HESITATION), false},
    {"Road position", KIND(WRONG_SIDE) | KIND(WRONG_WAY) | KIND(DRIFTING) | KIND(KERB), false},
    {"Distance and hazards", KIND(TOO_CLOSE) | KIND(COLLISION), true},
    {"Looking and signalling", KIND(NO_INDICATOR) | KIND(NO_LOOK), false},
    {"Control of the car", KIND(WRONG_PEDAL) | KIND(HARSH_BRAKING) | KIND(STALL) | KIND(PARKING), false},
};

typedef struct fault_counts {
    size_t of[FAULT_KIND_COUNT][SEVERITY_COUNT];
    size_t missed_hazards;
    uint32_t unexamined;
} fault_counts;

typedef enum standing {
    STANDING,
    REWOUND
} standing;

static bool is_among(const json_t *item, standing which)
{
    return json_is_true(json_object_get(item, "rewound")) == (which == REWOUND);
}

static fault_counts count_faults(const json_t *summary, standing which)
{
    fault_counts counts = {0};
    size_t index = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(summary, "fault_list"), index, item) {
        fault found = fault_from_details(item);
        counts.of[found.kind][found.severity] += is_among(item, which);
    }
    json_array_foreach (json_object_get(summary, "hazards"), index, item)
        counts.missed_hazards += is_among(item, which) && json_is_true(json_object_get(item, "no_response"));
    counts.unexamined = fault_kinds_named(json_object_get(summary, "unexamined"));
    return counts;
}

static size_t total_of(const fault_counts *counts, uint32_t kinds, fault_severity least)
{
    size_t total = 0;
    for (fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        for (fault_severity severity = least; severity < SEVERITY_COUNT && (kinds >> kind & 1U); severity++)
            total += counts->of[kind][severity];
    return total;
}

static void add_reason(GString *reason, const char *title, size_t count)
{
    if (count > 0)
        g_string_append_printf(reason, "%s%s", reason->len > 0 ? " · " : "", title);
    if (count > 1)
        g_string_append_printf(reason, "\u00a0×%zu", count);
}

static size_t missed_in(const area *graded, const fault_counts *counts)
{
    return graded->counts_hazards ? counts->missed_hazards : 0;
}

static char *reason_for(const area *graded, const fault_counts *counts)
{
    GString *reason = g_string_new(NULL);
    for (fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
        add_reason(reason, fault_title(kind), total_of(counts, graded->kinds & 1U << kind, SEVERITY_MINOR));
    add_reason(reason, "No response to a hazard", missed_in(graded, counts));
    return g_string_free(reason, FALSE);
}

static json_t *grade_area(const area *graded, const fault_counts *counts, const fault_counts *rewound)
{
    g_autofree char *reason = reason_for(graded, counts);
    g_autofree char *taken_back = reason_for(graded, rewound);
    size_t missed = missed_in(graded, counts);
    size_t all = total_of(counts, graded->kinds, SEVERITY_MINOR);
    const char *level = "clean", *grade = "No faults";
    if (total_of(counts, graded->kinds, SEVERITY_DANGEROUS) > 0) {
        level = "dangerous";
        grade = "Not yet safe";
    } else if (total_of(counts, graded->kinds, SEVERITY_SERIOUS) + missed > 0 || all >= REPEATED_MINORS) {
        level = "serious";
        grade = "Needs practice";
    } else if (all > 0) {
        level = "minor";
        grade = "Nearly there";
    } else if (*taken_back != '\0') {
        level = "retried";
        grade = "No faults on retry";
    } else if ((graded->kinds & ~counts->unexamined) == 0) {
        level = "unexamined";
        grade = "Not examined";
    }
    return json_pack("{ssssssssss}", "area", graded->title, "grade", grade, "level", level, "reason", reason,
                     "taken_back", taken_back);
}

json_t *grades_of(const json_t *summary)
{
    fault_counts counts = count_faults(summary, STANDING), rewound = count_faults(summary, REWOUND);
    json_t *grades = json_array();
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        json_array_append_new(grades, grade_area(&areas[i], &counts, &rewound));
    return grades;
}

/* "1 serious and 2 minor faults; no response to 1 hazard". With no faults it begins with `none`. */
static char *tally_in_words(const fault_counts *counts, const char *none)
{
    size_t all = total_of(counts, UINT32_MAX, SEVERITY_MINOR), grave = total_of(counts, UINT32_MAX, SEVERITY_SERIOUS),
           dangerous = total_of(counts, UINT32_MAX, SEVERITY_DANGEROUS);
    const size_t amounts[SEVERITY_COUNT] = {all - grave, grave - dangerous, dangerous};
    GString *words = g_string_new(NULL);
    size_t left = all, last = 0;
    for (int severity = SEVERITY_DANGEROUS; severity >= 0; severity--) {
        left -= amounts[severity];
        last = amounts[severity] > 0 ? amounts[severity] : last;
        if (amounts[severity] > 0)
            g_string_append_printf(words, "%s%zu %s", words->len == 0 ? "" : (left > 0 ? ", " : " and "),
                                   amounts[severity], fault_severity_names[severity]);
    }
    g_string_append(words, all == 0 ? none : (last == 1 ? " fault" : " faults"));
    if (counts->missed_hazards > 0)
        g_string_append_printf(words, "%sno response to %zu %s", words->len > 0 ? "; " : "", counts->missed_hazards,
                               counts->missed_hazards == 1 ? "hazard" : "hazards");
    return g_string_free(words, FALSE);
}

json_t *grades_headline(const json_t *summary)
{
    fault_counts counts = count_faults(summary, STANDING), rewound = count_faults(summary, REWOUND);
    if (json_array_size(json_object_get(summary, "fault_list")) == 0 && counts.unexamined == (1U << FAULT_OTHER) - 1)
        return json_string("This drive was not examined.");
    g_autofree char *taken_back = tally_in_words(&rewound, "");
    g_autofree char *words = tally_in_words(&counts, *taken_back != '\0' ? "No faults stand" : "No faults were marked");
    return *taken_back != '\0' ? json_sprintf("%s. Rewound: %s.", words, taken_back) : json_sprintf("%s.", words);
}

json_t *grades_advice(const json_t *summary)
{
    static const size_t weights[SEVERITY_COUNT] = {1, 4, 16};
    fault_counts counts = count_faults(summary, STANDING), rewound = count_faults(summary, REWOUND);
    size_t weight_of[FAULT_OTHER] = {0};
    for (fault_kind kind = 0; kind < FAULT_OTHER; kind++)
        for (fault_severity severity = 0; severity < SEVERITY_COUNT; severity++)
            weight_of[kind] += weights[severity] * (counts.of[kind][severity] + rewound.of[kind][severity]);

    json_t *advice = json_array();
    while (json_array_size(advice) < MOST_ADVICE) {
        fault_kind heaviest = 0;
        for (fault_kind kind = 0; kind < FAULT_OTHER; kind++)
            heaviest = weight_of[kind] > weight_of[heaviest] ? kind : heaviest;
        if (weight_of[heaviest] == 0)
            break;
        json_array_append_new(advice,
                              json_pack("{ssss}", "title", fault_title(heaviest), "advice", fault_advice(heaviest)));
        weight_of[heaviest] = 0;
    }
    return advice;
}
