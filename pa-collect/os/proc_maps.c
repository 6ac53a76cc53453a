#include "pa-collect/os/proc_maps.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "pa-collect/os/kernel_file.h"

static char *after_field(char *text)
{
    text += strcspn(text, " ");
    return text + strspn(text, " ");
}

/* START-END PERMISSIONS OFFSET DEVICE INODE NAME. */
static bool parse_line(char *line, struct proc_mapping *mapping)
{
    line[strcspn(line, "\n")] = '\0';
    char *permissions = after_field(line);
    if (strlen(permissions) < strlen("r-xp"))
        return false;
    char *offset = after_field(permissions);
    char *inode = after_field(after_field(offset));
    char *dash;
    mapping->start = strtoull(line, &dash, 16);
    mapping->end = strtoull(dash + 1, NULL, 16);
    mapping->file_offset = strtoull(offset, NULL, 16);
    mapping->inode = strtoull(inode, NULL, 10);
    mapping->may_change = permissions[1] == 'w' || permissions[3] == 's';
    mapping->is_code = permissions[2] == 'x';
    mapping->is_guard = strncmp(permissions, "---", 3) == 0;
    mapping->path = after_field(inode);
    return true;
}

static void visit_lines(pid_t tid, bool only_code,
                        void (*visit)(void *context, const struct proc_mapping *), void *context)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/maps", tid);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char *line = NULL;
    struct proc_mapping mapping;
    for (size_t size = 0; getline(&line, &size, file) > 0;)
        if (parse_line(line, &mapping) && (mapping.is_code || !only_code))
            visit(context, &mapping);
    free(line);
    fclose(file);
}

void proc_maps_visit_code(pid_t tid, void (*visit)(void *context, const struct proc_mapping *),
                          void *context)
{
    visit_lines(tid, true, visit, context);
}

void proc_maps_visit_all(pid_t tid, void (*visit)(void *context, const struct proc_mapping *),
                         void *context)
{
    visit_lines(tid, false, visit, context);
}

uint64_t proc_maps_code_size(pid_t tid)
{
    char status[16384];
    kernel_file_read(status, sizeof status, "/proc/%d/status", tid);
    return kernel_file_field_number(status, "VmExe") + kernel_file_field_number(status, "VmLib");
}

bool proc_maps_has_file(pid_t tid, uint64_t start, uint64_t end)
{
    char path[80];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, start, end);
    return lstat(path, &status) == 0;
}
