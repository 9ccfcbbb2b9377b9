#include "core/camera/camera.h"

#include "core/scene/builder.h"

namespace nacre {

void Camera::Settings::declare(Parameters& parameters) {
    parameters.add(to_world, "to_world", "places the camera");
    parameters.add(near_clip, "near_clip", "camera rays start at this plane", at_least(0));
    parameters.add(far_clip, "far_clip", "and see the environment from this one on", positive);
    parameters.add(shutter.open, "shutter_open", "on the clock of the keyframes");
    parameters.add(shutter.close, "shutter_close", "shutter_open if left out, which blurs nothing")
        .otherwise("shutter_open");
    parameters.add(cull_distance, "cull_distance", "camera rays skip back faces that are nearer than this plane",
                   at_least(0));
    parameters
        .add(background, "background", "what camera rays that miss see, with uv running across the picture",
             at_least(0))
        .emission()
        .read_spectrally();
    declare_keyframes(parameters, keyframes);
    parameters.nested(film, FilmFormat::kind, "an hdrfilm if left out", {0, 1});
    parameters.nested(sampler, Sampler::kind, "sobol if left out", {0, 1});
    parameters.nested(medium, "medium", "what the camera is in", {0, 1});
}

Camera::Camera(const Settings& settings, Builder& builder)
    : to_world_(settings.to_world),
      to_local_(settings.to_world.inverse()),
      near_clip_(settings.near_clip),
      far_clip_(settings.far_clip),
      film_(builder.build<FilmFormat>(settings.film.empty() ? *make_node("film", "hdrfilm") : *settings.film[0])),
      sampler_(
          builder.build<Sampler>(settings.sampler.empty() ? *make_node("sampler", "sobol") : *settings.sampler[0])),
      medium_(settings.medium.empty() ? nullptr : &builder.build<Medium>(*settings.medium[0])),
      shutter_(settings.shutter),
      cull_distance_(settings.cull_distance),
      background_(settings.background) {
    if (shutter_.close < shutter_.open) throw InputError("shutter_close cannot come before shutter_open");
    if (!is_invertible(settings.to_world)) throw InputError("its to_world flattens space");
    if (near_clip_ >= far_clip_) throw InputError("near_clip must be less than far_clip");
}

}  // namespace nacre
