#include "io/gltf/accessors.h"

#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

namespace nacre::gltf {
namespace {

/// Calls `visit` with a number of the type that a componentType names.
template <class Visit>
void with_component(const Json& owner, Visit visit) {
    const Json type = owner.require("componentType");
    switch (type.count()) {
        case 5120:
            return visit(int8_t{});
        case 5121:
            return visit(uint8_t{});
        case 5122:
            return visit(int16_t{});
        case 5123:
            return visit(uint16_t{});
        case 5125:
            return visit(uint32_t{});
        case 5126:
            return visit(float{});
        default:
            type.fail(fmt::format("{} is none of glTF's types", type.count()));
    }
}

/// `place` has the buffer view and the offset, and `typed` the componentType.
template <class Number>
std::vector<Number> read_dense(Buffers& buffers, const Json& place, const Json& typed, size_t count, size_t columns) {
    std::vector<Number> values;
    with_component(typed, [&]<class Stored>(Stored stored) {
        if (std::is_integral_v<Number> && !std::is_unsigned_v<Stored>)
            typed.fail("indices should be unsigned integers");
        const std::string_view bytes = buffers.view(place.require("bufferView"));
        const size_t size = columns * sizeof stored;
        const size_t stride = std::max(place["bufferView"].refers_to("bufferViews")["byteStride"].count(0), size);
        const size_t offset = place["byteOffset"].count(0);
        if (count > 0 && (offset + size > bytes.size() || count - 1 > (bytes.size() - offset - size) / stride))
            place.fail(fmt::format("its {} elements run past the end of its buffer view, which has {} bytes", count,
                                   bytes.size()));
        buffers.reserve(count * columns, place);
        values.resize(count * columns);
        for (size_t row = 0; row < count; ++row) {
            for (size_t column = 0; column < columns; ++column) {
                std::memcpy(&stored, &bytes[offset + row * stride + column * sizeof stored], sizeof stored);
                values[row * columns + column] = static_cast<Number>(+stored);
            }
        }
    });
    return values;
}

template <class Number>
std::vector<Number> read(Buffers& buffers, const Json& accessor, size_t columns) {
    accessor.allow("bufferView byteOffset componentType normalized count type max min sparse");
    const size_t count = accessor.require("count").count();
    if (!accessor["bufferView"]) buffers.reserve(count * columns, accessor);
    std::vector<Number> values = accessor["bufferView"]
                                     ? read_dense<Number>(buffers, accessor, accessor, count, columns)
                                     : std::vector<Number>(count * columns);
    const Json sparse = accessor["sparse"].allow("count indices values");
    if (!sparse) return values;
    const auto rows =
        read_dense<uint32_t>(buffers, sparse.require("indices"), sparse["indices"], sparse.require("count").count(), 1);
    const auto changed = read_dense<Number>(buffers, sparse.require("values"), accessor, rows.size(), columns);
    for (size_t i = 0; i < rows.size(); ++i) {
        if (rows[i] >= count)
            sparse["indices"].fail(fmt::format("it names element {}, but there are {}", rows[i], count));
        std::copy_n(&changed[i * columns], columns, &values[rows[i] * columns]);
    }
    return values;
}

}  // namespace

size_t columns_of(const Json& accessor, std::initializer_list<size_t> allowed) {
    const std::string_view type = accessor.require("type").text();
    std::vector<std::string> names;
    for (const size_t columns : allowed) {
        names.push_back(columns == 1 ? "SCALAR" : columns == 16 ? "MAT4" : fmt::format("VEC{}", columns));
        if (names.back() == type) return columns;
    }
    accessor["type"].fail(fmt::format("it is {}, where {} is needed", type, fmt::join(names, " or ")));
}

void normalise(const Json& accessor, std::vector<float>& values) {
    if (!accessor["normalized"].boolean(false)) return;
    with_component(accessor, [&]<class Stored>(Stored) {
        if constexpr (std::is_integral_v<Stored>) {
            for (float& value : values)
                value = std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.f);
        }
    });
}

Rows Accessors::floats(const Json& index, std::initializer_list<size_t> columns) {
    const Json accessor = index.refers_to("accessors");
    const size_t width = columns_of(accessor, columns);
    Rows& rows = floats_[index.count()];
    if (rows != nullptr) return rows;
    std::vector<float> values = read<float>(buffers_, accessor, width);
    normalise(accessor, values);
    if (const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
        bad != values.end()) {
        accessor.warn(fmt::format("its element {} is NaN or infinite; all such numbers are taken as 0",
                                  static_cast<size_t>(bad - values.begin()) / width));
        std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.f);
    }
    const std::vector shape{values.size() / width, width};
    return rows = std::make_shared<const memory::Array>(shape, std::move(values));
}

Rows Accessors::indices(const Json& index) {
    const Json accessor = index.refers_to("accessors");
    Rows& rows = indices_[index.count()];
    if (rows != nullptr) return rows;
    std::vector<uint32_t> values = read<uint32_t>(buffers_, accessor, columns_of(accessor, {1}));
    const std::vector shape{values.size()};
    return rows = std::make_shared<const memory::Array>(shape, std::move(values));
}

}  // namespace nacre::gltf
