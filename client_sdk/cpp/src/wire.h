// The channel, and the one thread that all calls run on.
#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <list>
#include <thread>

#include "reporter.h"

namespace playtell {

using Clock = std::chrono::steady_clock;

inline Status closed_status() { return {"canceled", "the client is closed"}; }
inline Status late_status() { return {"deadline_exceeded", "no answer in time"}; }

class Wire {
 public:
  // One gRPC call. The thread cancels it at its deadline, or on closing.
  struct Call {
    grpc::ClientContext context;
    grpc::Status status;
    std::string credential;
    Clock::time_point deadline = Clock::time_point::max();
    bool late = false;
  };

  Wire(const Settings& settings, Reporter& reporter);

  // For any thread.
  void start(std::function<void()> tick, std::function<void()> close);
  bool post(std::function<void()> work);  // False once the wire is stopping.
  void stop();
  void join();
  void set_credential(const std::string& credential);
  std::string credential() const;

  // For the wire's thread.
  bool closed() const { return closed_; }
  std::shared_ptr<Call> open();
  Status outcome(const Call& call);
  void* then(std::function<void(bool ok)> next);  // A tag for the completion queue.

  template <class Request, class Response>
  auto stream(Call& call, const std::string& method) {
    return grpc::TemplatedGenericStub<Request, Response>(channel_).PrepareCall(&call.context, method, &queue_);
  }

  template <class Response, class Request>
  void unary(const std::string& method, const Request& request, Clock::time_point deadline,
             std::function<void(const Status&, const Response&)> done) {
    if (closed_) return done(closed_status(), {});
    auto call = open();
    auto response = std::make_shared<Response>();
    const auto left = std::chrono::duration_cast<std::chrono::milliseconds>(deadline - Clock::now());
    call->context.set_deadline(std::chrono::system_clock::now() + left);
    auto reader = grpc::TemplatedGenericStub<Request, Response>(channel_).PrepareUnaryCall(&call->context, method,
                                                                                           request, &queue_);
    reader->StartCall();
    reader->Finish(response.get(), &call->status,
                   then([this, call, response, done](bool) { done(outcome(*call), *response); }));
  }

 private:
  void run(const std::function<void()>& tick, const std::function<void()>& close);
  void await_one();
  bool run_posted();
  void wake();
  void cancel_late_calls();

  const Settings& settings_;
  Reporter& reporter_;
  std::shared_ptr<grpc::Channel> channel_;
  grpc::CompletionQueue queue_;
  grpc::Alarm alarm_;
  std::list<std::weak_ptr<Call>> calls_;
  std::optional<std::string> refused_;
  int outstanding_ = 0;
  bool closed_ = false;
  std::thread thread_;
  std::once_flag joined_;

  mutable std::mutex mutex_;  // For the rest.
  std::vector<std::function<void()>> posted_;
  std::string credential_;
  bool stopping_ = false, woken_ = false;
};

}  // namespace playtell
