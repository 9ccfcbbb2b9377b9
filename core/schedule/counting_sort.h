#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace nacre {

/// Sorts the items of some lists by small keys, on all threads. Items of one key keep their order, however many threads
/// there are. `keys_of(list)` gives a vector with a key for each item, and `place(list, item, position)` puts one where
/// it belongs. Returns where each key's items start, and then their total.
template <class KeysOf, class Place>
std::vector<uint32_t> counting_sort(size_t lists, size_t key_count, KeysOf keys_of, Place place) {
    // Each run of lists counts its items, and then fills its own part of every key's range.
    const size_t runs = std::min<size_t>(lists, 128);
    const auto for_each_list = [&](auto visit) {
        tbb::parallel_for(size_t{0}, runs, [&](size_t run) {
            for (size_t list = run * lists / runs; list < (run + 1) * lists / runs; ++list) visit(run, list);
        });
    };

    std::vector<decltype(keys_of(size_t{0}))> keys(lists);
    std::vector<std::vector<uint32_t>> offsets(runs);
    for_each_list([&](size_t run, size_t list) {
        offsets[run].resize(key_count);
        keys[list] = keys_of(list);
        for (const auto key : keys[list]) ++offsets[run][key];
    });

    std::vector<uint32_t> starts(key_count + 1);
    tbb::parallel_for(size_t{0}, key_count, [&](size_t key) {
        uint32_t total = 0;
        for (std::vector<uint32_t>& of_run : offsets) total += std::exchange(of_run[key], total);
        starts[key + 1] = total;
    });
    for (size_t key = 0; key < key_count; ++key) starts[key + 1] += starts[key];

    for_each_list([&](size_t run, size_t list) {
        for (size_t item = 0; item < keys[list].size(); ++item) {
            const size_t key = keys[list][item];
            place(list, item, starts[key] + offsets[run][key]++);
        }
    });
    return starts;
}

}  // namespace nacre
