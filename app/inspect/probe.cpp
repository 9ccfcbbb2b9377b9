#include "app/inspect/probe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "integrators/replay.h"

namespace nacre {
namespace {

using json = nlohmann::ordered_json;

/// JSON has no NaN or infinity, and they are what a probe looks for.
json number(float value) {
    return std::isfinite(value) ? json(value) : json(std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}
json triple(Spectrum value) { return {number(value[0]), number(value[1]), number(value[2])}; }
json triple(const Vec3& vector) { return triple(Spectrum(vector.x, vector.y, vector.z)); }

std::string name_of(const Node& node) {
    if (!node.id.empty()) return fmt::format("{} ({})", node.id, node.type);
    if (node.where.line == 0) return node.type;
    return fmt::format("{} ({}:{})", node.type, std::filesystem::path(node.where.file).filename().string(),
                       node.where.line);
}

std::string name_of(Lobe lobes) {
    constexpr std::array names{"diffuse reflection",  "glossy reflection",  "delta reflection", "diffuse transmission",
                               "glossy transmission", "delta transmission", "straight on"};
    std::vector<std::string> followed;
    for (size_t bit = 0; bit < names.size(); ++bit) {
        if ((static_cast<unsigned>(lobes) >> bit & 1) != 0) followed.emplace_back(names[bit]);
    }
    return fmt::format("{}", fmt::join(followed, " + "));
}

json describe(const Scene& scene, const LoggedVertex& vertex, bool is_first) {
    json facts{{"object", nullptr},
               {"material", nullptr},
               {"position", nullptr},
               {"distance", nullptr},
               {"direction", triple(vertex.ray.direction)},
               {"throughput", triple(vertex.throughput)},
               {"lobe", nullptr},
               {"pdf", nullptr}};
    if (vertex.medium != nullptr) {
        facts["object"] = "(in a medium)";
        facts["material"] = name_of(*std::ranges::find(scene.media(), vertex.medium, &Scene::UsedMedium::medium)->node);
    } else if (vertex.shape != Hit::none) {
        facts["object"] = name_of(*scene.origin(vertex.shape).shape);
        facts["material"] = name_of(*scene.origin(vertex.shape).material);
    } else {
        return facts;
    }
    facts["position"] = triple(vertex.ray.at(vertex.distance));
    facts["distance"] = number(vertex.distance + (is_first ? scene.camera().clipped_length(vertex.ray) : 0));
    if (vertex.lobe == Lobe::none) return facts;
    facts["lobe"] = vertex.medium != nullptr ? "phase function" : name_of(vertex.lobe);
    facts["pdf"] = number(vertex.pdf);
    return facts;
}

json probe(const LoadedScene& loaded, const ProbeRequest& request) {
    const Scene& scene = loaded.scene();
    const FilmLayout& layout = scene.camera().film().layout();
    if (!Window{0, 0, layout.width, layout.height}.contains(request.x, request.y)) {
        throw InputError(fmt::format("pixel {} {} is outside the picture of {}x{}", request.x, request.y, layout.width,
                                     layout.height));
    }
    json paths = json::array();
    for (const ReplayedPath& replayed :
         replay(scene, loaded.integrator(), request.x, request.y, {request.first_sample, request.samples},
                request.shards, request.learned)) {
        json path{{"sample", replayed.sample},
                  {"value", triple(replayed.value)},
                  {"focus_distance", nullptr},
                  {"vertices", json::array()}};
        if (replayed.wavelengths.is_spectral) path["wavelengths"] = triple(replayed.wavelengths.nanometres());
        for (const LoggedVertex& vertex : replayed.vertices) {
            const bool is_first = path["vertices"].empty();
            if (is_first && vertex.shape != Hit::none)
                path["focus_distance"] = number(scene.camera().depth_of(vertex.ray.at(vertex.distance)));
            path["vertices"].push_back(describe(scene, vertex, is_first));
        }
        paths.push_back(std::move(path));
    }
    return {{"x", request.x}, {"y", request.y}, {"paths", paths}};
}

std::string text_of(const json& value) {
    if (value.is_null()) return "-";
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number()) return fmt::format("{:.5g}", value.get<double>());
    return fmt::format("{},{},{}", text_of(value[0]), text_of(value[1]), text_of(value[2]));
}

std::string table_of(const json& vertices) {
    const std::vector<std::string> columns{"object", "material", "position", "distance", "throughput", "lobe", "pdf"};
    std::vector<std::string> lines(vertices.size() + 1);
    for (const std::string& column : columns) {
        std::vector<std::string> cells{column};
        for (const json& vertex : vertices)
            cells.push_back(column == "object" && vertex[column].is_null() ? "(escapes)" : text_of(vertex[column]));
        const size_t width = column == columns.back() ? 0 : std::ranges::max(cells, {}, &std::string::size).size();
        for (size_t row = 0; row < lines.size(); ++row)
            lines[row] += fmt::format("  {:{}}", cells[row], std::max<size_t>(width, 1));
    }
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string probe_json(const LoadedScene& loaded, const ProbeRequest& request) {
    return probe(loaded, request).dump(2, ' ', false, json::error_handler_t::replace) + "\n";
}

std::string probe_text(const LoadedScene& loaded, const ProbeRequest& request) {
    const json pixel = probe(loaded, request);
    std::string text;
    for (const json& path : pixel["paths"]) {
        text +=
            fmt::format("{}sample {}: value {}, focus distance {}{}\n{}", text.empty() ? "" : "\n",
                        path["sample"].dump(), text_of(path["value"]), text_of(path["focus_distance"]),
                        path.contains("wavelengths") ? ", throughputs at " + text_of(path["wavelengths"]) + " nm" : "",
                        table_of(path["vertices"]));
    }
    return text;
}

}  // namespace nacre
