#include "integrators/guided/knowledge.h"

#include "core/text/byte_reader.h"

namespace nacre {
namespace {

void for_each_array(auto& known, auto visit) {
    visit(known.guide.nodes);
    visit(known.guide.cell_of_node);
    visit(known.guide.cells);
    visit(known.allotment.doublings);
}

}  // namespace

std::string Knowledge::bytes() const {
    std::string text;
    const auto append = [&](const auto* data, size_t count) {
        text.append(reinterpret_cast<const char*>(data), count * sizeof *data);
    };
    const std::array header{layout, rounds, guide.depth, allotment.first_sample};
    append(header.data(), header.size());
    for_each_array(*this, [&](const auto& array) {
        const uint64_t size = array.size();
        append(&size, 1);
        append(array.data(), size);
    });
    return text;
}

Knowledge Knowledge::from(std::string_view bytes, const Window& crop) {
    ByteReader reader(bytes);
    if (bytes.empty() || reader.next<uint32_t>() != layout) return {};
    Knowledge known;
    for (uint32_t* field : {&known.rounds, &known.guide.depth, &known.allotment.first_sample})
        *field = reader.next<uint32_t>();
    for_each_array(known,
                   [&]<class T>(std::vector<T>& array) { array = reader.next_array<T>(reader.next<uint64_t>()); });
    const std::vector<int16_t>& doublings = known.allotment.doublings;
    const bool suits = known.guide.is_sound() && doublings.size() == crop.pixels() &&
                       std::ranges::all_of(doublings, [](int count) { return std::abs(count) <= 8; });
    return suits ? known : Knowledge{};
}

}  // namespace nacre
