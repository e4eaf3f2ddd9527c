/* What the wizard shows at a moment, in translated words and live readings, for either face to draw. */
#pragma once

#include "wizard/wizard.h"

enum {
    PAGE_TEXT_SIZE = 512
};

typedef struct page_answer {
    wizard_answer answer;
    char key;             /* what a terminal sends for it */
    const char *key_name; /* such as "Enter" */
    const char *action;
} page_answer;

typedef struct page {
    wizard_step step;
    double progress; /* from 0 to 1 */
    char title[PAGE_TEXT_SIZE], instruction[PAGE_TEXT_SIZE];
    const char *hint;
    page_answer answers[ANSWER_COUNT];
    size_t answer_count;

    bool is_found[CONTROL_COUNT];
    control_shares shares; /* with the best guess so far for the control that is being found */
    double wheel_deg;
    double force, strength; /* shares of the motor's whole force; the strength is 0 while there is none */
} page;

/* The page points into the wizard. */
page wizard_page(const wizard *self, const seen_devices *seen);

/* Gives the wizard the answer that this key stands for on its present page, if any. */
void wizard_take_key(wizard *self, char key, const seen_devices *seen, double now_s);
