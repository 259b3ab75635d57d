/* FreeRTOS, in a program that starts at app_example(). */
#include <yoke/wait.h>

#include "check.h"
#include "tasks/tasks.h"

enum {
    LOW = 2,
    OWN = 5, /* of the task that runs the cases */
    HIGH = 8,
    HIGHER = 9,
};

static char trail[32];
static volatile size_t trail_length;
static QueueHandle_t queue;
static TaskHandle_t tester;

static void note(char letter)
{
    trail[trail_length++] = letter;
}

/* Whether these letters were noted since the last call. */
static bool noted(const char *letters)
{
    trail[trail_length] = '\0';
    trail_length = 0;
    return strcmp(trail, letters) == 0;
}

/* Returns once every other task is blocked. */
static void let_others_run(void)
{
    vTaskPrioritySet(NULL, tskIDLE_PRIORITY);
    vTaskPrioritySet(NULL, OWN);
}

static void (*handler)(void);
static volatile int handled; /* under UBSan, gcc reads a volatile bool only once */

static void on_timer(struct yoke_timer *timer)
{
    UNUSED(timer);
    handler();
    handled = true;
}

static void raise_interrupt(void (*function)(void))
{
    static struct yoke_timer timer = {.expire = on_timer};
    handler = function;
    handled = false;
    taskENTER_CRITICAL();
    yoke_timer_start(&timer, yoke_after_us(200));
    taskEXIT_CRITICAL();
}

static void interrupt(void (*function)(void))
{
    raise_interrupt(function);
    while (!handled)
        continue;
}

TASK(noter)
{
    note(*(const char *)argument);
    vTaskDelete(NULL);
}

/* A tick can end the other task's turn before it has done anything, so one attempt does not tell. */
static bool gives_way(bool by_delay)
{
    bool has_run = false;
    for (int attempt = 0; attempt < 20 && !has_run; attempt++) {
        spawn(noter, OWN, "y");
        if (by_delay)
            vTaskDelay(0);
        else
            taskYIELD();
        has_run = trail_length > 0;
        let_others_run();
        CHECK(noted("y"));
    }
    return has_run;
}

static void priorities(void)
{
    spawn(noter, LOW, "l");
    spawn(noter, HIGH, "h");
    CHECK(noted("h"));
    TaskHandle_t raised = spawn(noter, LOW, "r");
    CHECK(uxTaskPriorityGet(raised) == LOW && uxTaskPriorityGet(NULL) == OWN);
    vTaskPrioritySet(raised, HIGH);
    vTaskDelete(spawn(noter, LOW, "d"));
    let_others_run();
    CHECK(noted("rl"));

    CHECK(gives_way(false) && gives_way(true));

    vTaskPrioritySet(NULL, 1000);
    CHECK(uxTaskPriorityGet(NULL) == configMAX_PRIORITIES - 1);
    vTaskPrioritySet(NULL, OWN);
    CHECK(xTaskGetCurrentTaskHandle() == tester && strcmp(pcTaskGetName(NULL), "a name that is ") == 0);
    CHECK(xTaskCreate(noter, NULL, 0x3FFFFFFF, "x", HIGH, NULL) == errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY);
    CHECK(xTaskCreate(noter, NULL, 0x40000001, "x", HIGH, NULL) == errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY);
}

static volatile unsigned rally;

TASK(odd_player)
{
    for (;;) {
        if (rally % 2)
            rally++;
    }
}

static void equals_take_turns(void)
{
    TaskHandle_t other = spawn(odd_player, OWN, NULL);
    while (rally < 6) {
        if (rally % 2 == 0)
            rally++;
    }
    vTaskDelete(other);
}

TASK(sleeper)
{
    vTaskDelay(portMAX_DELAY);
    note('w');
    vTaskSuspend(NULL);
    noter("r");
}

static void suspending(void)
{
    TaskHandle_t task = spawn(sleeper, HIGH, NULL);
    vTaskSuspend(task);
    CHECK(noted("") && uxTaskPriorityGet(task) == HIGH);
    vTaskResume(task);
    CHECK(noted("w"));
    vTaskResume(task);
    CHECK(noted("r"));
    vTaskDelete(spawn(sleeper, HIGH, NULL));
}

static void note_interrupt(void)
{
    UBaseType_t saved = taskENTER_CRITICAL_FROM_ISR();
    note('i');
    taskEXIT_CRITICAL_FROM_ISR(saved);
}

static void sections(void)
{
    taskENTER_CRITICAL();
    portENTER_CRITICAL();
    raise_interrupt(note_interrupt);
    spawn(noter, HIGH, "h");
    portEXIT_CRITICAL();
    DelayMs(3);
    CHECK(noted(""));
    taskEXIT_CRITICAL();
    while (!handled)
        continue;
    CHECK(trail_length == 2);
    trail_length = 0;

    vTaskSuspendAll();
    vTaskSuspendAll();
    spawn(noter, HIGH, "h");
    interrupt(note_interrupt);
    CHECK(xTaskResumeAll() == pdFALSE && noted("i"));
    CHECK(xTaskResumeAll() == pdTRUE && noted("h"));
}

