// The workloads of package scene, as C++20 coroutines.
//
// Package remote says how it is driven.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "runtime.hpp"

static uint64_t total;

struct Vec {
    float x, y;
    Vec minus(Vec w) const { return {x - w.x, y - w.y}; }
    Vec plus(Vec w, float k) const { return {x + w.x * k, y + w.y * k}; }
    float square() const { return x * x + y * y; }
    uint64_t digest() const { return uint64_t(std::bit_cast<uint32_t>(x)) * 31 + std::bit_cast<uint32_t>(y); }
};

struct Random {
    uint64_t state;
    uint64_t below(uint64_t n) {
        state = state * 6364136223846793005 + 1442695040888963407;
        return (state >> 32) * n >> 32;
    }
    Vec point(int side) { return {float(below(side)), float(below(side))}; }
};

struct Scene {
    std::function<void(long)> run = [](long ticks) { while (ticks--) scheduler.tick(Frame); };
    std::function<uint64_t()> sum = [] { return total; };
};

struct Intruder {
    Vec pos;
    int ticks = 0;

    void move() {
        ticks++;
        pos = {float(ticks % 400) / 4, float(ticks % 1700) / 17};
    }
    bool near(Vec v) const { return pos.minus(v).square() < 3 * 3; }
};

static Intruder intruder;

struct Guard {
    Vec pos;
    uint32_t looks = 0;

    bool step(Vec to, Duration dt) {
        Vec way = to.minus(pos);
        float stride = float(dt) * (35 / float(Second)), left = std::sqrt(way.square());
        if (left <= stride) {
            pos = to;
            return true;
        }
        pos = pos.plus(way, stride / left);
        return false;
    }
    Task<> walkTo(Vec to) {
        while (!step(to, scheduler.dt)) co_await Yield{};
    }
    Detached patrol(const Vec* route, int len) {
        for (int i = 0;; i = i + 1 == len ? 0 : i + 1) {
            co_await walkTo(route[i]);
            co_await Sleep(1500 * Millisecond);
            looks++;
            co_await Sleep(800 * Millisecond);
        }
    }

    Task<> walkToWithin(Inner& inner, Vec to) {
        while (!step(to, scheduler.dt)) co_await inner.sleep(0);
    }
    Task<> patrolWithin(Inner& inner, const Vec* route, int len) {
        for (int i = 0;; i = i + 1 == len ? 0 : i + 1) {
            co_await walkToWithin(inner, route[i]);
            co_await inner.sleep(1500 * Millisecond);
            looks++;
            co_await inner.sleep(800 * Millisecond);
        }
    }
    template <bool looksFirst> Detached watch(const Vec* route, int len) {
        for (;;) {
            {
                Inner inner;
                Task<> patrol = patrolWithin(inner, route, len);
                inner.top = patrol.callee;
                while (!(looksFirst && intruder.near(pos))) {
                    inner.tick();
                    if (!looksFirst && intruder.near(pos)) break;
                    co_await Yield{};
                }
            }
            co_await Sleep(Second);
        }
    }
};

struct HeavyGuard : Guard {
    char gear[36];
};

template <class Entity> static void patrol(Scene& scene, size_t n, Detached (Guard::*script)(const Vec*, int)) {
    static Vec routes[251][4];
    static std::vector<Entity> guards(n);
    Random level{1};
    for (auto& route : routes)
        for (auto& waypoint : route) waypoint = level.point(100);
    for (size_t i = 0; i < n; i++) {
        Random random{i};
        random.below(1);
        guards[i].pos = random.point(200);
        (guards[i].*script)(routes[i % 251], 4);
    }
    scene.sum = [] {
        uint64_t sum = 0;
        for (auto& g : guards) sum += g.pos.digest() + (uint64_t(g.looks) << 40);
        return sum;
    };
}

template <bool looksFirst> static void watch(Scene& scene, size_t n) {
    patrol<Guard>(scene, n, &Guard::watch<looksFirst>);
    scene.run = [](long ticks) {
        while (ticks--) {
            intruder.move();
            scheduler.tick(Frame);
        }
    };
}

static Generator<uint64_t> fibonacci() {
    for (uint64_t a = 0, b = 1;; b += a, a = b - a) co_yield a;
}

static Detached count(uint64_t* sum, uint64_t i) {
    for (;; i++) {
        *sum += i;
        co_await Yield{};
    }
}

static Task<> descend(uint64_t* sum, uint64_t i, size_t depth) {
    if (depth > 0) co_await descend(sum, i, depth - 1);
    for (;; i++) {
        *sum += i;
        co_await Yield{};
    }
}

static Detached dive(uint64_t* sum, uint64_t i, size_t depth) { co_await descend(sum, i, depth); }

static Detached nap(uint64_t* sum, uint64_t i) {
    for (;;) {
        *sum += i;
        co_await Sleep(Second * 3600 * 24 * 365 * 100 + i * Millisecond);
    }
}

static Detached doze(uint64_t* sum, uint64_t i) {
    co_await Sleep((1 + i % 10) * Frame);
    for (;;) {
        *sum += i;
        co_await Sleep(10 * Frame);
    }
}

static Detached goRound(uint64_t* sum, uint64_t from) {
    static const std::vector<uint64_t> waypoints{3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};
    for (;;)
        for (uint64_t waypoint : waypoints) {
            *sum += from + waypoint;
            co_await Yield{};
        }
}

static Task<uint64_t> twice(uint64_t v, bool wait) {
    if (wait) co_await Yield{};
    co_return 2 * v;
}

constexpr uint64_t Unreached = uint64_t(1) << 62;

