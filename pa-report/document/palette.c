#include "pa-report/document/palette.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pa-report/document/document.h"
#include "pa-report/document/letters.h"

enum { WHITE = 0xffffff, BLACK = 0, UNLISTED_TOP_NODE = 0x9aa5b1 };

struct ordering {
    struct template *template;
    const struct model *model;
    size_t *ranks; /* for each metric: among siblings, the lowest comes first */
    size_t placed;
};

uint32_t colour_mix(uint32_t from, uint32_t to, double part)
{
    uint32_t mixed = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        mixed |= (uint32_t)lround((from >> shift & 0xff) * (1 - part) + (to >> shift & 0xff) * part)
                 << shift;
    return mixed;
}

bool colour_is_dark(uint32_t colour)
{
    return 0.299 * (colour >> 16) + 0.587 * (colour >> 8 & 0xff) + 0.114 * (colour & 0xff) < 140;
}

/* A node with no colour of its own gets a shade of its parent's: lighter and darker by turns. */
static uint32_t shade(uint32_t parent, size_t sibling)
{
    const size_t step = sibling / 2 % 4;
    return colour_mix(parent, sibling % 2 ? BLACK : WHITE, 0.2 + 0.16 * (double)step);
}

static void place_children(struct ordering *ordering, uint32_t tree, uint32_t parent)
{
    const struct model *model = ordering->model;
    uint32_t *colours = ordering->template->colours;
    for (size_t unlisted = 0;;) {
        uint32_t next = NO_INDEX;
        for (uint32_t i = 0; i < model->metric_count; i++)
            if (model->metrics[i].tree == tree && model->metrics[i].parent == parent &&
                ordering->ranks[i] < (next == NO_INDEX ? SIZE_MAX : ordering->ranks[next]))
                next = i;
        if (next == NO_INDEX)
            return;
        ordering->ranks[next] = SIZE_MAX;
        if (colours[next] == NO_COLOUR)
            colours[next] =
                shade(parent == NO_INDEX ? UNLISTED_TOP_NODE : colours[parent], unlisted++);
        colours[model->metrics[next].share] = colours[next];
        ordering->template->order[ordering->placed++] = next;
        place_children(ordering, tree, next);
    }
}

/* Listed nodes keep their order, and the others go just before the rest node. */
static void rank_unlisted(const struct ordering *ordering, size_t stride)
{
    const struct model *model = ordering->model;
    for (size_t i = 0; i < model->metric_count; i++) {
        const struct metric *node = &model->metrics[i];
        if (node->tree == NO_INDEX || ordering->ranks[i])
            continue;
        size_t rank = node->is_rest ? SIZE_MAX - 1 : SIZE_MAX / 2;
        for (size_t j = 0; !node->is_rest && j < model->metric_count; j++)
            if (model->metrics[j].is_rest && model->metrics[j].tree == node->tree &&
                model->metrics[j].parent == node->parent && ordering->ranks[j] % stride == 0 &&
                ordering->ranks[j])
                rank = ordering->ranks[j] - stride + 1;
        ordering->ranks[i] = node->is_rest ? rank : rank + i;
    }
}

/* A built-in template serves every model, so it may name what only some have. */
static uint32_t find_listed(const struct model *model, const struct node *entry,
                            struct error *error)
{
    return entry->built_in ? model_find_metric(model, entry->key->text)
                           : model_expect_metric(model, entry->key, error);
}

static bool read_colours(const struct ordering *ordering, const struct node *listed, size_t stride,
                         struct error *error)
{
    for (size_t i = 0; i < node_count(listed); i++) {
        const struct node *colour = listed->items[i];
        if (colour->text[0] != '#' || strlen(colour->text) != 7 ||
            strspn(colour->text + 1, "0123456789abcdefABCDEF") != 6)
            return NODE_FAIL(colour, error, "write a colour like \"#2F6FB5\", with the quotes");
        const uint32_t metric = find_listed(ordering->model, colour, error);
        if (metric == NO_INDEX && !colour->built_in)
            return false;
        if (metric != NO_INDEX) {
            ordering->template->colours[metric] = (uint32_t)strtoul(colour->text + 1, NULL, 16);
            ordering->ranks[metric] = (i + 1) * stride;
        }
    }
    return true;
}

static bool read_letters(struct template *template, const struct model *model,
                         const struct node *listed, struct error *error)
{
    for (size_t i = 0; i < node_count(listed); i++) {
        const struct node *letter = listed->items[i];
        if (!isgraph((unsigned char)letter->text[0]) || letter->text[1])
            return NODE_FAIL(letter, error, "give one ASCII character, such as C");
        const uint32_t metric = find_listed(model, letter, error);
        if (metric != NO_INDEX)
            template->letters[metric] = letter->text[0];
        else if (!letter->built_in)
            return false;
    }
    return true;
}

/* The top nodes choose first. */
static void complete_letters(struct template *template, const struct model *model, uint32_t tree)
{
    struct letters taken = {0};
    for (size_t i = 0; i < model->metric_count; i++)
        if (model->metrics[i].tree == tree)
            letters_take(&taken, template->letters[i]);
    for (int inner = 0; inner < 2; inner++) {
        for (size_t i = 0; i < model->metric_count; i++) {
            const uint32_t node = template->order[i];
            const struct metric *metric = &model->metrics[node];
            if (metric->tree != tree || (metric->parent != NO_INDEX) != inner)
                continue;
            if (!template->letters[node])
                template->letters[node] = letters_choose(&taken, metric->title);
            template->letters[metric->share] = template->letters[node];
        }
    }
}

bool palette_read(struct template *template, const struct model *model, const struct node *root,
                  struct error *error)
{
    const struct node *colours = node_get(root, "colours");
    const struct node *letters = node_get(root, "letters");
    const size_t count = model->metric_count;
    const size_t stride = count + 1;
    struct ordering ordering = {template, model,
                                arena_allocate(&template->arena, count, sizeof(size_t)), 0};
    template->order = arena_allocate(&template->arena, count, sizeof *template->order);
    template->colours = arena_allocate(&template->arena, count, sizeof *template->colours);
    memset(template->colours, 0xff, count * sizeof *template->colours);
    template->letters = arena_allocate(&template->arena, count, sizeof *template->letters);
    if (!node_expect(colours, NODE_MAP, error) ||
        !read_colours(&ordering, colours, stride, error) ||
        !node_expect(letters, NODE_MAP, error) || !read_letters(template, model, letters, error))
        return false;
    rank_unlisted(&ordering, stride);
    for (uint32_t i = 0; i < count; i++)
        if (model->metrics[i].tree == NO_INDEX && model->metrics[i].share_of == NO_INDEX)
            template->order[ordering.placed++] = i;
    const size_t first_node = ordering.placed;
    for (uint32_t tree = 0; tree < model->tree_count; tree++)
        place_children(&ordering, tree, NO_INDEX);
    for (size_t i = first_node, end = ordering.placed; i < end; i++)
        template->order[ordering.placed++] = model->metrics[template->order[i]].share;
    for (uint32_t tree = 0; tree < model->tree_count; tree++)
        complete_letters(template, model, tree);
    return true;
}
