#pragma once

#include <memory>
#include <string>

#include "core/colour/wavelengths.h"
#include "core/math/bounds.h"
#include "core/medium/voxel_grid.h"
#include "core/scene/scene_object.h"

namespace nacre::media {

/// A number or a colour at each point of space: a constant, or a grid that has been put in its place.
class Volume : public SceneObject {
public:
    static constexpr std::string_view kind = "volume";

    enum class Filter { trilinear, nearest };
    /// What lies past the grid's last voxels.
    enum class Wrap { clamp, repeat, mirror };

    /// A spectral scene may give a curve for the constant.
    explicit Volume(Spectrum constant, const spectral::Curve* curve = nullptr) : constant_(constant), curve_(curve) {}

    Spectrum at(const Vec3& point) const { return grid_ == nullptr ? constant_ : at_index(to_index_.point(point)); }
    Spectrum at(const Vec3& point, spectral::SpectrumType type, const spectral::Wavelengths& wavelengths) const {
        return lift(at(point), curve_, type, wavelengths);
    }
    const spectral::Curve* curve() const { return curve_; }
    Spectrum mean() const { return grid_ == nullptr ? constant_ : grid_->mean(); }
    float highest() const { return grid_ == nullptr ? constant_.largest() : grid_->highest().value; }

    /// Throws an InputError that names the file and the voxel, if any value is outside 0 to `most`.
    void require_within(float most) const;

    /// It is null for a constant. What follows is for grids alone.
    const VoxelGrid* grid() const { return grid_.get(); }

    /// In index space the grid's box runs from 0 to its size, so voxels' centres lie at halves.
    const Affine<float>& to_index() const { return to_index_; }
    Spectrum at_index(const Vec3& point) const;

    /// A medium ends this far inside that box along each axis.
    const std::array<float, 3>& inset() const { return inset_; }

    /// Gives the voxel that stands for one that may lie outside the grid.
    Voxel wrapped(Voxel voxel) const;

    Bounds bounds() const;

protected:
    Volume() = default;

    std::shared_ptr<const VoxelGrid> grid_;
    std::string file_;
    Affine<float> to_index_;
    std::array<float, 3> inset_{};
    Filter filter_ = Filter::trilinear;
    Wrap wrap_ = Wrap::clamp;

private:
    Spectrum constant_;
    const spectral::Curve* curve_ = nullptr;
};

}  // namespace nacre::media
