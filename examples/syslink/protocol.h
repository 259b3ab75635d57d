/* What the host and the DSP agree on. */
#ifndef EXAMPLE_PROTOCOL_H
#define EXAMPLE_PROTOCOL_H

#define APP_HEAP_NAME "AppHeap"
#define APP_HEAP_ID 0
#define APP_SERVER_QUEUE "Server"
#define APP_READY_EVENT 7 /* from the host: the heap exists */
#define APP_SAMPLES 8

enum {
    APP_SCALE,
    APP_QUIT
};

typedef struct {
    MessageQ_MsgHeader header;
    Int32 gain;
    Int32 samples[APP_SAMPLES];
} App_Msg;

#endif
