/* Inboxes: messages by value. */
#include <string.h>

#include "harness/harness.h"

static void close_inbox(yoke_handle inbox)
{
    CHECK_OK(yoke_inbox_close(inbox));
}

/* The other two have it open for sending. */
static yoke_inbox shared_inbox(int reader, yoke_inbox_config config)
{
    yoke_inbox inbox = YOKE_NO_HANDLE;
    if (role == reader)
        CHECK_OK(yoke_inbox_create("inbox", &config, &inbox));
    else
        CHECK_OK(yoke_inbox_open("inbox", patiently(), &inbox));
    meet();
    return inbox;
}

static void send_number(yoke_inbox inbox, uint32_t number)
{
    CHECK_OK(yoke_inbox_send(inbox, &number, sizeof number, patiently()));
}

static uint32_t receive_number(yoke_inbox inbox)
{
    uint32_t number = 0;
    CHECK_EQUAL(yoke_inbox_receive(inbox, &number, sizeof number, patiently()), sizeof number);
    return number;
}

static void every_size_arrives_whole(void)
{
    enum {
        MOST = 101
    };
    yoke_inbox inbox = shared_inbox(B, (yoke_inbox_config){.size = MOST, .depth = 5});
    after_case(close_inbox, inbox);
    char bytes[MOST + 2];
    for (uint32_t size = 0; size <= MOST && role != C; size++) {
        memset(bytes, '#', sizeof bytes);
        if (role == A) {
            fill_pattern(bytes + 1, size, size);
            CHECK_OK(yoke_inbox_send(inbox, bytes + 1, size, patiently()));
        } else {
            CHECK_EQUAL(yoke_inbox_receive(inbox, bytes + 1, MOST, patiently()), size);
            CHECK(has_pattern(bytes + 1, size, size) && bytes[0] == '#' && bytes[size + 1] == '#');
        }
    }
    if (role == A)
        CHECK_FAILS(yoke_inbox_send(inbox, bytes, MOST + 1, patiently()), TOO_BIG);
}

static void each_sender_keeps_its_order(void)
{
    yoke_inbox inbox = shared_inbox(A, (yoke_inbox_config){.depth = 64});
    after_case(close_inbox, inbox);
    uint32_t next[ROLES] = {0};
    for (uint32_t i = 0; role != A && i < 2000; i++)
        send_number(inbox, i * ROLES + (uint32_t)role);
    for (uint32_t i = 0; role == A && i < 4000; i++) {
        uint32_t number = receive_number(inbox);
        CHECK_EQUAL(number / ROLES, next[number % ROLES]++);
    }
}

static void a_full_ring_holds_only_its_sender_back(void)
{
    yoke_inbox inbox = shared_inbox(A, (yoke_inbox_config){.depth = 2});
    after_case(close_inbox, inbox);
    if (role == B) {
        send_number(inbox, 1);
        send_number(inbox, 2);
        CHECK_FAILS(yoke_inbox_send(inbox, NULL, 0, briefly()), TIMEOUT);
    }
    meet();
    if (role == C)
        send_number(inbox, 4);
    meet();
    if (role == B)
        send_number(inbox, 8);
    if (role == A) {
        char small[3];
        uint32_t sum = 0;
        linger();
        CHECK_FAILS(yoke_inbox_receive(inbox, small, sizeof small, patiently()), TOO_BIG);
        for (int i = 0; i < 4; i++)
            sum += receive_number(inbox);
        CHECK_EQUAL(sum, 15);
        CHECK_FAILS(yoke_inbox_receive(inbox, small, sizeof small, briefly()), TIMEOUT);
    }
}

static void it_is_a_source_beside_a_queue(void)
{
    yoke_handle sources[] = {shared_queue(A), shared_inbox(A, (yoke_inbox_config){0})};
    after_case(close_inbox, sources[1]);
    if (role == B) {
        linger();
        send_number(sources[1], 7);
    }
    if (role == A) {
        CHECK_EQUAL(yoke_wait_any(sources, 2, patiently()), 1);
        CHECK_EQUAL(receive_number(sources[1]), 7);
    }
}

