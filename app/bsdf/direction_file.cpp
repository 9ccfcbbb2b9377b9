#include "app/bsdf/direction_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/scene/input_error.h"
#include "core/text/words.h"
#include "io/files.h"

namespace nacre::batch {
namespace {

constexpr size_t column_count = 6;
/// For each of wo's and wi's coordinates, it gives the column that holds it.
using Order = std::array<size_t, column_count>;

Order order_named_by(std::span<const std::string_view> words) {
    constexpr std::array<std::string_view, column_count> names{"wox", "woy", "woz", "wix", "wiy", "wiz"};
    std::vector<std::string> given;
    for (const std::string_view word : words)
        std::erase_if(given.emplace_back(lower_case(word)), [](char letter) { return letter < 'a' || letter > 'z'; });
    if (!std::ranges::is_permutation(given, names))
        throw InputError("a heading should name the columns wo_x, wo_y, wo_z, wi_x, wi_y and wi_z");
    Order order{};
    for (size_t i = 0; i < column_count; ++i) order[i] = std::ranges::find(given, names[i]) - given.begin();
    return order;
}

void read_pair(std::span<const std::string_view> words, const Order& order, DirectionPairs& pairs) {
    if (words.size() != column_count) {
        throw InputError(fmt::format("it has {} numbers, and should have 6: wo, and then wi{}", words.size(),
                                     words.size() > column_count ? comma_hint(",") : ""));
    }
    for (size_t i = 0; i < column_count; ++i) (i < 3 ? pairs.wo : pairs.wi).push_back(parse_number(words[order[i]]));
    for (const std::vector<double>* numbers : {&pairs.wo, &pairs.wi}) {
        if (std::ranges::count(std::span(*numbers).last(3), 0.0) == 3) throw InputError("0, 0, 0 is no direction");
    }
}

}  // namespace

DirectionPairs read_direction_pairs(const std::filesystem::path& path) {
    const MappedFile file(path);
    const std::string_view text = utf8_text(file.bytes(), path.string());
    DirectionPairs pairs;
    Order order{0, 1, 2, 3, 4, 5};
    for (const std::string_view line : split(text, "\r\n")) {
        // NumPy writes a heading as a comment.
        const bool is_heading = pairs.wo.empty() && lower_case(line).find("wo_x") != std::string::npos &&
                                split(line, "#,; \t\"").size() == column_count;
        const std::vector<std::string_view> words =
            split(is_heading ? line : line.substr(0, line.find('#')), "#,; \t\"");
        if (words.empty()) continue;
        try {
            if (pairs.wo.empty() && !to_number(words[0])) {
                order = order_named_by(words);
            } else {
                read_pair(words, order, pairs);
            }
        } catch (const InputError& error) {
            throw InputError({path.string(), line_at(text, line.data() - text.data())}, error.what());
        }
    }
    if (pairs.wo.empty()) throw InputError({path.string()}, "it holds no directions");
    return pairs;
}

}  // namespace nacre::batch
