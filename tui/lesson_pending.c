#include "tui/lesson_view.h"

void lesson_view_open(App *app, LessonPlace place G_GNUC_UNUSED, GArray *answers)
{
    g_array_unref(answers);
    app_say(app, STYLE_BAD, "Lessons cannot be opened yet.");
}
