#pragma once

#include <bit>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/scene/input_error.h"

namespace nacre {

/// Reads little-endian numbers in order. Reading past the end is an InputError, before any memory is taken for it.
class ByteReader {
public:
    static_assert(std::endian::native == std::endian::little);

    explicit ByteReader(std::string_view bytes, size_t offset = 0) : rest_(bytes) { take(offset); }

    std::string_view take(size_t count, size_t size_of_each = 1) {
        if (count > rest_.size() / size_of_each) throw InputError("it ends too soon; is it cut short?");
        const std::string_view taken = rest_.substr(0, count * size_of_each);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <class Number>
    Number next() {
        Number number{};
        std::memcpy(&number, take(sizeof number).data(), sizeof number);  // NOLINT(*-stringview-data-usage)
        return number;
    }

    template <class Element>
    std::vector<Element> next_array(size_t count) {
        const std::string_view bytes = take(count, sizeof(Element));
        std::vector<Element> elements(count);
        if (count > 0) std::memcpy(static_cast<void*>(elements.data()), bytes.data(), bytes.size());
        return elements;
    }

    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
};

}  // namespace nacre
