// The cameras, and the scene as a whole.

#include <fmt/format.h>

#include "core/math/scalar.h"
#include "core/text/words.h"
#include "io/course/metu/context.h"
#include "io/course/readers.h"

namespace nacre {

namespace metu {
namespace {

std::string tone_map_of(const Context& context, const Tag& camera) {
    const Tag& map = camera["Tonemap"];
    if (!map) return context.unit == 1 ? fmt::format("clamp:exposure={:.7g}", -std::log2(255)) : "clamp";
    if (camera.all("Tonemap").size() > 1)
        context.diagnostics.warn(map.where, "only the first <Tonemap> of a camera is used");
    if (map["TMO"] && map["TMO"].word() != "photographic")
        context.diagnostics.warn(map["TMO"].where, "the photographic operator stands in for '" + map["TMO"].text + "'");
    const std::vector<double> options = map["TMOOptions"] ? map["TMOOptions"].numbers(2) : std::vector{0.18, 1.};
    return fmt::format("reinhard:key={}:burn={}:saturation={}:gamma={}", options[0], options[1],
                       map["Saturation"].number(1), map["Gamma"].word() == "srgb" ? 0 : map["Gamma"].number(2.2));
}

NodePtr integrator_of(const Context& context, const Tag& camera) {
    // The camera's ray is bounce 0, and a shadow ray is one more segment.
    const double bounces = camera["MaxRecursionDepth"].number(context.root["MaxRecursionDepth"].number(6));
    if (camera["Renderer"].word() != "pathtracing") {
        if (camera["Renderer"] && camera["Renderer"].word() != "directlighting")
            camera["Renderer"].fail("it must be PathTracing, or be left out");
        return Draft("integrator", "whitted", camera.where)
            .set("max_depth", bounces + 2)
            .set("roulette_below", 1e-4)
            .set("ambient", context.root["Lights"]["AmbientLight"].colour() * context.unit);
    }
    const std::string options = camera["RendererParams"].word();
    const auto has = [&](std::string_view option) {
        return std::ranges::count(split(options, " ,\t\r\n"), option) > 0;
    };
    for (const std::string_view option : split(options, " ,\t\r\n")) {
        if (std::ranges::count(split("nexteventestimation importancesampling russianroulette mis_balance", " "),
                               option) == 0)
            context.diagnostics.warn(camera["RendererParams"].where,
                                     fmt::format("'{}' in <RendererParams> is ignored", option));
    }
    const bool samples_lights = has("nexteventestimation");
    Draft integrator("integrator", !samples_lights ? "naive" : has("mis_balance") ? "mis" : "nee", camera.where);
    if (integrator->type == "mis") integrator.set("heuristic", "balance");
    return integrator.set("sampling", has("importancesampling") ? "importance" : "uniform")
        .set("max_depth", has("russianroulette") ? -1 : bounces + (samples_lights ? 2 : 1));
}

/// Left, right, bottom and top, at a distance of 1.
std::vector<double> window_of(const Tag& camera, double aspect) {
    if (!camera["NearPlane"] || (lower_case(camera.attribute("type")) == "lookat" && camera["FovY"])) {
        const double top = std::tan(radians(camera.require("FovY").number(0) / 2));
        return {-top * aspect, top * aspect, -top, top};
    }
    std::vector<double> window = camera["NearPlane"].numbers(4);
    if (window[1] <= window[0] || window[3] <= window[2])
        camera["NearPlane"].fail("it must be left, right, bottom and top, with right and top the larger");
    if (camera["NearDistance"].number(1) <= 0) camera["NearDistance"].fail("it must be above 0");
    for (double& edge : window) edge /= camera["NearDistance"].number(1);
    return window;
}

NodePtr sensor_of(const Context& context, const Materials& materials, const Tag& camera) {
    context.expect_only(camera,
                        "Position Up NearDistance ImageResolution ImageName NumSamples Gaze NearPlane FovY GazePoint "
                        "Transformations ApertureSize FocusDistance Tonemap Renderer RendererParams MaxRecursionDepth");
    const std::vector<double> size = camera.require("ImageResolution").numbers(2);
    if (size[0] < 1 || size[1] < 1) camera["ImageResolution"].fail("it must be a width and a height");
    const std::vector<double> window = window_of(camera, size[0] / size[1]);
    const double width = window[1] - window[0];
    const double height = window[3] - window[2];
    const Vec3d position = camera.require("Position").vector();
    const Vec3d forward =
        camera["GazePoint"] ? camera["GazePoint"].vector() - position : camera.require("Gaze").vector();
    const Transform moved = context.transform_of(camera);
    const double aperture = camera["ApertureSize"].number(0);

    Draft sensor = sensor_for(
        {moved.point(position), moved.vector(forward), moved.vector(camera.require("Up").vector()),
         2 * std::atan(height / 2) / radians(1), size[0], size[1], camera["NumSamples"].number(1),
         tone_map_of(context, camera), aperture, aperture > 0 ? camera.require("FocusDistance").number(0) : 1,
         lower_case(camera.attribute("handedness")) == "left"},
        camera.where);
    sensor.set("principal_point_offset_x", (window[0] + window[1]) / 2 / width)
        .set("principal_point_offset_y", -(window[2] + window[3]) / 2 / height);
    sensor.set("pixel_aspect", width / size[0] * size[1] / height)
        .set("cull_distance", std::max(camera["NearDistance"].number(1), 0.))
        .set("shutter_close", 1.);
    if (aperture > 0) sensor.set("square_aperture", true);
    if (!context.root["Lights"]["SphericalDirectionalLight"])
        materials.background(size[0], size[1]).apply_to(sensor, "background");
    return sensor.named(camera.attribute("id")).hold(integrator_of(context, camera));
}

/// They go into the current folder, whatever folder the scene names.
std::vector<std::string> images_of(const Tag& camera) {
    const std::string& given = camera["ImageName"].text;
    std::filesystem::path name = given.substr(given.find_last_of("/\\") + 1);
    if (name.stem().empty())
        name = std::filesystem::path(camera.where.file).stem().string() + "-" + camera.attribute("id") + ".png";
    const std::string extension = lower_case(name.extension().string());
    if (extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".ppm")
        return {name.string()};
    const std::string shown = std::filesystem::path(name).replace_extension(".png").string();
    return extension == ".exr" ? std::vector{name.string(), shown} : std::vector{shown};
}

}  // namespace
}  // namespace metu

SceneDescription read_metu(const Tag& root, bool is_ceng477, Diagnostics& diagnostics) {
    using namespace metu;
    const Context context(root, is_ceng477, diagnostics);
    context.expect_only(
        root,
        "BackgroundColor MaxRecursionDepth ShadowRayEpsilon IntersectionTestEpsilon ZeroBasedIndexing Cameras Camera "
        "Lights BRDFs Materials Textures Transformations VertexData TexCoordData Objects");
    context.expect_only(root["Textures"], "Images TextureMap");
    Materials materials(context);
    SceneDescription scene{make_node("scene", "scene", root.where), {context.folder}};
    const auto add = [&](const NodePtr& node) { scene.root->children.push_back({"", node, node->where}); };

    const std::vector<const Tag*> cameras = (root["Cameras"] ? root["Cameras"] : root).all("Camera");
    if (cameras.empty()) root.fail("it needs a <Camera>");
    for (const Tag* camera : cameras) {
        add(sensor_of(context, materials, *camera));
        scene.images.push_back(images_of(*camera));
    }
    std::ranges::for_each(read_lights(context), add);
    std::ranges::for_each(read_objects(context, materials), add);
    return scene;
}

}  // namespace nacre
