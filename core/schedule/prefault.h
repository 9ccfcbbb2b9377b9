#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace nacre {

/// Has the system map memory that is about to be filled, on all threads and in huge pages. It writes zeros here and
/// there. One thread that faults in small pages as it goes spends twice as long on that as on reading a binary mesh.
void prefault(std::span<std::byte> memory);

/// The same for the room that a vector has reserved, or for the first bytes of it.
template <class T>
void prefault_spare(std::vector<T>& values, size_t most_bytes = SIZE_MAX) {
    const size_t spare = (values.capacity() - values.size()) * sizeof(T);
    prefault({reinterpret_cast<std::byte*>(values.data() + values.size()), std::min(spare, most_bytes)});
}

}  // namespace nacre
