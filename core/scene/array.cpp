#include "core/scene/array.h"

#include <fmt/ranges.h>

#include <array>

#include "core/scene/fingerprint.h"

namespace nacre::memory {

Array::Array(std::vector<size_t> shape, Values values) : shape_(std::move(shape)), values_(std::move(values)) {
    for (const size_t extent : shape_) size_ *= extent;
    const auto bytes = std::visit(
        [&](const auto& all) {
            if (all.size() != size_)
                throw InputError(fmt::format("{} numbers do not fill an array of {}", all.size(), shape_text()));
            return std::as_bytes(std::span(all));
        },
        values_);
    constexpr std::array<std::string_view, std::variant_size_v<Values>> types{"uint8", "uint16", "uint32", "float32"};
    name_ = fmt::format("<{} {} {}>", shape_text(), types[values_.index()],
                        hash_bytes({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

std::span<const float> Array::floats() const {
    if (const auto* all = std::get_if<std::vector<float>>(&values_)) return *all;
    throw InputError("it should hold floats, not integers");
}

size_t Array::rows_of(size_t columns) const {
    if (shape_.size() == 1 ? size_ % columns == 0 : shape_.size() == 2 && shape_[1] == columns) return size_ / columns;
    if (shape_.size() == 1) throw InputError(fmt::format("its {} numbers do not make rows of {}", size_, columns));
    throw InputError(fmt::format("it is an array of {}, and should be N x {}", shape_text(), columns));
}

std::string Array::shape_text() const { return fmt::format("{}", fmt::join(shape_, " x ")); }

}  // namespace nacre::memory
