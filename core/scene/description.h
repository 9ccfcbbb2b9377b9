// The plain tree that every reader gives, and that command-line options edit.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/colour/spectral_curve.h"
#include "core/math/transform.h"
#include "core/scene/array.h"
#include "core/scene/input_error.h"

namespace nacre {

/// Text from the command line, which the parameter that receives it gives a type.
struct Untyped {
    std::string text;
};

using Value = std::variant<double, bool, std::string, Vec3d, Spectrum, SpectralCurve, Transform, Untyped>;

/// Exact: values with the same text are the same.
std::string to_text(const Value& value);

struct Property {
    std::string name;
    Value value;
    SourcePosition where;
    /// The numbers that a computed value was made from. Its own last bits differ between builds, so this stands for it
    /// in a fingerprint.
    std::string recipe;
    /// If it is set, the value is its name.
    std::shared_ptr<const memory::Array> array;
};

struct Node;
using NodePtr = std::shared_ptr<Node>;

/// A nested or referenced node. Several parents may share one.
struct Child {
    std::string name;
    NodePtr node;
    SourcePosition where;
};

struct Node : std::enable_shared_from_this<Node> {
    /// "shape", "bsdf", "emitter" and so on; "scene" for the root.
    std::string kind;
    /// The plugin's name.
    std::string type;
    std::string id;
    SourcePosition where;
    std::vector<Property> properties;
    std::vector<Child> children;

    const Property* find(std::string_view name) const;
    /// Replaces any property or child of that name.
    void set(std::string name, Value value, SourcePosition position);
    /// An array serves a parameter that takes one, or stands in for the file that `filename` would name.
    void set_array(std::string name, std::shared_ptr<const memory::Array> array, SourcePosition position);
    void remove(std::string_view name);

    std::vector<NodePtr> children_of_kind(std::string_view wanted) const;
    /// Nests a new node, and returns it.
    Node& add(std::string child_kind, std::string child_type, std::string name = "");

    /// Copies the nodes under it too. One that is shared stays shared.
    NodePtr deep_copy() const;
    /// Names it for messages, as in: bsdf 'diffuse'.
    std::string label() const { return kind + " '" + type + "'"; }
};

NodePtr make_node(std::string kind, std::string type, SourcePosition where = {});

/// Every node under `root`, once each, children before their parents.
std::vector<NodePtr> descendants(const Node& root);

struct SceneDescription {
    NodePtr root = make_node("scene", "scene");
    /// Where files named in the scene are sought, in order.
    std::vector<std::string> folders;
    /// The scene asks for these images from each sensor. The list is empty in a format that names none.
    std::vector<std::vector<std::string>> images;
};

}  // namespace nacre
