#include "io/pbrt/camera.h"

#include "core/text/words.h"

namespace nacre::pbrt {
namespace {

/// Gives the scene's directive of that name, or one of pbrt's default type.
Directive setting(const Context& context, const std::string& name, const std::string& type,
                  const SourcePosition& file) {
    const auto found = context.entities.settings.find(name);
    return found != context.entities.settings.end() ? *found->second->directive : Directive{name, file, {}, {type}, {}};
}

/// pbrt cuts its Gaussian off and lowers it to end at 0. This is the deviation of what is left.
double deviation_of(double sigma, double radius) {
    constexpr int steps = 256;
    double sum = 0;
    double moment = 0;
    for (int step = 0; step < steps; ++step) {
        const double x = radius * (step + 0.5) / steps;
        const double weight = std::exp(-sqr(x / sigma) / 2) - std::exp(-sqr(radius / sigma) / 2);
        sum += weight;
        moment += weight * sqr(x);
    }
    return sum > 0 ? std::sqrt(moment / sum) : sigma;
}

Draft read_filter(const Directive& filter, const Context& context) {
    const auto radius = [&](double missing) {
        const double across = filter.number(context.is_v3() ? "xwidth" : "xradius", missing);
        const double down = filter.number(context.is_v3() ? "ywidth" : "yradius", missing);
        if (across != down) context.warn(filter, "its two radii differ, and their mean is taken");
        return (across + down) / 2;
    };
    const auto of_fixed_radius = [&](const std::string& type, double missing, double own) {
        if (radius(missing) != own) context.warn(filter, "its radius is taken as " + to_text(own));
        return Draft("rfilter", type, filter.where);
    };
    if (filter.type() == "box") return of_fixed_radius("box", 0.5, 0.5);
    if (filter.type() == "triangle") return Draft("rfilter", "tent", filter.where).set("radius", radius(2));
    if (filter.type() == "mitchell")
        return of_fixed_radius("mitchell", 2, 2)
            .set("B", filter.number("B", 1. / 3))
            .set("C", filter.number("C", 1. / 3));
    if (filter.type() == "sinc") {
        const double lobes = std::round(filter.number("tau", 3));
        return of_fixed_radius("lanczos", 4, lobes).set("lobes", lobes);
    }
    if (filter.type() != "gaussian") context.report_unsupported(filter, "the filter '" + filter.type() + "'");
    const double sigma = context.is_v3() ? std::sqrt(0.5 / filter.number("alpha", 2)) : filter.number("sigma", 0.5);
    return Draft("rfilter", "gaussian", filter.where)
        .set("stddev", deviation_of(sigma, radius(context.is_v3() ? 2 : 1.5)));
}

Draft read_film(const Directive& film, double width, double height, const Context& context) {
    if (film.type() == "gbuffer" || film.type() == "spectral") {
        context.warn(film, "only its RGB is written; --aov gives other layers");
        film.ignore("coordinatesystem nbuckets lambdamin lambdamax");
    } else if (film.type() != "rgb" && film.type() != "image") {
        context.report_unsupported(film, "the film '" + film.type() + "'");
    }
    film.ignore("filename savefp16 diagonal");
    if (film.find("maxcomponentvalue") != nullptr || film.find("maxsampleluminance") != nullptr)
        context.warn(film, "its limit on a sample is biased, and is left out");
    if (const std::string sensor = film.text("sensor", "cie1931"); sensor != "cie1931")
        context.report_unsupported(film, "the sensor '" + sensor + "'");
    if (film.number("whitebalance", 0) != 0) context.report_unsupported(film, "'whitebalance'");
    Draft node = Draft("film", "hdrfilm", film.where).set("width", width).set("height", height);
    const std::vector<double> window = film.fixed_list("cropwindow", {0, 1, 0, 1});
    const auto pixel = [&](size_t i, double size) {
        return std::ceil(static_cast<float>(window[i]) * static_cast<float>(size));
    };
    const std::vector<double> bounds =
        film.fixed_list("pixelbounds", {pixel(0, width), pixel(1, width), pixel(2, height), pixel(3, height)});
    const auto crop = [&](size_t i, double size, const std::string& offset, const std::string& extent) {
        const double first = std::clamp(std::min(bounds[i], bounds[i + 1]), 0., size);
        const double last = std::clamp(std::max(bounds[i], bounds[i + 1]), 0., size);
        if (first == last) film.fail("its crop holds no pixel");
        if (last - first < size) node.set(offset, first).set(extent, last - first);
    };
    crop(0, width, "crop_offset_x", "crop_width");
    crop(2, height, "crop_offset_y", "crop_height");
    return node;
}

/// Sets how wide it sees, and returns what acts on its rays before the camera's own transform.
Transform read_view(const Directive& camera, double aspect, Draft& sensor, const Context& context) {
    const bool has_window = camera.find("screenwindow") != nullptr || camera.find("frameaspectratio") != nullptr;
    const double frame = camera.number("frameaspectratio", aspect);
    const double wide = std::max(frame, 1.);
    const std::vector<double> window = camera.fixed_list("screenwindow", {-wide, wide, -wide / frame, wide / frame});
    const Vec3d half{(window[1] - window[0]) / 2, (window[3] - window[2]) / 2, 0};
    const Vec3d middle{(window[1] + window[0]) / 2, (window[3] + window[2]) / 2, 0};
    const double lens = camera.number("lensradius", 0);
    const double focus = camera.number("focaldistance", 1e6);
    if (camera.type() == "orthographic") {
        if (lens > 0) context.report_unsupported(camera, "a lens on an orthographic camera");
        sensor->type = "orthographic";
        return translation(middle) * scaling({-half.x, half.y * aspect, 1});
    }
    if (camera.type() != "perspective") context.report_unsupported(camera, "the camera '" + camera.type() + "'");
    if (lens > 0) sensor.set("aperture_radius", lens).set("focus_distance", focus)->type = "thinlens";
    const double fov = camera.number("halffov", camera.number("fov", 90) / 2) * 2;
    sensor.set("fov", fov).set("fov_axis", "smaller");
    if (has_window) {
        if (!(half.x > 0 && half.y > 0))
            camera.fail("its screen window should run from left to right and from bottom to top");
        sensor.set("fov", 2 * std::atan(std::tan(radians(fov) / 2) * half.y) / radians(1))
            .set("fov_axis", "y")
            .set("pixel_aspect", half.x / half.y / aspect);
        sensor.set("principal_point_offset_x", middle.x / (2 * half.x))
            .set("principal_point_offset_y", -middle.y / (2 * half.y));
    }
    // pbrt's +x is to the right.
    return scaling({-1, 1, 1});
}

/// A pinhole sees the same through a transform that scales evenly, and a lens grows with it.
Transform without_scale(const Transform& to_world, Draft& sensor) {
    const double scale = std::cbrt(std::abs(to_world.determinant()));
    for (const char* name : {"aperture_radius", "focus_distance"}) {
        if (const Property* size = sensor->find(name)) sensor.set(name, std::get<double>(size->value) * scale);
    }
    return scaling(Vec3d{1, 1, 1} / scale);
}

}  // namespace

Draft read_integrator(Context& context, const SourcePosition& file) {
    const Directive integrator = setting(context, "Integrator", context.is_v3() ? "path" : "volpath", file);
    const auto is_one_of = [&](std::string_view names) {
        return std::ranges::count(split(names, " "), integrator.type()) > 0;
    };
    context.has_media = is_one_of("volpath simplevolpath bdpt mlt");
    Draft node("integrator", "mis", integrator.where);
    node.set("max_depth", integrator.integer("maxdepth", 5) + 1.);
    integrator.ignore(
        "lightsampler lightsamplestrategy rrthreshold strategy samplelights samplebsdf seed bootstrapsamples chains "
        "mutationsperpixel largestepprobability sigma");
    if (integrator.boolean("regularize", false)) context.warn(integrator, "'regularize' is biased, and is left out");
    if (is_one_of("bdpt lightpath")) node->type = "bdpt";
    if (is_one_of("lightpath")) node.set("strategies", "light");
    if (is_one_of("whitted directlighting")) node->type = "whitted";
    if (is_one_of("sppm")) {
        node.set("initial_radius", integrator.number("radius", 1))->type = "sppm";
        integrator.ignore("photonsperiteration numiterations iterations imagewritefrequency");
    } else if (is_one_of("ambientocclusion")) {
        node.set("radius", integrator.number("maxdistance", 1e18))->type = "ao";
        integrator.ignore("cossample nsamples");
    } else if (node->type == "mis" && !is_one_of("path simplepath randomwalk volpath simplevolpath mlt")) {
        context.report_unsupported(integrator, "the integrator '" + integrator.type() + "'");
    }
    context.finish(integrator);
    return node;
}

Draft read_sensor(Context& context, Media& media, const SourcePosition& file) {
    const Directive camera = setting(context, "Camera", "perspective", file);
    const Directive film = setting(context, "Film", "rgb", file);
    const Directive filter = setting(context, "PixelFilter", context.is_v3() ? "box" : "gaussian", file);
    const Directive sampler = setting(context, "Sampler", "sobol", file);
    const auto given = context.entities.settings.find("Camera");
    const GraphicsState state = given != context.entities.settings.end() ? given->second->state : GraphicsState{};

    const double open = camera.number("shutteropen", 0);
    const double close = camera.number("shutterclose", 1);
    context.gain = static_cast<float>(context.is_v3() ? film.number("scale", 1)
                                                      : film.number("iso", 100) / 100 * std::abs(close - open));
    if (!(context.gain > 0)) camera.fail("its shutter is never open, or its film has no gain");
    Draft sensor("sensor", "perspective", camera.where);
    sensor.set("near_clip", 0.)
        .set("far_clip", 1e18)
        .set("shutter_open", std::min(open, close))
        .set("shutter_close", std::max(open, close));

    const double width = film.integer("xresolution", 1280, 1);
    const double height = film.integer("yresolution", 720, 1);
    const std::array to_world{state.ctm[0].inverse(), state.ctm[1].inverse()};
    Transform inner;
    if (camera.type() == "spherical" || camera.type() == "environment") {
        const std::string mapping = camera.text("mapping", context.is_v3() ? "equirectangular" : "equalarea");
        sensor.set("mapping", mapping)->type = "spherical";
        if (mapping != "equalarea") inner = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {}};
        camera.ignore("lensradius focaldistance frameaspectratio screenwindow");
    } else {
        inner = read_view(camera, width / height, sensor, context);
        if (sensor->type != "orthographic") inner = inner * without_scale(to_world[0], sensor);
    }
    context.place(sensor, to_world, inner).hold(media.outside(state));

    const bool is_grid = sampler.type() == "stratified";
    const double samples =
        is_grid ? static_cast<double>(sampler.integer("xsamples", 4, 1)) * sampler.integer("ysamples", 4, 1)
                : sampler.integer("pixelsamples", sampler.type() == "independent" ? 4 : 16, 1);
    sampler.ignore("jitter dimensions randomization seed samplepixelcenter");
    sensor.hold(read_film(film, width, height, context).hold(read_filter(filter, context)))
        .hold(Draft("sampler", "sobol", sampler.where).set("sample_count", samples));
    for (const Directive* directive : {&camera, &film, &filter, &sampler}) context.finish(*directive);
    return sensor;
}

}  // namespace nacre::pbrt
