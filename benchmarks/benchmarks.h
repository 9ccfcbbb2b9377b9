// Each benchmark prints a table. Its figures are ratios within one run, since machines differ and are noisy.

#pragma once

#include <filesystem>
#include <span>

namespace nacre::bench {

/// The speed of `mis`, and Embree's share of its time. With no scenes, the project's own.
void rays(std::span<const std::filesystem::path> scenes);

/// Each integrator's idle time and serial fraction on one scene, and the speed-up that Amdahl's law then allows.
void scaling(std::span<const std::filesystem::path> scenes);

/// The cost of each model beside that of GGX, and of any measured files.
void bsdfs(std::span<const std::filesystem::path> measured);

/// Measures the memory that a sparse OpenVDB cloud takes, over the size of its file without compression.
void cloud();

/// What saving at the default interval takes from a render of 3840x2160 pixels.
void checkpoints();

}  // namespace nacre::bench
