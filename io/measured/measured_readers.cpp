#include "io/measured/measured_readers.h"

#include "core/scene/input_error.h"
#include "core/text/words.h"

namespace nacre {

MeasuredData read_measured(std::string_view bytes, const std::filesystem::path& name) {
    const std::string extension = lower_case(name.extension().string());
    if (extension == ".binary") return read_merl(bytes);
    if (extension == ".bsdf") return read_rgl(bytes);
    if (extension == ".xml") return read_klems(bytes);
    throw InputError("a measured BSDF's name must end in .bsdf (RGL), .binary (MERL) or .xml (Klems)");
}

}  // namespace nacre
