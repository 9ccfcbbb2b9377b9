#include "app/plugins.h"
#include "app/reference.h"
#include "app/version.h"
#include "io/files.h"
#include "python/bindings/bindings.h"

namespace nacre::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        const nb::object type = nb::module_::import_("nacre._messages").attr("InputError");
        PyErr_SetObject(type.ptr(), to_python(error.what()).ptr());
    } catch (const OutputError& error) {
        PyErr_SetObject(PyExc_OSError, to_python(error.what()).ptr());
    }
}

}  // namespace

nb::str to_python(const std::string& text) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

}  // namespace nacre::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
    using namespace nacre;
    // A traceback that is kept until the interpreter ends holds objects, and they are no leak.
    nanobind::set_leak_warnings(false);
    nanobind::register_exception_translator(python::translate);
    module.attr("version") = std::string(version());
    module.def("load_plugin", load_plugin);
    module.def("load_plugins_on_path", load_plugins_on_path);
    module.def("bsdf_list", bsdf_list_json);
    python::bind_options(module);
    python::bind_descriptions(module);
    python::bind_scenes(module);
    python::bind_materials(module);
}