static void delays(void)
{
    TickType_t first = xTaskGetTickCount();
    yoke_time before = yoke_now();
    vTaskDelay(pdMS_TO_TICKS(5));
    CHECK(yoke_now() - before >= 5000000 && xTaskGetTickCountFromISR() - first >= 5);

    TickType_t previous = first = xTaskGetTickCount();
    for (int round = 0; round < 3; round++)
        vTaskDelayUntil(&previous, 2);
    CHECK(previous == first + 6 && xTaskGetTickCount() - first >= 6);
    previous = first - 100; /* before the counter wrapped */
    CHECK(xTaskDelayUntil(&previous, 10) == pdFALSE && previous == first - 90);

    before = yoke_now();
    DelayUs(300);
    DelayMs(1);
    CHECK(yoke_now() - before >= 1300000);
}

TASK(notified)
{
    CHECK(ulTaskNotifyTake(pdTRUE, portMAX_DELAY) == 1);
    noter("n");
}

static TaskHandle_t to_notify;

static void notify_from_interrupt(void)
{
    BaseType_t woken = pdFALSE;
    vTaskNotifyGiveFromISR(to_notify, &woken);
    CHECK(woken == pdTRUE);
    portYIELD_FROM_ISR(woken);
}

static void notifications(void)
{
    CHECK(ulTaskNotifyTake(pdTRUE, 0) == 0 && ulTaskNotifyTake(pdFALSE, 2) == 0);
    for (int round = 0; round < 3; round++)
        CHECK(xTaskNotifyGive(tester) == pdPASS);
    CHECK(ulTaskNotifyTake(pdFALSE, 0) == 3);
    CHECK(ulTaskNotifyTake(pdTRUE, 0) == 2);
    CHECK(ulTaskNotifyTake(pdTRUE, 0) == 0);
    to_notify = spawn(notified, HIGH, NULL);
    interrupt(notify_from_interrupt);
    CHECK(noted("n"));
}

static void drain(void)
{
    char letter;
    while (xQueueReceive(queue, &letter, 0) == pdPASS)
        note(letter);
}

TASK(receiver)
{
    char letter;
    CHECK(xQueueReceive(queue, &letter, portMAX_DELAY) == pdPASS);
    note(*(const char *)argument);
    noter(&letter);
}

TASK(peeker)
{
    char letter;
    CHECK(xQueuePeek(queue, &letter, portMAX_DELAY) == pdPASS);
    noter(&letter);
}

TASK(sender)
{
    CHECK(xQueueSend(queue, argument, portMAX_DELAY) == pdPASS);
    noter("s");
}

static void queue_from_interrupt(void)
{
    BaseType_t woken = pdFALSE;
    char letter;
    CHECK(xQueueReceiveFromISR(queue, &letter, &woken) == pdFAIL && !woken);
    CHECK(xQueueSendFromISR(queue, "a", &woken) == pdPASS && woken);
    CHECK(xQueueSendToBackFromISR(queue, "b", NULL) == pdPASS);
    CHECK(xQueueSendToFrontFromISR(queue, "c", NULL) == pdPASS);
    CHECK(xQueueSendFromISR(queue, "d", NULL) == errQUEUE_FULL && uxQueueMessagesWaitingFromISR(queue) == 3);
    CHECK(xQueueReceiveFromISR(queue, &letter, NULL) == pdPASS && letter == 'c');
}

static void queues(void)
{
    CHECK(!xQueueCreate(0, 4) && !xQueueCreate(0x10000, 0x10000));
    queue = xQueueCreate(3, 1);
    char letter;
    CHECK(xQueueReceive(queue, &letter, 2) == errQUEUE_EMPTY && xQueuePeek(queue, &letter, 0) == pdFAIL);
    for (int lap = 0; lap < 4; lap++) {
        CHECK(xQueueSend(queue, "a", 0) && xQueueSendToFront(queue, "b", 0));
        CHECK(uxQueueMessagesWaiting(queue) == 2 && uxQueueSpacesAvailable(queue) == 1);
        CHECK(xQueueSendToBack(queue, "c", 0) && xQueueSend(queue, "d", 1) == errQUEUE_FULL);
        CHECK(xQueuePeek(queue, &letter, 0) && letter == 'b');
        drain();
        CHECK(noted("bac"));
    }

    spawn(receiver, HIGH, "1");
    spawn(receiver, HIGHER, "2");
    spawn(peeker, HIGHER + 1, NULL);
    CHECK(xQueueSend(queue, "a", 0) && xQueueSend(queue, "b", 0) && noted("a2a1b"));

    spawn(receiver, HIGH, "1");
    interrupt(queue_from_interrupt);
    drain();
    CHECK(noted("1ab"));
    vQueueDelete(queue);

    queue = xQueueCreate(1, 1);
    CHECK(xQueueOverwrite(queue, "a") && xQueueOverwrite(queue, "b"));
    spawn(sender, HIGH, "c");
    drain();
    CHECK(noted("sbc"));
    CHECK(xQueueSend(queue, "a", 0));
    spawn(sender, HIGH, "b");
    CHECK(xQueueReset(queue) == pdPASS);
    drain();
    CHECK(noted("sb"));
    vQueueDelete(queue);
}

