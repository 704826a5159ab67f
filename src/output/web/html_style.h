/* The report's style sheet and its one script. */
#pragma once

extern const char html_style[], html_script[];
