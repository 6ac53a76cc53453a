#include "pa-report/analyse/judge/finding_rules.h"

#include "core/util/text.h"

const char *const finding_kind_names[] = {"tuning", "limit", "measurement", NULL};

/* By enum term_kind. */
static const char *const TERM_KEYS[] = {"formula", "main_thread", "instruction", "function",
                                        "object",  "mix",         NULL};

/* Terms are evaluated in place, so a chain of them can double in size at each link. */
enum { MOST_EXPANDED_TERMS = 20000 };

struct reading {
    struct finding_rules *rules;
    struct arena *arena;
    const struct model *model;
    const struct node *terms;
    const struct node *findings;
    const struct formula *least; /* of a rule that gives none */
    struct error *error;
};

bool formula_is_of_one_row(const struct formula *formula)
{
    return formula->kind >= FORMULA_ADD && formula->kind <= FORMULA_ESTIMATE;
}

static uint32_t find_key(const struct node *map, const char *key)
{
    for (uint32_t i = 0; i < node_count(map); i++)
        if (same_text(map->items[i]->key->text, key))
            return i;
    return NO_INDEX;
}

static bool suggest_key(const struct node *map, struct suggestion suggestion, struct error *error)
{
    for (size_t i = 0; i < node_count(map); i++)
        suggestion_consider(&suggestion, map->items[i]->key->text);
    return suggestion_append(&suggestion, error);
}

static const struct formula *parse_in_model(const struct reading *reading,
                                            const struct node *scalar, const char *text)
{
    struct node copy = *scalar;
    copy.text = text;
    return model_parse_formula(reading->model, reading->arena, &copy, reading->error);
}

static bool no_such_name(const struct reading *reading, const struct formula *name,
                         const struct node *scalar)
{
    struct suggestion suggestion = {.word = name->name};
    for (size_t i = 0; i < reading->model->metric_count; i++)
        suggestion_consider(&suggestion, reading->model->metrics[i].name);
    for (size_t i = node_count(reading->terms); i < reading->rules->term_count; i++)
        suggestion_consider(&suggestion, reading->rules->terms[i].name);
    node_error(scalar, name->offset, reading->error,
               "'%s' is no term of this file, and no event, metric or parameter of the model",
               name->name);
    return suggest_key(reading->terms, suggestion, reading->error);
}

static bool resolve_name(const struct reading *reading, struct formula *name,
                         const struct node *scalar, bool takes_terms)
{
    name->index = find_key(reading->terms, name->name);
    for (size_t i = node_count(reading->terms);
         name->index == NO_INDEX && i < reading->rules->term_count; i++)
        if (same_text(reading->rules->terms[i].name, name->name))
            name->index = (uint32_t)i;
    if (name->index != NO_INDEX && takes_terms)
        return true;
    if (name->index != NO_INDEX) {
        node_error(scalar, name->offset, reading->error,
                   "the term '%s' has a value for a whole region only; use metrics here",
                   name->name);
        return false;
    }
    /* The built-in rules serve every CPU: a name that this model lacks has no value. */
    const struct formula *found = parse_in_model(reading, scalar, name->name);
    if (!found && scalar->built_in)
        found = parse_in_model(reading, scalar, "0 / 0");
    if (!found)
        return no_such_name(reading, name, scalar);
    *name = *found;
    return true;
}

static bool resolve(const struct reading *reading, struct formula *formula,
                    const struct node *scalar, bool takes_terms)
{
    if (formula->kind == FORMULA_NAME)
        return resolve_name(reading, formula, scalar, takes_terms);
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (!resolve(reading, formula->operands[i], scalar,
                     takes_terms && formula_is_of_one_row(formula)))
            return false;
        if (formula->kind == FORMULA_BESIDE && formula->operands[i]->kind != FORMULA_EVENT)
            return NODE_FAIL(scalar, reading->error, "beside() takes two events");
    }
    return true;
}

