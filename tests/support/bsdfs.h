#pragma once

// Materials outside a scene.

#include <string>
#include <vector>

#include "app/bsdf/directions.h"
#include "app/job/scene_options.h"
#include "bsdf/material.h"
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

}  // namespace nacre::test
