#include "menu/menu.h"

#include "base/array.h"
#include "base/translate.h"

#include <glib.h>
#include <string.h>

#define HIDDEN_CODE "•••••-•••••-•••••-•••••"

typedef enum row_role {
    ROW_ACTS,
    ROW_TURNS_PAGE,
    ROW_DRIVES_ALONE,
    ROW_TAKES_LESSON,
    ROW_SETS_TOWN,
    ROW_JOINS,
    ROW_SETS,
    ROW_TAKES_HUB,
    ROW_TAKES_CODE,
    ROW_TAKES_NAME
} row_role;

typedef struct row {
    const char *label;
    row_role role;
    size_t which; /* the action, page, place or setting, by role */
} row;

typedef struct page_rows {
    const char *title;
    const row *rows;
    size_t count;
} page_rows;

enum {
    CHOICES_PER_SETTING = 3
};

static const char *const choice_labels[SETTING_COUNT][CHOICES_PER_SETTING] = {
    [SETTING_CAR] = {TR_LATER("Hatchback"), TR_LATER("Saloon"), TR_LATER("Van")},
    [SETTING_TIME] = {TR_LATER("Day"), TR_LATER("Dusk"), TR_LATER("Night")},
    [SETTING_WEATHER] = {TR_LATER("Dry"), TR_LATER("Rain"), TR_LATER("Fog")},
};

static const row main_rows[] = {
    {TR_LATER("Drive alone"), ROW_DRIVES_ALONE, 0},
    {TR_LATER("Choose a town"), ROW_TURNS_PAGE, MENU_PLACES},
    {TR_LATER("Lessons"), ROW_TURNS_PAGE, MENU_LESSONS},
    {TR_LATER("Join a hub"), ROW_TURNS_PAGE, MENU_JOIN},
    {TR_LATER("Calibrate the wheel"), ROW_ACTS, MENU_CALIBRATE},
    {TR_LATER("Controls"), ROW_ACTS, MENU_SHOW_CONTROLS},
    {TR_LATER("Quit"), ROW_ACTS, MENU_QUIT},
};

/* The places come before these. */
static const row place_rows[] = {
    {TR_LATER("Car"), ROW_SETS, SETTING_CAR},
    {TR_LATER("Time of day"), ROW_SETS, SETTING_TIME},
    {TR_LATER("Weather"), ROW_SETS, SETTING_WEATHER},
    {TR_LATER("Back"), ROW_TURNS_PAGE, MENU_MAIN},
};

/* The lessons come after these. */
static const row lesson_rows[] = {
    {TR_LATER("Town"), ROW_SETS_TOWN, 0},
};

enum {
    CODE_ROW = 1,
    JOIN_ROW = 4
};

static const row join_rows[] = {
    {TR_LATER("Hub"), ROW_TAKES_HUB, 0},           [CODE_ROW] = {TR_LATER("Join code"), ROW_TAKES_CODE, 0},
    {TR_LATER("Your name"), ROW_TAKES_NAME, 0},    {TR_LATER("Car"), ROW_SETS, SETTING_CAR},
    [JOIN_ROW] = {TR_LATER("Join"), ROW_JOINS, 0}, {TR_LATER("Back"), ROW_TURNS_PAGE, MENU_MAIN},
};

static const row new_wheel_rows[] = {
    {TR_LATER("Calibrate the wheel"), ROW_ACTS, MENU_CALIBRATE},
    {TR_LATER("Go on without it"), ROW_ACTS, MENU_RESUME},
};

static const row pause_rows[] = {
    {TR_LATER("Drive on"), ROW_ACTS, MENU_RESUME},
    {TR_LATER("Put the car back on the road"), ROW_ACTS, MENU_RECOVER},
    {TR_LATER("Change the view"), ROW_ACTS, MENU_NEXT_VIEW},
    {TR_LATER("Controls"), ROW_ACTS, MENU_SHOW_CONTROLS},
    {TR_LATER("End this drive"), ROW_ACTS, MENU_LEAVE},
};

static const page_rows pages[] = {
    [MENU_CLOSED] = {NULL, NULL, 0},
    [MENU_MAIN] = {TR_LATER("Causeway"), main_rows, COUNT_OF(main_rows)},
    [MENU_PLACES] = {TR_LATER("Towns"), place_rows, COUNT_OF(place_rows)},
    [MENU_LESSONS] = {TR_LATER("Lessons"), lesson_rows, COUNT_OF(lesson_rows)},
    [MENU_JOIN] = {TR_LATER("Join a hub"), join_rows, COUNT_OF(join_rows)},
    [MENU_NEW_WHEEL] = {TR_LATER("A new wheel"), new_wheel_rows, COUNT_OF(new_wheel_rows)},
    [MENU_PAUSE] = {TR_LATER("Paused"), pause_rows, COUNT_OF(pause_rows)},
};

static size_t places_listed(const menu *self)
{
    return self->page == MENU_PLACES ? self->place_count : 0;
}

static row row_at(const menu *self, size_t index)
{
    if (index < places_listed(self))
        return (row){self->places[index].label, ROW_DRIVES_ALONE, index};
    if (self->page == MENU_LESSONS && index >= COUNT_OF(lesson_rows))
        return (row){self->lessons[index - COUNT_OF(lesson_rows)].label, ROW_TAKES_LESSON,
                     index - COUNT_OF(lesson_rows)};
    row fixed = pages[self->page].rows[index - places_listed(self)];
    fixed.label = TR(fixed.label);
    return fixed;
}

const char *menu_title(const menu *self)
{
    return TR(pages[self->page].title);
}

