/* How well two lists of shapes match. */
#ifndef LT_MATCHING_H
#define LT_MATCHING_H

#include "libstat/loss/loss.h"

/* Pairs shapes of one class whose IoU is at least `least`, for the greatest total IoU and then the most
 * pairs. Gives that total over the number of pairs and unpaired shapes; 1 for two empty lists; and NaN if
 * memory ran out or GEOS failed. */
double lt_mean_iou(const struct lt_value *a, const struct lt_value *b, double least);

#endif
