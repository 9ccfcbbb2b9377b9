#pragma once

#include <set>

#include "io/course/draft.h"
#include "io/pbrt/entities.h"

namespace nacre::pbrt {

/// What the translations of pbrt's entities share. Each named thing becomes a node once, when it is first used.
class Context {
public:
    Context(const Entities& defined, std::span<const std::string> search_folders, Diagnostics& diagnostics)
        : entities(defined), folders(search_folders), diagnostics_(diagnostics) {}

    const Entities& entities;
    std::span<const std::string> folders;
    /// It names the version for messages, and says why if it was guessed.
    std::string version_name;
    /// The film's, which multiplies every light.
    float gain = 1;
    bool has_media = false;
    /// Says that some shape is filled for its subsurface scattering.
    bool has_subsurface = false;

    bool is_v3() const { return entities.version == 3; }

    /// Fails unless the name is defined. See Entities::key_of.
    const Entity& find(std::string_view kind, const std::string& name, const SourcePosition& where) const;

    /// Calls `translate` once for an entity, and refuses one that leads back to itself.
    template <class Result, class Translate>
    Result once(std::map<const Entity*, Result>& known, const Entity& entity, Translate translate) {
        if (const auto found = known.find(&entity); found != known.end()) return found->second;
        constexpr size_t deepest = 32;
        if (open_.size() == deepest || !open_.insert(&entity).second)
            entity.directive->fail("it holds itself, or is nested more than 32 deep");
        Result result = blame(entity.directive->where, entity.directive->label(), translate);
        open_.erase(&entity);
        return known[&entity] = result;
    }

    void warn(const Directive& directive, const std::string& cause) const {
        diagnostics_.warn(directive.where, directive.name + ": " + cause);
    }
    /// Refuses something that pbrt has or may have, unless the scene is read leniently. Its parameters then go unread.
    void report_unsupported(const Directive& directive, const std::string& what) const;
    /// Reports the parameters that nothing has asked for: a warning in version 3, as in pbrt.
    void finish(const Directive& directive) const;

    /// Gives a node its to_world, and keyframes if the two transforms differ.
    Draft& place(Draft& node, const std::array<Transform, 2>& ctm, const Transform& inner = {}) const;

private:
    Diagnostics& diagnostics_;
    std::set<const Entity*> open_;
};

}  // namespace nacre::pbrt
