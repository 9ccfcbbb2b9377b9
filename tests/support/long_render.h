#pragma once

// A folder in which the program renders a small scene, and what it leaves there.

#include "io/checkpoint/checkpoint.h"
#include "tests/support/program.h"

namespace nacre::test {

/// Holds scene.xml, which reads a mesh and a texture. Rendered there, it makes scene.exr and `checkpoint_name`.
struct RenderFolder : Folder {
    RenderFolder();

    Checkpoint checkpoint(const std::string& name = checkpoint_name) const { return read_checkpoint(*this / name); }
    Picture picture(const std::string& name = "scene.exr") const;

    /// Runs a command that must succeed.
    Result succeed(const std::string& line) const;
    /// Starts a render with no end in sight, and waits for its first checkpoint to hold a sample in every pixel.
    std::unique_ptr<Program> start(const std::string& options = "", const std::function<void()>& prepare = [] {}) const;
    /// Replaces the first such text in a file.
    void edit(const std::string& name, const std::string& text, const std::string& replacement) const;

    static inline const std::string checkpoint_name = "scene.checkpoint.exr";
    static inline const std::string previous_name = "scene.checkpoint.previous.exr";
};

/// Takes the folder's render a little beyond where it is, and returns whether it then has the very state and pixels of
/// one that was never stopped.
bool ends_as_if_unbroken(const RenderFolder& folder, const std::string& options = "");

}  // namespace nacre::test
