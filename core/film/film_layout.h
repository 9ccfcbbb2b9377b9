#pragma once

#include <algorithm>
#include <cstddef>

namespace nacre {

/// A rectangle of pixels, counted from the top left.
struct Window {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    size_t pixels() const { return static_cast<size_t>(width) * height; }
    bool contains(int column, int row) const {
        return column >= x && column < x + width && row >= y && row < y + height;
    }
    /// The position of a pixel when the window's rows are laid end to end.
    size_t index_of(int column, int row) const { return static_cast<size_t>(row - y) * width + (column - x); }
    friend bool operator==(const Window&, const Window&) = default;
};

/// The size of the camera's whole picture, the part of it that is rendered, and that part's tiles.
struct FilmLayout {
    static constexpr int tile_size = 16;

    int width = 0;
    int height = 0;
    Window crop;

    int tiles_across() const { return (crop.width + tile_size - 1) / tile_size; }
    size_t tile_count() const {
        return static_cast<size_t>(tiles_across()) * ((crop.height + tile_size - 1) / tile_size);
    }

    Window tile(size_t index) const {
        const int left = static_cast<int>(index % tiles_across()) * tile_size;
        const int top = static_cast<int>(index / tiles_across()) * tile_size;
        return {crop.x + left, crop.y + top, std::min(tile_size, crop.width - left),
                std::min(tile_size, crop.height - top)};
    }

    friend bool operator==(const FilmLayout&, const FilmLayout&) = default;
};

}  // namespace nacre
