#include "app/compare/comparison.h"
#include "app/job/display.h"
#include "app/job/render_job.h"
#include "app/job/resident_scene.h"
#include "io/named_files.h"
#include "python/bindings/bindings.h"

namespace nacre::python {
namespace {

/// It keeps Python's objects out of the work that runs without the GIL.
struct Handle {
    std::shared_ptr<memory::ResidentScene> scene;
};

nb::object to_array(const Picture& picture, bool is_one_channel = false) {
    std::vector<size_t> shape{static_cast<size_t>(picture.height), static_cast<size_t>(picture.width)};
    if (!is_one_channel) shape.push_back(Spectrum::channels);
    std::vector<float> values;
    values.reserve(picture.pixels.size() * (is_one_channel ? 1 : Spectrum::channels));
    for (const Spectrum& pixel : picture.pixels) {
        for (int channel = 0; channel < (is_one_channel ? 1 : Spectrum::channels); ++channel)
            values.push_back(pixel[channel]);
    }
    return to_python(std::move(values), shape);
}

void save_image(const std::filesystem::path& file,
                const nb::ndarray<const float, nb::shape<-1, -1, 3>, nb::c_contig>& array, const std::string& tone_map,
                const Metadata& metadata) {
    const Picture picture = decode({static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0)),
                                    Spectrum::channels, std::vector<float>(array.data(), array.data() + array.size())});
    is_linear_format(file) ? write_image(file, picture, metadata) : Display(tone_map).write(file, picture, metadata);
}

Handle read_scene(const Arguments& arguments) {
    const SceneOptions options = parse_scene(arguments);
    SceneDescription description;
    run([&](Console& console) {
        description = read_description(options, console.diagnostics());
        require_named_files(description);
    });
    // The interpreter may move to another folder.
    for (std::string& folder : description.folders) folder = std::filesystem::current_path() / folder;
    return {std::make_shared<memory::ResidentScene>(std::move(description), options)};
}

Handle make_scene(Node& root, const std::vector<std::string>& folders, const Arguments& arguments) {
    const SceneDescription description{root.deep_copy(), folders};
    require_named_files(description);
    return {std::make_shared<memory::ResidentScene>(description, parse_scene(arguments))};
}

/// Returns the picture's width and height.
std::pair<int, int> build(const Handle& handle, const Arguments& arguments) {
    SceneOptions options = parse_scene(arguments);
    options.resident = handle.scene;
    Window crop;
    run([&](Console& console) {
        crop = LoadedScene(options, console.diagnostics()).scene().camera().film().layout().crop;
    });
    return {crop.width, crop.height};
}

/// Returns the picture, its layers and its metadata, or None if a stop that was meant for other work has ended it.
nb::object render_scene(const Handle& handle, const Arguments& arguments, bool is_quiet, bool saves_when_finished) {
    RenderJob job = parse_render(arguments);
    job.scene.resident = handle.scene;
    job.saves_when_finished = saves_when_finished;
    Picture picture;
    std::vector<ImageLayer> layers;
    Metadata metadata;
    job.output.receiver = [&](const Picture& latest, std::span<const ImageLayer> its_layers,
                              const Metadata& its_metadata) {
        picture = latest;
        layers.assign(its_layers.begin(), its_layers.end());
        metadata = its_metadata;
    };
    Outcome outcome{};
    run([&](Console& console) { outcome = run_job(job, console); }, is_quiet);
    if (outcome == Outcome::stopped) return nb::none();
    nb::dict arrays;
    for (const ImageLayer& layer : layers) arrays[layer.name.c_str()] = to_array(layer.picture, layer.is_one_channel);
    return nb::make_tuple(to_array(picture), arrays, metadata);
}

/// Returns the table, or nothing if it was stopped.
std::optional<std::string> compare_on(const Handle& handle, const Arguments& arguments, bool is_quiet) {
    Comparison comparison = parse_compare(arguments);
    comparison.scene.resident = handle.scene;
    for (Comparison::Variant& variant : comparison.variants) variant.scene.resident = handle.scene;
    std::optional<Results> results;
    run([&](Console& console) { results = compare(comparison, console); }, is_quiet);
    return results ? std::optional(results->table()) : std::nullopt;
}

}  // namespace

void bind_scenes(nb::module_& module) {
    nb::class_<Handle>(module, "Scene").def("build", build).def("render", render_scene).def("compare", compare_on);
    module.attr("no_file") = std::string(memory::ResidentScene::no_file);
    module.def("read_scene", read_scene);
    module.def("make_scene", make_scene);
    module.def("read_image", [](const std::filesystem::path& file) { return to_array(decode(read_image(file))); });
    module.def("write_image", save_image);
}

}  // namespace nacre::python
