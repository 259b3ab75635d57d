#!/bin/bash
# FreeRTOS, and how programs start and end, without a system file.
# shellcheck source=tests/ameba/common.sh
source "$(dirname "$0")/common.sh"

expect 0 yoke exec "$programs/kernel"
equals out <<<$'interrupt 7\nthe last task ends the program'

ending=(yoke exec "$programs/endings")
expect 0 "${ending[@]}" idle
equals out <<<main
expect 4 "${ending[@]}" main
equals out <<<main
expect 3 "${ending[@]}" exit
equals out <<<$'main\ntask'
expect 0 "${ending[@]}" return
holds err "task spawned returned, which FreeRTOS forbids"

fails "vTaskDelay: cannot wait" "${ending[@]}" critical
fails "xSemaphoreTake: cannot wait" "${ending[@]}" suspended
fails "taskEXIT_CRITICAL: there is no section to end" "${ending[@]}" unbalanced
fails "xSemaphoreGive: the handle is NULL" "${ending[@]}" null
fails "xQueueSend: the item is NULL" "${ending[@]}" item
fails "xQueueOverwrite: the queue's length is not 1" "${ending[@]}" overwrite
fails "vQueueDelete: a task is waiting on it" "${ending[@]}" awaited
fails "vTaskStartScheduler: the scheduler is running already" "${ending[@]}" twice
fails 'assertion failure: !is("assert")' "${ending[@]}" assert
