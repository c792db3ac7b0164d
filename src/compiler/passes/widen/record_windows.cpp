#include "compiler/passes/widen/record_windows.hpp"

#include <bit>
#include <map>

namespace lockstep {

using namespace llvm;
using Place = RecordLayout::Place;

constexpr unsigned kGapLimitOfSingleElements = 4;

RecordWindows::RecordWindows(RecordLayout layout, const VectorMachine& machine, bool writes)
    : layout_(std::move(layout)) {
  const unsigned lanes = layout_.lanes.size();
  const unsigned recordLength = layout_.fields.back() + 1;
  std::map<Place, SmallVector<int, 1>> owners;
  for (const auto [index, field] : enumerate(layout_.fields)) {
    for (const auto [lane, place] : enumerate(layout_.lanes)) {
      owners[{place.segment, place.offset + field}].push_back(static_cast<int>((index * lanes) + lane));
    }
  }
  elementCount_ = owners.size();

  // Records that lie far apart get a window each, so that all windows are alike.
  const auto elementBytes = static_cast<unsigned>(divideCeil(layout_.element->getPrimitiveSizeInBits(), 8));
  const unsigned perRegister = std::max(machine.registerBytes / elementBytes, lanes);
  const bool mayHaveHoles = !writes || elementBytes >= machine.smallestMaskedElement;
  const int64_t gapLimit = !mayHaveHoles ? 1 : recordLength > 1 ? recordLength : kGapLimitOfSingleElements;
  for (const auto& [place, owner] : owners) {
    Window* last = windows_.empty() ? nullptr : &windows_.back();
    const int64_t distance = last == nullptr ? 0 : place.offset - last->start.offset;
    if (last == nullptr || last->start.segment != place.segment || distance >= perRegister ||
        distance - last->length >= gapLimit) {
      last = &windows_.emplace_back(Window{.start = place});
    }
    last->length = place.offset - last->start.offset + 1;
    last->owners.resize(last->length, -1);
    last->owners.back() = owner.back();
    windowWidth_ = std::max(windowWidth_, std::bit_ceil(last->length));
  }

  positions_.assign(layout_.fields.size(), SmallVector<int, 16>(lanes));
  for (auto [index, window] : enumerate(windows_)) {
    for (const auto [element, first] : enumerate(window.owners)) {
      if (first < 0) continue;
      for (const int owner : owners.at({window.start.segment, window.start.offset + static_cast<int64_t>(element)})) {
        positions_[owner / lanes][owner % lanes] = static_cast<int>((index * windowWidth_) + element);
      }
    }
    // Reading on is harmless while the same object holds more that is wanted, and a full vector is one load.
    const auto beyond = owners.lower_bound({window.start.segment, window.start.offset + windowWidth_ - 1});
    if (!writes && beyond != owners.end() && beyond->first.segment == window.start.segment)
      window.length = windowWidth_;
    window.owners.resize(window.length, -1);
  }
}

/// The power of two N such that field f of lane l is at position l * N + f, or 0.
unsigned RecordWindows::regularRecordWidth() const {
  const auto width = static_cast<unsigned>(positions_.front().size() > 1 ? positions_.front()[1] : 0);
  if (!std::has_single_bit(width) || width <= layout_.fields.back()) return 0;
  for (const auto [field, positions] : zip(layout_.fields, positions_)) {
    for (const auto [lane, position] : enumerate(positions)) {
      if (position != static_cast<int>((lane * width) + field)) return 0;
    }
  }
  return width;
}

Value* RecordWindows::address(IRBuilder<>& builder, SegmentStart start, const Window& window) const {
  Value* pointer = start(window.start.segment);
  return window.start.offset == 0 ? pointer : builder.CreateConstGEP1_64(layout_.element, pointer, window.start.offset);
}

Value* RecordWindows::maskOf(IRBuilder<>& builder, const Window& window, Value* mask) const {
  const auto lanes = static_cast<int>(layout_.lanes.size());
  if (mask == nullptr) mask = ConstantInt::getTrue(FixedVectorType::get(builder.getInt1Ty(), lanes));
  SmallVector<int, 64> picks(windowWidth_, lanes);
  for (const auto [element, owner] : enumerate(window.owners)) picks[element] = owner < 0 ? lanes : owner % lanes;
  return pickElements(builder, {mask, Constant::getNullValue(mask->getType())}, picks);
}

Vectors RecordWindows::load(IRBuilder<>& builder, SegmentStart start, Value* mask) const {
  Vectors loaded;
  for (const Window& window : windows_) {
    Value* pointer = address(builder, start, window);
    auto* type = FixedVectorType::get(layout_.element, mask == nullptr ? window.length : windowWidth_);
    Value* vector =
        mask == nullptr
            ? builder.CreateAlignedLoad(type, pointer, layout_.alignment)
            : cast<Value>(builder.CreateMaskedLoad(type, pointer, layout_.alignment, maskOf(builder, window, mask)));
    loaded.push_back(sliceVector(builder, vector, 0, windowWidth_));
  }

  const unsigned lanes = layout_.lanes.size();
  Vectors fields;
  if (const unsigned width = regularRecordWidth(); width != 0 && windowWidth_ <= lanes * width) {
    Vectors records = regroup(builder, std::move(loaded), lanes);
    records.resize(width, PoisonValue::get(records.front()->getType()));
    const Vectors all = recordsToFields(builder, std::move(records));
    for (const unsigned field : layout_.fields) fields.push_back(all[field]);
    return fields;
  }
  loaded = regroup(builder, std::move(loaded), std::max(lanes, windowWidth_));
  for (const auto& positions : positions_) fields.push_back(pickElements(builder, loaded, positions));
  return fields;
}

void RecordWindows::store(IRBuilder<>& builder, SegmentStart start, const Vectors& fields, Value* mask) const {
  Vectors contents;
  if (const unsigned width = regularRecordWidth(); width != 0) {
    Vectors all(width, PoisonValue::get(fields.front()->getType()));
    for (const auto [field, vector] : zip(layout_.fields, fields)) all[field] = vector;
    contents = regroup(builder, fieldsToRecords(builder, std::move(all)), windowWidth_);
  } else {
    for (const Window& window : windows_) {
      contents.push_back(sliceVector(builder, pickElements(builder, fields, window.owners), 0, windowWidth_));
    }
  }
  for (const auto [window, content] : zip(windows_, contents)) {
    Value* pointer = address(builder, start, window);
    if (mask == nullptr && !is_contained(window.owners, -1)) {
      builder.CreateAlignedStore(sliceVector(builder, content, 0, window.length), pointer, layout_.alignment);
    } else {
      builder.CreateMaskedStore(content, pointer, layout_.alignment, maskOf(builder, window, mask));
    }
  }
}

}  // namespace lockstep
