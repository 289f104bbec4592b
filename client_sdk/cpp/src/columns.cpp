#include "columns.h"

#include <cstring>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

// The wire's arrays are little-endian, as every platform that games ship on is, so they are copied as they lie.
namespace playtell {
namespace {

constexpr std::size_t kMostOptions = 256, kMostIdBytes = 256, kMostRowBytes = 1 << 20, kMostBatchBytes = 3 << 20;
constexpr std::size_t kMostFeatures = 512, kMostFactors = 64, kMostOutcomes = 64;
enum CellKind : char { kNumber, kWord, kNull, kLeftOut, kDistribution };

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const unsigned char lead = text[at++];
    if (lead < 0x80) continue;
    const int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    std::uint32_t point = lead & (0x3F >> more);
    for (int left = more; left > 0; --left) {
      if (at == text.size() || (text[at] & 0xC0) != 0x80) return false;
      point = point << 6 | (text[at++] & 0x3F);
    }
    const std::uint32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
    if (lead < 0xC0 || lead > 0xF4 || point < least || point > 0x10FFFF || point >> 11 == 0xD800 >> 11) return false;
  }
  return true;
}

struct Inspection {
  std::string fault;
  std::size_t bytes = 0;

  void text(const std::string& text) {
    if (!is_utf8(text)) fault = "text that is not UTF-8";
    if ((bytes += text.size() + 16) > kMostRowBytes) fault = "the decision is over the limit of 1 MiB";
  }

  void id(const std::string& id) {
    text(id);
    if (id.size() > kMostIdBytes) fault = "a name or id is over the limit of 256 bytes";
  }

  void values(const Values& values) {
    for (const auto& [name, value] : values) {
      if (auto* word = std::get_if<std::string>(&value.content)) text(*word);
      if (auto* chance = std::get_if<Chance>(&value.content)) bytes += 16 * chance->size();
      id(name);
    }
  }

  void names(const char* field, std::size_t count, std::size_t most) {
    if (count > most) fault = std::string(field) + ": over the limit of " + std::to_string(most) + " names";
  }

  explicit Inspection(const Situation& row) {
    id(row.player), id(row.session), values(row.features);
    names("features", row.features.size(), kMostFeatures);
    if (!row.options) return;
    if (row.options->empty() || row.options->size() > kMostOptions) {
      fault = "options: expected 1 to 256 options, or unset for all actions";
    }
    std::unordered_set<std::string_view> factors;
    for (const auto& option : *row.options) {
      id(option.action), id(option.id), values(option.factors);
      for (const auto& cell : option.factors) factors.insert(cell.first);
    }
    names("factors", factors.size(), kMostFactors);
  }
};

// False if the rows have more than `most` names between them.
bool fill(v1::Table& table, const std::vector<const Values*>& rows, std::size_t most) {
  std::unordered_map<std::string_view, std::size_t> places, words;
  for (const Values* row : rows) {
    for (const auto& cell : *row) {
      if (places.try_emplace(cell.first, places.size()).second) table.add_names(cell.first);
    }
  }
  if (places.size() > most) return false;
  std::string &numbers = *table.mutable_numbers(), &kinds = *table.mutable_kinds();
  kinds.assign(rows.size() * places.size(), kLeftOut);
  numbers.assign(sizeof(double) * kinds.size(), 0);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const auto& [name, value] : *rows[row]) {
      const std::size_t cell = row * places.size() + places[name];
      double number = 0;
      kinds[cell] = kNull;
      if (auto* plain = std::get_if<double>(&value.content)) {
        number = *plain, kinds[cell] = kNumber;
      } else if (auto* word = std::get_if<std::string>(&value.content)) {
        const auto [place, added] = words.try_emplace(*word, words.size());
        if (added) table.add_words(*word);
        number = static_cast<double>(place->second), kinds[cell] = kWord;
      } else if (auto* chance = std::get_if<Chance>(&value.content)) {
        number = table.distributions_size(), kinds[cell] = kDistribution;
        auto& distribution = *table.add_distributions();
        for (const auto& [outcome, share] : *chance) {
          distribution.add_values(outcome);
          distribution.add_probabilities(share);
        }
      }
      std::memcpy(&numbers[sizeof number * cell], &number, sizeof number);
    }
  }
  return true;
}

