/* Each case runs in a task of priority 8. Other tasks note letters, whose order the case checks. */
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <yoke/yoke.h>

#include "check.h"

#include <ti/sysbios/gates/GateMutex.h>
#include <ti/sysbios/hal/Hwi.h>
#include <ti/sysbios/knl/Mailbox.h>

#define OWN 8
#define FOREVER BIOS_WAIT_FOREVER

static char trace[32];
static Semaphore_Handle semaphore;
static volatile Bool flag;

static void note(UArg letter)
{
    UInt key = Hwi_disable();
    trace[strlen(trace)] = (char)letter;
    Hwi_restore(key);
}

static Bool noted(const char *expected)
{
    Bool same = strcmp(trace, expected) == 0;
    if (!same)
        System_printf("noted '%s' instead of '%s'\n", trace, expected);
    memset(trace, 0, sizeof trace);
    return same;
}

static void let_all_run(void)
{
    Task_setPri(Task_self(), 0);
    Task_setPri(Task_self(), OWN);
}

static void spin_for_ticks(UInt32 ticks)
{
    for (UInt32 start = Clock_getTicks(); Clock_getTicks() - start < ticks;)
        continue;
}

static TASK(noter)
{
    note(arg0);
}

static TASK(pender)
{
    CHECK(Semaphore_pend(semaphore, FOREVER));
    note(arg0);
}

static void priorities(void)
{
    spawn(noter, 1, 'e', 0);
    spawn(noter, OWN, 'c', 0);
    spawn(noter, OWN, 'd', 0);
    Task_Handle urgent = spawn(noter, 9, 'a', 0);
    Task_Handle inactive = spawn(noter, -1, 'f', 0);
    CHECK(Task_getMode(urgent) == Task_Mode_TERMINATED && Task_getMode(Task_self()) == Task_Mode_RUNNING);
    CHECK(strcmp(Task_Handle_name(urgent), "spawned") == 0);
    spin_for_ticks(5); /* equals get no time slice */
    note('b');
    Task_yield();
    CHECK(noted("abcd"));
    let_all_run();
    Task_sleep(1);
    CHECK(noted("e") && Task_getMode(inactive) == Task_Mode_INACTIVE);
    CHECK((Int)Task_setPri(inactive, 9) == -1 && noted("f"));

    UInt key = Task_disable();
    spawn(noter, 15, 'b', 0);
    Task_sleep(1);
    note('a');
    Task_restore(key);
    CHECK(noted("ab"));

    Error_Block eb;
    Error_init(&eb);
    Task_Params params;
    Task_Params_init(&params);
    params.priority = 16;
    CHECK(!Task_create(noter, &params, &eb) && Error_check(&eb));
    params.priority = 1;
    params.stackSize = (SizeT)-16;
    CHECK(!Task_create(noter, &params, &eb) && Error_getId(&eb) == Error_E_memory);
}

static void wake_three(Semaphore_Mode mode, const char *order)
{
    Semaphore_Params params;
    Semaphore_Params_init(&params);
    params.mode = mode;
    semaphore = Semaphore_create(0, &params, NULL);
    spawn(pender, 9, 'a', 0);
    spawn(pender, 11, 'b', 0);
    spawn(pender, 10, 'c', 0);
    for (int posts = 0; posts < 6; posts++)
        Semaphore_post(semaphore);
    CHECK(noted(order) && Semaphore_getCount(semaphore) == (mode == Semaphore_Mode_BINARY ? 1 : 3));
    Semaphore_delete(&semaphore);
    CHECK(!semaphore);
}

