#include "app/bsdf/batch.h"
#include "app/bsdf/check/check.h"
#include "app/bsdf/figures.h"
#include "app/bsdf/fit.h"
#include "app/bsdf/report.h"
#include "app/bsdf/tabulate.h"
#include "app/plugins.h"
#include "core/texture/image.h"
#include "python/bindings/bindings.h"

namespace nacre::python {
namespace {

using workbench::Subject;
using Numbers = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using Results = Contiguous<float>;

batch::Rows rows_of(const Numbers& array) {
    if (array.dtype() == nb::dtype<float>()) return std::span(static_cast<const float*>(array.data()), array.size());
    return std::span(static_cast<const double*>(array.data()), array.size());
}

std::span<float> span_of(const Results& array) { return {array.data(), array.size()}; }

/// The arrays have been checked and shaped by nacre/_bsdf.py.
class Loaded {
public:
    explicit Loaded(const Subject& subject) {
        run([&](Console& console) {
            loaded_.emplace(subject.description, diagnostics_);
            for (const std::string& warning : warnings_) console.warn(warning);
        });
    }

    const LoadedBsdf& loaded() const { return *loaded_; }

    void evaluate(const Numbers& wo, const Numbers& wi, const Results& f, const Results& pdf, int estimates,
                  uint64_t seed) const {
        const batch::Request request{loaded_->material(), std::max(f.size() / 3, pdf.size()), {}, estimates, seed};
        work(false, [&] { batch::evaluate(request, rows_of(wo), rows_of(wi), span_of(f), span_of(pdf)); });
    }

    void sample(const Numbers& wo, const Numbers& u, const Results& wi, const Results& weight, const Results& pdf,
                uint64_t seed) const {
        const batch::Request request{loaded_->material(), pdf.size(), {}, 1, seed};
        work(false,
             [&] { batch::sample(request, rows_of(wo), rows_of(u), span_of(wi), span_of(weight), span_of(pdf)); });
    }

    void albedo(const Numbers& wo, const Results& albedo, int samples, uint64_t seed) const {
        const batch::Request request{loaded_->material(), albedo.size() / 3, {}, samples, seed};
        work(true, [&] { batch::albedo(request, rows_of(wo), span_of(albedo)); });
    }

private:
    /// Quick work is not worth a thread of its own, which only lets Ctrl-C stop it.
    void work(bool is_slow, const std::function<void()>& action) const {
        const auto blamed = [&] { blame_plugins(loaded_->description(), action); };
        if (is_slow || has(loaded_->bsdf().lobes(), Lobe::stochastic)) return run([&](Console&) { blamed(); });
        const nb::gil_scoped_release released;
        blamed();
    }

    std::vector<std::string> warnings_;
    Diagnostics diagnostics_{[this](const std::string& text) { warnings_.push_back(text); }};
    std::optional<LoadedBsdf> loaded_;
};

Subject subject_of(const std::string& spec) {
    Subject subject;
    run([&](Console& console) { subject = Subject::of(spec, console.diagnostics()); });
    std::vector<std::string>& folders = subject.description.folders;
    folders.resize(std::max<size_t>(folders.size(), 1));
    // The interpreter may move to another folder.
    for (std::string& folder : folders) folder = std::filesystem::current_path() / folder;
    return subject;
}

std::pair<NodePtr, double> tabulate(const nb::callable& function, size_t most_values) {
    const auto array_of = [](std::span<const Vec3d> directions) {
        std::vector<double> numbers;
        numbers.reserve(3 * directions.size());
        for (const Vec3d& w : directions) numbers.insert(numbers.end(), {w.x, w.y, w.z});
        return to_python(std::move(numbers), {directions.size(), 3});
    };
    const auto values_at = [&](std::span<const Vec3d> wo, std::span<const Vec3d> wi) {
        const auto result = nb::cast<Contiguous<const float>>(function(array_of(wo), array_of(wi)));
        return decode({static_cast<int>(wo.size()), 1, Spectrum::channels,
                       std::vector(result.data(), result.data() + result.size())})
            .pixels;
    };
    const tabulation::Table table = tabulation::tabulate(values_at, most_values);
    return {table.bsdf, table.error};
}

std::pair<nb::str, nb::str> check(const Subject& subject, const Arguments& arguments) {
    const CheckOptions options = parse_check(arguments);
    CheckResult result;
    run([&](Console& console) { result = check_bsdf(subject, options, console.diagnostics()); });
    return {to_python(checks_json({&result, 1})), to_python(result.text(false))};
}

std::pair<std::string, NodePtr> fit(const Subject& model, const Subject& target, const Arguments& arguments) {
    const FitRequest request = parse_fit(arguments);
    Fit result;
    run([&](Console& console) {
        result = fit_bsdf(request, model.description, target.description, console.diagnostics());
    });
    return {result.json(), result.bsdf};
}

void report(const std::vector<Subject>& subjects, const Arguments& arguments, bool is_quiet) {
    const ReportRequest request = parse_report(arguments);
    run([&](Console& console) { write_bsdf_report(request, subjects, console); }, is_quiet);
}

std::pair<std::string, std::string> polar_plot(const std::vector<const Loaded*>& materials,
                                               const std::vector<std::string>& labels, double incidence) {
    std::vector<const LoadedBsdf*> all(materials.size());
    std::ranges::transform(materials, all.begin(), [](const Loaded* one) { return &one->loaded(); });
    Plot plot;
    run([&](Console&) { plot = workbench::polar_plot(all, labels, incidence); });
    return {plot.svg(), plot.csv()};
}

}  // namespace

void bind_materials(nb::module_& module) {
    nb::class_<Subject>(module, "Subject")
        .def("__init__",
             [](Subject* place, const std::string& name, Node& root, const std::vector<std::string>& folders,
                bool is_model) { new (place) Subject{name, {root.deep_copy(), folders}, is_model}; })
        .def_ro("name", &Subject::name)
        .def_ro("is_model", &Subject::is_model)
        .def_prop_ro("root", [](const Subject& subject) { return subject.description.root; })
        .def_prop_ro("folders", [](const Subject& subject) { return subject.description.folders; });
    nb::class_<Loaded>(module, "Material")
        .def(nb::init<const Subject&>())
        .def("evaluate", &Loaded::evaluate)
        .def("sample", &Loaded::sample)
        .def("albedo", &Loaded::albedo);
    module.def("subject_of", subject_of);
    module.def("labels_of", [](const std::vector<Subject>& subjects, const std::vector<std::string>& given) {
        return workbench::labels_of(subjects, given);
    });
    module.def("tabulate", tabulate);
    module.def("check", check);
    module.def("fit", fit);
    module.def("report", report);
    module.def("polar_plot", polar_plot);
}

}  // namespace nacre::python
