#pragma once

#include "core/film/film_layers.h"
#include "core/film/film_layout.h"
#include "core/film/filter.h"
#include "core/film/spectral_bands.h"

namespace nacre {

/// What a scene's <film> says: the picture's size and its filter.
class FilmFormat : public SceneObject {
public:
    static constexpr std::string_view kind = "film";

    FilmFormat(const FilmLayout& layout, const Filter& filter, std::string_view tone_map,
               const spectral::Bands& bands = {}, const compositing::Request& request = {})
        : layout_(layout), filter_(filter), tone_map_(tone_map), bands_(bands), request_(request) {}

    const FilmLayout& layout() const { return layout_; }
    const Filter& filter() const { return filter_; }
    /// It is spelled as --tonemap spells it, and may be empty.
    std::string_view tone_map() const { return tone_map_; }

    /// A spectral render gathers these beside its colours.
    const spectral::Bands& bands() const { return bands_; }
    const compositing::Request& request() const { return request_; }

private:
    FilmLayout layout_;
    const Filter& filter_;
    std::string_view tone_map_;
    spectral::Bands bands_;
    compositing::Request request_;
};

}  // namespace nacre
