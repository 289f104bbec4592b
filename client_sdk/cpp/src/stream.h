// A bidirectional stream that carries one request at a time, and is opened again when needed.
#pragma once

#include "wire.h"

namespace playtell {

template <class Request, class Response>
class Stream {
 public:
  using Done = std::function<void(const Status&, const Response&)>;

  Stream(Wire& wire, std::string method) : wire_(wire), method_(std::move(method)) {}

  bool busy() const { return static_cast<bool>(done_); }

  // `request` must outlive the exchange.
  void exchange(const Request& request, Clock::time_point deadline, Done done) {
    if (wire_.closed()) return done(closed_status(), {});
    if (deadline <= Clock::now()) return done(late_status(), {});
    request_ = &request, deadline_ = deadline, done_ = std::move(done);
    reused_ = call_ && call_->credential == wire_.credential();
    reused_ ? write() : open();
  }

 private:
  void open() {
    stream_.reset();
    call_ = wire_.open();
    call_->deadline = deadline_;
    stream_ = wire_.stream<Request, Response>(*call_, method_);
    stream_->StartCall(wire_.then([this](bool ok) { ok ? write() : fail(); }));
  }

  void write() {
    call_->deadline = deadline_;
    // After a failed write the read fails too, and the status says why.
    stream_->Write(*request_, wire_.then([this](bool) {
      stream_->Read(&response_, wire_.then([this](bool ok) { ok ? succeed() : fail(); }));
    }));
  }

  void succeed() {
    call_->deadline = Clock::time_point::max();
    if (call_->late) stream_.reset(), call_.reset();
    std::exchange(done_, nullptr)({}, response_);
  }

  void fail() {
    stream_->Finish(&call_->status, wire_.then([this](bool) {
      Status status = wire_.outcome(*call_);
      stream_.reset(), call_.reset();
      if (status.ok()) status = {"unavailable", "the service ended the stream"};
      // A stream can die while idle, which is no fault of this request.
      if (std::exchange(reused_, false) && status.code == "unavailable") return open();
      std::exchange(done_, nullptr)(status, {});
    }));
  }

  Wire& wire_;
  const std::string method_;
  std::shared_ptr<Wire::Call> call_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<Request, Response>> stream_;  // It lives in the call's memory.
  const Request* request_ = nullptr;
  Response response_;
  Clock::time_point deadline_;
  Done done_;
  bool reused_ = false;
};

}  // namespace playtell
