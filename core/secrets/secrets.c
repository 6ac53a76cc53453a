#include "core/secrets/secrets.h"

#include <stdlib.h>
#include <string.h>

#include "core/secrets/secret_fields.h"
#include "core/secrets/secret_names.h"
#include "core/util/memory.h"
#include "core/util/text.h"

/* Scripts within scripts. What lies deeper is hidden whole. */
enum { MOST_DEPTH = 8 };

static const char CAPITALS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/* Programs whose short option takes a password. */
static const struct password_option {
    const char *program; /* the start of its name */
    const char *option;
    bool may_stand_apart; /* from its value */
} PASSWORD_OPTIONS[] = {{"mysql", "-p", false}, {"mariadb", "-p", false}, {"sshpass", "-p", true},
                        {"redis-", "-a", true}, {"mongo", "-p", true},    {"7z", "-p", false},
                        {"unrar", "-p", false}};

/* What the words so far say about the next. */
struct scan {
    enum quoting quoting;
    unsigned depth;
    const char *previous; /* these two are "" at first */
    const char *before_previous;
    bool takes_assignments; /* as after env, or at the start of a script's command */
    bool has_user;          /* an option has named one */
    bool has_shell;
    bool awaits_script; /* after the shell's -c */
    bool takes_scripts; /* in every word, as ssh does */
    bool in_phrase;     /* the last secret may go on in this word */
    const struct password_option *password_option;
};

static char *hide_in_text(const char *text, struct scan scan);

static bool is_one_of(const char *word, const char *const *words)
{
    while (*words && !same_text(word, *words))
        words++;
    return *words != NULL;
}

static bool is_script_option(const char *word)
{
    return is_one_of(word, WORDS("--launcher", "--before-pass", "--split-string", "--wrap"));
}

static char *hide_after(const char *word, size_t kept)
{
    return format_text("%.*s%s", (int)kept, word, word[kept] ? HIDDEN_VALUE : "");
}

/* Where the value of NAME=VALUE starts, or 0. */
static size_t assigned_place(const char *word)
{
    const size_t name = strcspn(word, "= /");
    return name && word[name] == '=' && *word != '-' ? name + 1 : 0;
}

static char *hide_assigned(struct scan *scan, const char *word, size_t start)
{
    const size_t value = start + assigned_place(word + start);
    AUTO_FREE char *name = format_text("%.*s", (int)(value - start - 1), word + start);
    /* A list, as in --export=A=1,B=2, may go on with any variable. */
    const bool is_kept = is_tuning_variable(name) && !strchr(word + value, '=');
    scan->in_phrase = secrecy_of_name(name) == SECRECY_PHRASE;
    return is_kept ? copy_text(word) : hide_after(word, value);
}

static char *hide_in_script(const struct scan *scan, const char *script)
{
    return hide_in_text(script, (struct scan){.depth = scan->depth + 1, .takes_assignments = true});
}

/* Of an option or a header that stands apart from its value. */
static enum secrecy secrecy_after(const struct scan *scan)
{
    const char *name = scan->previous;
    const size_t length = strcspn(name, "=: ");
    if (is_one_of(scan->before_previous, WORDS("setenv", "-env", "-genv", "--setenv")) &&
        !name[strspn(name, CAPITALS)])
        return is_tuning_variable(name) ? SECRECY_NONE : SECRECY_ALWAYS;
    if (scan->password_option && scan->password_option->may_stand_apart &&
        same_text(name, scan->password_option->option))
        return SECRECY_ALWAYS;
    if (same_text(name + length, ":") && !scan->depth) /* deeper, it was one word with its value */
        return secrecy_of_name(name) == SECRECY_NONE ? SECRECY_NONE : SECRECY_PHRASE;
    const bool is_option = *name == '-' && !name[length] && !starts_with(name, "--no-");
    return is_option ? secrecy_of_name(name) : SECRECY_NONE;
}

