#include "io/mitsuba/array_file.h"

#include <fmt/format.h>

#include "core/scene/coercion.h"
#include "core/text/byte_reader.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre::mitsuba {

std::shared_ptr<const memory::Array> read_array(const Element& element, const std::filesystem::path& file) {
    element.allow_only("name filename offset type shape");
    const MappedFile mapped(file);
    const auto size_of = [&](double number) {
        if (number < 0 || number != std::floor(number)) throw InputError(fmt::format("{} is no count", number));
        if (number > static_cast<double>(mapped.bytes().size()))
            throw InputError(fmt::format("'{}' is too short for it", file.string()));
        return static_cast<size_t>(number);
    };
    std::vector<size_t> shape;
    size_t count = 1;
    for (const double extent : parse_numbers(element.require("shape"))) {
        shape.push_back(size_of(extent));
        count = size_of(static_cast<double>(count) * extent);
    }
    ByteReader reader(mapped.bytes(), size_of(parse_number(element.find("offset").value_or("0"))));
    const auto next = [&]<class Number>(Number) {
        return std::make_shared<const memory::Array>(shape, reader.next_array<Number>(count));
    };
    const int type = as_choice(element.require("type"), array_types);
    return blame(element.where(), file.string(), [&] {
        return type == 0 ? next(uint8_t{}) : type == 1 ? next(uint16_t{}) : type == 2 ? next(uint32_t{}) : next(0.f);
    });
}

}  // namespace nacre::mitsuba
