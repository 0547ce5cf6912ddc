#ifndef LT_FORMAT_H
#define LT_FORMAT_H

enum lt_format { LT_CSV, LT_TSV, LT_JSONL };

#endif
