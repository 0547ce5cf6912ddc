/* A study's export. Any fault ends the program. */
#ifndef LT_DELIVER_H
#define LT_DELIVER_H

#include "cmd/study/study.h"

/* Returns whether every rule is in force. */
bool lt_export_study(LtStudy *study);

#endif
