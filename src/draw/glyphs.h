/* The characters beyond ASCII that the screen is drawn with. */
#pragma once

enum {
    ELLIPSIS = 0x2026,
    MORE_RIGHT = 0x203A,
    HORIZONTAL = 0x2500,
    VERTICAL = 0x2502,
    TICK_LEFT = 0x2524,
    TICK_UP = 0x2534,
    FULL_BLOCK = 0x2588, /* lower eighths come before it, and left eighths after */
    RIGHT_HALF = 0x2590,
    LIGHT_SHADE = 0x2591, /* and then medium and dark */
    SQUARE = 0x25A0,
    UP_TRIANGLE = 0x25B2,
    POINTER = 0x25B8,
    DOWN_TRIANGLE = 0x25BC,
    DIAMOND = 0x25C6,
};
