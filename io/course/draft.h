#pragma once

#include "core/scene/description.h"

namespace nacre {

/// A node that a reader is filling in.
class Draft {
public:
    Draft(std::string kind, std::string type, SourcePosition where)
        : node_(make_node(std::move(kind), std::move(type), std::move(where))) {}

    /// Numbers are rounded to floats, as are a transform's in its recipe: their last bits differ between builds.
    Draft& set(const std::string& name, Value value);
    /// Each does nothing for an array that is null or empty. See Property for the recipe.
    Draft& set_array(const std::string& name, std::shared_ptr<const memory::Array> array,
                     const std::string& recipe = "");
    template <class Number>
    Draft& set_rows(const std::string& name, std::vector<Number> values, size_t columns,
                    const std::string& recipe = "") {
        const std::vector<size_t> shape{values.size() / columns, columns};
        return set_array(name, std::make_shared<const memory::Array>(shape, std::move(values)), recipe);
    }
    /// Does nothing for a null child.
    Draft& hold(const NodePtr& child, const std::string& name = "");
    Draft& named(const std::string& id);

    operator NodePtr() const { return node_; }
    Node* operator->() const { return node_.get(); }

private:
    NodePtr node_;
};

/// Gives a transform in floats, which is what stands for it in a fingerprint.
std::string recipe_of(const Transform& map);

/// A colour that may vary over a surface.
struct Paint {
    Spectrum colour;
    /// Null for a plain colour.
    NodePtr texture;

    /// scale x this + offset.
    Paint remapped(Spectrum scale, Spectrum offset = 0) const;
    Paint times(const Paint& other) const;
    bool is_black() const { return texture == nullptr && colour.is_black(); }
    void apply_to(Draft& node, const std::string& parameter) const;
    /// Does the same for a grey, and a parameter that is a number.
    void apply_number_to(Draft& node, const std::string& parameter) const;
    /// Gives 1 where it reaches the threshold, and otherwise 0.
    Paint stepped(float threshold) const;
};

/// What every course's camera has.
struct View {
    Vec3d position;
    Vec3d forward;
    Vec3d up;
    /// The full vertical angle, in degrees.
    double fov;
    double width;
    double height;
    double samples;
    /// As --tonemap spells it.
    std::string tone_map;
    /// The side of the lens or its diameter; 0 for a pinhole.
    double aperture = 0;
    double focus_distance = 1;
    bool is_left_handed = false;
};

/// A sensor with a box filter, which clips nothing. A single sample goes through each pixel's centre.
Draft sensor_for(const View& view, const SourcePosition& where);

/// Places a shape. A mirroring transform keeps its front, as the courses' inverse transposes do.
Draft& place(Draft& shape, const Transform& to_world);

}  // namespace nacre
