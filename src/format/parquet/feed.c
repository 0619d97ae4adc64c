#include "format/parquet/feed.h"

#include <errno.h>

enum { MOST_WAITING_BYTES = 8 << 20, ARROW_NULLABLE = 2 };

/* The three structs of Arrow's C data interface, which has no header to include. */

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *schema);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *array);
    void *private_data;
};

typedef struct ArrowStream ArrowStream;

struct ArrowStream {
    int (*get_schema)(ArrowStream *stream, struct ArrowSchema *schema);
    int (*get_next)(ArrowStream *stream, struct ArrowArray *array);
    const char *(*get_last_error)(ArrowStream *stream);
    void (*release)(ArrowStream *stream);
    void *private_data;
};

typedef struct {
    struct ArrowSchema schema;
    char name[24];
} ColumnSchema;

typedef struct {
    struct ArrowArray array;
    const void *buffers[3];
} ColumnArray;

typedef struct {
    Slab *slab;
    const void *no_validity;
    struct ArrowArray **children;
    ColumnArray columns[];
} Block;

typedef enum { FEED_OPEN, FEED_COMPLETE, FEED_BROKEN } FeedState;

struct Feed {
    ArrowStream stream;
    const Column *columns;
    size_t width;
    ColumnSchema *schemas;
    struct ArrowSchema **children;

    GMutex lock; /* for all below */
    GCond changed;
    GQueue waiting; /* of Slab */
    size_t waiting_bytes;
    FeedState state;
};

static void block_free(gpointer data)
{
    Block *block = data;
    slab_free(block->slab);
    g_free(block->children);
    g_free(block);
}

/* The columns' arrays own nothing. */
static void release_array(struct ArrowArray *array)
{
    g_clear_pointer(&array->private_data, block_free);
    array->release = NULL;
}

static struct ArrowArray array_of(const Feed *feed, Slab *slab)
{
    Block *block = g_malloc(sizeof(Block) + feed->width * sizeof(ColumnArray));
    *block = (Block){slab, NULL, g_new(struct ArrowArray *, feed->width)};
    for (size_t i = 0; i < feed->width; i++) {
        const SlabColumn *from = &slab->columns[i];
        ColumnArray *column = &block->columns[i];
        *column = (ColumnArray){
            {(int64_t)slab->rows, (int64_t)from->null_count,
             .n_buffers = feed->columns[i].held_as == HELD_AS_TEXT ? 3 : 2, .buffers = column->buffers,
             .release = release_array},
            {from->validity.data, from->values.data, from->text.data},
        };
        block->children[i] = &column->array;
    }
    return (struct ArrowArray){
        .length = (int64_t)slab->rows,
        .n_buffers = 1,
        .n_children = (int64_t)feed->width,
        .buffers = &block->no_validity,
        .children = block->children,
        .release = release_array,
        .private_data = block,
    };
}

/* The feed owns all that its schema points to. */
static void release_schema(struct ArrowSchema *schema)
{
    schema->release = NULL;
}

static int get_schema(ArrowStream *stream, struct ArrowSchema *schema)
{
    const Feed *feed = stream->private_data;
    *schema = (struct ArrowSchema){"+s", "", .n_children = (int64_t)feed->width, .children = feed->children,
                                   .release = release_schema};
    return 0;
}

static int get_next(ArrowStream *stream, struct ArrowArray *array)
{
    Feed *feed = stream->private_data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feed->lock);
    while (feed->state == FEED_OPEN && feed->waiting.length == 0)
        g_cond_wait(&feed->changed, &feed->lock);
    *array = (struct ArrowArray){0};
    if (feed->state == FEED_BROKEN)
        return ECANCELED;
    Slab *slab = g_queue_pop_head(&feed->waiting);
    if (slab) {
        *array = array_of(feed, slab);
        feed->waiting_bytes -= slab->size;
        g_cond_broadcast(&feed->changed);
    }
    return 0;
}

static const char *get_last_error(ArrowStream *stream G_GNUC_UNUSED)
{
    return "the rows did not all come";
}

static void release_stream(ArrowStream *stream)
{
    stream->release = NULL;
}

Feed *feed_new(const Column *columns, size_t width)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){{get_schema, get_next, get_last_error, release_stream, feed},
                   columns,
                   width,
                   g_new(ColumnSchema, width),
                   g_new(struct ArrowSchema *, width)};
    g_mutex_init(&feed->lock);
    g_cond_init(&feed->changed);
    for (size_t i = 0; i < width; i++) {
        ColumnSchema *column = &feed->schemas[i];
        g_snprintf(column->name, sizeof column->name, "c%zu", i);
        column->schema =
            (struct ArrowSchema){columns[i].format, column->name, .flags = ARROW_NULLABLE, .release = release_schema};
        feed->children[i] = &column->schema;
    }
    return feed;
}

void feed_free(Feed *feed)
{
    while (feed->waiting.length > 0)
        slab_free(g_queue_pop_head(&feed->waiting));
    g_mutex_clear(&feed->lock);
    g_cond_clear(&feed->changed);
    g_free(feed->schemas);
    g_free(feed->children);
    g_free(feed);
}

duckdb_arrow_stream feed_stream(Feed *feed)
{
    return (duckdb_arrow_stream)&feed->stream;
}

bool feed_put(Feed *feed, Slab *slab)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feed->lock);
    g_queue_push_tail(&feed->waiting, slab);
    feed->waiting_bytes += slab->size;
    g_cond_broadcast(&feed->changed);
    while (feed->state == FEED_OPEN && feed->waiting_bytes > MOST_WAITING_BYTES)
        g_cond_wait(&feed->changed, &feed->lock);
    return feed->state == FEED_OPEN;
}

void feed_end(Feed *feed, bool complete)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&feed->lock);
    feed->state = complete ? FEED_COMPLETE : FEED_BROKEN;
    g_cond_broadcast(&feed->changed);
}
