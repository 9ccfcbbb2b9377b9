#pragma once

#include <memory>

#include "core/scene/array.h"
#include "io/gltf/buffers.h"

namespace nacre::gltf {

/// It has a row for each element.
using Rows = std::shared_ptr<const memory::Array>;

/// What a primitive's Draco data holds, by the names of its attributes and under "indices".
using DracoMesh = std::map<std::string, Rows, std::less<>>;

/// Unpacks each accessor once, whether it is strided, quantised or sparse.
class Accessors {
public:
    explicit Accessors(Buffers& buffers) : buffers_(buffers) {}

    /// Takes an accessor's index. The result has floats, in one of these numbers of columns.
    Rows floats(const Json& index, std::initializer_list<size_t> columns);
    /// The result is a list of uint32.
    Rows indices(const Json& index);
    /// It is empty for a primitive that is not compressed.
    DracoMesh draco_mesh(const Json& primitive);

    Buffers& buffers() const { return buffers_; }

private:
    Buffers& buffers_;
    std::map<size_t, Rows> floats_;
    std::map<size_t, Rows> indices_;
};

/// Counts the numbers in an element of the accessor, and fails unless they are as many as one of `allowed`.
size_t columns_of(const Json& accessor, std::initializer_list<size_t> allowed);
/// Brings the stored numbers of a normalised accessor to their range.
void normalise(const Json& accessor, std::vector<float>& values);

}  // namespace nacre::gltf