static void the_next_reader_gets_what_is_left(void)
{
    yoke_inbox_config config = {.depth = 2};
    yoke_inbox inbox = shared_inbox(A, config);
    after_case(close_inbox, inbox);
    if (role == B) {
        for (uint32_t number = 1; number <= 3; number++)
            send_number(inbox, number);
        announce(1);
        CHECK_FAILS(yoke_inbox_send(inbox, NULL, 0, patiently()), PEER_GONE);
    }
    if (role == A) {
        CHECK_EQUAL(receive_number(inbox), 1);
        AWAIT(announced(B));
        linger();
        close_inbox(inbox);
        CHECK_FAILS(yoke_inbox_receive(inbox, NULL, 0, patiently()), BAD_HANDLE);
    }
    meet();
    if (role == A) {
        CHECK_OK(yoke_inbox_create("inbox", &config, &inbox));
        CHECK_EQUAL(receive_number(inbox), 2);
        CHECK_EQUAL(receive_number(inbox), 3);
    }
}

static void a_ring_passes_to_the_next_sender(void)
{
    yoke_inbox inbox = YOKE_NO_HANDLE;
    if (role == A) {
        CHECK_OK(yoke_inbox_create(NULL, &(yoke_inbox_config){.senders = 1}, &inbox));
        after_case(close_inbox, inbox);
    }
    inbox = share(A, inbox);
    for (uint32_t turn = 0; turn < 4; turn++) {
        int sender = turn % 2 ? B : C;
        if (role == sender) {
            CHECK_OK(yoke_inbox_open_handle(inbox));
            send_number(inbox, turn);
        }
        meet();
        if (role != sender) {
            CHECK_FAILS(yoke_inbox_open_handle(inbox), LIMIT);
            CHECK_FAILS(yoke_inbox_send(inbox, NULL, 0, patiently()), BAD_HANDLE);
        }
        meet();
        if (role == sender)
            close_inbox(inbox);
        meet();
    }
    for (uint32_t turn = 0; role == A && turn < 4; turn++)
        CHECK_EQUAL(receive_number(inbox), turn);
}

/* Firmware remembers so few ends that two of three inboxes share an entry. */
static void inboxes_that_take_turns_serve_every_sender(void)
{
    enum {
        INBOXES = 3,
        EACH = 100
    };
    yoke_inbox inboxes[INBOXES] = {0};
    for (int i = 0; i < INBOXES; i++) {
        if (role == B)
            CHECK_OK(yoke_inbox_create(NULL, &(yoke_inbox_config){4, EACH, 2}, &inboxes[i]));
        inboxes[i] = share(B, inboxes[i]);
        if (role != B)
            CHECK_OK(yoke_inbox_open_handle(inboxes[i]));
        after_case(close_inbox, inboxes[i]);
    }
    for (uint32_t i = 0; role != B && i < INBOXES * EACH; i++)
        send_number(inboxes[i % INBOXES], i / INBOXES * ROLES + (uint32_t)role);
    meet();
    uint32_t next[INBOXES][ROLES] = {0};
    for (uint32_t i = 0; role == B && i < INBOXES * EACH; i++) {
        uint32_t number = receive_number(inboxes[i % INBOXES]);
        CHECK_EQUAL(number / ROLES, next[i % INBOXES][number % ROLES]++);
    }
    for (int i = 0; role == B && i < INBOXES; i++)
        CHECK(next[i][A] > EACH / 4 && next[i][C] > EACH / 4);
}

