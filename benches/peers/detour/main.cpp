// The crowd workload on DetourCrowd. It prints its figures as `liveling bench crowd --json` does.
//
// Avoidance is RecastDemo's "medium" preset. The mesh is one polygon, as ours is for this world.

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <random>
#include <stdexcept>

namespace {

constexpr int WALKERS = 1000;
constexpr int STEPS = 300;
constexpr float STEP = 1.0f / 30;
// In metres.
constexpr unsigned short SIDE = 100;
constexpr float RADIUS = 0.3f;
constexpr float HEIGHT = 1.9f;

void require(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

// A square of cells that are a metre wide, with a wall on every side.
void lay_square(dtNavMesh& mesh) {
    constexpr unsigned short WALL = 0x800f;
    const std::array<unsigned short, 12> vertices{0, 0, 0, 0, 0, SIDE, SIDE, 0, SIDE, SIDE, 0, 0};
    const std::array<unsigned short, 8> corners_then_neighbours{0, 1, 2, 3, WALL, WALL, WALL, WALL};
    const unsigned short walkable = 1;
    const unsigned char ground = 0;

    dtNavMeshCreateParams plan{};
    plan.verts = vertices.data();
    plan.vertCount = plan.nvp = 4;
    plan.polys = corners_then_neighbours.data();
    plan.polyCount = 1;
    plan.polyFlags = &walkable;
    plan.polyAreas = &ground;
    plan.cs = plan.ch = plan.bmax[1] = 1;
    plan.bmax[0] = plan.bmax[2] = SIDE;
    plan.walkableRadius = RADIUS;
    plan.walkableHeight = HEIGHT;
    plan.walkableClimb = 0.4f;

    unsigned char* tile = nullptr;
    int bytes = 0;
    require(dtCreateNavMeshData(&plan, &tile, &bytes), "cannot make the tile");
    require(dtStatusSucceed(mesh.init(tile, bytes, DT_TILE_FREE_DATA)), "cannot make the mesh");
}

void fill(dtCrowd& crowd, const dtNavMesh& mesh) {
    dtObstacleAvoidanceParams sampling = *crowd.getObstacleAvoidanceParams(0);
    sampling.velBias = 0.5f;
    sampling.adaptiveDivs = 5;
    sampling.adaptiveRings = sampling.adaptiveDepth = 2;
    crowd.setObstacleAvoidanceParams(0, &sampling);

    dtCrowdAgentParams design{};
    design.radius = RADIUS;
    design.height = HEIGHT;
    design.maxSpeed = 1.4f;
    design.maxAcceleration = 8;
    design.collisionQueryRange = 3.6f;
    design.pathOptimizationRange = 30 * RADIUS;
    design.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_ANTICIPATE_TURNS;

    std::mt19937 engine(1);
    std::uniform_real_distribution<float> along(1, SIDE - 1);
    const auto spot = [&] { return std::array<float, 3>{along(engine), 0, along(engine)}; };
    const dtPolyRef square = mesh.getPolyRefBase(mesh.getTileAt(0, 0, 0));
    for (int placed = 0; placed < WALKERS; ++placed) {
        const int walker = crowd.addAgent(spot().data(), &design);
        require(crowd.requestMoveTarget(walker, square, spot().data()), "cannot send a walker off");
    }
}

double mean_speed(dtCrowd& crowd) {
    double sum = 0;
    for (int walker = 0; walker < WALKERS; ++walker) {
        const float* velocity = crowd.getAgent(walker)->vel;
        sum += std::hypot(velocity[0], velocity[2]);
    }
    return sum / WALKERS;
}

}  // namespace

int main() {
    dtNavMesh mesh;
    lay_square(mesh);
    dtCrowd crowd;
    require(crowd.init(WALKERS, RADIUS, &mesh), "cannot make the crowd");
    fill(crowd, mesh);

    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    for (int step = 0; step < STEPS; ++step) crowd.update(STEP, nullptr);
    const double nanoseconds = std::chrono::duration<double, std::nano>(Clock::now() - start).count();

    std::printf("{\"ns_per_being_step\":%.1f,\"mean_speed\":%.3f}\n", nanoseconds / (WALKERS * STEPS),
                mean_speed(crowd));
}
