/* Shared memory with store buffering: src/base/shared.h, and the fences of src/port/linux/inline.h.
 *
 * A store waits in its thread's buffer, where only that thread sees it. Stores to different words leave in any
 * order unless a release lies between them. Loads are not reordered.
 *
 * A model defines THREADS and WORDS first. Words count from 1, and each thread has its number in `me`. */

/* A variant is a flag. The one that $VARIANT names is set at run time, so that one verifier serves them all. */
#define VARIANT hidden byte
#define EXCEPT_IN(variant, steps) if :: variant :: else -> steps fi
VARIANT sound;
c_decl {
    extern void *dlsym(void *, const char *);
}
inline choose_variant()
{
    c_code {
        *(uchar *)dlsym(NULL, getenv("VARIANT")) = 1;
    }
}

/* A reason is always 0. It puts its name into the verifier's report. */
#define REASON hidden byte
#define require(condition, reason) assert(reason || (condition))

#define DEPTH 3

typedef Buffer {
    byte used;
    byte words[DEPTH];
    byte values[DEPTH];
    byte barrier[DEPTH] /* a release followed this store */
}
Buffer buffers[THREADS];
byte memory[WORDS];
hidden byte entry;

#define OWN buffers[me]
#define drained(thread) (buffers[thread].used == 0)

/* yoke_peek(), yoke_load() and yoke_equals() */
#define load(address) (OWN.words[2] == (address) -> OWN.values[2] : (OWN.words[1] == (address) -> OWN.values[1] : \
                (OWN.words[0] == (address) -> OWN.values[0] : memory[address])))

#define enqueue(address, datum) OWN.values[OWN.used] = datum; OWN.words[OWN.used] = address; OWN.used++
inline release() { if :: OWN.used -> OWN.barrier[OWN.used - 1] = 1 :: else fi }

/* yoke_poke() and yoke_store() */
#define poke(address, datum) atomic { OWN.used < DEPTH; enqueue(address, datum) }
#define store(address, datum) atomic { OWN.used < DEPTH; release(); enqueue(address, datum) }

/* yoke_store() to a word that others read only once this thread is dead. Buffering it would only add states. */
#define record(address, datum) d_step { release(); memory[address] = datum }

#define fence() drained(me)

/* It binds only the compiler. */
#define light_fence() skip

/* membarrier(2): every thread passes a fence, each at a moment of its own. */
inline heavy_fence()
{
    fence();
    drained((me + 1) % THREADS);
#if THREADS > 2
    drained((me + 2) % THREADS)
#endif
}

/* A lock that another model checks. Entering implies no fence. */
inline lock(address) { d_step { memory[address] == 0; memory[address] = me + 1 } }
inline unlock(address) { store(address, 0) }

#define MINE buffers[_pid]
#define passes(later, earlier) (!MINE.barrier[earlier] && MINE.words[earlier] != MINE.words[later])

inline commit(index)
{
    memory[MINE.words[index]] = MINE.values[index];
    if :: index > 0 && MINE.barrier[index] -> MINE.barrier[(index + DEPTH - 1) % DEPTH] = 1 :: else fi;
    MINE.used--;
    for (entry : index .. MINE.used - 1) {
        MINE.words[entry] = MINE.words[entry + 1];
        MINE.values[entry] = MINE.values[entry + 1];
        MINE.barrier[entry] = MINE.barrier[entry + 1]
    }
    MINE.words[MINE.used] = 0;
    MINE.values[MINE.used] = 0;
    MINE.barrier[MINE.used] = 0
}

/* These are the first processes, so `_pid` is the thread's number. A dead thread's stores still arrive. */
active [THREADS] proctype drain()
{
end:
    do
    :: d_step { MINE.used > 0; commit(0) }
    :: d_step { MINE.used > 1 && passes(1, 0); commit(1) }
    :: d_step { MINE.used > 2 && passes(2, 0) && passes(2, 1); commit(2) }
    od
}
