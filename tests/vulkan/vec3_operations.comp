#version 460
#include "vec3_operations.h"

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly buffer Inputs {
    Operands inputs[];
};
layout(std430, binding = 1) writeonly buffer Results {
    vec3 results[];
};

void main() {
    results[gl_GlobalInvocationID.x] = apply_operation(inputs[gl_GlobalInvocationID.x]);
}
