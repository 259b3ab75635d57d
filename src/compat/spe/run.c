/* spe_context_run(): how each of a core's stops looks to a Cell program. */
#include <signal.h>
#include <string.h>

#include "compat/spe/spe.h"
#include "compat/spu/stop_codes.h"

enum {
    REGISTER_BYTES = 16
};

static spe_stop_info_t outcome(unsigned reason, int result, int status)
{
    spe_stop_info_t info = {.stop_reason = reason, .result.padding = 0, .spu_status = status};
    info.result.spe_exit_code = result;
    return info;
}

static spe_stop_info_t stopped(unsigned reason, int result, int code)
{
    return outcome(reason, result, code << 16 | SPE_SPU_STOPPED_BY_STOP);
}

static bool is_handled(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
           action.sa_handler != SIG_IGN;
}

static spe_stop_info_t describe_fault(spe_context_ptr_t spe, const yoke_stop *stop)
{
    static const struct fault {
        unsigned reason;
        int result, signal_number;
    } faults[YOKE_FAULTS] = {
        [YOKE_FAULT_ACCESS] = {SPE_RUNTIME_ERROR, SPE_SPU_HALT, 0},
        [YOKE_FAULT_INSTRUCTION] = {SPE_RUNTIME_ERROR, SPE_SPU_INVALID_INSTR, SIGILL},
        [YOKE_FAULT_ARITHMETIC] = {SPE_RUNTIME_ERROR, SPE_SPU_HALT, 0},
        [YOKE_FAULT_HALT] = {SPE_RUNTIME_ERROR, SPE_SPU_HALT, 0},
        [YOKE_FAULT_LOST] = {SPE_RUNTIME_FATAL, ESRCH, 0},
        [YOKE_FAULT_CHANNEL] = {SPE_RUNTIME_ERROR, SPE_SPU_INVALID_CHANNEL, 0},
        [YOKE_FAULT_DMA_ALIGNMENT] = {SPE_RUNTIME_EXCEPTION, SPE_DMA_ALIGNMENT, SIGBUS},
        [YOKE_FAULT_DMA_COMMAND] = {SPE_RUNTIME_EXCEPTION, SPE_INVALID_DMA, SIGBUS},
        [YOKE_FAULT_DMA_ADDRESS] = {SPE_RUNTIME_EXCEPTION, SPE_DMA_STORAGE, SIGBUS},
    };
    const struct fault *fault =
        &faults[stop->code > 0 && stop->code < YOKE_FAULTS ? stop->code : YOKE_FAULT_LOST];
    if (!(spe->flags & SPE_EVENTS_ENABLE)) {
        /* A Cell raises the signal regardless. Here a core never takes its host down, but it does not fail
         * in silence either. */
        if (fault->signal_number && is_handled(fault->signal_number)) {
            raise(fault->signal_number);
            return outcome(SPE_RUNTIME_FATAL, EINTR, 0);
        }
        fprintf(stderr, "libspe2: SPE program: %s\n", stop->text);
    }
    return outcome(fault->reason, fault->result, fault->reason == SPE_RUNTIME_ERROR ? fault->result : 0);
}

static spe_stop_info_t describe(spe_context_ptr_t spe, const yoke_stop *stop)
{
    if (stop->reason == YOKE_STOP_EXIT)
        return stopped(SPE_EXIT, stop->code & 0xFF, STOP_EXIT | (stop->code & 0xFF));
    if (stop->reason == YOKE_STOP_FAULT)
        return describe_fault(spe, stop);
    if (stop->reason == YOKE_STOP_KILLED)
        return outcome(SPE_RUNTIME_FATAL, ESRCH, 0);
    int code = stop->code & STOP_MASK;
    if (code == 0 || code == STOP_MASK)
        return stopped(SPE_RUNTIME_ERROR, SPE_SPU_STOPPED_BY_STOP, code);
    if ((code & ~0xF) == STOP_ISOLATION && code != STOP_ISOLATION_LOADED)
        return stopped(SPE_ISOLATION_ERROR, code & 0xF, code);
    return stopped(SPE_STOP_AND_SIGNAL, code, code);
}

static int start(spe_context_ptr_t spe, yoke_context *native, unsigned flags, void *argp, void *envp,
                 yoke_stop *stop)
{
    uint64_t arguments[YOKE_CONTEXT_ARGUMENTS] = {(uintptr_t)spe, (uintptr_t)argp, (uintptr_t)envp};
    for (int index = 0; flags & SPE_RUN_USER_REGS && index < YOKE_CONTEXT_ARGUMENTS; index++) {
        if (!argp)
            return YOKE_ERROR_FOREIGN;
        memcpy(&arguments[index], (char *)argp + index * REGISTER_BYTES, sizeof *arguments);
    }
    return yoke_context_run(native, arguments, stop);
}

/* Serves callbacks until the program stops for another reason, and describes that. Returns a Yoke error. */
static int follow(spe_context_ptr_t spe, yoke_context *native, unsigned flags, yoke_stop *stop,
                  spe_stop_info_t *info)
{
    while (stop->reason == YOKE_STOP_SIGNAL && (stop->code & ~0xFF) == STOP_CALLBACK &&
           !(flags & SPE_NO_CALLBACKS)) {
        int result =
            yoke_spe_call_back(stop->code & 0xFF, yoke_context_store(native), stop->value % YOKE_STORE_BYTES);
        if (result != 0) {
            *info = stopped(SPE_CALLBACK_ERROR, result, stop->code);
            return 0;
        }
        result = spe->native ? yoke_context_resume(native, 0, stop) : YOKE_ERROR_BAD_HANDLE;
        if (result < 0)
            return result;
    }
    *info = describe(spe, stop);
    return 0;
}

int spe_context_run(spe_context_ptr_t spe, unsigned int *entry, unsigned int flags, void *argp, void *envp,
                    spe_stop_info_t *info)
{
    yoke_context *native = yoke_spe_native(spe);
    if (!native)
        return -1;
    if (!entry || flags & ~(unsigned)(SPE_RUN_USER_REGS | SPE_NO_CALLBACKS) ||
        (*entry != SPE_DEFAULT_ENTRY && *entry != spe->resume_entry))
        return spe_fail(EINVAL);

    spe->users++;
    spe->crashed = false;
    yoke_stop stop;
    spe_stop_info_t found;
    int result = *entry == SPE_DEFAULT_ENTRY ? start(spe, native, flags, argp, envp, &stop)
                                             : yoke_context_resume(native, 0, &stop);
    if (result == 0)
        result = follow(spe, native, flags, &stop, &found);
    if (result == 0) {
        /* Under SPE_NO_CALLBACKS a program finds the callback's word at the entry. */
        *entry = stop.reason == YOKE_STOP_SIGNAL ? stop.value % YOKE_STORE_BYTES : SPE_DEFAULT_ENTRY;
        spe->resume_entry = *entry;
        if (info)
            *info = found;
        spe->crashed = stop.reason == YOKE_STOP_FAULT || stop.reason == YOKE_STOP_KILLED;
        yoke_spe_record_stop(spe, &found);
        if (spe->crashed)
            yoke_offload_wake();
    }
    spe->users--;

    if (result != 0)
        return yoke_spe_result(result);
    if (found.stop_reason == SPE_EXIT)
        return 0;
    if (found.stop_reason == SPE_STOP_AND_SIGNAL)
        return found.result.spe_signal_code;
    return spe_fail(found.stop_reason == SPE_RUNTIME_EXCEPTION ? EIO : EFAULT);
}
