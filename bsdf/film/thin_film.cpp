#include "bsdf/btdf/dielectric_settings.h"
#include "bsdf/film/film_table.h"
#include "bsdf/registration.h"

namespace nacre {
namespace {

/// The tables of one stack of films: one for each boundary that it lies on.
class FilmTables {
public:
    FilmTables(const FilmStack& films, const FilmTable::Extent& extent) : films_(films), extent_(extent) {}

    const FilmTable* find(const Substrate& substrate, float scale) const {
        const auto table =
            std::ranges::find_if(tables_, [&](const FilmTable& one) { return one.covers(substrate, scale); });
        return table == tables_.end() ? nullptr : &*table;
    }

    void add(const Substrate& substrate) {
        // Each takes up to 4 MB. Beyond them, values are computed.
        constexpr size_t most = 16;
        if (tables_.size() < most && find(substrate, extent_.most_scale) == nullptr)
            tables_.emplace_back(films_, substrate, extent_);
    }

private:
    FilmStack films_;
    FilmTable::Extent extent_;
    std::vector<FilmTable> tables_;
};

/// Films at one point, under daylight or at some wavelengths.
class FilmCoating final : public Coating {
public:
    /// One that is spectral refers to its form for RGB.
    FilmCoating(const FilmStack& films, FilmTables* tables, float scale, const FilmCoating* in_rgb = nullptr)
        : films_(films), tables_(tables), scale_(scale), in_rgb_(in_rgb) {}

    Split split(float cosine, const Substrate& substrate, bool from_front) const override {
        if (const FilmTable* table = tables_ != nullptr ? tables_->find(substrate, scale_) : nullptr)
            return table->split(cosine, from_front, scale_);
        return films_.split(cosine, substrate, from_front, scale_);
    }

    const Coating& as_rgb_coating() const override { return in_rgb_ != nullptr ? *in_rgb_ : *this; }
    FilmTables* tables() const { return tables_; }

private:
    FilmStack films_;
    FilmTables* tables_;
    float scale_;
    const FilmCoating* in_rgb_;
};

/// Another BSDF with films on it, which it is handed in place of its Fresnel term.
class ThinFilmBsdf final : public Bsdf {
public:
    ThinFilmBsdf(const Bsdf& inner, const FilmCoating& coating)
        : Bsdf(has(inner.lobes(), Lobe::delta_transmission) ? inner.lobes() | Lobe::delta_reflection : inner.lobes()),
          inner_(inner),
          coating_(coating) {}

    BsdfValue evaluate(const Vec3& wo, const Vec3& wi, const BsdfContext& context) const override {
        return inner_.evaluate(wo, wi, coated(context));
    }
    std::optional<BsdfSample> sample(const Vec3& wo, BsdfRandom u, const BsdfContext& context) const override {
        return inner_.sample(wo, u, coated(context));
    }
    void for_each_delta(const Vec3& wo, const BsdfContext& context, DeltaVisitor visit) const override {
        inner_.for_each_delta(wo, coated(context), visit);
    }
    /// Films may reflect far more than the bare surface.
    float albedo_estimate(const Vec3& wo) const override { return std::sqrt(inner_.albedo_estimate(wo)); }
    float inner_ior() const override { return inner_.inner_ior(); }

    void anticipate(const BsdfContext& context) const override {
        if (coating_.tables() == nullptr || inner_.inner_ior() == 0) return;
        Substrate boundary = *inner_.substrate();
        if (context.outer_ior > 0) boundary.outer = context.outer_ior;
        if (context.inner_ior > 0) boundary.eta = context.inner_ior;
        coating_.tables()->add(boundary);
    }

private:
    BsdfContext coated(BsdfContext context) const {
        context.coating = &coating_;
        return context;
    }

    const Bsdf& inner_;
    FilmCoating coating_;
};

/// A number that holds for every film, or a list with one for each.
struct PerFilm {
    float single;
    std::span<const float> list;

    float operator[](size_t film) const { return list.empty() ? single : list[film]; }
};

struct ThinFilm {
    PerFilm thickness{400};
    PerFilm eta{1.33f};
    PerFilm k{0};
    float thickness_scale = 1;
    float wavelength = 0;
    NestedBsdfs nested;
    spectral::Wavelengths wavelengths;
    /// The thickness at the texture's mean, which scales are relative to.
    float typical_thickness = 0;
    std::span<const FilmStack::Band> bands;
    FilmTables* tables = nullptr;