static Detached callOften(uint64_t* sum, uint64_t i) {
    for (;;) {
        for (int calls = 0; calls < 100; calls++, i++) {
            uint64_t v = co_await twice(i, i == Unreached);
            *sum += v;
        }
        co_await Yield{};
    }
}

static Detached callOnce(uint64_t* sum, uint64_t i) {
    for (;; i++) {
        uint64_t v = co_await twice(i, i != Unreached);
        *sum += v;
    }
}

struct Doubler {
    virtual Task<uint64_t> doubled(uint64_t v, bool wait) = 0;
};

struct Multiplier : Doubler {
    uint64_t factor = 2;
    Task<uint64_t> doubled(uint64_t v, bool wait) override {
        if (wait) co_await Yield{};
        co_return factor * v;
    }
};

static Detached callMethod(uint64_t* sum, uint64_t i, Doubler* doubler) {
    for (;; i++) {
        uint64_t v = co_await doubler->doubled(i, i != Unreached);
        *sum += v;
    }
}

static Detached callValue(uint64_t* sum, uint64_t i, Task<uint64_t> (*doubled)(uint64_t, bool)) {
    for (;; i++) {
        uint64_t v = co_await doubled(i, i != Unreached);
        *sum += v;
    }
}

static Detached errand(uint64_t* sum, uint64_t v) {
    co_await Yield{};
    *sum += v;
}

struct Field {
    Random random{1};
    Vec player{500, 500};
    uint64_t hits = 0;
    std::vector<Vec> sprites;
    std::vector<Detached> bullets;

    // A cancelled bullet ends at its next turn, which spares the queues a search.
    Detached fly(Vec pos, Vec velocity) {
        auto* self = co_await Self{};
        co_await Sleep(50 * Millisecond);
        while (!self->cancelled) {
            pos = pos.plus(velocity, float(scheduler.dt));
            if (pos.minus(player).square() < 20 * 20) hits++;
            sprites.push_back(pos);
            co_await Yield{};
        }
    }
    Detached fire() {
        Vec pos = random.point(1000);
        return fly(pos, Vec{}.plus(player.minus(pos), 1 / float(Second)));
    }
    void tick() {
        for (size_t i = 0; i < bullets.size() / 50; i++) {
            Detached& bullet = bullets[random.below(bullets.size())];
            bullet.promise->cancelled = true;
            bullet = fire();
        }
        sprites.clear();
        scheduler.tick(Frame);
    }
};

static void bullets(Scene& scene, size_t n) {
    static Field field;
    while (n--) field.bullets.push_back(field.fire());
    scene.run = [](long ticks) { while (ticks--) field.tick(); };
    scene.sum = [] {
        uint64_t sum = field.hits << 40;
        for (Vec pos : field.sprites) sum += pos.digest();
        return sum;
    };
}

static bool setUp(Scene& scene, const std::string& kind, size_t n) {
    auto startAll = [n](auto task) { for (size_t i = 0; i < n; i++) task(&total, i); };
    if (kind == "patrol" || kind == "grouped-patrol") patrol<Guard>(scene, n, &Guard::patrol);
    else if (kind == "heavy-patrol") patrol<HeavyGuard>(scene, n, &Guard::patrol);
    else if (kind == "watch") watch<false>(scene, n);
    else if (kind == "unless") watch<true>(scene, n);
    else if (kind.starts_with("range-")) startAll(goRound);
    else if (kind == "sleep") startAll(doze);
    else if (kind == "bullets") bullets(scene, n);
    else if (kind == "resume") startAll(count);
    else if (kind == "asleep") startAll(nap);
    else if (kind == "call-at-once") startAll(callOften);
    else if (kind == "call-suspending") startAll(callOnce);
    else if (kind == "call-interface") startAll([](uint64_t* sum, uint64_t i) { callMethod(sum, i, new Multiplier); });
    else if (kind == "call-value") startAll([](uint64_t* sum, uint64_t i) { callValue(sum, i, twice); });
    else if (kind == "depth") for (int i = 0; i < 100; i++) dive(&total, i, n);
    else if (kind == "generator") scene.run = [numbers = fibonacci()](long pulls) mutable { while (pulls--) total += numbers.next(); };
    else if (kind == "start" || kind == "spawn")
        scene.run = [n](long ticks) {
            while (ticks--) {
                for (size_t i = 0; i < n; i++) errand(&total, i);
                scheduler.tick(Frame);
            }
        };
    else return false;
    return true;
}

static size_t heapBytes() {
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
    auto info = mallinfo2();
    return info.uordblks + info.hblkhd;
#else
    return 0;
#endif
}

// timeOf is package stopwatch's Time.
static long long timeOf(const Scene& scene, long steps) {
    std::clock_t usedBefore = std::clock();
    auto began = std::chrono::steady_clock::now();
    scene.run(steps);
    long long took = std::chrono::nanoseconds(std::chrono::steady_clock::now() - began).count();
#ifdef __linux__
    if (long long used = (std::clock() - usedBefore) * (Second / CLOCKS_PER_SEC)) took = std::min(took, used);
#endif
    return took;
}

int main(int argc, char** argv) {
    Scene scene;
    size_t before = heapBytes();
    if (argc != 3 || !setUp(scene, argv[1], std::stoul(argv[2]))) {
        fputs("usage: peers KIND N\n", stderr);
        return 2;
    }
    for (long steps; scanf("%ld", &steps) == 1; fflush(stdout)) {
        long long took = timeOf(scene, steps);
        printf("%lld %llu %zu\n", took, (unsigned long long)scene.sum(), steps ? 0 : heapBytes() - before);
    }
}
