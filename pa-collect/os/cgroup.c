#include "pa-collect/os/cgroup.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/memory.h"
#include "core/util/text.h"
#include "pa-collect/os/amount.h"
#include "pa-collect/os/clock.h"
#include "pa-collect/os/kernel_file.h"

enum { FILE_BYTES = 4096, MOUNT_ROOT_FIELD = 3 };

struct membership {
    char *path; /* within the hierarchy; NULL if there is none */
    bool is_version_1;
};

static FILE *open_own(const char *root, const char *name)
{
    char *path = format_text("%s/proc/self/%s", root, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

/* Whether a list such as "cpu,cpuacct" has the CPU controller. */
static bool lists_cpu(const char *list, size_t length)
{
    char *padded = format_text(",%.*s,", (int)length, list);
    const bool found = strstr(padded, ",cpu,") != NULL;
    free(padded);
    return found;
}

/* Lines read NUMBER:CONTROLLERS:PATH. Where both versions are mounted, version 1 has the CPU. */
static struct membership read_membership(const char *root)
{
    struct membership member = {0};
    FILE *file = open_own(root, "cgroup");
    if (!file)
        return member;
    for (char line[FILE_BYTES]; !member.is_version_1 && fgets(line, sizeof line, file);) {
        const char *list = strchr(line, ':');
        const char *path = list ? strchr(++list, ':') : NULL;
        if (!path || (path != list && !lists_cpu(list, (size_t)(path - list))))
            continue;
        free(member.path);
        member.path = format_text("%.*s", (int)strcspn(path + 1, "\n"), path + 1);
        member.is_version_1 = path != list;
    }
    fclose(file);
    return member;
}

/* mountinfo writes a backslash or a space as three octal digits. */
static char *unescaped(char *field)
{
    char *to = field;
    for (const char *from = field; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return field;
}

static bool mounts_hierarchy(const char *line, const struct membership *member)
{
    const char *type = strstr(line, member->is_version_1 ? " - cgroup " : " - cgroup2 ");
    const char *options = type ? strrchr(type, ' ') + 1 : NULL;
    return type && (!member->is_version_1 || lists_cpu(options, strcspn(options, "\n")));
}

/* The cgroup's folder, if this line of mountinfo leads to it. A container may have mounted only a
 * part of the hierarchy. */
static char *folder_under(const char *root, char *line, const struct membership *member,
                          size_t *mount_length)
{
    if (!mounts_hierarchy(line, member))
        return NULL;
    for (int i = 0; i < MOUNT_ROOT_FIELD; i++)
        strsep(&line, " ");
    char *part = strsep(&line, " ");
    char *mount_point = strsep(&line, " ");
    if (!mount_point)
        return NULL;
    const size_t shared = same_text(part, "/") ? 0 : strlen(unescaped(part));
    if (strncmp(member->path, part, shared) != 0 || !strchr("/", member->path[shared]))
        return NULL;
    *mount_length = strlen(root) + strlen(unescaped(mount_point));
    const char *rest = member->path + shared;
    return format_text("%s%s%s", root, mount_point, same_text(rest, "/") ? "" : rest);
}

static char *find_folder(const char *root, const struct membership *member, size_t *mount_length)
{
    FILE *file = member->path ? open_own(root, "mountinfo") : NULL;
    if (!file)
        return NULL;
    char *folder = NULL;
    char *line = NULL;
    for (size_t size = 0; !folder && getline(&line, &size, file) > 0;)
        folder = folder_under(root, line, member, mount_length);
    free(line);
    fclose(file);
    return folder;
}

static uint64_t read_throttled_ns(const char *folder, bool is_version_1)
{
    char text[FILE_BYTES];
    if (!kernel_file_read(text, sizeof text, "%s/cpu.stat", folder))
        return NOT_COUNTED;
    const char *key = is_version_1 ? "\nthrottled_time " : "\nthrottled_usec ";
    const char *field = strstr(text, key);
    /* Without that line the CPU controller is off here, and nothing throttles at this level. */
    return field ? strtoull(field + strlen(key), NULL, 10) * (is_version_1 ? 1 : MICROSECOND_NS)
                 : 0;
}

static double read_limit(const char *folder, bool is_version_1)
{
    char text[64];
    kernel_file_read(text, sizeof text, "%s/%s", folder,
                     is_version_1 ? "cpu.cfs_quota_us" : "cpu.max");
    char *rest;
    const long long quota = strtoll(text, &rest, 10);
    if (is_version_1)
        kernel_file_read(rest = text, sizeof text, "%s/cpu.cfs_period_us", folder);
    const long long period = strtoll(rest, NULL, 10);
    return quota > 0 && period > 0 ? (double)quota / (double)period : 0;
}

struct cgroup_quota cgroup_quota_read(const char *root)
{
    struct cgroup_quota quota = {.throttled_ns = NOT_COUNTED};
    const struct membership member = read_membership(root);
    size_t mount_length = 0;
    char *folder = find_folder(root, &member, &mount_length);
    /* Each level counts only the throttling that its own limit caused. */
    while (folder) {
        const uint64_t throttled_ns = read_throttled_ns(folder, member.is_version_1);
        if (throttled_ns != NOT_COUNTED)
            quota.throttled_ns = amount_or_zero(quota.throttled_ns) + throttled_ns;
        const double cpus = read_limit(folder, member.is_version_1);
        if (cpus > 0 && (quota.cpus == 0 || cpus < quota.cpus))
            quota.cpus = cpus;
        char *last = strrchr(folder + mount_length, '/');
        if (!last)
            break;
        *last = '\0';
    }
    free(folder);
    free(member.path);
    return quota;
}
