#include "recipe/blocks.h"

static void block_clear(gpointer data)
{
    g_ptr_array_unref(((Block *)data)->settings);
}

static Block *add_block(GArray *blocks, const char *scope)
{
    const Block block = {scope, g_ptr_array_new()};
    g_array_append_val(blocks, block);
    return &g_array_index(blocks, Block, blocks->len - 1);
}

static bool competes(const Block *block, const Setting *setting)
{
    for (size_t i = 0; i < block->settings->len; i++) {
        const Setting *other = block_at(block, i);
        if (other->option == setting->option || (other->name && setting->name))
            return true;
    }
    return false;
}

static Block *block_for(GArray *blocks, const Setting *setting)
{
    if (!setting->scope)
        return &g_array_index(blocks, Block, 0);
    for (size_t i = blocks->len; i-- > 1;) {
        Block *block = &g_array_index(blocks, Block, i);
        if (strcmp(block->scope, setting->scope) == 0)
            return block;
        if (competes(block, setting))
            break;
    }
    return add_block(blocks, setting->scope);
}

/* What was only recorded comes after what was decided. */
static int rank(OptionId option)
{
    return (int)option + (option == OPT_SEEN_COLUMNS || option == OPT_ACCEPT_HEADER ? OPTION_COUNT : 0);
}

static int compare_options(gconstpointer a, gconstpointer b)
{
    return rank((*(const Setting *const *)a)->option) - rank((*(const Setting *const *)b)->option);
}

GArray *recipe_blocks(const Recipe *recipe)
{
    GArray *blocks = g_array_new(false, false, sizeof(Block));
    g_array_set_clear_func(blocks, block_clear);
    add_block(blocks, NULL);
    for (size_t i = 0; i < recipe_size(recipe); i++)
        g_ptr_array_add(block_for(blocks, recipe_at(recipe, i))->settings, (gpointer)recipe_at(recipe, i));
    for (size_t i = 0; i < blocks->len; i++)
        g_ptr_array_sort(g_array_index(blocks, Block, i).settings, compare_options);
    return blocks;
}

size_t block_option_end(const Block *block, size_t start)
{
    size_t end = start + 1;
    while (end < block->settings->len && block_at(block, end)->option == block_at(block, start)->option)
        end++;
    return end;
}
