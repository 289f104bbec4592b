// Decisions not yet acknowledged. Each game has one batch in flight, which keeps them in order.
#pragma once

#include <atomic>
#include <deque>
#include <random>

#include "playtell/v1/player_models.pb.h"
#include "stream.h"

namespace playtell {

class Outbox {
 public:
  Outbox(const Settings& settings, Wire& wire, Reporter& reporter);

  // For any thread.
  bool add(const std::string& game, Observation observation);
  std::size_t queued() const { return queued_; }
  std::uint64_t dropped() const { return dropped_; }

  // Hurries the game's decisions queued so far. The result tells whether they have been settled.
  std::function<bool()> hurry(const std::string& game);
  bool is_retrying(const std::string& game);
  // Waits for the decisions queued so far in one game, or in all if it is empty.
  void when_sent(const std::string& game, Clock::time_point deadline, std::function<void(const Status&)> done);
  void tick();
  void close();

 private:
  struct Lane {
    explicit Lane(Wire& wire) : stream(wire, "/playtell.v1.PlayerModels/StreamObserve") {}

    Stream<v1::ObserveRequest, v1::ObserveResponse> stream;
    std::deque<Observation> open;
    std::optional<v1::ObserveRequest> batch;  // Sent, unchanged, until the service takes or refuses it.
    Clock::time_point opened_at, retry_at;
    Clock::duration pause{};
    std::uint64_t taken = 0, awaited = 0, settled = 0;
    std::string credential;
  };

  struct Waiter {
    std::vector<std::function<bool()>> games;
    Clock::time_point deadline;
    std::function<void(const Status&)> done;
  };

  Lane& lane_of(const std::string& game) { return lanes_.try_emplace(game, wire_).first->second; }
  void take_added();
  void seal(const std::string& game, Lane& lane);
  void send(Lane& lane);
  void drop(std::uint64_t rows, const std::string& reason, const std::string& kind = {});

  const Settings& settings_;
  Wire& wire_;
  Reporter& reporter_;
  std::string producer_;
  std::uint64_t sequence_ = 0;
  std::minstd_rand jitter_;
  std::map<std::string, Lane> lanes_;
  std::list<Waiter> waiting_;
  std::atomic<std::size_t> queued_{0};
  std::atomic<std::uint64_t> dropped_{0};

  std::mutex mutex_;  // For the rest.
  std::deque<std::pair<std::string, Observation>> added_;
  bool closed_ = false;
};

}  // namespace playtell
