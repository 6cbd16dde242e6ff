#include "common.hlsli"
#include "../round_trip.h"
