#include "run/distinct.h"

#include "base/hash.h"

#include <sys/mman.h>

/* Each shard grows alone and by half, so the table is never less than half full and never exists twice. */
enum { SHARDS = 64, SMALLEST_SHARD = 256, PREFETCH_ROWS = 16, SHORT_CELL = 32 };

/* All zero is an empty slot, or a row that is spared. */
typedef struct {
    uint64_t low, high;
} Hash;

typedef struct {
    Hash *slots;
    size_t capacity, count;
} Shard;

struct Distinct {
    Shard shards[SHARDS];
};

/* Mapped, so that the memory of a shard that has grown goes back to the system. */
static Shard shard_new(size_t capacity)
{
    Hash *slots =
        mmap(NULL, capacity * sizeof(Hash), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (slots == MAP_FAILED)
        g_error("out of memory for the rows of --distinct");
    return (Shard){slots, capacity, 0};
}

static void shard_clear(const Shard *shard)
{
    munmap(shard->slots, shard->capacity * sizeof(Hash));
}

static inline Hash *home_of(const Shard *shard, Hash hash)
{
    return shard->slots + ((hash.high >> 32) * shard->capacity >> 32);
}

/* False if it was there. */
static inline bool shard_add(Shard *shard, Hash hash)
{
    Hash *slot = home_of(shard, hash);
    for (; slot->high; slot = slot + 1 == shard->slots + shard->capacity ? shard->slots : slot + 1)
        if (slot->high == hash.high && slot->low == hash.low)
            return false;
    *slot = hash;
    shard->count++;
    return true;
}

static void shard_grow(Shard *shard)
{
    const Shard old = *shard;
    *shard = shard_new(old.capacity + old.capacity / 2);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].high)
            shard_add(shard, old.slots[i]);
    shard_clear(&old);
}

Distinct *distinct_new(void)
{
    Distinct *distinct = g_new(Distinct, 1);
    for (size_t i = 0; i < SHARDS; i++)
        distinct->shards[i] = shard_new(SMALLEST_SHARD);
    return distinct;
}

void distinct_free(Distinct *distinct)
{
    for (size_t i = 0; distinct && i < SHARDS; i++)
        shard_clear(&distinct->shards[i]);
    g_free(distinct);
}

/* Joins a row's cells with a byte that UTF-8 never holds, so that 1,23 is not 12,3. */
static void join_cells(const Rows *rows, uint32_t row, const GArray *columns, Buffer *joined)
{
    const size_t *const first = &g_array_index(columns, size_t, 0), *const end = first + columns->len;
    const size_t room = columns->len * (SHORT_CELL + 1);
    const char *const text = rows->batch->text.data;
    const Cell *const cells = rows->batch->cells;
    const Lane *const lanes = rows->lanes;
    char *out = buffer_reserve(joined, room);
    for (const size_t *column = first; column < end; column++) {
        const Cell cell = cells[lanes[*column].first + row * lanes[*column].stride];
        if (G_LIKELY(cell_size(cell) <= SHORT_CELL)) {
            memcpy(out, text + cell.start, SHORT_CELL);
        } else {
            joined->size = (size_t)(out - joined->data);
            out = memcpy(buffer_reserve(joined, cell_size(cell) + room), text + cell.start, cell_size(cell));
        }
        out += cell_size(cell);
        *out++ = '\xff';
    }
    joined->size = (size_t)(out - joined->data);
}

void distinct_hash(const Rows *rows, const GArray *columns, bool spare_empty, Buffer *hashes)
{
    hashes->size = 0;
    Hash *out = (Hash *)(void *)buffer_reserve(hashes, rows->kept_count * sizeof(Hash));
    hashes->size = rows->kept_count * sizeof(Hash);
    g_auto(Buffer) joined = {0};
    // Some rows are joined before any is hashed, since reading what was only just stored in pieces is slow.
    for (size_t done = 0; done < rows->kept_count; done += PREFETCH_ROWS) {
        const size_t count = MIN(PREFETCH_ROWS, rows->kept_count - done);
        size_t ends[PREFETCH_ROWS + 1] = {0};
        joined.size = 0;
        for (size_t i = 0; i < count; i++) {
            join_cells(rows, rows->kept[done + i], columns, &joined);
            ends[i + 1] = joined.size;
        }
        for (size_t i = 0; i < count; i++) {
            const size_t size = ends[i + 1] - ends[i];
            const XXH128_hash_t hash = XXH3_128bits(joined.data + ends[i], size);
            *out++ = spare_empty && size == columns->len ? (Hash){0} : (Hash){hash.low64, hash.high64 | 1};
        }
    }
}

static inline Shard *shard_of(Distinct *distinct, Hash hash)
{
    return &distinct->shards[hash.low % SHARDS];
}

void distinct_sift(Distinct *distinct, Rows *rows, const Buffer *hashes)
{
    const Hash *all = (const Hash *)(const void *)hashes->data;
    const size_t count = rows->kept_count;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_ROWS < count) {
            const Hash *home = home_of(shard_of(distinct, all[i + PREFETCH_ROWS]), all[i + PREFETCH_ROWS]);
            __builtin_prefetch(home);
            __builtin_prefetch(home + 3);
        }
        Shard *shard = shard_of(distinct, all[i]);
        if (all[i].high && !shard_add(shard, all[i]))
            rows->fates[rows->kept[i]] = FATE_DUPLICATE;
        if (4 * shard->count > 3 * shard->capacity)
            shard_grow(shard);
    }
    rows_sift(rows);
}
