#pragma once

#include <exception>
#include <map>
#include <mutex>

namespace nacre {

/// A cache that makes each value once, however many threads ask. Different keys are made in parallel.
template <class Key, class Cached>
class OnceMap {
public:
    /// If `make` throws, this and every later call for the key throw the same.
    template <class Make>
    const Cached& get(const Key& key, Make make) {
        Entry& entry = entry_for(key);
        const std::scoped_lock lock(entry.mutex);
        if (!entry.attempted) {
            entry.attempted = true;
            try {
                entry.value = make();
            } catch (...) {
                entry.failure = std::current_exception();
            }
        }
        if (entry.failure) std::rethrow_exception(entry.failure);
        return entry.value;
    }

private:
    struct Entry {
        std::mutex mutex;
        bool attempted = false;
        Cached value{};
        std::exception_ptr failure;
    };

    Entry& entry_for(const Key& key) {
        const std::scoped_lock lock(mutex_);
        return entries_[key];
    }

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

}  // namespace nacre