/* A secret may start with a dash too, but is then longer than -v or -np. */
static bool looks_like_option(const char *word)
{
    return starts_with(word, "--") || (*word == '-' && strlen(word) <= 3);
}

/* For `OPTION VALUE` or `OPTION=VALUE`, where the value starts at `start`. NULL if the option is
 * of no special kind. */
static char *hide_value_of(struct scan *scan, const char *option, const char *word, size_t start)
{
    const char *value = word + start;
    if (is_script_option(option)) {
        AUTO_FREE char *script = hide_in_script(scan, value);
        char *hidden = format_text("%.*s%s", (int)start, word, script);
        return hidden;
    }
    const bool is_export = is_one_of(option, WORDS("--env", "--export", "--setenv", "--build-arg"));
    if (assigned_place(value) && (is_export || (is_one_of(option, WORDS("-x", "-e")) &&
                                                value[strspn(value, CAPITALS)] == '=')))
        return hide_assigned(scan, word, start);
    const char *colon = strchr(value, ':');
    if (is_one_of(option, WORDS("-u", "-U", "--user", "--proxy-user")) && colon &&
        value[strspn(value, "0123456789:")] && !starts_with(colon, "://"))
        return hide_after(word, (size_t)(colon + 1 - word));
    return NULL;
}

/* Any program may take -uUSER -pPASSWORD, as mysql does. -p8080 and -pthread are no passwords. */
static bool looks_like_attached_password(const char *word)
{
    enum { SHORTEST = 6 };
    const char *value = starts_with(word, "-p") ? word + strlen("-p") : "";
    return strlen(value) >= SHORTEST && value[strspn(value, "0123456789.,:")] &&
           !strchr("=", value[strspn(value, "abcdefghijklmnopqrstuvwxyz-_")]);
}

static char *hide_option_value(struct scan *scan, const char *word)
{
    char *hidden = hide_value_of(scan, scan->previous, word, 0);
    if (hidden)
        return hidden;
    const enum secrecy secrecy = secrecy_after(scan);
    if (is_secret_value(secrecy, word) && !looks_like_option(word)) {
        scan->in_phrase = secrecy == SECRECY_PHRASE;
        return copy_text(HIDDEN_VALUE);
    }
    if (scan->password_option && starts_with(word, scan->password_option->option))
        return hide_after(word, strlen(scan->password_option->option));
    if (scan->has_user && looks_like_attached_password(word))
        return hide_after(word, strlen("-p"));
    const size_t length = strcspn(word, "= ");
    if (*word != '-' || word[length] != '=')
        return NULL;
    AUTO_FREE char *option = format_text("%.*s", (int)length, word);
    hidden = hide_value_of(scan, option, word, length + 1);
    scan->in_phrase |= secrecy_of_name(option) == SECRECY_PHRASE;
    return hidden;
}

static char *hide_in_word(struct scan *scan, const char *word, bool had_quotes)
{
    /* Without quotes, nothing says where a phrase ends but the look of what follows. */
    if (scan->in_phrase && scan->quoting == NOT_QUOTED && *word != '-' && !assigned_place(word) &&
        !starts_with_any(word, WORDS("/", "./", "../")) && !strstr(word, "://"))
        return copy_text(HIDDEN_VALUE);
    scan->in_phrase = false;
    char *hidden = hide_option_value(scan, word);
    if (hidden)
        return hidden;
    const bool has_words = had_quotes && (word[strcspn(word, " \t\n")] || strstr(word, "\\x0"));
    if (scan->quoting == QUOTED_FOR_SHELL && *word != '-' &&
        (scan->awaits_script || (scan->takes_scripts && has_words)))
        return hide_in_script(scan, word);
    if ((scan->takes_assignments || scan->takes_scripts) && assigned_place(word))
        return hide_assigned(scan, word, 0);
    char *fields = secret_fields_hide(word);
    if (!has_words)
        return fields;
    hidden = hide_in_text(fields, (struct scan){.depth = scan->depth + 1});
    free(fields);
    return hidden;
}

