// The plain compute stage: one operation over whole vectors, four floats per invocation.
#version 460

layout(local_size_x = 256) in;

const uint ADD = 0, SCALE = 1, SAXPY = 2; // As in rt_vector_op.
layout(constant_id = 0) const uint operation = ADD;

layout(std430, binding = 0) buffer A {
    vec4 a[];
};
layout(std430, binding = 1) buffer B {
    vec4 b[];
};
layout(std430, binding = 2) writeonly buffer C {
    vec4 c[];
};

layout(push_constant) uniform Push {
    uint vec4_count;
    float scalar;
};

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i >= vec4_count)
        return;
    switch (operation) {
    case ADD: c[i] = a[i] + b[i]; break;
    case SCALE: a[i] *= scalar; break;
    case SAXPY: b[i] += scalar * a[i]; break;
    }
}
