// Writing a finished binary tree out as wide nodes.
#pragma once

#include "accel/bvh.h"
#include "accel/bvh_binary.h"

// On failure `bvh` may hold arrays to release.
bool wide_tree_write(const BinaryTree *tree, uint32_t threads, Bvh *bvh, rt_error *error);