static void semaphore_from_interrupt(void)
{
    CHECK(xSemaphoreGiveFromISR(queue, NULL) && xSemaphoreTakeFromISR(queue, NULL));
    CHECK(!xSemaphoreTakeFromISR(queue, NULL) && xSemaphoreGiveFromISR(queue, NULL));
}

static void semaphores(void)
{
    CHECK(!xSemaphoreCreateCounting(0, 0) && !xSemaphoreCreateCounting(2, 3));
    queue = xSemaphoreCreateCounting(3, 2);
    CHECK(xSemaphoreGive(queue) && !xSemaphoreGive(queue) && uxSemaphoreGetCount(queue) == 3);
    for (int round = 0; round < 3; round++)
        CHECK(xSemaphoreTake(queue, 0));
    CHECK(!xSemaphoreTake(queue, 1));
    vSemaphoreDelete(queue);

    queue = xSemaphoreCreateBinary();
    CHECK(!xSemaphoreTake(queue, 0));
    raise_interrupt(semaphore_from_interrupt);
    CHECK(xSemaphoreTake(queue, portMAX_DELAY));
    CHECK(xSemaphoreGive(queue) && !xSemaphoreGive(queue));
    vSemaphoreDelete(queue);
}

TASK(contender)
{
    CHECK(!xSemaphoreGive(argument) && !xSemaphoreGiveRecursive(argument));
    CHECK(xSemaphoreTake(argument, portMAX_DELAY) && xSemaphoreGive(argument));
    noter("c");
}

TASK(impatient)
{
    CHECK(!xSemaphoreTake(argument, 2));
    xTaskNotifyGive(tester);
    vTaskDelete(NULL);
}

TASK(hoarder)
{
    CHECK(xSemaphoreTake(argument, 0));
    vTaskDelete(NULL);
}

static void mutexes(void)
{
    SemaphoreHandle_t plain = xSemaphoreCreateMutex();
    SemaphoreHandle_t recursive = xSemaphoreCreateRecursiveMutex();
    CHECK(!xSemaphoreGive(plain) && xSemaphoreTake(plain, 0) && !xSemaphoreTake(plain, 0));
    CHECK(xSemaphoreTakeRecursive(recursive, 0) && xSemaphoreTakeRecursive(recursive, 0));
    spawn(contender, HIGH, plain);
    CHECK(uxTaskPriorityGet(NULL) == HIGH);
    spawn(contender, HIGHER, recursive);
    CHECK(xSemaphoreGiveRecursive(recursive) && uxTaskPriorityGet(NULL) == HIGHER && noted(""));
    CHECK(xSemaphoreGiveRecursive(recursive) && uxTaskPriorityGet(NULL) == HIGH && noted("c"));
    CHECK(!xSemaphoreGiveRecursive(recursive));
    CHECK(xSemaphoreGive(plain) && uxTaskPriorityGet(NULL) == OWN && noted("c"));

    CHECK(xSemaphoreTake(plain, 0));
    spawn(impatient, HIGH, plain);
    CHECK(ulTaskNotifyTake(pdTRUE, portMAX_DELAY) == 1 && uxTaskPriorityGet(NULL) == OWN);
    vSemaphoreDelete(plain);

    spawn(hoarder, HIGH, recursive);
    CHECK(!xSemaphoreTakeRecursive(recursive, 1));
    vSemaphoreDelete(recursive);
}

static void print_from_interrupt(void)
{
    CHECK(DiagPrintf("%s %d\n", "interrupt", 7) == 12);
}

TASK(cases)
{
    CHECK(noted("a"));
    priorities();
    equals_take_turns();
    suspending();
    sections();
    delays();
    notifications();
    queues();
    semaphores();
    mutexes();
    interrupt(print_from_interrupt);

    char *block = pvPortMalloc(100);
    CHECK(block && !pvPortMalloc(0));
    memset(block, 1, 100);
    vPortFree(block);
    vPortFree(NULL);
    printf("the last task ends the program\n");
    vTaskDelete(NULL);
}

void app_example(void)
{
    spawn(noter, configMAX_PRIORITIES - 1, "w");
    CHECK(noted(""));
    while (!trail_length)
        vTaskDelay(1);
    CHECK(noted("w"));
    CHECK(xTaskCreate(cases, "a name that is too long", 4096, NULL, OWN, &tester) == pdPASS);
    note('a');
}
