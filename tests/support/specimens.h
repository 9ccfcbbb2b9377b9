#pragma once

// A small, valid file of every format that Nacre reads.
#include <array>
#include <bit>
#include <string>
#include <vector>

#include "tests/support/folder.h"

namespace nacre::test {

struct Specimen {
    std::string name;
    std::string bytes;
    /// The file to render: this one, or a scene that uses it.
    std::string scene = name;
    bool is_text = true;
};

/// Writes them, and the scenes that use them. Each text holds a "0.5".
std::vector<Specimen> write_specimens(const Folder& folder);

std::string deflated(const std::string& bytes);

/// A .vol file of floats, whose box is the unit cube.
std::string vol_of(const std::array<int32_t, 3>& size, const std::vector<float>& values, int32_t channels = 1);

/// A serialized file of one mesh.
std::string serialized_of(const std::string& body);

template <class Number>
std::string bytes_of(Number number, bool big_endian = false) {
    const auto raw = std::bit_cast<std::array<char, sizeof number>>(number);
    return big_endian ? std::string(raw.rbegin(), raw.rend()) : std::string(raw.begin(), raw.end());
}

}  // namespace nacre::test