static void step_over(struct scan *scan, const char *word)
{
    const char *program = base_name(word);
    const bool is_option = *word == '-';
    const bool asks_for_script =
        (scan->has_shell && is_option && word[1] != '-' && strchr(word, 'c')) ||
        (scan->takes_assignments && same_text(word, "-S"));
    const bool is_bare = scan->quoting == NOT_QUOTED;
    const bool ends_command = is_bare && strchr(";&|({", word[strlen(word) - 1]);
    scan->takes_assignments =
        is_one_of(program, WORDS("env", "sudo", "export", "declare", "local", "readonly")) ||
        (is_bare && asks_for_script) || ends_command ||
        (scan->takes_assignments &&
         (is_option || assigned_place(word) || scan->in_phrase ||
          is_one_of(scan->previous, WORDS("-u", "-g", "-C", "--unset", "--chdir")) ||
          is_one_of(word, WORDS("if", "then", "elif", "else", "while", "until", "do", "time", "!",
                                "{"))));
    scan->awaits_script = asks_for_script || (scan->awaits_script && is_option);
    scan->has_shell |= is_one_of(program, WORDS("sh", "bash", "dash", "ash", "zsh", "ksh", "csh",
                                                "tcsh", "fish", "su", "runuser", "flock"));
    scan->has_user |= starts_with_any(word, WORDS("-u", "--user"));
    scan->takes_scripts |= is_one_of(program, WORDS("ssh", "eval"));
    for (size_t i = 0; i < COUNT_OF(PASSWORD_OPTIONS); i++)
        if (starts_with(program, PASSWORD_OPTIONS[i].program))
            scan->password_option = &PASSWORD_OPTIONS[i];
    scan->before_previous = scan->previous;
    scan->previous = word;
}

static char *hide_in_text(const char *text, struct scan scan)
{
    if (scan.depth > MOST_DEPTH)
        return copy_text(HIDDEN_VALUE);
    scan.previous = scan.before_previous = "";
    const struct scan fresh = scan;
    struct arena words = {0};
    struct text result = {0};
    const char *copied = text;
    for (struct shell_word word; shell_word_read(text, scan.quoting, &word); text = word.end) {
        if (word.starts_command)
            scan = fresh;
        arena_adopt(&words, word.value);
        const bool had_quotes = word.end - word.start != (ptrdiff_t)strlen(word.value);
        const char *hidden = arena_adopt(&words, hide_in_word(&scan, word.value, had_quotes));
        if (!same_text(hidden, word.value)) {
            text_add_bytes(&result, copied, (size_t)(word.start - copied));
            if (had_quotes)
                text_add_shell_word(&result, hidden);
            else
                text_add(&result, "%s", hidden);
            copied = word.end;
        }
        step_over(&scan, word.value);
    }
    text_add(&result, "%s", copied);
    arena_free(&words);
    return text_take(&result);
}

char *secrets_hide_in_command(const char *command, enum quoting quoting)
{
    return hide_in_text(command, (struct scan){.quoting = quoting});
}

/* Prose has apostrophes and speaks of options, so each of its words is judged by itself. */
char *secrets_hide_in_message(const char *message)
{
    const char *lead = strstr(message, ADVICE_LEAD);
    const char *command = lead ? lead : message + strlen(message);
    struct arena parts = {0};
    struct text result = {0};
    while (message < command) {
        size_t length = strcspn(message, " ") + 1;
        length = message + length > command ? (size_t)(command - message) : length;
        const bool has_blank = message[length - 1] == ' ';
        const char *word = arena_format(&parts, "%.*s", (int)length - has_blank, message);
        text_add(&result, "%s%s", (char *)arena_adopt(&parts, secret_fields_hide(word)),
                 has_blank ? " " : "");
        message += length;
    }
    text_add(&result, "%s",
             (char *)arena_adopt(&parts, secrets_hide_in_command(command, QUOTED_FOR_SHELL)));
    arena_free(&parts);
    return text_take(&result);
}