static void semaphores(void)
{
    wake_three(Semaphore_Mode_COUNTING, "abc");
    wake_three(Semaphore_Mode_BINARY, "abc");
    wake_three(Semaphore_Mode_COUNTING_PRIORITY, "bca");

    semaphore = Semaphore_create(1, NULL, NULL);
    CHECK(Semaphore_pend(semaphore, BIOS_NO_WAIT) && !Semaphore_pend(semaphore, BIOS_NO_WAIT));
    UInt32 start = Clock_getTicks();
    CHECK(!Semaphore_pend(semaphore, 3) && Clock_getTicks() - start >= 3);

    /* More than the m33's memory would hold, if deleting leaked. */
    for (int round = 0; round < 400; round++) {
        Task_Handle doomed = spawn(pender, 9, 'x', 0);
        CHECK(Task_getMode(doomed) == Task_Mode_BLOCKED);
        Task_delete(&doomed);
    }
    Semaphore_post(semaphore);
    CHECK(noted("") && Semaphore_pend(semaphore, BIOS_NO_WAIT));
}

/* Keeps many registers, and errno, in use while it is pre-empted. */
static TASK(spinner)
{
    errno = EDOM;
    UInt32 count = 0;
    UInt32 thrice = 0;
    UInt32 odd = 0;
    double half = 0;
    while (!flag) {
        count++;
        thrice += 3;
        odd += count & 1 ? 1 : 0;
        half += 0.5;
        __asm__ volatile("" : "+r"(count), "+r"(thrice), "+r"(odd));
    }
    CHECK(thrice == 3 * count && odd == (count + 1) / 2 && half == count * 0.5);
    CHECK(*(volatile int *)&errno == EDOM);
    note('s');
}

static void timeouts_preempt(void)
{
    flag = FALSE;
    spawn(spinner, 1, 0, 0);
    for (int round = 0; round < 20; round++) {
        Task_sleep(1);
        errno = ERANGE;
        CHECK(!Semaphore_pend(semaphore, 1));
        yoke_sleep_until(yoke_after_us(100));
#ifdef __linux__
        CHECK(usleep(100) == 0);
#endif
    }
    flag = TRUE;
    let_all_run();
    CHECK(noted("s"));
}

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    CHECK(BIOS_getThreadType() == BIOS_ThreadType_Hwi && yoke_detach() == YOKE_ERROR_STATE);
    Semaphore_post(semaphore);
    note(payload);
    flag = TRUE;
}

static void interrupts(void)
{
    yoke_listener listener;
    CHECK(yoke_event_listen(&listener, yoke_core_self(), 3, on_event, NULL) == YOKE_OK);
    spawn(pender, 9, 'c', 0);
    flag = FALSE;
    UInt outer = Hwi_disable();
    CHECK(yoke_event_post(yoke_core_self(), 3, 'b') == YOKE_OK);
    Hwi_restore(Hwi_disable());
    spin_for_ticks(5);
    note('a');
    Hwi_restore(outer);
    while (!flag)
        continue;
    CHECK(noted("abc") && yoke_event_unlisten(&listener) == YOKE_OK);
}

static yoke_queue queue;

static TASK(getter)
{
    void *message;
    CHECK(yoke_queue_get(queue, YOKE_FOREVER, &message) == YOKE_ERROR_UNBLOCKED);
    note('c');
    flag = TRUE;
}

static void native_waits(void)
{
    void *message;
    CHECK(yoke_queue_create(NULL, &queue) == YOKE_OK);
    spawn(noter, 1, 'a', 0);
    while (!trace[0])
        CHECK(yoke_queue_get(queue, yoke_after_ms(2), &message) == YOKE_ERROR_TIMEOUT);
    flag = FALSE;
    spawn(getter, 9, 0, 0);
    note('b');
    yoke_queue_unblock(queue);
    while (!flag)
        continue;
    CHECK(noted("abc"));
}

static Clock_Struct clock_object;

static Void on_tick(UArg letter)
{
    note(letter);
    if (strlen(trace) == 3) {
        Clock_stop(Clock_handle(&clock_object));
        flag = TRUE;
    }
}

static void clocks(void)
{
    Clock_Params params;
    Clock_Params_init(&params);
    params.period = 2;
    params.arg = 't';
    params.startFlag = TRUE;
    flag = FALSE;
    UInt32 start = Clock_getTicks();
    Clock_construct(&clock_object, on_tick, 1, &params);
    while (!flag)
        continue;
    CHECK(Clock_getTicks() - start >= 5 && !Clock_isActive(&clock_object));
    Task_sleep(5);
    CHECK(noted("ttt"));
}

