/* The indexes in a study's state folder: that of the predictions as they are, which saves each program of a
 * run its own scan, and that of each corpus that was sampled. Any fault ends the program. */
#ifndef LT_STATE_H
#define LT_STATE_H

#include "cmd/study/predictions.h"

/* In all of these, `corpora` has for each schema the name of the corpus that was sampled, or NULL. */

/* Takes the stored index, if it is of these files and corpora. */
bool lt_state_load(LtPredictions *predictions, const char *const *corpora);

/* Scans the files. A corpus whose index is lost counts as NULL. */
void lt_state_scan(LtPredictions *predictions, const char *const *corpora, const LtKeymap *keep);

/* Stores what was scanned. */
void lt_state_store(const LtPredictions *predictions, const char *const *corpora);

/* The name, as a new string, under which the predictions would be stored as a sampled corpus; and storing
 * them. */
char *lt_corpus_name(const LtPredictions *predictions);
void lt_store_corpus(const LtPredictions *predictions, const char *name);
bool lt_corpus_is_stored(const LtConfig *config, const char *name);

/* Removes the stored corpora that are not in a set of names. */
void lt_state_prune(const LtConfig *config, GHashTable *names);

#endif
