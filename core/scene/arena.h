#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace nacre {

/// Memory for the short-lived objects of one hit. Allocating moves a pointer, and no destructor is ever run, so what
/// is made here must own nothing.
class Arena {
public:
    explicit Arena(size_t block_size = 16384) : block_size_(block_size) {}

    template <class T, class... Arguments>
    T& make(Arguments&&... arguments) {
        static_assert(alignof(T) <= alignment);
        return *new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    }

    template <class T>
    std::span<T> make_array(size_t count) {
        static_assert(alignof(T) <= alignment);
        if (count == 0) return {};
        return {new (allocate(sizeof(T) * count)) T[count], count};  // NOLINT(bugprone-sizeof-expression)
    }

    /// Frees everything. The last block is kept, and blocks double, so a warm arena never allocates.
    void reset() {
        if (blocks_.size() > 1) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
        used_ = 0;
    }

private:
    static constexpr size_t alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

    void* allocate(size_t size) {
        size = (size + alignment - 1) / alignment * alignment;
        if (used_ + size > current_.size()) grow(size);
        used_ += size;
        return current_.data() + used_ - size;
    }

    [[gnu::noinline]] void grow(size_t size) {
        current_ = blocks_.emplace_back(std::max({size, block_size_, 2 * current_.size()}));
        used_ = 0;
    }

    size_t block_size_;
    std::vector<std::vector<std::byte>> blocks_;
    std::span<std::byte> current_;
    size_t used_ = 0;
};

}  // namespace nacre
