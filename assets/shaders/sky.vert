#include "cover.vert"