/* A new sender has to find the end of what is waiting, however much that is and wherever it starts. */
static void a_sender_resumes_at_any_fill(void)
{
    yoke_inbox inbox = shared_inbox(B, (yoke_inbox_config){.depth = 8});
    after_case(close_inbox, inbox);
    if (role != B)
        return;
    uint32_t sent = 0;
    uint32_t received = 0;
    for (uint32_t fill = 0; fill <= 8; fill++) {
        for (; sent < received + fill; sent++) {
            CHECK_OK(yoke_inbox_open_handle(inbox));
            send_number(inbox, sent);
            close_inbox(inbox);
        }
        if (fill == 8)
            CHECK_FAILS(yoke_inbox_send(inbox, NULL, 0, briefly()), TIMEOUT);
        for (; received < sent; received++)
            CHECK_EQUAL(receive_number(inbox), received);
    }
}

static void mistakes_are_errors(void)
{
    yoke_inbox inbox = shared_inbox(A, (yoke_inbox_config){0});
    yoke_inbox other = YOKE_NO_HANDLE;
    after_case(close_inbox, inbox);
    CHECK_FAILS(yoke_inbox_create("inbox", NULL, &other), EXISTS);
    CHECK_FAILS(yoke_inbox_create(NULL, &(yoke_inbox_config){.size = YOKE_INBOX_SIZE_MAX + 1}, &other),
                TOO_BIG);
    CHECK_FAILS(yoke_inbox_create(NULL, &(yoke_inbox_config){.depth = UINT32_MAX}, &other), TOO_BIG);
    CHECK_FAILS(yoke_inbox_create(NULL, &(yoke_inbox_config){1024, 65536, 128}, &other), LIMIT);
    CHECK_FAILS(yoke_inbox_send(inbox, NULL, 1, patiently()), ARGUMENT);
    CHECK_FAILS(yoke_inbox_send(YOKE_NO_HANDLE, "", 1, patiently()), BAD_HANDLE);
    CHECK_FAILS(yoke_inbox_receive(inbox + 1, &other, sizeof other, patiently()), BAD_HANDLE);
    if (role != A)
        CHECK_FAILS(yoke_inbox_receive(inbox, &other, sizeof other, patiently()), BAD_HANDLE);
}

#ifdef __linux__
#include <signal.h>
#include <sys/wait.h>

static void send_until_killed(uint32_t inbox)
{
    uint32_t message[16];
    CHECK_OK(yoke_inbox_open_handle(inbox));
    for (uint32_t number = 0;; number++) {
        for (size_t i = 0; i < COUNT_OF(message); i++)
            message[i] = number;
        CHECK_OK(yoke_inbox_send(inbox, message, sizeof message, YOKE_FOREVER));
    }
}

static void outlive_senders(void)
{
    yoke_inbox inbox = YOKE_NO_HANDLE;
    CHECK_OK(yoke_inbox_create(NULL, &(yoke_inbox_config){.senders = 4}, &inbox));
    for (uint32_t round = 0; round < 4; round++) {
        int process = start_member(send_until_killed, inbox);
        uint32_t message[16];
        uint32_t next = 0;
        for (yoke_time deadline = YOKE_FOREVER;
             yoke_inbox_receive(inbox, message, sizeof message, deadline) != YOKE_ERROR_TIMEOUT; next++) {
            for (size_t i = 0; i < COUNT_OF(message); i++)
                CHECK_EQUAL(message[i], next);
            if (next == 300 + 97 * round) {
                kill(process, SIGKILL);
                CHECK_EQUAL(waitpid(process, NULL, 0), process);
                deadline = YOKE_NO_WAIT;
            }
        }
    }
    close_inbox(inbox);
}
#endif

static void a_killed_sender_leaves_only_whole_messages(void)
{
    if (role == A)
        ON_LINUX(outlive_senders());
}

CASES(CASE(every_size_arrives_whole), CASE(each_sender_keeps_its_order),
      CASE(a_full_ring_holds_only_its_sender_back), CASE(it_is_a_source_beside_a_queue),
      CASE(the_next_reader_gets_what_is_left), CASE(a_ring_passes_to_the_next_sender),
      CASE(inboxes_that_take_turns_serve_every_sender), CASE(a_sender_resumes_at_any_fill),
      CASE(mistakes_are_errors), LINUX_CASE(a_killed_sender_leaves_only_whole_messages))
