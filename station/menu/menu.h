/* The station's menus as a state machine: keys go in, and rows to draw and things to do come out. A plain value. */
#pragma once

#include "menu/destination.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum menu_page {
    MENU_CLOSED,
    MENU_MAIN,
    MENU_PLACES,
    MENU_LESSONS,
    MENU_JOIN,
    MENU_NEW_WHEEL,
    MENU_PAUSE
} menu_page;
typedef enum menu_key {
    MENU_KEY_NONE,
    MENU_KEY_UP,
    MENU_KEY_DOWN,
    MENU_KEY_CHOOSE,
    MENU_KEY_BACK,
    MENU_KEY_ERASE
} menu_key;

typedef enum menu_action {
    MENU_NOTHING,
    MENU_DRIVE, /* to menu_destination */
    MENU_CALIBRATE,
    MENU_SHOW_CONTROLS,
    MENU_RESUME,
    MENU_RECOVER,
    MENU_NEXT_VIEW,
    MENU_LEAVE,
    MENU_QUIT,
} menu_action;

/* A town or a lesson on offer. */
typedef struct menu_place {
    const char *label, *city, *scenario;
    bool has_own_city; /* of a lesson */
} menu_place;

enum {
    MENU_TEXT_CAPACITY = 256
};

typedef enum menu_setting {
    SETTING_CAR,
    SETTING_TIME,
    SETTING_WEATHER,
    SETTING_COUNT
} menu_setting;

typedef struct menu {
    menu_page page;
    size_t selected;
    const menu_place *places; /* at least one, the first being the default; the caller's */
    size_t place_count, place;
    const menu_place *lessons; /* the caller's. One with no city of its own is driven in the chosen place */
    size_t lesson_count;
    const menu_place *lesson; /* the chosen one, or NULL */
    size_t settings[SETTING_COUNT];
    bool is_joining;
    bool is_code_shown; /* from when it is typed until the page is left */
    char hub[MENU_TEXT_CAPACITY], code[MENU_TEXT_CAPACITY], name[MENU_TEXT_CAPACITY];
} menu;

typedef struct menu_row {
    const char *label, *value; /* translated; the value may be NULL */
    bool takes_text;
} menu_row;

void menu_turn_to(menu *self, menu_page page);
menu_action menu_press(menu *self, menu_key key);

/* Adds UTF-8 to the selected row, if that takes text and has room. */
void menu_type(menu *self, const char *text);

const char *menu_title(const menu *self);
size_t menu_row_count(const menu *self);
menu_row menu_row_at(const menu *self, size_t index);

/* Its strings point into the menu and its places. */
destination menu_destination(const menu *self);
