#include "core/scene/registry.h"
#include "io/mitsuba/curves.h"
#include "io/mitsuba/dictionary.h"
#include "io/mitsuba/references.h"
#include "io/mitsuba/writer.h"
#include "python/bindings/bindings.h"

namespace nacre::python {
namespace {

template <class Number>
void set_array(Node& node, const std::string& name, const Contiguous<const Number>& array) {
    std::vector<size_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    std::vector<Number> values(array.data(), array.data() + array.size());
    node.set_array(name, std::make_shared<memory::Array>(std::move(shape), std::move(values)), node.where);
}

nb::dict arrays_of(const Node& node) {
    nb::dict arrays;
    for (const Property& property : node.properties) {
        if (!property.array) continue;
        arrays[property.name.c_str()] = std::visit(
            [&](const auto& values) { return to_python(values, property.array->shape()); }, property.array->values());
    }
    return arrays;
}

bool takes_array(const Node& node, const std::string& name) {
    return is_registered(node.kind, node.type) &&
           std::ranges::any_of(find_plugin(node.kind, node.type).parameters(),
                               [&](const ParameterSummary& one) { return one.name == name && one.type == "array"; });
}

template <class Given>
void set_value(Node& node, const std::string& name, Given value) {
    node.set(name, std::move(value), node.where);
}

void set_curve(Node& node, const std::string& name, const std::function<SpectralCurve()>& read) {
    set_value(node, name, blame(node.where, "'" + name + "'", std::cref(read)));
}

nb::object look_at(const std::vector<double>& all) {
    const Vec3d origin{all.at(0), all.at(1), all.at(2)};
    const Vec3d forward = Vec3d{all.at(3), all.at(4), all.at(5)} - origin;
    const Vec3d up{all.at(6), all.at(7), all.at(8)};
    if (!(length(cross(forward, up)) > 0)) throw InputError("the view has no length, or its up lies along it");
    const auto [x, y, z, shift] = look_along(origin, forward, up);
    return to_python<double>({x.x, y.x, z.x, shift.x, x.y, y.y, z.y, shift.y, x.z, y.z, z.z, shift.z, 0, 0, 0, 1},
                             {4, 4});
}

}  // namespace

void bind_descriptions(nb::module_& module) {
    nb::class_<Node>(module, "Node")
        .def_ro("kind", &Node::kind)
        .def_ro("type", &Node::type)
        .def_rw("id", &Node::id)
        .def("copy", &Node::deep_copy)
        .def("remove", [](Node& node, const std::string& name) { node.remove(name); })
        .def("add", [](Node& node, const std::string& name,
                       Node& child) { node.children.push_back({name, child.shared_from_this(), child.where}); })
        .def("takes_array", takes_array)
        .def("arrays", arrays_of)
        .def("xml", [](Node& node) { return to_python(mitsuba::text_of_element(node.shared_from_this())); })
        .def("set_flag", set_value<bool>)
        .def("set_number", set_value<double>)
        .def("set_string", set_value<std::string>)
        .def("set_numbers",
             [](Node& node, const std::string& name, const std::string& text) { set_value(node, name, Untyped{text}); })
        .def("set_colour", [](Node& node, const std::string& name, float red, float green,
                              float blue) { set_value(node, name, Spectrum(red, green, blue)); })
        .def("set_curve", [](Node& node, const std::string& name,
                             double uniform) { set_value(node, name, SpectralCurve{{}, uniform}); })
        .def("set_curve",
             [](Node& node, const std::string& name, const std::string& pairs) {
                 set_curve(node, name, [&] { return mitsuba::parse_curve(pairs); });
             })
        .def("read_curve",
             [](Node& node, const std::string& name, const std::filesystem::path& file) {
                 set_curve(node, name, [&] { return mitsuba::read_spectrum_file(file); });
             })
        .def("set_array", set_array<float>)
        .def("set_array", set_array<uint8_t>)
        .def("set_array", set_array<uint16_t>)
        .def("set_array", set_array<uint32_t>);
    module.def("make_node", [](const std::string& type, const std::string& where) {
        return make_node(blame({where}, "", [&] { return mitsuba::kind_of_type(type); }), type, {where});
    });
    module.def("make_reference", [](const std::string& id, const std::string& where) {
        return mitsuba::References::stand_in(id, {where});
    });
    module.def("finish_dictionary", [](const NodePtr& root, const std::map<std::string, NodePtr>& ids) {
        run([&](Console& console) { mitsuba::finish_dictionary(root, ids, console.diagnostics()); });
    });
    module.def("look_at", look_at);
}

}  // namespace nacre::python