size_t menu_row_count(const menu *self)
{
    return places_listed(self) + pages[self->page].count + (self->page == MENU_LESSONS ? self->lesson_count : 0);
}

menu_row menu_row_at(const menu *self, size_t index)
{
    row entry = row_at(self, index);
    if (entry.role == ROW_SETS)
        return (menu_row){entry.label, TR(choice_labels[entry.which][self->settings[entry.which]]), false};
    if (entry.role == ROW_SETS_TOWN)
        return (menu_row){entry.label, self->places[self->place].label, false};
    if (entry.role == ROW_TAKES_CODE)
        return (menu_row){entry.label, self->is_code_shown || self->code[0] == '\0' ? self->code : HIDDEN_CODE, true};
    if (entry.role == ROW_TAKES_HUB || entry.role == ROW_TAKES_NAME)
        return (menu_row){entry.label, entry.role == ROW_TAKES_HUB ? self->hub : self->name, true};
    return (menu_row){entry.label, NULL, false};
}

void menu_turn_to(menu *self, menu_page page)
{
    self->page = page;
    self->is_code_shown = false;
    /* A remembered hub is then two presses of a pedal away. */
    self->selected = page == MENU_JOIN && self->hub[0] != '\0' ? JOIN_ROW : 0;
}

static char *text_to_edit(menu *self)
{
    if (self->page == MENU_CLOSED)
        return NULL;
    row_role role = row_at(self, self->selected).role;
    if (role == ROW_TAKES_HUB)
        return self->hub;
    /* A remembered code is replaced, not edited, so that no pupil can read it off the screen. */
    if (role == ROW_TAKES_CODE) {
        if (!self->is_code_shown)
            self->code[0] = '\0';
        self->is_code_shown = true;
        return self->code;
    }
    return role == ROW_TAKES_NAME ? self->name : NULL;
}

void menu_type(menu *self, const char *text)
{
    char *field = text_to_edit(self);
    if (field != NULL && strlen(field) + strlen(text) < MENU_TEXT_CAPACITY)
        g_strlcat(field, text, MENU_TEXT_CAPACITY);
}

static void erase(menu *self)
{
    char *field = text_to_edit(self);
    char *last = field != NULL ? g_utf8_find_prev_char(field, field + strlen(field)) : NULL;
    if (last != NULL)
        *last = '\0';
}

static menu_action choose(menu *self)
{
    row entry = row_at(self, self->selected);
    switch (entry.role) {
    case ROW_ACTS:
        return (menu_action)entry.which;
    case ROW_TURNS_PAGE:
        menu_turn_to(self, (menu_page)entry.which);
        return MENU_NOTHING;
    case ROW_DRIVES_ALONE:
        self->place = entry.which;
        self->lesson = NULL;
        self->is_joining = false;
        return MENU_DRIVE;
    case ROW_TAKES_LESSON:
        self->lesson = &self->lessons[entry.which];
        self->is_joining = false;
        return MENU_DRIVE;
    case ROW_SETS_TOWN:
        self->place = (self->place + 1) % self->place_count;
        return MENU_NOTHING;
    case ROW_JOINS:
        self->is_joining = g_strstrip(self->hub)[0] != '\0' && self->code[0] != '\0';
        if (!self->is_joining)
            self->selected = self->hub[0] == '\0' ? 0 : CODE_ROW;
        return self->is_joining ? MENU_DRIVE : MENU_NOTHING;
    case ROW_SETS:
        self->settings[entry.which] = (self->settings[entry.which] + 1) % CHOICES_PER_SETTING;
        return MENU_NOTHING;
    default:
        self->selected++;
        return MENU_NOTHING;
    }
}

menu_action menu_press(menu *self, menu_key key)
{
    size_t count = menu_row_count(self);
    if (count == 0)
        return MENU_NOTHING;
    if (key == MENU_KEY_CHOOSE)
        return choose(self);
    if (key == MENU_KEY_BACK && (self->page == MENU_PAUSE || self->page == MENU_NEW_WHEEL))
        return MENU_RESUME;
    if (key == MENU_KEY_BACK)
        menu_turn_to(self, MENU_MAIN);
    else if (key == MENU_KEY_ERASE)
        erase(self);
    else if (key != MENU_KEY_NONE)
        self->selected = (self->selected + (key == MENU_KEY_DOWN ? 1 : count - 1)) % count;
    return MENU_NOTHING;
}

destination menu_destination(const menu *self)
{
    static const char *const vehicles[CHOICES_PER_SETTING] = {"hatchback", "saloon", "van"};
    static const char *const hours[CHOICES_PER_SETTING] = {NULL, "18.3", "23"};
    static const char *const rains[CHOICES_PER_SETTING] = {NULL, "0.7", NULL};
    static const char *const fogs[CHOICES_PER_SETTING] = {NULL, NULL, "0.7"};
    destination where = {.vehicle = vehicles[self->settings[SETTING_CAR]],
                         .name = self->name[0] != '\0' ? self->name : NULL};
    if (self->is_joining) {
        where.hub = self->hub;
        where.code = self->code;
        return where;
    }
    where.city = self->places[self->place].city;
    if (self->lesson != NULL) {
        where.city = self->lesson->has_own_city ? NULL : where.city;
        where.scenario = self->lesson->scenario;
        return where;
    }
    where.scenario = self->places[self->place].scenario;
    where.hour = hours[self->settings[SETTING_TIME]];
    where.rain = rains[self->settings[SETTING_WEATHER]];
    where.fog = fogs[self->settings[SETTING_WEATHER]];
    return where;
}
