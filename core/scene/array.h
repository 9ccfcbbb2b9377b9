#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace nacre::memory {

/// Numbers that a scene holds in memory, in place of a file. The last index runs fastest.
class Array {
public:
    using Values = std::variant<std::vector<uint8_t>, std::vector<uint16_t>, std::vector<uint32_t>, std::vector<float>>;

    /// Throws an InputError unless the values fill the shape.
    Array(std::vector<size_t> shape, Values values);

    const std::vector<size_t>& shape() const { return shape_; }
    const Values& values() const { return values_; }
    size_t size() const { return size_; }
    double operator[](size_t index) const {
        return std::visit([&](const auto& all) { return static_cast<double>(all[index]); }, values_);
    }
    /// Throws an InputError if it holds integers.
    std::span<const float> floats() const;
    /// Counts the rows of N x `columns` numbers, or of a flat list of them. Any other shape is an InputError.
    size_t rows_of(size_t columns) const;

    /// Writes the shape as in "64 x 3".
    std::string shape_text() const;
    /// It holds a hash of the values, and stands for the array in messages and fingerprints.
    const std::string& name() const { return name_; }

private:
    std::vector<size_t> shape_;
    Values values_;
    size_t size_ = 1;
    std::string name_;
};

}  // namespace nacre::memory
