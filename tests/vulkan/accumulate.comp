// Reaches its arrays as the renderer does: through addresses in a uniform block.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(constant_id = 0) const bool weighted = false;
layout(constant_id = 1) const uint bias = 0;

layout(std430, buffer_reference, buffer_reference_align = 16) buffer Words {
    uint items[];
};

struct Sources {
    uvec2 values, weights;
};

layout(std140, binding = 0) uniform Addresses {
    Sources sources;
    uvec2 sums;
};

layout(push_constant) uniform Push {
    uint factor;
};

void main() {
    const uint i = gl_LocalInvocationIndex;
    const uint weight = weighted ? Words(sources.weights).items[i] : 1;
    Words(sums).items[i] += factor * weight * Words(sources.values).items[i] + bias;
}
