#include "wire.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

namespace playtell {
namespace {

constexpr auto kTick = std::chrono::milliseconds(10);
constexpr const char* kCodes[] = {
    "", "canceled", "unknown", "invalid_argument", "deadline_exceeded", "not_found", "already_exists",
    "permission_denied", "resource_exhausted", "failed_precondition", "aborted", "out_of_range", "unimplemented",
    "internal", "unavailable", "data_loss", "unauthenticated"};

std::shared_ptr<grpc::Channel> open_channel(const Settings& settings) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(-1);  // The answers to a full batch can pass gRPC's default of 4 MiB.
  const std::string secure = "https://";
  const bool named = settings.address.rfind(secure, 0) == 0;
  grpc::SslCredentialsOptions tls;
  tls.pem_root_certs = settings.root_certificates;
  const bool use_tls = named || !tls.pem_root_certs.empty();
  return grpc::CreateCustomChannel(settings.address.substr(named ? secure.size() : 0),
                                   use_tls ? grpc::SslCredentials(tls) : grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

Wire::Wire(const Settings& settings, Reporter& reporter)
    : settings_(settings), reporter_(reporter), channel_(open_channel(settings)) {
  set_credential(settings.credential);
}

void Wire::start(std::function<void()> tick, std::function<void()> close) {
  thread_ = std::thread([this, tick = std::move(tick), close = std::move(close)] { run(tick, close); });
}

bool Wire::post(std::function<void()> work) {
  std::lock_guard lock(mutex_);
  if (stopping_) return false;
  posted_.push_back(std::move(work));
  wake();
  return true;
}

void Wire::stop() {
  std::lock_guard lock(mutex_);
  if (!std::exchange(stopping_, true)) wake();
}

void Wire::join() {
  std::call_once(joined_, [this] { thread_.join(); });
}

void Wire::set_credential(const std::string& credential) {
  std::lock_guard lock(mutex_);
  credential_.clear();
  // gRPC aborts the process on a header that is not printable, such as a key read with its newline.
  for (char letter : credential) {
    if (letter > ' ' && letter <= '~') credential_ += letter;
  }
}

std::string Wire::credential() const {
  std::lock_guard lock(mutex_);
  return credential_;
}

std::shared_ptr<Wire::Call> Wire::open() {
  auto call = std::make_shared<Call>();
  call->credential = credential();
  if (!call->credential.empty()) call->context.AddMetadata("authorization", "Bearer " + call->credential);
  calls_.push_back(call);
  return call;
}

Status Wire::outcome(const Call& call) {
  if (call.status.ok()) return {};
  if (closed_) return closed_status();
  if (call.late) return late_status();
  const std::size_t code = call.status.error_code();
  if (code == grpc::StatusCode::UNAUTHENTICATED && std::exchange(refused_, call.credential) != call.credential &&
      settings_.credential_refused) {
    reporter_.later(settings_.credential_refused);
  }
  return {code < std::size(kCodes) ? kCodes[code] : "unknown", call.status.error_message()};
}

void* Wire::then(std::function<void(bool)> next) {
  ++outstanding_;
  return new std::function<void(bool)>(std::move(next));
}

void Wire::run(const std::function<void()>& tick, const std::function<void()>& close) {
  while (run_posted()) {
    tick();
    cancel_late_calls();
    await_one();
  }
  closed_ = true;
  cancel_late_calls();
  while (outstanding_ > 0 || woken_) await_one();
  close();
  queue_.Shutdown();
  void* tag;
  for (bool ok; queue_.Next(&tag, &ok);) continue;
}

void Wire::await_one() {
  void* tag;
  bool ok;
  const auto until = gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_millis(kTick.count(), GPR_TIMESPAN));
  if (queue_.AsyncNext(&tag, &ok, until) != grpc::CompletionQueue::GOT_EVENT) return;
  if (tag == &alarm_) {
    std::lock_guard lock(mutex_);
    woken_ = false;
    return;
  }
  --outstanding_;
  const std::unique_ptr<std::function<void(bool)>> next(static_cast<std::function<void(bool)>*>(tag));
  (*next)(ok);
}

bool Wire::run_posted() {
  std::vector<std::function<void()>> posted;
  bool stopping;
  {
    std::lock_guard lock(mutex_);
    posted.swap(posted_);
    stopping = stopping_;
  }
  for (auto& work : posted) work();
  return !stopping;
}

void Wire::wake() {
  if (!std::exchange(woken_, true)) alarm_.Set(&queue_, gpr_time_0(GPR_CLOCK_MONOTONIC), &alarm_);
}

void Wire::cancel_late_calls() {
  calls_.remove_if([](const auto& call) { return call.expired(); });
  for (const auto& open : calls_) {
    const auto call = open.lock();
    if ((closed_ || call->deadline <= Clock::now()) && !std::exchange(call->late, true)) call->context.TryCancel();
  }
}

}  // namespace playtell