/* Leaves `result` alone if there is no scalar. */
static bool read_formula(const struct reading *reading, const struct node *scalar, bool takes_terms,
                         const struct formula **result)
{
    if (!scalar)
        return true;
    struct node spelled = *scalar;
    const int truth = word_index(scalar->text, WORDS("false", "true"));
    spelled.text = truth < 0 ? scalar->text : truth ? "1" : "0";
    struct formula *formula = formula_parse(reading->arena, &spelled, reading->error);
    *result = formula;
    return formula && resolve(reading, formula, scalar, takes_terms);
}

static bool read_pattern(const struct reading *reading, const struct node *scalar,
                         struct term *term)
{
    if (!node_expect(scalar, NODE_SCALAR, reading->error))
        return false;
    regex_t *pattern = arena_allocate(reading->arena, 1, sizeof *pattern);
    const int status = regcomp(pattern, scalar->text, REG_EXTENDED | REG_NOSUB);
    if (status == 0) {
        term->pattern = pattern;
        return true;
    }
    char problem[200];
    regerror(status, pattern, problem, sizeof problem);
    return NODE_FAIL(scalar, reading->error,
                     "this is no regular expression (%s); put \\ before a literal [ or (", problem);
}

static bool read_term(const struct reading *reading, const struct node *node, struct term *term)
{
    *term = (struct term){.name = node->key->text, .title = node->key->text, .unit = ""};
    if (!formula_is_name(term->name))
        return NODE_FAIL(node->key, reading->error,
                         "a formula cannot spell '%s'; use letters, digits, _ and .", term->name);
    if (!node->key->built_in && model_find_metric(reading->model, term->name) != NO_INDEX)
        return NODE_FAIL(node->key, reading->error,
                         "the model already has '%s'; give the term another name", term->name);
    if (node->kind != NODE_MAP)
        return read_formula(reading, node, true, &term->formula);
    if (!node_expect_keys(node,
                          WORDS("formula", "main_thread", "instruction", "function", "object",
                                "mix", "title", "unit"),
                          reading->error))
        return false;
    size_t given = 0;
    for (enum term_kind kind = TERM_FORMULA; TERM_KEYS[kind]; kind++) {
        if (node_get(node, TERM_KEYS[kind])) {
            term->kind = kind;
            given++;
        }
    }
    if (given != 1)
        return NODE_FAIL(node->key, reading->error,
                         "give one of formula, main_thread, instruction, function, object or mix");
    const struct node *text = node_get(node, TERM_KEYS[term->kind]);
    const bool is_pattern = term->kind >= TERM_INSTRUCTION;
    term->unit = is_pattern ? "%" : "";
    return node_read_text(node, "title", &term->title, reading->error) &&
           node_read_text(node, "unit", &term->unit, reading->error) &&
           (is_pattern ? read_pattern(reading, text, term)
                       : read_formula(reading, text, term->kind == TERM_FORMULA, &term->formula));
}

/* Counts down `budget`, which a circle of terms exhausts too. */
static bool expands_within(const struct finding_rules *rules, const struct formula *formula,
                           size_t depth, size_t *budget)
{
    if (!formula)
        return true;
    if (depth > rules->term_count || !*budget)
        return false;
    --*budget;
    if (formula->kind == FORMULA_NAME)
        return expands_within(rules, rules->terms[formula->index].formula, depth + 1, budget);
    for (size_t i = 0; i < formula->operand_count; i++)
        if (!expands_within(rules, formula->operands[i], depth, budget))
            return false;
    return true;
}

