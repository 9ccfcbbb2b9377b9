#include "core/medium/volume.h"

#include <fmt/ranges.h>

#include "core/scene/registration.h"

namespace nacre::media {
namespace {

class ConstantVolume final : public Volume {
public:
    struct Settings {
        Spectrum value = 1;
        const spectral::Curve* curve = nullptr;

        void declare(Parameters& parameters) {
            parameters.add(value, "value", "a number, a colour or a spectrum").keep_curve(curve);
            parameters.ignore("to_world");
        }
    };

    explicit ConstantVolume(const Settings& settings) : Volume(settings.value, settings.curve) {}
};

class GridVolume final : public Volume {
public:
    struct Settings {
        std::string_view filename;
        std::string_view grid;
        Transform to_world;
        bool use_grid_bbox = false;
        bool voxels_on_faces = false;
        Filter filter = Filter::trilinear;
        Wrap wrap = Wrap::clamp;

        void declare(Parameters& parameters) {
            parameters.add(filename, "filename", "Mitsuba's .vol, or OpenVDB's .vdb").required();
            parameters.add(grid, "grid", "which of a .vdb's grids; if left out, its only one, or else density");
            parameters.add(to_world, "to_world", "moves a .vol from the unit cube, or a .vdb from its own place");
            parameters.add(use_grid_bbox, "use_grid_bbox", "a .vol fills the box that it names, not the unit cube");
            parameters.add(voxels_on_faces, "voxels_on_faces",
                           "a .vol's outer voxels are centred on its box's faces, as in Mitsuba 0.6");
            parameters.choice(filter, "filter_type", "how voxels are blended", {"trilinear", "nearest"});
            parameters.choice(wrap, "wrap_mode", "what lies past the last voxels", {"clamp", "repeat", "mirror"});
            for (const char* name : {"raw", "accel", "max_value", "send_data"}) parameters.ignore(name);
        }
    };

    GridVolume(const Settings& settings, Builder& builder) {
        grid_ = builder.assets().voxels(settings.filename, settings.grid);
        file_ = settings.filename;
        filter_ = settings.filter;
        wrap_ = settings.wrap;
        for (size_t axis = 0; axis < 3; ++axis) {
            if (settings.voxels_on_faces && !grid_->index_to_space && grid_->size()[axis] > 1) inset_[axis] = 0.5f;
        }
        const Transform index_to_world = settings.to_world * index_to_own_space(settings);
        if (!is_invertible(index_to_world)) throw InputError("its 'to_world', or its file's own box, is flat");
        to_index_ = Affine<float>(index_to_world.inverse());
    }

private:
    Transform index_to_own_space(const Settings& settings) const {
        if (grid_->index_to_space) return *grid_->index_to_space * translation({-0.5, -0.5, -0.5});
        const auto step = [&](size_t axis) { return 1 / (grid_->size()[axis] - 2.0 * inset_[axis]); };
        return (settings.use_grid_bbox ? grid_->box : Transform{}) * scaling({step(0), step(1), step(2)}) *
               translation({-inset_[0], -inset_[1], -inset_[2]});
    }
};

const Registration<ConstantVolume> constant("constvolume", "one value everywhere");
const Registration<GridVolume> gridded("gridvolume", "voxels from a file");

}  // namespace

void Volume::require_within(float most) const {
    const float lowest = grid_ == nullptr ? constant_.smallest() : grid_->lowest().value;
    if (lowest >= 0 && highest() <= most) return;
    const std::string range = Range{0, most}.describe();
    if (grid_ == nullptr)
        throw InputError(fmt::format("it is {}, but must be {}", lowest < 0 ? lowest : highest(), range));
    const auto& [voxel, value] = lowest < 0 ? grid_->lowest() : grid_->highest();
    throw InputError(
        fmt::format("voxel {} of {} holds {}, but it must be {}", fmt::join(voxel, ", "), file_, value, range));
}

Voxel Volume::wrapped(Voxel voxel) const {
    for (size_t axis = 0; axis < 3; ++axis) {
        const int size = grid_->size()[axis];
        int& index = voxel[axis];
        if (index >= 0 && index < size) continue;
        const int folded = (index % (2 * size) + 2 * size) % (2 * size);
        index = wrap_ == Wrap::clamp    ? std::clamp(index, 0, size - 1)
                : wrap_ == Wrap::repeat ? folded % size
                                        : std::min(folded, 2 * size - 1 - folded);
    }
    return voxel;
}

Spectrum Volume::at_index(const Vec3& point) const {
    const float shift = filter_ == Filter::nearest ? 0 : 0.5f;
    const auto place = [&](float coordinate) { return generic::clamp(coordinate - shift, -1e9f, 1e9f); };
    const Vec3 at{place(point.x), place(point.y), place(point.z)};
    const Vec3 whole{std::floor(at.x), std::floor(at.y), std::floor(at.z)};
    const Voxel lower{static_cast<int>(whole.x), static_cast<int>(whole.y), static_cast<int>(whole.z)};
    if (filter_ == Filter::nearest) return (*grid_)[wrapped(lower)];
    return grid_->interpolate(wrapped(lower), wrapped({lower[0] + 1, lower[1] + 1, lower[2] + 1}), at - whole);
}

Bounds Volume::bounds() const {
    const Affine<float> to_world = to_index_.inverse();
    const auto [x, y, z] = grid_->size();
    const Vec3 half = Vec3(Vector3<int>{x, y, z}) / 2;
    return {to_world.point(half) - to_world.magnitude(half), to_world.point(half) + to_world.magnitude(half)};
}

}  // namespace nacre::media
