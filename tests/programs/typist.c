/* typist KEYS COMMAND...: gives the command a terminal as its standard input, and types the keys
 * once a colon shows there. At the end it prints all that the terminal showed. */
#include <sys/ioctl.h>

#include "tests/programs/stories.h"

int main(int argc, char **argv)
{
    const int keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    MUST(argc > 2 && keyboard >= 0 && unlockpt(keyboard) == 0);
    const int terminal = open(ptsname(keyboard), O_RDWR | O_NOCTTY | O_CLOEXEC);
    const pid_t child = fork();
    if (child == 0) {
        MUST(setsid() >= 0 && ioctl(terminal, TIOCSCTTY, 0) == 0);
        dup2(terminal, STDIN_FILENO);
        MUST(execvp(argv[2], argv + 2) == 0);
    }
    close(terminal);
    char shown[256] = "";
    for (size_t length = 0; length + 1 < sizeof shown && read(keyboard, &shown[length], 1) == 1;)
        if (shown[length++] == ':')
            MUST(write(keyboard, argv[1], strlen(argv[1])) > 0);
    const int status = next_status(child, 0);
    printf("shown: %s", shown);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
