#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "base/limits.h"
// Last, because the C++ streams have a member with the name of the macro fail().
#include "import/gltf/draco.h"

struct DracoMesh {
    std::unique_ptr<draco::Mesh> mesh;
    std::vector<std::vector<uint8_t>> attributes;
};

namespace {

// No exception may reach C.
template <typename Body> bool guarded(rt_error *error, Body body) {
    try {
        body();
        return true;
    } catch (const std::bad_alloc &) {
        return fail(error, RT_ERROR_MEMORY, "out of memory in the Draco decoder");
    } catch (const std::exception &problem) {
        return fail(error, RT_ERROR_INPUT, "the Draco data is damaged: %s", problem.what());
    }
}

ComponentType component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8: return COMPONENT_INT8;
    case draco::DT_UINT8: return COMPONENT_UINT8;
    case draco::DT_INT16: return COMPONENT_INT16;
    case draco::DT_UINT16: return COMPONENT_UINT16;
    case draco::DT_UINT32: return COMPONENT_UINT32;
    case draco::DT_FLOAT32: return COMPONENT_FLOAT;
    default: throw std::runtime_error("an attribute has a type that glTF lacks");
    }
}

// A flat, regular grid of a million faces, the best case, packs 1,700 into a byte.
constexpr uint64_t MOST_FACES_PER_BYTE = 8192;

// The decoder fills memory for the counts that the stream states before it reads any face.
void check_counts(draco::DecoderBuffer buffer) {
    const auto size = static_cast<uint64_t>(buffer.remaining_size());
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        header.version_major != 2 || header.version_minor != 2)
        throw std::runtime_error("it is not version 2.2 of the format, which glTF prescribes");
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        throw std::runtime_error("its metadata cannot be read");

    const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    uint8_t traversal = 0;
    uint32_t faces = 0, vertices = 0;
    if ((edgebreaker && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(edgebreaker ? &vertices : &faces, &buffer) ||
        !draco::DecodeVarint(edgebreaker ? &faces : &vertices, &buffer))
        throw std::runtime_error("it is truncated");
    if (std::max(faces, vertices / 3) >
        std::min<uint64_t>(size * MOST_FACES_PER_BYTE, MAX_TRIANGLES))
        throw std::runtime_error("it cannot hold as many faces and vertices as it states");
}

} // namespace

DracoMesh *draco_decode(const uint8_t *data, size_t size, rt_error *error) {
    DracoMesh *result = nullptr;
    guarded(error, [&] {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        check_counts(buffer);
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok())
            throw std::runtime_error(decoded.status().error_msg());
        result = new DracoMesh{std::move(decoded).value(), {}};
    });
    return result;
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const DracoMesh *mesh) {
    return mesh->mesh->num_points();
}

Elements draco_indices(const DracoMesh *mesh) {
    static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t), "faces are plain indices");
    const size_t faces = mesh->mesh->num_faces();
    const void *first = faces ? &mesh->mesh->face(draco::FaceIndex(0)) : nullptr;
    return {static_cast<const uint8_t *>(first), 3 * faces, sizeof(uint32_t), COMPONENT_UINT32, 1};
}

bool draco_attribute(DracoMesh *mesh, size_t id, Elements *elements, rt_error *error) {
    return guarded(error, [&] {
        const draco::PointAttribute *attribute =
            mesh->mesh->GetAttributeByUniqueId(static_cast<uint32_t>(id));
        if (!attribute)
            throw std::runtime_error("an attribute is missing");
        const uint32_t count = mesh->mesh->num_points();
        const auto stride = static_cast<size_t>(attribute->byte_stride());
        if (!attribute->is_mapping_identity() && attribute->indices_map_size() < count)
            throw std::runtime_error("an attribute is too short");
        mesh->attributes.emplace_back(count * stride);
        uint8_t *values = mesh->attributes.back().data();

        // Vertices share values through a map, which glTF has no room for.
        for (uint32_t vertex = 0; vertex < count; vertex++) {
            const auto value = attribute->mapped_index(draco::PointIndex(vertex));
            if (value.value() >= attribute->size())
                throw std::runtime_error("a vertex has no value");
            attribute->GetValue(value, values + vertex * stride);
        }
        *elements = {values, count, stride, component_type(attribute->data_type()),
                     attribute->num_components()};
    });
}
