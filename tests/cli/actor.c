/* A native program that does what its arguments say, in order. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <yoke/yoke.h>

static void check(int result)
{
    if (result >= 0)
        return;
    fprintf(stderr, "actor: %s\n", yoke_error_text(result));
    exit(9);
}

static void await_file(const char *path)
{
    while (access(path, F_OK) != 0)
        usleep(2000);
}

/* False if the verb takes an object. */
static bool act(char **words)
{
    const char *verb = words[0];
    if (strcmp(verb, "attach") == 0) {
        check(yoke_attach());
    } else if (strcmp(verb, "detach") == 0) {
        check(yoke_detach());
    } else if (strcmp(verb, "self") == 0) {
        printf("I am %s\n", yoke_core_name(yoke_core_self()));
    } else if (strcmp(verb, "describe") == 0) {
        check(yoke_core_describe(0, &(yoke_core_status){0}));
    } else if (strcmp(verb, "close") == 0) {
        closefrom(3);
    } else if (strcmp(verb, "crash") == 0) {
        (void)raise(SIGKILL);
    } else if (strcmp(verb, "exec") == 0) {
        execvp(words[1], words + 1);
        check(YOKE_ERROR_SYSTEM);
    } else {
        return false;
    }
    return true;
}

static void act_on(const char *verb, const char *object)
{
    yoke_queue queue;
    if (strcmp(verb, "say") == 0)
        puts(object);
    else if (strcmp(verb, "create") == 0)
        check(yoke_queue_create(object, &queue));
    else if (strcmp(verb, "open") == 0)
        check(yoke_queue_open(object, YOKE_FOREVER, &queue));
    else if (strcmp(verb, "start") == 0)
        check(yoke_core_start(yoke_core_id(object)));
    else if (strcmp(verb, "touch") == 0)
        fclose(fopen(object, "w"));
    else if (strcmp(verb, "await") == 0)
        await_file(object);
    else if (strcmp(verb, "exit") == 0)
        exit(atoi(object));
    else
        check(YOKE_ERROR_ARGUMENT);
}

int main(int argc, char **argv)
{
    for (int index = 1; index < argc; index++) {
        if (act(argv + index))
            continue;
        check(index + 1 < argc ? 0 : YOKE_ERROR_ARGUMENT);
        act_on(argv[index], argv[index + 1]);
        index++;
    }
    return 0;
}
