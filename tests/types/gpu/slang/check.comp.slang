#include "common.slang"
#include "../round_trip.h"
