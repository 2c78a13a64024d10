target_sources(rt_core PRIVATE bvh.c bvh_binary.c bvh_bins.c bvh_collapse.c bvh_encode.c
                              bvh_crown.c bvh_leaves.c bvh_wide.c grid.c light_tree.c)
