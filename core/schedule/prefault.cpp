#include "core/schedule/prefault.h"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <memory>

namespace nacre {

void prefault(std::span<std::byte> memory) {
    constexpr size_t small_page = 4096;
    constexpr size_t huge_page = size_t{2} << 20;
    void* start = memory.data();
    size_t size = memory.size();
    if (std::align(huge_page, huge_page, start, size) == nullptr) return;
    const size_t pages = size / huge_page;
    // Only a hint: a system without huge pages refuses it, and maps small ones below.
    madvise(start, pages * huge_page, MADV_HUGEPAGE);
    tbb::parallel_for(size_t{0}, pages, [&](size_t page) {
        for (size_t offset = 0; offset < huge_page; offset += small_page)
            static_cast<std::byte*>(start)[page * huge_page + offset] = {};
    });
}

}  // namespace nacre