bool fill_own_fields(v1::Columns& columns, const std::vector<const Observation*>& rows) {
  std::vector<const Values*> outcomes;
  for (const Observation* row : rows) {
    columns.add_actions(row->action);
    columns.add_choices(row->choice);
    outcomes.push_back(&row->outcomes);
  }
  return fill(*columns.mutable_outcomes(), outcomes, kMostOutcomes);
}

bool fill_own_fields(v1::Columns& columns, const std::vector<const Query*>& rows) {
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    if (rows[row]->recent.empty() && !rows[row]->seed) continue;
    auto& ghost = *columns.add_ghosts();
    ghost.set_row(row);
    for (const auto& context : rows[row]->recent) ghost.add_recent(context);
    if (rows[row]->seed) ghost.set_seed(*rows[row]->seed);
  }
  return true;
}

template <class Row>
std::size_t pack_rows(std::vector<const Row*>& rows, v1::Columns& columns) {
  for (;; rows.resize(rows.size() / 2)) {
    columns.Clear();
    std::vector<const Values*> features, factors;
    for (const Row* row : rows) {
      const double seconds = std::chrono::duration<double>(row->time->time_since_epoch()).count();
      columns.mutable_times()->append(reinterpret_cast<const char*>(&seconds), sizeof seconds);
      columns.add_players(row->player);
      columns.add_sessions(row->session);
      columns.add_option_counts(row->options ? static_cast<std::uint32_t>(row->options->size()) : 0);
      features.push_back(&row->features);
      if (!row->options) continue;
      for (const auto& option : *row->options) {
        columns.add_option_actions(option.action);
        columns.add_option_ids(option.id);
        factors.push_back(&option.factors);
      }
    }
    const bool fits = fill(*columns.mutable_features(), features, kMostFeatures) &&
                      fill(*columns.mutable_factors(), factors, kMostFactors) && fill_own_fields(columns, rows);
    if (rows.size() == 1 || (fits && columns.ByteSizeLong() <= kMostBatchBytes)) return rows.size();
  }
}

// -1 past the end.
template <class Number>
Number element(const std::string& bytes, std::size_t index) {
  auto number = static_cast<Number>(-1);
  if (index < bytes.size() / sizeof number) std::memcpy(&number, &bytes[sizeof number * index], sizeof number);
  return number;
}

}  // namespace

std::string fault_of(const Observation& observation) {
  Inspection inspection(observation);
  inspection.id(observation.action), inspection.id(observation.choice), inspection.values(observation.outcomes);
  inspection.names("outcomes", observation.outcomes.size(), kMostOutcomes);
  return inspection.fault;
}

std::string fault_of(const Query& query) {
  Inspection inspection(query);
  for (const auto& context : query.recent) inspection.id(context);
  return inspection.fault;
}

std::size_t pack(std::vector<const Observation*> rows, v1::Columns& columns) { return pack_rows(rows, columns); }

std::size_t pack(std::vector<const Query*> rows, v1::Columns& columns) { return pack_rows(rows, columns); }

std::optional<Prediction> unpack(const v1::PredictionColumns& columns, std::size_t row) {
  const auto word = [&](const std::string& indexes, int option) {
    const int index = element<std::int32_t>(indexes, option);
    return index >= 0 && index < columns.words_size() ? columns.words(index) : std::string();
  };
  const int pick = element<std::int32_t>(columns.picks(), row);
  if (pick < 0) return std::nullopt;
  Prediction prediction;
  prediction.action = word(columns.actions(), pick);
  prediction.choice = word(columns.ids(), pick);
  prediction.context = word(columns.contexts(), pick);
  prediction.observations = element<std::int64_t>(columns.observations(), row);
  prediction.stale = element<std::int8_t>(columns.stale(), row) != 0;
  const int end = element<std::int32_t>(columns.starts(), row + 1);
  for (int option = element<std::int32_t>(columns.starts(), row); option < end; ++option) {
    const double share = element<double>(columns.probabilities(), option);
    prediction.probabilities[word(columns.ids(), option)] = share;
    prediction.contexts[word(columns.contexts(), option)] += share;
  }
  return prediction;
}

}  // namespace playtell
