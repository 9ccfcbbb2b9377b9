#pragma once

#include <filesystem>

#include "core/scene/diagnostics.h"

namespace nacre {

/// While this lives, files that are meant for a folder go where that folder has been moved to. One that is deleted is
/// made again. Either is reported to `warn`.
class FollowedFolder {
public:
    FollowedFolder(std::filesystem::path folder, Diagnostics::Sink warn);
    FollowedFolder(const FollowedFolder&) = delete;
    FollowedFolder& operator=(const FollowedFolder&) = delete;
    ~FollowedFolder();

    /// Where the file belongs now. That is the path itself, unless its folder is followed and has moved.
    static std::filesystem::path place_of(const std::filesystem::path& file);

private:
    void catch_up();

    /// As the files' paths spell it.
    std::filesystem::path name_;
    std::filesystem::path first_place_;
    std::filesystem::path place_;
    Diagnostics::Sink warn_;
    int descriptor_;
};

}  // namespace nacre
