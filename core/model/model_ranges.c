/* How wide the error range of each metric's estimate may be. */
#include <math.h>

#include "core/model/model_storage.h"
#include "core/util/number.h"
#include "core/util/text.h"

bool range_is_too_wide(struct range_limit limit, double value, double range, double whole)
{
    return (limit.percent > 0 || limit.points > 0) && 100 * range > limit.percent * fabs(value) &&
           !(100 * range <= limit.points * whole);
}

static bool read_width(const struct node *node, double *width, struct error *error)
{
    return !node || (node_expect(node, NODE_SCALAR, error) &&
                     ((parse_real(node->text, width) && *width >= 0) ||
                      NODE_FAIL(node, error, "give a number such as 30")));
}

static bool limit_metrics(struct model *model, const struct node *pattern, struct range_limit limit,
                          struct error *error)
{
    bool matched = false;
    if (!node_expect(pattern, NODE_SCALAR, error))
        return false;
    for (size_t i = 0; i < model->metric_count; i++) {
        if (!model->metrics[i].internal && fits_pattern(model->metrics[i].name, pattern->text)) {
            model->metrics[i].widest = limit;
            matched = true;
        }
    }
    return matched || pattern->built_in || model_expect_metric(model, pattern, error) != NO_INDEX;
}

/* A later entry overrides an earlier one. */
bool model_read_ranges(struct model *model, const struct node *ranges, struct error *error)
{
    if (!node_expect(ranges, NODE_MAP, error))
        return false;
    for (size_t i = 0; i < node_count(ranges); i++) {
        const struct node *entry = ranges->items[i];
        struct range_limit limit = {0};
        if (!node_expect_keys(entry, WORDS("metrics", "percent", "points"), error) ||
            !node_expect(node_get(entry, "metrics"), NODE_LIST, error) ||
            !read_width(node_get(entry, "percent"), &limit.percent, error) ||
            !read_width(node_get(entry, "points"), &limit.points, error))
            return false;
        const struct node *patterns = node_get(entry, "metrics");
        for (size_t j = 0; j < node_count(patterns); j++)
            if (!limit_metrics(model, patterns->items[j], limit, error))
                return false;
    }
    return true;
}
