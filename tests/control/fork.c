/* Forks just after attaching, under AddressSanitizer, whose locks a starting thread of the library may hold.
 */
#include <sys/wait.h>
#include <unistd.h>

#include <yoke/core.h>

int main(void)
{
    for (int round = 0; round < 400; round++) {
        if (yoke_attach() < 0)
            return 1;
        pid_t child = fork();
        if (child == 0) {
            alarm(60);
            _exit(yoke_attach() || yoke_detach());
        }
        int status = -1;
        if (waitpid(child, &status, 0) != child || status != 0 || yoke_detach() < 0)
            return 2;
    }
    return 0;
}
