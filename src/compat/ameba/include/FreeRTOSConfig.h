/* The kernel's settings. They are fixed: the library was built with them. */
#ifndef YOKE_AMEBA_FREERTOS_CONFIG_H
#define YOKE_AMEBA_FREERTOS_CONFIG_H

#define configCPU_CLOCK_HZ 500000000u
#define configTICK_RATE_HZ 1000u
#define configMAX_PRIORITIES 25
#define configMAX_TASK_NAME_LEN 16
#define configMINIMAL_STACK_SIZE 512u
#define configSTACK_DEPTH_TYPE uint32_t
#define configUSE_PREEMPTION 1
#define configUSE_TIME_SLICING 1

#define configASSERT(condition) \
    ((condition) ? (void)0 : yoke_ameba_assertion_failed(__FILE__, __LINE__, #condition))

#endif
