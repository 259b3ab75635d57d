/* The same program works on a board, where the service is a /dev/rpmsgN. */
#include <stdio.h>

#include <yoke/yoke.h>

int main(void)
{
    yoke_handle service;
    if (yoke_attach() < 0)
        return 1;
    if (yoke_service_open(yoke_core_id("CORE"), "shout", yoke_after_ms(30000), &service) < 0) {
        fprintf(stderr, "%s\n", yoke_control_message());
        return 1;
    }
    char answer[YOKE_SERVICE_MESSAGE_MAX];
    int result = yoke_service_send(service, "hello", 5, YOKE_FOREVER);
    if (result == YOKE_OK)
        result = yoke_service_receive(service, answer, sizeof answer, YOKE_FOREVER);
    if (result < 0) {
        fprintf(stderr, "%s\n", yoke_error_text(result));
        return 1;
    }
    printf("%.*s\n", result, answer);
    return 0;
}
