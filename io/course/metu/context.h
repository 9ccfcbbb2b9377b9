#pragma once

// What the parts of the reader of METU's format share.

#include "core/scene/diagnostics.h"
#include "io/course/draft.h"
#include "io/course/tag.h"

namespace nacre::metu {

class Context {
public:
    Context(const Tag& scene, bool ceng477, Diagnostics& sink);

    /// The element of this name, under `list`, whose id `reference` gives. One of any name, where `name` is empty.
    static const Tag& find(const Tag& list, std::string_view name, std::string_view id, const Tag& reference);

    /// Composes its <Transformations>, of which the first listed acts first.
    Transform transform_of(const Tag& object) const;

    /// The image that an <ImageId> names.
    const Tag& image(const Tag& id) const { return find(root["Textures"]["Images"], "Image", id.text, id); }

    /// Warns of children that are not among `known`, which are separated by spaces.
    void expect_only(const Tag& tag, std::string_view known) const { tag.expect_only(known, diagnostics); }

    const Tag& root;
    bool is_ceng477;
    Diagnostics& diagnostics;
    std::string folder;
    /// The radiance of one of the file's units: 1 where a camera has a tone map, and otherwise 1/255.
    float unit = 1.f / 255;
};

/// What an object is made of. Both may be null.
struct Finish {
    NodePtr bsdf;
    NodePtr emitter;
};

class Materials {
public:
    explicit Materials(const Context& context) : context_(context) {}

    /// Reads a <Material> reference under a <Textures> list. Objects that look alike get the same nodes. A sphere's
    /// solid textures are in world space, and a mesh's in its own.
    Finish finish(const Tag& material, const Tag& textures, const Transform& object_to_world, bool is_sphere);

    /// What camera rays see when they miss, in a picture of this size.
    Paint background(double width, double height) const;

private:
    const Context& context_;
    std::map<std::string, Finish> made_;
};

std::vector<NodePtr> read_objects(const Context& context, Materials& materials);
std::vector<NodePtr> read_lights(const Context& context);

}  // namespace nacre::metu
