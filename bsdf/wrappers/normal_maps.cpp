// Mitsuba's two ways to perturb the normal.
#include "bsdf/packed_material.h"
#include "bsdf/wrappers/tilted_material.h"

namespace nacre {
namespace {

class TiltedPack final : public BsdfPack {
public:
    TiltedPack(const Vec3Pack& to_viewer, const generic::Tilt<Floats>& tilt, const FramePack& frame,
               const BsdfPack& inner)
        : BsdfPack(to_viewer), tilt_(tilt), frame_(frame), inner_(inner) {}

    BsdfValuePack evaluate(const Vec3Pack& wi) const override {
        const Vec3Pack tilted = frame_.to_local(wi);
        const auto [f, pdf] = inner_.evaluate(tilted);
        return BsdfValuePack{f * tilt_.scale(wi, tilted), pdf}.where(generic::same_side(wi, tilted));
    }

    DirectionPack sample(const Vec2Pack& u, Floats lobe) const override {
        DirectionPack sample = inner_.sample(u, lobe);
        const Vec3Pack tilted = std::exchange(sample.wi, frame_.to_world(sample.wi));
        const Mask passes = has(sample.lobe, Lobe::pass_through);
        sample.delta.f = sample.delta.f * select(passes, 1, tilt_.shadowing(sample.wi));
        return sample.where(passes || generic::same_side(sample.wi, tilted));
    }

    Floats albedo_estimate() const override { return inner_.albedo_estimate(); }

private:
    generic::Tilt<Floats> tilt_;
    FramePack frame_;
    const BsdfPack& inner_;
};

class PackedTiltedMaterial : public TiltedMaterial, public PackedMaterial {
public:
    PackedTiltedMaterial(const Settings& settings, Builder& builder)
        : TiltedMaterial(settings, builder), packed_inner_(PackedMaterial::of(inner())) {
        is_whole_ = packed_inner_ != nullptr && !options().repair_normals;
    }

    const BsdfPack& pack_at(const MaterialPoints& points, Mask wanted, const Vec3Pack& wo) const final {
        const generic::Tilt<Floats> tilt{normalize_or(normals(points, wanted), {0, 0, 1}),
                                         options().flip_invalid_normals, options().use_shadowing_function};
        const FramePack tilted = tilt.frame_of(tilt.flips_for(wo));
        return points.make<TiltedPack>(wo, tilt, tilted, packed_inner_->pack_at(points, wanted, tilted.to_local(wo)));
    }

private:
    virtual Vec3Pack normals(const MaterialPoints& points, Mask wanted) const = 0;

    const PackedMaterial* packed_inner_;
};

class NormalMap final : public PackedTiltedMaterial {
public:
    struct Settings : TiltedMaterial::Settings {
        const Texture* normalmap = nullptr;
        float strength = 1;
        bool green_is_up = false;

        void declare(Parameters& parameters) {
            parameters.add(normalmap, "normalmap", "(normal + 1) / 2 in tangent space; a bitmap needs raw").required();
            parameters.add(strength, "strength", "multiplies the normal's two sideways parts").constant();
            parameters.add(green_is_up, "green_is_up",
                           "green leads towards smaller v, even on mirrored uvs, and not along normal x dp/du");
            TiltedMaterial::Settings::declare(parameters);
        }
    };

    NormalMap(const Settings& settings, Builder& builder)
        : PackedTiltedMaterial(settings, builder),
          map_(*settings.normalmap),
          strength_(settings.strength),
          green_is_up_(settings.green_is_up) {}

private:
    template <class Real>
    Vector3<Real> decode(const Vector3<Real>& colour, const Vector3<Real>& bitangent,
                         const Vector3<Real>& dp_dv) const {
        using generic::select;
        const Real green =
            select(dot(bitangent, dp_dv) > 0, Real(green_is_up_ ? -strength_ : strength_), Real(strength_));
        return {(2 * colour.x - 1) * strength_, (2 * colour.y - 1) * green, 2 * colour.z - 1};
    }

    Vec3 normal(const Surface& surface) const override {
        const Spectrum colour = map_.colour(surface);
        return decode<float>({colour[0], colour[1], colour[2]}, frame(surface).t, surface.dp_dv);
    }

    Vec3Pack normals(const MaterialPoints& points, Mask wanted) const override {
        const SpectrumPack colour = reader_.colours(points.textures, wanted);
        return decode<Floats>({colour.red, colour.green, colour.blue}, points.frame.t, points.tangents.dp_dv);
    }

    const Texture& map_;
    float strength_;
    bool green_is_up_;
    TextureReader reader_{map_};
};

class BumpMap final : public PackedTiltedMaterial {
public:
    struct Settings : TiltedMaterial::Settings {
        Nodes height;
        float scale = 1;

        void declare(Parameters& parameters) {
            parameters.nested(height, Texture::kind, "the height, in world units", {1, 1});
            parameters.add(scale, "scale", "multiplies the height").constant();
            TiltedMaterial::Settings::declare(parameters);
        }
    };

    BumpMap(const Settings& settings, Builder& builder)
        : PackedTiltedMaterial(settings, builder),
          height_(builder.build<Texture>(*settings.height[0])),
          scale_(settings.scale) {}

private:
    template <class Real>
    Vector3<Real> bumped(const generic::Basis<Real>& local, const auto& tangents,
                         const generic::Pair<Real>& gradient) const {
        const Vector3<Real> along_u{dot(tangents.dp_du, local.s), dot(tangents.dp_du, local.t), gradient.x * scale_};
        const Vector3<Real> along_v{dot(tangents.dp_dv, local.s), dot(tangents.dp_dv, local.t), gradient.y * scale_};
        return facing(cross(along_u, along_v), {0, 0, 1});
    }

    Vec3 normal(const Surface& surface) const override {
        return bumped<float>(frame(surface), surface, height_.gradient(surface));
    }

    Vec3Pack normals(const MaterialPoints& points, Mask wanted) const override {
        return bumped<Floats>(points.frame, points.tangents, reader_.gradients(points.textures, wanted));
    }

    const Texture& height_;
    TextureReader reader_{height_};
    float scale_;
};

const Registration<NormalMap> normal_map("normalmap", "tilts another BSDF by a texture of normals",
                                         TiltedMaterial::traits);
const Registration<BumpMap> bump_map("bumpmap", "tilts another BSDF by the slope of a texture", TiltedMaterial::traits);

}  // namespace
}  // namespace nacre
