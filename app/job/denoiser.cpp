#include "app/job/denoiser.h"

#include <tbb/task_arena.h>

#include "core/scene/input_error.h"

#ifdef NACRE_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace nacre {

#ifdef NACRE_DENOISER

void require_denoiser() {}

Picture denoise(const Picture& noisy, const Picture& albedo, const Picture& normals) {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
    device.set("numThreads", tbb::this_task_arena::max_concurrency());
    device.set("setAffinity", false);
    device.commit();
    oidn::FilterRef filter = device.newFilter("RT");
    Picture result = noisy;
    const auto bind = [&](const char* name, const Picture& picture) {
        auto* pixels = const_cast<Spectrum*>(picture.pixels.data());  // NOLINT(*-const-cast): inputs are only read
        filter.setImage(name, pixels, oidn::Format::Float3, picture.width, picture.height, 0, sizeof(Spectrum));
    };
    bind("color", noisy);
    if (!albedo.pixels.empty()) bind("albedo", albedo);
    if (!albedo.pixels.empty() && !normals.pixels.empty()) bind("normal", normals);
    bind("output", result);
    filter.set("hdr", true);
    filter.commit();
    filter.execute();
    const char* message = nullptr;
    if (device.getError(message) != oidn::Error::None)
        throw std::runtime_error(std::string("denoising failed: ") + message);
    return result;
}

#else

void require_denoiser() {
    throw InputError({"--denoise"},
                     "this build has no Open Image Denoise; ./dev installs it where conda or micromamba is on PATH");
}

Picture denoise(const Picture& noisy, const Picture& /*albedo*/, const Picture& /*normals*/) {
    require_denoiser();
    return noisy;
}

#endif

}  // namespace nacre
