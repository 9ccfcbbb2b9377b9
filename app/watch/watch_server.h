#pragma once

#include <memory>
#include <string>

#include "app/job/loaded_scene.h"
#include "app/job/running_render.h"

namespace nacre {

/// Serves the watch page of a render, on loopback alone. It reads no file and changes nothing.
class WatchServer {
public:
    /// Starts serving. A `port` of 0 is any free one; one that is taken is an InputError.
    WatchServer(int port, std::string title, const LoadedScene& loaded, const RunningRender& render,
                std::string tone_map = "");
    WatchServer(const WatchServer&) = delete;
    WatchServer& operator=(const WatchServer&) = delete;
    ~WatchServer();

    std::string address() const;

    /// Extends the error curve. Call it often: it keeps a point for each few percent of samples.
    void sample_progress();
    void note_checkpoint();

private:
    class Site;
    std::unique_ptr<Site> site_;
};

}  // namespace nacre
