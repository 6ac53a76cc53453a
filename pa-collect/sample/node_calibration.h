/* One calibration for all the ranks on a node. The first to come measures, while the others hold
 * their programs back, and leaves the result in a hidden file of the run folder. */
#ifndef PA_COLLECT_SAMPLE_NODE_CALIBRATION_H
#define PA_COLLECT_SAMPLE_NODE_CALIBRATION_H

#include "pa-collect/bands/calibration.h"
#include "pa-collect/sample/choice.h"

struct calibration_place {
    const char *folder; /* that the node's ranks share; NULL outside a job */
    const char *node;
};

/* Call before the program starts. Does nothing outside a job. */
void node_calibration_prepare(const struct calibration_place *place,
                              const struct sampling_choice *choice);
/* The node's calibration in a job; else it is measured now. */
struct calibration node_calibration_get(const struct calibration_place *place,
                                        const struct sampling_choice *choice);

#endif
