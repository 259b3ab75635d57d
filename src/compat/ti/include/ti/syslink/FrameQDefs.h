/* The header of a frame of FrameQ and FrameQBufMgr. */
#ifndef YOKE_TI_SYSLINK_FRAMEQDEFS_H
#define YOKE_TI_SYSLINK_FRAMEQDEFS_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

typedef struct Frame_FrameBufInfo {
    UInt32 bufPtr; /* at the holder's address */
    UInt32 bufSize;
    UInt32 startOffset;
    UInt32 validSize;
    UInt32 pixelFormat;
    UInt32 height;
    UInt32 width;
    UInt32 stride;
} Frame_FrameBufInfo;

/* There is a frameBufInfo for each buffer. The program's own header lies between the two sizes. */
typedef struct Frame_FrameHeader {
    UInt32 reserved0;
    UInt32 reserved1;
    UInt16 baseHeaderSize;
    UInt16 headerSize;
    UInt32 frmAllocaterId;
    UInt32 frameBufType;
    UInt8 freeFrmQueueNo;
    UInt8 numFrameBuffers;
    Frame_FrameBufInfo frameBufInfo[1];
} Frame_FrameHeader;

typedef Frame_FrameHeader *Frame;

YOKE_TI_END

#endif