/* Makes room for the file's terms, and puts those that samples give after them. */
static void add_sampled_terms(const struct reading *reading)
{
    struct finding_rules *rules = reading->rules;
    const struct model *model = reading->model;
    const size_t figures =
        AT_FIGURE_COUNT +
        (model->sampled_band_count < MAX_SPOT_BANDS ? model->sampled_band_count : MAX_SPOT_BANDS);
    rules->term_count = node_count(reading->terms) + figures + 1;
    rules->terms = arena_allocate(reading->arena, rules->term_count, sizeof *rules->terms);
    struct term *term = rules->terms + node_count(reading->terms);
    for (size_t i = 0; i < figures; i++) {
        struct place_figure_kind kind;
        if (i < AT_FIGURE_COUNT) {
            kind = place_figure_kinds[i];
        } else {
            const struct metric *band = &model->metrics[model->sampled_bands[i - AT_FIGURE_COUNT]];
            kind = (struct place_figure_kind){arena_format(reading->arena, "place.%s", band->name),
                                              band->title, "%"};
        }
        *term++ = (struct term){kind.name, kind.title, kind.unit, TERM_PLACE, .figure = i};
    }
    *term = (struct term){"main_thread_alone", "In code that only the main thread runs", "s",
                          .kind = TERM_LONE};
}

static bool read_terms(const struct reading *reading)
{
    struct finding_rules *rules = reading->rules;
    add_sampled_terms(reading);
    for (size_t i = 0; i < node_count(reading->terms); i++)
        if (!read_term(reading, reading->terms->items[i], &rules->terms[i]))
            return false;
    const struct node *endless = NULL;
    for (size_t i = 0; i < node_count(reading->terms); i++) {
        size_t budget = MOST_EXPANDED_TERMS;
        if (!expands_within(rules, rules->terms[i].formula, 0, &budget) &&
            (!endless || endless->built_in))
            endless = reading->terms->items[i];
    }
    return !endless ||
           NODE_FAIL(endless, reading->error,
                     "'%s' depends on itself, or passes %d terms when written out; simplify it",
                     endless->key->text, MOST_EXPANDED_TERMS);
}

/* A list of reported metrics and terms. Built-in names that the model lacks are left out. */
const struct formula *evidence_name(const struct formula *entry)
{
    return entry->kind >= FORMULA_LESS && entry->kind <= FORMULA_GREATER_EQUAL ? entry->operands[0]
                                                                               : entry;
}

static bool read_names(const struct reading *reading, const struct node *list, bool may_compare,
                       const struct formula ***names, size_t *count)
{
    if (!node_expect(list, NODE_LIST, reading->error))
        return false;
    *names = arena_allocate(reading->arena, node_count(list), sizeof(struct formula *));
    for (size_t i = 0; i < node_count(list); i++) {
        const struct formula *entry = NULL;
        if (!read_formula(reading, list->items[i], true, &entry) || !entry)
            return false;
        const struct formula *name = may_compare ? evidence_name(entry) : entry;
        if (name->kind == FORMULA_NAME ||
            (name->kind == FORMULA_METRIC && !reading->model->metrics[name->index].internal))
            (*names)[(*count)++] = entry;
        else if (!list->built_in)
            return NODE_FAIL(list->items[i], reading->error,
                             "name a reported metric or a term here; a formula goes under 'terms'");
    }
    return true;
}

static bool read_covers(const struct reading *reading, const struct node *list,
                        struct finding_rule *rule)
{
    rule->covers = arena_allocate(reading->arena, reading->rules->count, sizeof *rule->covers);
    if (!node_expect(list, NODE_LIST, reading->error))
        return false;
    for (size_t i = 0; i < node_count(list); i++) {
        const struct node *id = list->items[i];
        const uint32_t index = find_key(reading->findings, id->text);
        if (index != NO_INDEX) {
            rule->covers[index] = true;
        } else if (!id->built_in) { /* a user's file may have removed it */
            node_error(id, 0, reading->error, "no finding is called '%s'", id->text);
            return suggest_key(reading->findings, (struct suggestion){.word = id->text},
                               reading->error);
        }
    }
    return true;
}

static const struct formula *find_figure(const void *context, const struct node *name)
{
    const struct formula *figure = NULL;
    return read_formula(context, name, true, &figure) ? figure : NULL;
}

