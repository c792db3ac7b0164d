#include "core/tiers/tuning_notes.hpp"

#include <sstream>

#include "core/kernel_cache.hpp"

// An entry has a line of numbers for each note: candidate, isWinner, facts, and then each word's offset and value.
namespace lockstep {
namespace {

Hash notesKey(const Hash& generalKey) {
  return cacheKey({"tuning notes", toHex(generalKey)});
}

}  // namespace

std::vector<TuningNote> loadTuningNotes(const Hash& generalKey) {
  std::istringstream entry(KernelCache::ofUser().load(notesKey(generalKey)).value_or(""));
  std::vector<TuningNote> notes;
  for (std::string line; std::getline(entry, line);) {
    std::istringstream numbers(line);
    TuningNote& note = notes.emplace_back();
    numbers >> note.candidate >> note.isWinner >> note.assumptions.facts;
    for (KnownWord word; numbers >> word.offset >> word.value;) note.assumptions.add(word);
  }
  return notes;
}

void storeTuningNotes(const Hash& generalKey, std::span<const TuningNote> notes) {
  std::ostringstream entry;
  for (const TuningNote& note : notes) {
    entry << note.candidate << ' ' << note.isWinner << ' ' << note.assumptions.facts;
    for (const KnownWord word : note.assumptions.words) entry << ' ' << word.offset << ' ' << word.value;
    entry << '\n';
  }
  KernelCache::ofUser().store(notesKey(generalKey), entry.str());
}

}  // namespace lockstep
