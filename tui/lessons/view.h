/* One lesson on the screen: predict, then reveal, in the real panes. */
#pragma once

#include "lesson/answer.h"
#include "tui/kit/app.h"

/* How a lesson has gone so far. */
typedef struct {
    size_t asked, right;
    bool is_finished;
} Score;

typedef struct {
    const Lesson *lesson;
    size_t number, count; /* lesson 3 of 8 */
    Score *score;
    View *list; /* closed too on quitting */
} LessonPlace;

/* Takes `answers`. What `place` points to must outlive the view. */
void lesson_view_open(App *app, LessonPlace place, GArray *answers);
