#include "core/image_format.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

namespace lockstep {
namespace {

enum class Encoding : uint8_t { SignedNormal, UnsignedNormal, Signed, Unsigned, Floating };

struct ChannelType {
  cl_channel_type name;
  Encoding encoding;
  size_t bytes;
};

constexpr std::array<ChannelType, 12> kChannelTypes{{
    {CL_SNORM_INT8, Encoding::SignedNormal, 1},
    {CL_SNORM_INT16, Encoding::SignedNormal, 2},
    {CL_UNORM_INT8, Encoding::UnsignedNormal, 1},
    {CL_UNORM_INT16, Encoding::UnsignedNormal, 2},
    {CL_SIGNED_INT8, Encoding::Signed, 1},
    {CL_SIGNED_INT16, Encoding::Signed, 2},
    {CL_SIGNED_INT32, Encoding::Signed, 4},
    {CL_UNSIGNED_INT8, Encoding::Unsigned, 1},
    {CL_UNSIGNED_INT16, Encoding::Unsigned, 2},
    {CL_UNSIGNED_INT32, Encoding::Unsigned, 4},
    {CL_HALF_FLOAT, Encoding::Floating, 2},
    {CL_FLOAT, Encoding::Floating, 4},
}};

struct ChannelOrder {
  cl_channel_order name;
  std::string_view components;  ///< of a color, in the order of memory
};

constexpr std::array<ChannelOrder, 9> kChannelOrders{{
    {CL_R, "r"},
    {CL_A, "a"},
    {CL_RG, "rg"},
    {CL_RA, "ra"},
    {CL_RGBA, "rgba"},
    {CL_BGRA, "bgra"},
    {CL_ARGB, "argb"},
    {CL_INTENSITY, "r"},
    {CL_LUMINANCE, "r"},
}};

template <class Table>
const typename Table::value_type* lookUp(const Table& table, cl_uint name) {
  const auto found = std::ranges::find(table, name, &Table::value_type::name);
  return found != table.end() ? &*found : nullptr;
}

/// One channel, in the low bytes. `bits` is a component of the color.
uint32_t encode(const ChannelType& type, uint32_t bits) {
  const int64_t maxUnsigned = (int64_t{1} << (8 * type.bytes)) - 1;
  const int64_t maxSigned = maxUnsigned / 2;
  const auto real = std::bit_cast<float>(bits);
  const auto scaled = [&](int64_t min, int64_t max) {
    const float value = std::isnan(real) ? 0.0F : real * static_cast<float>(max);
    return std::lrint(std::clamp(value, static_cast<float>(min), static_cast<float>(max)));
  };
  switch (type.encoding) {
    case Encoding::SignedNormal: return scaled(-maxSigned - 1, maxSigned);
    case Encoding::UnsignedNormal: return scaled(0, maxUnsigned);
    case Encoding::Signed: return std::clamp<int64_t>(std::bit_cast<int32_t>(bits), -maxSigned - 1, maxSigned);
    case Encoding::Unsigned: return std::min<int64_t>(bits, maxUnsigned);
    case Encoding::Floating: break;
  }
  return type.bytes == sizeof(cl_half) ? cl_half_from_float(real, CL_HALF_RTE) : bits;
}

}  // namespace

bool isLegalFormat(const cl_image_format& format) {
  const cl_channel_order order = format.image_channel_order;
  const cl_channel_type name = format.image_channel_data_type;
  if (name == CL_UNORM_SHORT_565 || name == CL_UNORM_SHORT_555 || name == CL_UNORM_INT_101010) {
    return order == CL_RGB || order == CL_RGBx;
  }
  if (name == CL_UNORM_INT_101010_2) return order == CL_RGBA;
  const ChannelType* type = lookUp(kChannelTypes, name);
  if (type == nullptr) return false;
  switch (order) {
    case CL_R:
    case CL_A:
    case CL_RG:
    case CL_RA:
    case CL_RGBA:
    case CL_Rx:
    case CL_RGx: return true;
    case CL_BGRA:
    case CL_ARGB:
    case CL_ABGR: return type->bytes == 1;
    case CL_INTENSITY:
    case CL_LUMINANCE: return type->encoding != Encoding::Signed && type->encoding != Encoding::Unsigned;
    case CL_DEPTH: return name == CL_UNORM_INT16 || name == CL_FLOAT;
    case CL_sRGB:
    case CL_sRGBx:
    case CL_sRGBA:
    case CL_sBGRA: return name == CL_UNORM_INT8;
    default: return false;
  }
}

bool isSupportedFormat(const cl_image_format& format) {
  return isLegalFormat(format) && lookUp(kChannelOrders, format.image_channel_order) != nullptr &&
         lookUp(kChannelTypes, format.image_channel_data_type) != nullptr;
}

std::vector<cl_image_format> supportedFormats() {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : kChannelOrders) {
    for (const ChannelType& type : kChannelTypes) {
      if (isLegalFormat({order.name, type.name})) formats.push_back({order.name, type.name});
    }
  }
  return formats;
}

size_t pixelBytes(const cl_image_format& format) {
  return lookUp(kChannelOrders, format.image_channel_order)->components.size() *
         lookUp(kChannelTypes, format.image_channel_data_type)->bytes;
}

Pixel packColor(const cl_image_format& format, const void* color) {
  const ChannelType& type = *lookUp(kChannelTypes, format.image_channel_data_type);
  std::array<uint32_t, 4> components{};
  std::memcpy(components.data(), color, sizeof(components));
  Pixel pixel{};
  std::byte* out = pixel.data();
  for (const char component : lookUp(kChannelOrders, format.image_channel_order)->components) {
    const uint32_t channel = encode(type, components[std::string_view("rgba").find(component)]);
    std::memcpy(out, &channel, type.bytes);
    out += type.bytes;
  }
  return pixel;
}

}  // namespace lockstep
