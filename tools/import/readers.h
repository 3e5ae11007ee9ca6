/* One reader for each of the makers' formats. Each knows as much of it as its network needs, and
 * gives the outputs that net/net.h lists. */
#pragma once

#include "tools/import/graph.h"

/* YuNet. */
void read_onnx(struct graph *graph, struct cursor file);

/* MobileFaceNet. */
void read_espdl(struct graph *graph, struct cursor file);

/* MiniFASNet. `layers` is the text of the .param file, and is cut up in place. */
void read_ncnn(struct graph *graph, struct cursor file, char *layers);
