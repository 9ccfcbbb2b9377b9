#include "integrators/guided/guide_state.h"

#include "core/text/byte_reader.h"

namespace nacre {
namespace {

void for_each_array(auto& state, auto visit) {
    visit(state.guide.nodes);
    visit(state.guide.cell_of_node);
    visit(state.guide.cells);
    visit(state.allotment.doublings);
}

}  // namespace

std::string GuideState::bytes() const {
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
    append(&pixels_in_group, 1);
    return text;
}

GuideState GuideState::from(std::string_view bytes, const Window& crop) {
    ByteReader reader(bytes);
    if (bytes.empty() || reader.next<uint32_t>() != layout) return {};
    GuideState state;
    for (uint32_t* field : {&state.rounds, &state.guide.depth, &state.allotment.first_sample})
        *field = reader.next<uint32_t>();
    for_each_array(state,
                   [&]<class T>(std::vector<T>& array) { array = reader.next_array<T>(reader.next<uint64_t>()); });
    if (!reader.rest().empty() && reader.next<uint32_t>() == 16) state.pixels_in_group = 16;
    const std::vector<int16_t>& doublings = state.allotment.doublings;
    const bool suits = state.guide.is_sound() && doublings.size() == crop.pixels() &&
                       std::ranges::all_of(doublings, [](int count) { return std::abs(count) <= 8; });
    return suits ? state : GuideState{};
}

}  // namespace nacre
