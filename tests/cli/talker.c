/* For every target: talker LINES STATUS prints numbered lines, then exits, or with a negative status sleeps.
 */
#include <stdio.h>
#include <stdlib.h>

#include <yoke/yoke.h>

int main(int argc, char **argv)
{
    yoke_queue queue;
    if (argc != 3 || yoke_attach() < 0 || yoke_queue_create(yoke_core_name(yoke_core_self()), &queue) < 0)
        return 99;
    for (int line = 1; line <= atoi(argv[1]); line++)
        printf("%d\n", line);
    fputs("done\n", stderr);
    if (atoi(argv[2]) < 0)
        yoke_sleep_until(YOKE_FOREVER);
    return atoi(argv[2]);
}
