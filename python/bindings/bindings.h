// The module nacre._core, whose functions nacre/_core.pyi lists. It passes arguments on, and decides nothing.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "app/console.h"

namespace nacre {
struct CheckOptions;
struct Comparison;
struct FitRequest;
struct RenderJob;
struct ReportRequest;
struct SceneOptions;
}  // namespace nacre

namespace nacre::python {

namespace nb = nanobind;

void bind_options(nb::module_& module);
void bind_descriptions(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_materials(nb::module_& module);

/// These are words of a command line, which the program's own options read. A mistake is an InputError.
using Arguments = std::vector<std::string>;
SceneOptions parse_scene(const Arguments& arguments);
RenderJob parse_render(const Arguments& arguments);
Comparison parse_compare(const Arguments& arguments);
FitRequest parse_fit(const Arguments& arguments);
CheckOptions parse_check(const Arguments& arguments);
ReportRequest parse_report(const Arguments& arguments);

/// Does the work on another thread, without the GIL, while this one shows its messages. An exception from a signal's
/// handler, or from a warning, asks the work to stop, and is raised once it has.
void run(const std::function<void(Console&)>& work, bool is_quiet = true);

/// Bytes that are not UTF-8, as from a file's name, are replaced.
nb::str to_python(const std::string& text);

template <class Number>
using Contiguous = nb::ndarray<Number, nb::c_contig, nb::device::cpu>;

/// Gives NumPy the values as an array of this shape.
template <class Number>
nb::object to_python(std::vector<Number> values, const std::vector<size_t>& shape) {
    auto* kept = new std::vector<Number>(std::move(values));
    const nb::capsule owner(kept, [](void* address) noexcept { delete static_cast<std::vector<Number>*>(address); });
    return nb::ndarray<nb::numpy, Number>(kept->data(), shape.size(), shape.data(), owner).cast();
}

}  // namespace nacre::python
