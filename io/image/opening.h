// What reading and writing images share of OpenImageIO. Only sources in this folder include it.
#pragma once

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <filesystem>

#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {

/// OpenImageIO's own pool would ignore --threads, and compete with the render.
inline void use_one_thread() {
    [[maybe_unused]] static const bool done = OIIO::attribute("threads", 1) && OIIO::attribute("exr_threads", -1);
}

[[noreturn]] inline void unreadable(const std::filesystem::path& path, const std::string& reason) {
    throw InputError("cannot read the image " + path.string() + ": " +
                     std::string(trim(reason.substr(0, reason.find('\n')))));
}

inline std::unique_ptr<OIIO::ImageInput> open_image(const std::filesystem::path& path,
                                                    OIIO::Filesystem::IOProxy* memory = nullptr) {
    use_one_thread();
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    // A reader that is closed and opened again finds the bytes only here.
    if (memory != nullptr) hints.attribute("oiio:ioproxy", OIIO::TypeDesc::PTR, static_cast<const void*>(&memory));
    auto input = OIIO::ImageInput::open(path.string(), &hints, memory);
    if (!input) unreadable(path, OIIO::geterror());
    return input;
}

}  // namespace nacre
