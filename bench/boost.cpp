/* Boost.Interprocess's best-fit allocator under its process-shared mutex, as managed_shared_memory has it. */
#include <boost/interprocess/managed_external_buffer.hpp>
#include <boost/interprocess/sync/mutex_family.hpp>

extern "C" {
#define _Noreturn [[noreturn]]
#include "bench/sharing.h"
}

namespace
{
namespace ipc = boost::interprocess;
using Heap =
    ipc::basic_managed_external_buffer<char, ipc::rbtree_best_fit<ipc::mutex_family>, ipc::iset_index>;

Heap heap;

void open_heap(bench_side *side)
{
    heap = Heap(ipc::create_only, side->shared, SHARING_HEAP_BYTES);
}

void run_heap(bench_side *, uint64_t count, uint64_t *)
{
    sharing_churn(
        count, [](size_t size) { return heap.allocate(size); }, [](void *block) { heap.deallocate(block); });
}

__attribute__((constructor)) void add_row()
{
    static const bench_row row = {"heap",    "boost",  "Boost.Interprocess rbtree_best_fit",
                                  nullptr,   nullptr,  nullptr,
                                  open_heap, run_heap, nullptr};
    bench_add_row(&row);
}
} // namespace
