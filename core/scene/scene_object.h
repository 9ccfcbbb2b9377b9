#pragma once

namespace nacre {

/// Whatever a node of a scene becomes. The Builder owns these, and they refer to one another by plain pointers.
class SceneObject {
public:
    SceneObject() = default;
    SceneObject(const SceneObject&) = delete;
    SceneObject& operator=(const SceneObject&) = delete;
    virtual ~SceneObject() = default;
};

}  // namespace nacre
