#pragma once

#include "app/bsdf/check/laws.h"
#include "app/bsdf/loaded_bsdf.h"
#include "core/scene/diagnostics.h"

namespace nacre {

struct CheckOptions {
    uint64_t seed = 0;
    /// Tests only this one of the sweep's settings.
    std::optional<size_t> setting;
    /// Each is NAME or NAME=false, and replaces what the model's registration claims.
    std::vector<std::string> traits;
};

/// What `nacre bsdf check` finds of one BSDF.
struct CheckResult {
    struct Entry {
        Finding finding;
        /// The setting at which the law came nearest to breaking, and a command that tests that alone.
        std::string setting;
        std::string command;
    };

    std::string spec;
    size_t settings = 0;
    /// One for each law that applies.
    std::vector<Entry> entries;
    /// Why nothing was tested, if so.
    std::string skipped;
    /// Every other law is here, with the reason why it does not apply.
    std::vector<std::pair<Law, std::string>> skipped_laws;

    bool holds() const;
    /// With `brief`, a single line if it holds.
    std::string text(bool brief) const;
};

/// A model is swept over the parameters that the spec leaves out. A BSDF from a file is tested as it is.
CheckResult check_bsdf(const std::string& spec, const CheckOptions& options, Diagnostics& diagnostics);

CheckResult check_bsdf(const workbench::Subject& subject, const CheckOptions& options, Diagnostics& diagnostics);

/// Checks every registered BSDF and phase function. Those that need a file are skipped.
std::vector<CheckResult> check_all_bsdfs(const CheckOptions& options, Diagnostics& diagnostics);

std::string checks_json(std::span<const CheckResult> results);

}  // namespace nacre
