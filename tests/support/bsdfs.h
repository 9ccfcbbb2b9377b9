#pragma once

// Materials outside a scene.

#include <string>
#include <vector>

#include "app/job/scene_options.h"
#include "bsdf/material.h"
#include "core/math/statistics.h"
#include "core/scene/builder.h"
#include "io/file_assets.h"

namespace nacre::test {

/// "TYPE[:KEY=VALUE...]" as a node that holds `nested`.
NodePtr bsdf_node(const std::string& spec, const std::vector<NodePtr>& nested = {});

class TestBsdf {
public:
    explicit TestBsdf(NodePtr node) : node_(std::move(node)), material_(builder_.build<Material>(*node_)) {}
    explicit TestBsdf(const std::string& spec, const std::vector<NodePtr>& nested = {})
        : TestBsdf(bsdf_node(spec, nested)) {}

    const Material& material() const { return material_; }
    const Bsdf& operator*() const { return material_.typical(); }
    const Bsdf* operator->() const { return &material_.typical(); }

private:
    NodePtr node_;
    FileAssets assets_{{}};
    Diagnostics diagnostics_{[](const std::string&) {}};
    Builder builder_{assets_, diagnostics_};
    const Material& material_;
};

/// The direction at this angle from the normal, in degrees, and this many turns round it.
Vec3 direction_at(double degrees, float turns = 0);

BsdfRandom random_for(Rng& rng);

/// The share of the flux from `w` that is scattered, in one channel.
Estimate albedo_of(const Bsdf& bsdf, const Vec3& w, int samples, int channel = 0);

}  // namespace nacre::test