/* In the words of a user's `findings`, braces have always been plain text. */
static bool read_wording(const struct reading *reading, const struct node *map, const char *key,
                         bool has_figures, struct wording *wording)
{
    const struct node *text = node_get(map, key);
    return node_require(map, key, reading->error) &&
           wording_read(wording, reading->arena, text,
                        has_figures || text->built_in ? find_figure : NULL, reading,
                        reading->error);
}

static bool read_message(const struct reading *reading, const struct node *node, bool has_figures,
                         struct message *message)
{
    return node_read_text(node, "title", &message->title, reading->error) &&
           read_wording(reading, node, "cause", has_figures, &message->cause) &&
           read_wording(reading, node, "try", has_figures, &message->advice) &&
           read_formula(reading, node_get(node, "guess"), true, &message->guess) &&
           read_names(reading, node_get(node, "evidence"), true, &message->evidence,
                      &message->evidence_count);
}

static bool read_rule(const struct reading *reading, const struct node *node,
                      struct finding_rule *rule)
{
    int kind = FINDING_TUNING;
    int culprit = BLAMES_SAMPLES;
    *rule = (struct finding_rule){.id = node->key->text,
                                  .index = (size_t)(rule - reading->rules->items),
                                  .least = reading->least};
    if (!node_expect_keys(node,
                          WORDS("kind", "title", "when", "stake", "bound", "saves", "least",
                                "guess", "evidence", "line", "blames", "covers", "fallback",
                                "by_place", "cause", "try"),
                          reading->error) ||
        !node_read_word(node, "kind", finding_kind_names, &kind, reading->error) ||
        !node_read_word(
            node, "blames",
            WORDS("samples", "busiest_thread", "page_faults", "system_calls", "sleep", "waits"),
            &culprit, reading->error) ||
        !node_read_flag(node, "fallback", &rule->is_fallback, reading->error) ||
        !node_read_flag(node, "by_place", &rule->is_by_place, reading->error) ||
        !node_require(node, "title", reading->error) ||
        !node_read_text(node, "title", &rule->message.title, reading->error) ||
        !read_formula(reading, node_get(node, "least"), true, &rule->least) ||
        !read_covers(reading, node_get(node, "covers"), rule))
        return false;
    rule->kind = (enum finding_kind)kind;
    rule->culprit = (enum region_culprit)culprit;
    if (rule->is_by_place && !node_get(node, "stake") && !node_get(node, "when"))
        return true;
    return read_message(reading, node, false, &rule->message) &&
           (node_get(node, "stake") ||
            node_require(node, kind == FINDING_TUNING ? "stake" : "when", reading->error)) &&
           read_formula(reading, node_get(node, "when"), true, &rule->when) &&
           read_formula(reading, node_get(node, "stake"), true, &rule->stake) &&
           read_formula(reading, node_get(node, "bound"), true, &rule->bound) &&
           read_formula(reading, node_get(node, "saves"), true, &rule->saves) &&
           read_names(reading, node_get(node, "line"), false, &rule->blames, &rule->blame_count);
}

