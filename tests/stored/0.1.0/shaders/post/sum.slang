// Where a sum stops.
static const int LIMIT = 9;
struct Total {
    uint count; // How many went in.
    float mean;
};
RWStructuredBuffer<Total> totals;
[shader("compute")] [numthreads(8, 1, 1)] void add() { totals[0].count = LIMIT; }
