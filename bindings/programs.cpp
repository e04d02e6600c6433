// The channel to a program, and the clock of the move that is being made.
#include <charconv>

#include "core/error.hpp"
#include "engine.hpp"
#include "rng.hpp"
#include "run/channel.hpp"
#include "run/messages.hpp"

namespace playout::bindings {
namespace {

constexpr double kLongestListen = 0.05;  // after which Python looks at the program, and for Ctrl-C
constexpr std::array kHeard{"line", "nothing", "unasked", "too long", "closed"};

// Its methods that listen give the line as bytes, or as an int if it is a plain one. A str says why
// there is none.
class PyChannel {
 public:
  PyChannel(int process, int to_program, int from_program)
      : channel_(process, to_program, from_program) {}

  void start(int seat) { channel().tell(start_message(seat)); }
  void end(const std::vector<int>& scores, const std::vector<int>& ranks) {
    channel().tell(end_message(scores, ranks));
  }
  void flush() { channel().flush(); }

  py::object greet(const std::string& line) {
    return heard([&] { return channel_.ask(line, kLongestListen); });
  }

  // Unless the program makes the `whole` move, it works for another bot, whose clock is running.
  py::object ask(const View& view, py::handle rng, bool is_whole) {
    MoveClock* clock = MoveClock::current();
    const bool has_own_clock = is_whole && clock != nullptr;
    const auto seconds = has_own_clock ? clock->allowance().total() : time_left();
    std::string line = move_message(view.observation, rng_of(rng).bits(), seconds);
    return heard([&] {
      if (has_own_clock) clock->restart();
      return channel_.ask(std::move(line), patience());
    });
  }

  py::object listen() {
    return heard([&] { return channel_.listen(patience()); });
  }

  py::bytes unread() { return channel().unread(); }

  py::list history() {
    py::list lines;
    for (const auto& [is_sent, text] : channel().history()) {
      lines.append(py::make_tuple(is_sent, py::bytes(text)));
    }
    return lines;
  }

 private:
  static double patience() {
    const MoveClock* clock = MoveClock::current();
    const double left = clock != nullptr ? clock->allowance().total() - clock->elapsed() : kForEver;
    return std::clamp(left, 0.001, kLongestListen);
  }

  Channel& channel() {
    if (is_listening_) throw InputError("this program is being asked by another thread");
    return channel_;
  }

  template <class Listen>
  py::object heard(const Listen& listen) {
    channel();
    Channel::Heard found{};
    is_listening_ = true;
    without_gil([&] {
      found = listen();
      MoveClock* clock = MoveClock::current();
      if (clock != nullptr && clock->elapsed() > clock->allowance().limit) {
        clock->excuse(channel_.time_in_queue());
      }
    });
    is_listening_ = false;
    if (found != Channel::Heard::kLine) return py::str(kHeard.at(static_cast<int>(found)));
    const std::string& line = channel_.answer();
    const char* end = line.data() + line.size();
    int number = 0;
    const auto [rest, error] = std::from_chars(line.data(), end, number);
    if (rest == end && error == std::errc()) return py::int_(number);
    return py::bytes(line);
  }

  Channel channel_;
  bool is_listening_ = false;
};

// Gives what `move` returns.
py::object under_clock(double limit, double reserve, const py::object& move) {
  const MoveClock clock({limit, reserve});
  return call(move);
}

// The seconds that the move in progress was allowed, once it has taken more.
std::optional<double> overrun_allowance() {
  const MoveClock* clock = MoveClock::current();
  if (clock == nullptr || clock->charged() <= clock->allowance().total()) return std::nullopt;
  return clock->allowance().total();
}

}  // namespace

void bind_programs(py::module_& module) {
  py::class_<PyChannel>(module, "Channel", sealed())
      .def("greet", &PyChannel::greet)
      .def("start", &PyChannel::start)
      .def("ask", &PyChannel::ask)
      .def("listen", &PyChannel::listen)
      .def("end", &PyChannel::end)
      .def("flush", &PyChannel::flush)
      .def("unread", &PyChannel::unread)
      .def("history", &PyChannel::history);
  module.def("channel", [](int process, int to_program, int from_program) {
    return std::make_unique<PyChannel>(process, to_program, from_program);
  });
  module.attr("LONGEST_LINE") = Channel::kLongestLine;
  module.def("time_left", &time_left);
  module.def("has_clock", [] { return MoveClock::current() != nullptr; });
  module.def("under_clock", &under_clock);
  module.def("overrun_allowance", &overrun_allowance);
}

}  // namespace playout::bindings