    void declare(Parameters& parameters) {
        parameters.add(thickness.single, "thickness", "of each film from the top down, in nanometres", {0, 1e5})
            .or_list(thickness.list);
        parameters.add(eta.single, "film_eta", "their indices", {0.01, 10}).or_list(eta.list);
        parameters.add(k.single, "film_k", "the imaginary parts", {0, 100}).or_list(k.list);
        parameters.add(thickness_scale, "thickness_scale", "multiplies every thickness, so that any image can vary it",
                       {0, 10});
        parameters
            .add(wavelength, "wavelength", "in nanometres, for all channels; below 100, the visible spectrum",
                 {0, 2000})
            .constant();
        nested.declare(parameters, "a specular lobe, a conductor or a dielectric", {1, 1});
    }

    size_t film_count() const { return std::max({thickness.list.size(), eta.list.size(), k.list.size(), size_t{1}}); }

    std::span<const FilmStack::Film> films(Arena& arena) const {
        const auto stack = arena.make_array<FilmStack::Film>(film_count());
        for (size_t i = 0; i < stack.size(); ++i)
            stack[i] = {thickness.list.empty() ? typical_thickness : thickness[i], eta[i], k[i]};
        return stack;
    }

    float scale() const {
        return thickness_scale * (thickness.list.empty() ? thickness.single / typical_thickness : 1);
    }

    Substrate checked_substrate(const Preparation& preparation) const {
        for (const PerFilm& values : {thickness, eta, k}) {
            if (!values.list.empty() && values.list.size() != film_count())
                throw InputError("'thickness', 'film_eta' and 'film_k' must be lists of one length, or single numbers");
        }
        const auto substrate = nested[0].substrate();
        if (!substrate)
            throw InputError("films need a specular lobe, a conductor or a dielectric to lie on, and " +
                             nested.node(0).label() + " is none");
        if (substrate->k == Substrate::perfect_k && k.single == 0 && k.list.empty()) {
            preparation.warn("a clear film shows no colour on a lobe that reflects everything; give the lobe an 'eta'");
        }
        return *substrate;
    }

    void prepare(const Preparation& preparation) {
        const Substrate substrate = checked_substrate(preparation);
        typical_thickness = thickness.single > 0 ? thickness.single : 1;
        const auto stack = films(preparation.builder().keep<Arena>(256));
        // A texture is tabulated up to three times its mean, and a scale to 1.5 at least. The rest is computed.
        const bool varies = preparation.varies(thickness.single, thickness_scale);
        const float most = varies ? std::max(scale() * 3, 1.5f) : scale();
        const bool sums_spectrum = wavelength < 100;
        using Bands = std::vector<FilmStack::Band>;
        bands = preparation.builder().keep<Bands>(sums_spectrum ? FilmStack::visible_bands(stack, most)
                                                                : Bands{{2 * std::numbers::pi / wavelength, 1}});
        if (!sums_spectrum || preparation.varies(eta.single, k.single)) return;
        float optical_thickness = 0;
        for (const auto& film : stack) optical_thickness += film.eta * film.thickness * most;
        const int scales = varies ? std::clamp(static_cast<int>(optical_thickness / 8), 32, 384) : 1;
        const FilmTable::Extent extent{varies ? 0 : most, most, scales, varies ? 64 : 512,
                                       has(nested[0].lobes(), Lobe::transmission)};
        tables = &preparation.builder().keep<FilmTables>(FilmStack(stack, bands), extent);
        tables->add(substrate);
    }

    const Bsdf& build(Arena& arena) const {
        const auto stack = films(arena);
        const FilmCoating in_rgb(FilmStack(stack, bands), tables, scale());
        if (!wavelengths.is_spectral || wavelength >= 100) return arena.make<ThinFilmBsdf>(nested[0], in_rgb);
        const auto& own =
            arena.make<std::array<FilmStack::Band, Spectrum::channels>>(FilmStack::bands_at(wavelengths.nanometres()));
        return arena.make<ThinFilmBsdf>(
            nested[0], FilmCoating(FilmStack(stack, own), nullptr, scale(), &arena.make<FilmCoating>(in_rgb)));
    }
};

const BsdfRegistration<ThinFilm> registration("thinfilm", "interference in films on a specular lobe or on glass");

}  // namespace
}  // namespace nacre
