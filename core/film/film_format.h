#pragma once

#include "core/film/film_layout.h"
#include "core/film/filter.h"

namespace nacre {

/// What a scene's <film> says: the picture's size and its filter.
class FilmFormat : public SceneObject {
public:
    static constexpr std::string_view kind = "film";

    FilmFormat(const FilmLayout& layout, const Filter& filter) : layout_(layout), filter_(filter) {}

    const FilmLayout& layout() const { return layout_; }
    const Filter& filter() const { return filter_; }

private:
    FilmLayout layout_;
    const Filter& filter_;
};

}  // namespace nacre
