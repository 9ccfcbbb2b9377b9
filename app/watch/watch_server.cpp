#include "app/watch/watch_server.h"

#include <fmt/format.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include <thread>

#include "app/inspect/probe.h"
#include "app/job/display.h"
#include "app/job/relight.h"
#include "app/job/resume.h"
#include "core/film/noise.h"
#include "core/text/durations.h"
#include "core/text/words.h"

namespace nacre {
namespace {

using nlohmann::json;

constexpr std::string_view page =
#include "watch_page.inc"
    ;

/// A page on another site could otherwise reach this server by giving its own name the loopback's address.
bool is_addressed_to_loopback(const httplib::Request& request) {
    const std::string host = lower_case(request.get_header_value("Host"));
    return std::ranges::any_of(std::array<std::string, 3>{"127.0.0.1", "localhost", "[::1]"},
                               [&](const std::string& name) { return host == name || host.starts_with(name + ":"); });
}

int whole_number(const httplib::Request& request, const char* name) {
    const double number = to_number(request.get_param_value(name)).value_or(-1);
    if (!(number >= 0 && number <= 2e9)) throw InputError(fmt::format("'{}' should be a whole number", name));
    return static_cast<int>(number);
}

/// Pixels along each side of the squares that are averaged for the page.
int shrink_factor(const Window& crop) { return (std::max(crop.width, crop.height) - 1) / 1920 + 1; }

Picture shrunk(const Picture& picture, int shrink) {
    Picture small{(picture.width - 1) / shrink + 1, (picture.height - 1) / shrink + 1, {}};
    for (int top = 0; top < picture.height; top += shrink) {
        for (int left = 0; left < picture.width; left += shrink) {
            Spectrum sum;
            float count = 0;
            for (int y = top; y < std::min(top + shrink, picture.height); ++y) {
                for (int x = left; x < std::min(left + shrink, picture.width); ++x, ++count) sum += picture.at(x, y);
            }
            small.pixels.push_back(sum / count);
        }
    }
    return small;
}

/// Rows of red, green and blue floats.
std::string picture_bytes(const Picture& picture) {
    std::vector<float> channels;
    for (const Spectrum& pixel : picture.pixels) channels.insert(channels.end(), {pixel[0], pixel[1], pixel[2]});
    return {reinterpret_cast<const char*>(channels.data()), channels.size() * sizeof(float)};
}

json number_or_null(std::optional<double> number) { return number ? json(*number) : json(); }

}  // namespace

class WatchServer::Site {
public:
    Site(int wanted_port, std::string title, const LoadedScene& loaded, const RunningRender& render,
         std::string tone_map)
        : title_(std::move(title)), tone_map_(std::move(tone_map)), loaded_(loaded), render_(render) {
        // The library's default lets two programs share a port.
        server_.set_socket_options([](socket_t socket) {
            const int yes = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        // An idle connection must not hold up the end of the render.
        server_.set_keep_alive_timeout(1);
        server_.set_read_timeout(1);
        server_.set_write_timeout(1);
        server_.set_payload_max_length(0);
        server_.new_task_queue = [] { return new httplib::ThreadPool(6); };
        add_routes();

        port = wanted_port == 0                                 ? server_.bind_to_any_port("127.0.0.1")
               : server_.bind_to_port("127.0.0.1", wanted_port) ? wanted_port
                                                                : -1;
        if (port < 0)
            throw InputError(
                {"--watch"},
                fmt::format("cannot listen on port {}; leave the number out to take any free one", wanted_port));
        listener_ = std::async(std::launch::async, [this] { server_.listen_after_bind(); });
        // A stop that comes before the start is lost.
        while (!server_.is_running() && listener_.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
        }
    }

    Site(const Site&) = delete;
    Site& operator=(const Site&) = delete;
    ~Site() { server_.stop(); }

    void sample_progress() {
        const std::scoped_lock lock(mutex_);
        if (since_sample_.seconds() < 0.25) return;
        since_sample_ = {};
        const Progress progress = render_.progress();
        if (progress.noise && (curve_.empty() || progress.samples > 1.05 * curve_.back()[0]))
            curve_.push_back({progress.samples, *progress.noise});
    }

    void note_checkpoint() {
        const std::scoped_lock lock(mutex_);
        since_checkpoint_ = Stopwatch();
    }

    int port;

private:
    void route(const char* path, const char* type, const std::function<std::string(const httplib::Request&)>& answer) {
        server_.Get(path, [=](const httplib::Request& request, httplib::Response& response) {
            response.set_header("Cache-Control", "no-store");
            response.set_header("X-Content-Type-Options", "nosniff");
            response.set_header("Cross-Origin-Resource-Policy", "same-origin");
            if (!is_addressed_to_loopback(request)) {
                response.status = 403;
                return response.set_content("open this page as 127.0.0.1 or localhost\n", "text/plain");
            }
            try {
                response.set_content(answer(request), type);
            } catch (const InputError& error) {
                response.status = 400;
                response.set_content(error.what(), "text/plain");
            }
        });
    }

    void add_routes() {
        route("/", "text/html; charset=utf-8", [](const httplib::Request&) { return std::string(page); });
        route("/status", "application/json", [this](const httplib::Request&) {
            return status().dump(-1, ' ', false, json::error_handler_t::replace);
        });
        route("/picture", "application/octet-stream", [this](const httplib::Request& request) {
            // A snapshot is as large as the film, so there is one at a time.
            const std::scoped_lock lock(picture_mutex_);
            compositing::LayeredImage image = compositing::develop_light(render_.film().snapshot());
            std::vector<std::string> scales(request.get_param_value_count("scale"));
            for (size_t i = 0; i < scales.size(); ++i) scales[i] = request.get_param_value("scale", i);
            if (!scales.empty()) relight(image, scales);
            const Picture picture = shrunk(image.picture, shrink_factor(render_.film().layout().crop));
            if (!request.has_param("exposure")) return picture_bytes(picture);
            return picture_bytes(Display(tone_map_, parse_number(request.get_param_value("exposure"))).apply(picture));
        });
        route("/probe", "application/json", [this](const httplib::Request& request) {
            return probe_json(loaded_, {.x = whole_number(request, "x"),
                                        .y = whole_number(request, "y"),
                                        .first_sample = static_cast<uint32_t>(whole_number(request, "sample")),
                                        .shards = Shard::parse(render_.header().fingerprint.at(shard_part)).count,
                                        .learned = render_.film().learned()});
        });
    }

    json status() const {
        const Progress progress = render_.progress();
        const Window& crop = render_.film().layout().crop;
        json tiles = json::array();
        for (const FilmState::Tile& tile : render_.film().tiles()) tiles.push_back(number_or_null(noise_of(tile)));
        const std::scoped_lock lock(mutex_);
        return {{"title", title_},
                {"crop", {{"x", crop.x}, {"y", crop.y}, {"width", crop.width}, {"height", crop.height}}},
                {"shrink", shrink_factor(crop)},
                {"spp", progress.samples},
                {"share", progress.share()},
                {"noise", number_or_null(progress.noise)},
                {"time", format_duration(progress.seconds)},
                {"time_left", progress.seconds_left ? json(format_duration(*progress.seconds_left)) : json()},
                {"checkpoint_age", since_checkpoint_ ? json(format_duration(since_checkpoint_->seconds())) : json()},
                {"curve", curve_},
                {"lights", render_.film().layers().lights},
                {"tile_size", FilmLayout::tile_size},
                {"tile_noise", tiles}};
    }

    std::string title_;
    std::string tone_map_;
    const LoadedScene& loaded_;
    const RunningRender& render_;

    mutable std::mutex mutex_;
    /// Samples a pixel, and the noise there.
    std::vector<std::array<double, 2>> curve_;
    Stopwatch since_sample_;
    std::optional<Stopwatch> since_checkpoint_;

    std::mutex picture_mutex_;
    httplib::Server server_;
    /// Last, so that destruction waits for it first.
    std::future<void> listener_;
};

WatchServer::WatchServer(int port, std::string title, const LoadedScene& loaded, const RunningRender& render,
                         std::string tone_map)
    : site_(std::make_unique<Site>(port, std::move(title), loaded, render, std::move(tone_map))) {}

WatchServer::~WatchServer() = default;

std::string WatchServer::address() const { return fmt::format("http://127.0.0.1:{}/", site_->port); }

void WatchServer::sample_progress() { site_->sample_progress(); }

void WatchServer::note_checkpoint() { site_->note_checkpoint(); }

}  // namespace nacre