static TASK(software_interrupt)
{
    CHECK(BIOS_getThreadType() == BIOS_ThreadType_Swi);
    note('0' + Swi_getTrigger());
}

static void software_interrupts(void)
{
    Swi_Params params;
    Swi_Params_init(&params);
    params.trigger = 2;
    Swi_Handle swi = Swi_create(software_interrupt, &params, NULL);
    Swi_dec(swi);
    note('a');
    Swi_dec(swi);
    UInt key = Swi_disable();
    Swi_inc(swi);
    Swi_or(swi, 4);
    note('b');
    Swi_restore(key);
    Swi_andn(swi, 2);
    CHECK(noted("a0b70"));
}

static Event_Handle event;

static TASK(event_waiter)
{
    note('0' + Event_pend(event, Event_Id_00 | Event_Id_01, Event_Id_02, FOREVER));
}

static void events(void)
{
    event = Event_create(NULL, NULL);
    spawn(event_waiter, 9, 0, 0);
    Event_post(event, Event_Id_00 | Event_Id_31);
    note('a');
    Event_post(event, Event_Id_01);
    Event_post(event, Event_Id_02);
    spawn(event_waiter, 9, 0, 0);
    CHECK(noted("a34") && Event_getPostedEvents(event) == Event_Id_31);
    CHECK(Event_pend(event, Event_Id_00, Event_Id_NONE, 1) == 0);
    Event_delete(&event);
}

static Mailbox_Handle mailbox;

static TASK(poster)
{
    for (char letters[] = "abcde", *letter = letters; *letter; letter++)
        CHECK(Mailbox_post(mailbox, letter, FOREVER));
}

static void mailboxes(void)
{
    mailbox = Mailbox_create(1, 2, NULL, NULL);
    spawn(poster, 9, 0, 0);
    char letter = 'x';
    CHECK(Mailbox_getNumPendingMsgs(mailbox) == 2 && !Mailbox_post(mailbox, &letter, 1));
    while (Mailbox_pend(mailbox, &letter, BIOS_NO_WAIT))
        note((UArg)letter);
    CHECK(noted("abcde") && Mailbox_getNumFreeMsgs(mailbox) == 2);
    Mailbox_delete(&mailbox);
    CHECK(!Mailbox_create(0, 2, NULL, Error_IGNORE));
}

static GateMutex_Handle gate;

static TASK(enterer)
{
    IArg key = GateMutex_enter(gate);
    note('b');
    GateMutex_leave(gate, key);
}

static void gates(void)
{
    gate = GateMutex_create(NULL, NULL);
    IArg key = GateMutex_enter(gate);
    spawn(enterer, 9, 0, 0);
    GateMutex_leave(gate, GateMutex_enter(gate));
    note('a');
    GateMutex_leave(gate, key);
    CHECK(noted("ab"));
    GateMutex_delete(&gate);
}

static TASK(last)
{
    Task_sleep(2);
    System_printf("the last task ends the program\n");
}

static TASK(cases)
{
    CHECK(noted("m") && yoke_attach() == YOKE_OK);
    priorities();
    semaphores();
    timeouts_preempt();
    interrupts();
    native_waits();
    clocks();
    software_interrupts();
    events();
    mailboxes();
    gates();

    /* The scheduler outlives a membership. */
    CHECK(yoke_detach() == YOKE_OK);
    timeouts_preempt();
    CHECK(yoke_attach() == YOKE_OK);
    interrupts();
    native_waits();

    spawn(last, 1, 0, 0);
    Task_exit();
}

int main(void)
{
    spawn(cases, OWN, 0, 0);
    Task_sleep(1);
    CHECK(BIOS_getThreadType() == BIOS_ThreadType_Main);
    note('m');
    BIOS_start();
}