static bool read_diagnosis(const struct reading *reading, const struct node *node,
                           struct diagnosis *diagnosis)
{
    int culprit = CULPRIT_ANY;
    if (!node_expect_keys(node,
                          WORDS("finding", "when", "share", "speedup", "spread", "blames", "title",
                                "guess", "evidence", "cause", "try"),
                          reading->error) ||
        !node_require(node, "when", reading->error) ||
        !read_formula(reading, node_get(node, "when"), true, &diagnosis->when))
        return false;
    const struct node *id = node_get(node, "finding");
    const uint32_t rule = id ? find_key(reading->findings, id->text) : NO_INDEX;
    if (rule == NO_INDEX && id && !id->built_in) {
        node_error(id, 0, reading->error, "no finding is called '%s'", id->text);
        return suggest_key(reading->findings, (struct suggestion){.word = id->text},
                           reading->error);
    }
    if (rule == NO_INDEX) /* a user's file may have removed it */
        return true;
    diagnosis->rule = &reading->rules->items[rule];
    diagnosis->message.title = diagnosis->rule->message.title;
    if (!node_read_word(node, "blames", culprit_names, &culprit, reading->error))
        return false;
    diagnosis->culprit = (enum culprit)culprit;
    return read_formula(reading, node_get(node, "share"), true, &diagnosis->share) &&
           read_formula(reading, node_get(node, "speedup"), true, &diagnosis->speedup) &&
           read_formula(reading, node_get(node, "spread"), true, &diagnosis->spread) &&
           read_message(reading, node, true, &diagnosis->message);
}

static bool is_new_entry(const struct node *entry)
{
    const struct node *id = node_get(entry, "finding");
    return id ? !id->built_in : !entry->key->built_in;
}

/* The user's come first, since the last built-in ones fit nearly any place. */
static bool read_diagnoses(const struct reading *reading, const struct node *places)
{
    struct finding_rules *rules = reading->rules;
    if (!node_expect(places, NODE_MAP, reading->error))
        return false;
    const size_t count = node_count(places);
    rules->diagnoses = arena_allocate(reading->arena, count, sizeof *rules->diagnoses);
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const struct node *entry = places->items[turn % count];
        if (!node_expect(entry, NODE_MAP, reading->error) ||
            (is_new_entry(entry) == (turn < count) &&
             !read_diagnosis(reading, entry, &rules->diagnoses[rules->diagnosis_count++])))
            return false;
    }
    return true;
}

bool finding_rules_read(struct finding_rules *rules, struct arena *arena, const struct node *root,
                        const struct model *model, struct error *error)
{
    struct reading reading = {
        rules, arena, model, node_get(root, "terms"), node_get(root, "findings"), NULL, error};
    const struct node *common = node_get(root, "every_finding");
    if (!node_expect(reading.terms, NODE_MAP, error) ||
        !node_expect(reading.findings, NODE_MAP, error) ||
        !node_expect_keys(common,
                          WORDS("when", "least", "informed", "time", "own_time", "slowdown",
                                "slowdown_by_others", "timed", "place_time", "by_place"),
                          error) ||
        !read_terms(&reading) ||
        !read_formula(&reading, node_get(common, "when"), true, &rules->when) ||
        !read_formula(&reading, node_get(common, "informed"), true, &rules->informed) ||
        !read_formula(&reading, node_get(common, "timed"), true, &rules->timed) ||
        !read_formula(&reading, node_get(common, "time"), true, &rules->time) ||
        !read_formula(&reading, node_get(common, "own_time"), true, &rules->own_time) ||
        !read_formula(&reading, node_get(common, "slowdown"), true, &rules->slowdown) ||
        !read_formula(&reading, node_get(common, "slowdown_by_others"), true,
                      &rules->slowdown_by_others) ||
        !read_formula(&reading, node_get(common, "place_time"), true, &rules->place_time) ||
        !read_formula(&reading, node_get(common, "by_place"), true, &rules->by_place) ||
        !read_formula(&reading, node_get(common, "least"), true, &reading.least))
        return false;
    rules->count = node_count(reading.findings);
    rules->items = arena_allocate(arena, rules->count, sizeof *rules->items);
    for (size_t i = 0; i < rules->count; i++)
        if (!read_rule(&reading, reading.findings->items[i], &rules->items[i]))
            return false;
    return read_diagnoses(&reading, node_get(root, "places"));
}

void finding_rules_free(struct finding_rules *rules)
{
    for (size_t i = 0; i < rules->term_count; i++)
        if (rules->terms[i].pattern)
            regfree(rules->terms[i].pattern);
    *rules = (struct finding_rules){0};
}
