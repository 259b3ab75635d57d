/* The message that server.c answers, and its hosts' checks. */
#ifndef SYSLINK_TEST_REQUEST_H
#define SYSLINK_TEST_REQUEST_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

struct request {
    MessageQ_MsgHeader header;
    UInt32 number, deaths;
};

/* Returns the server's count of deaths. */
static inline UInt32 call_server(MessageQ_QueueId server, MessageQ_Handle replies)
{
    MessageQ_Msg msg = MessageQ_alloc(0, sizeof(struct request));
    CHECK(msg);
    ((struct request *)msg)->number = 41;
    MessageQ_setReplyQueue(replies, msg);
    CHECK(MessageQ_put(server, msg) == 0 && MessageQ_get(replies, &msg, (UInt)MessageQ_FOREVER) == 0);
    struct request answer = *(struct request *)msg;
    CHECK(answer.number == 42 && MessageQ_getMsgSize(msg) == sizeof answer && MessageQ_free(msg) == 0);
    return answer.deaths;
}

#endif
