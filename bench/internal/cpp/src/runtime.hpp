// A small scheduler for C++20 coroutines, as a game would have it: pooled frames,
// symmetric transfer between callers and callees, a first-come queue, a timer heap.
#pragma once

#include <coroutine>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <queue>
#include <vector>

using Duration = int64_t; // nanoseconds
constexpr Duration Millisecond = 1'000'000, Second = 1000 * Millisecond, Frame = Second / 60;

// Pooled gives a coroutine's frame from a free list for its size.
struct Pooled {
    struct Free { Free* next; };
    static constexpr size_t Grain = 8, Classes = 64, SlabBytes = 16 << 10;
    static inline Free* lists[Classes];
    static inline char *slab, *slabEnd;

    static void* operator new(size_t size) {
        size_t sizeClass = (size + Grain - 1) / Grain;
        if (Free* frame = lists[sizeClass]) {
            lists[sizeClass] = frame->next;
            return frame;
        }
        size = sizeClass * Grain;
        if (size_t(slabEnd - slab) < size) {
            slab = static_cast<char*>(malloc(SlabBytes));
            slabEnd = slab + SlabBytes;
        }
        return (slab += size) - size;
    }
    static void operator delete(void* frame, size_t size) {
        Free*& list = lists[(size + Grain - 1) / Grain];
        list = new (frame) Free{list};
    }
};

struct Scheduler {
    struct Timer {
        Duration at;
        std::coroutine_handle<> sleeper;
        bool operator<(const Timer& other) const { return at > other.at; }
    };
    std::vector<std::coroutine_handle<>> ready, running;
    std::priority_queue<Timer> timers;
    Duration now = 0, dt = 0;

    void tick(Duration length) {
        now += dt = length;
        for (; !timers.empty() && timers.top().at <= now; timers.pop()) ready.push_back(timers.top().sleeper);
        ready.swap(running);
        for (auto coroutine : running) coroutine.resume();
        running.clear();
    }
};

// The scheduler is global, so that no frame holds a pointer to it.
inline Scheduler scheduler;

struct Yield : std::suspend_always {
    void await_suspend(std::coroutine_handle<> self) { scheduler.ready.push_back(self); }
};

struct Sleep : std::suspend_always {
    Duration d;
    explicit Sleep(Duration d) : d(d) {}
    void await_suspend(std::coroutine_handle<> self) { scheduler.timers.push({scheduler.now + d - d / 1'000'000, self}); }
};

// An Inner is a chain of calls that its owner resumes, and may drop, in place of the scheduler.
struct Inner {
    std::coroutine_handle<> top;
    Duration wakeAt = 0;

    struct Wait : std::suspend_always {
        Inner& inner;
        void await_suspend(std::coroutine_handle<> self) { inner.top = self; }
    };
    Wait sleep(Duration d) {
        wakeAt = scheduler.now + d - d / 1'000'000;
        return {{}, *this};
    }
    void tick() {
        if (scheduler.now >= wakeAt) top.resume();
    }
};

struct Lazy : Pooled {
    std::suspend_always initial_suspend() { return {}; }
    void unhandled_exception() { std::terminate(); }
};

// A Detached coroutine is due in the next tick, and frees itself when it ends.
struct Detached {
    struct promise_type : Lazy {
        bool cancelled = false; // for those that look
        Detached get_return_object() {
            scheduler.ready.push_back(std::coroutine_handle<promise_type>::from_promise(*this));
            return {this};
        }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
    };
    promise_type* promise;
};

// Awaiting Self gives a Detached coroutine its own promise.
struct Self : std::suspend_always {
    Detached::promise_type* promise;
    bool await_suspend(std::coroutine_handle<Detached::promise_type> self) {
        promise = &self.promise();
        return false;
    }
    Detached::promise_type* await_resume() { return promise; }
};

template <class T> struct Result {
    T value;
    void return_value(T v) { value = v; }
    T get() { return value; }
};
template <> struct Result<void> {
    void return_void() {}
    void get() {}
};

// A Task runs when it is awaited.
template <class T = void> struct Task {
    struct promise_type : Lazy, Result<T> {
        std::coroutine_handle<> caller;
        struct Return : std::suspend_always {
            std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept { return self.promise().caller; }
        };
        Task get_return_object() { return Task{std::coroutine_handle<promise_type>::from_promise(*this)}; }
        Return final_suspend() noexcept { return {}; }
    };
    std::coroutine_handle<promise_type> callee;

    explicit Task(std::coroutine_handle<promise_type> callee) : callee(callee) {}
    Task(const Task&) = delete;
    ~Task() { callee.destroy(); }

    bool await_ready() { return false; }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
        callee.promise().caller = caller;
        return callee;
    }
    T await_resume() { return callee.promise().get(); }
};

template <class T> struct Generator {
    struct promise_type : Lazy {
        T value;
        Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(T v) { value = v; return {}; }
        void return_void() {}
    };
    std::coroutine_handle<promise_type> frame;

    T next() {
        frame.resume();
        return frame.promise().value;
    }
};
