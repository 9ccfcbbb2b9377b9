#include "app/job/job_record.h"

#include "io/checkpoint/json_bytes.h"

namespace nacre {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

fs::path folder_of(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file).parent_path()); }

/// Turns a job's fields into JSON.
struct Recorder {
    fs::path folder;
    json record;

    json encode(const auto& value) const { return value; }
    json encode(const fs::path& path) const {
        const fs::path absolute = folder_of(path) / path.filename();
        return {{"relative", absolute.lexically_relative(folder).string()}, {"absolute", absolute.string()}};
    }
    json encode(const std::vector<fs::path>& paths) const {
        json list = json::array();
        for (const fs::path& path : paths) list.push_back(encode(path));
        return list;
    }
    template <class T>
    json encode(const std::optional<T>& value) const {
        return value ? json(encode(*value)) : json();
    }

    void operator()(const char* name, const auto& field) { record[name] = encode(field); }
};

/// And back. A field that the record lacks keeps its default.
struct Restorer {
    fs::path folder;
    json record;

    void decode(const json& value, auto& field) const { value.get_to(field); }
    void decode(const json& value, fs::path& path) const {
        const fs::path beside = (folder / value.at("relative").get<std::string>()).lexically_normal();
        const fs::path original = value.at("absolute").get<std::string>();
        std::error_code ignored;
        path = !fs::exists(beside, ignored) && fs::exists(original, ignored) ? original : beside;
    }
    void decode(const json& list, std::vector<fs::path>& paths) const {
        for (const json& value : list) decode(value, paths.emplace_back());
    }
    template <class T>
    void decode(const json& value, std::optional<T>& field) const {
        if (!value.is_null()) decode(value, field.emplace());
    }

    void operator()(const char* name, auto& field) const {
        if (record.contains(name)) decode(record[name], field);
    }
};

void for_each_field(auto& job, auto& visit) {
    visit("scene", job.scene.file);
    visit("plugins", job.scene.plugins);
    visit("defines", job.scene.defines);
    visit("sets", job.scene.sets);
    visit("integrator", job.scene.integrator);
    visit("sampler", job.scene.sampler);
    visit("size", job.scene.size);
    visit("crop", job.scene.crop);
    visit("camera", job.scene.camera);
    visit("max_depth", job.scene.max_depth);
    visit("seed", job.scene.seed);
    visit("bvh", job.scene.bvh);
    visit("repair_normals", job.scene.repair_normals);
    visit("strata", job.scene.strata);
    visit("format", job.scene.format);
    visit("lenient", job.scene.lenient);
    visit("revision", job.scene.revision);
    visit("spectral", job.scene.spectral);
    visit("bands", job.scene.bands);
    visit("environment", job.scene.environment);
    visit("alpha", job.scene.alpha);
    visit("layers", job.scene.layers);
    visit("clamp", job.scene.clamp);
    visit("spp", job.budget.samples);
    visit("time", job.budget.seconds);
    visit("noise", job.budget.noise);
    visit("earlier_noise", job.earlier_noise);
    visit("biased_by", job.biased_by);
    visit("shard", job.shard.index);
    visit("shards", job.shard.count);
    visit("aovs", job.output.aovs);
    visit("denoise", job.output.denoise);
    visit("tonemap", job.output.tone_map);
    visit("half", job.output.half);
    visit("compression", job.output.compression);
    visit("checkpoint_every", job.checkpoint_every);
}

}  // namespace

std::string record_job(const RenderJob& job) {
    Recorder recorder{folder_of(job.checkpoint), json::object()};
    for_each_field(job, recorder);
    recorder("outputs", job.output.files);
    return dump_any_bytes(recorder.record);
}

RenderJob restore_job(const std::string& record, const fs::path& checkpoint) try {
    RenderJob job;
    const Restorer restorer{folder_of(checkpoint), parse_any_bytes(record)};
    job.scene.revision = 0;
    for_each_field(job, restorer);
    // Outputs follow the checkpoint, so that resuming a copy does not overwrite the original's pictures.
    for (const json& output : restorer.record.at("outputs")) {
        const fs::path beside = (restorer.folder / output.at("relative").get<std::string>()).lexically_normal();
        job.output.files.push_back(
            fs::exists(beside.parent_path()) ? beside : fs::path(output.at("absolute").get<std::string>()));
    }
    job.checkpoint = checkpoint;
    job.start = RenderJob::Start::resume;
    return job;
} catch (const json::exception& error) {
    throw InputError({checkpoint.string()}, std::string("its settings cannot be read: ") + error.what());
}

}  // namespace nacre
