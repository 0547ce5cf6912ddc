/* The steps of lt_config_read, in their order. Each reads from the top level, and may use the ones before. */
#ifndef LT_CONFIG_PARTS_H
#define LT_CONFIG_PARTS_H

#include "cmd/config/config.h"
#include "cmd/config/section.h"

/* All of the steps, for a document that is already in memory. */
const LtConfig *lt_config_of(struct lt_section top);

void lt_read_humans(LtConfig *config, struct lt_section top); /* and the budget */
void lt_read_schemes(LtConfig *config, struct lt_section top);
void lt_read_sources(LtConfig *config, struct lt_section top); /* and the cascades */
void lt_read_contracts(LtConfig *config, struct lt_section top);
void lt_check_annotators(const LtConfig *config, struct lt_section top);

/* For a contract that has its scheme and cascade, and is not yet among the config's. */
void lt_read_keys_of_kind(const LtConfig *config, struct lt_contract *contract, struct lt_section entry);

/* The answers that a section's human_labels or human_usd pays for; NaN if it has neither. */
double lt_answers_paid_for(const LtConfig *config, struct lt_section section);

/* These die at the key if the name is not the config's. A schema that cannot be scored gives NULL. */
struct lt_schema *lt_named_schema(
    const LtConfig *config, struct lt_section section, const char *key, const char *name);
void lt_check_source(const LtConfig *config, struct lt_section section, const char *key, const char *id);

/* Whether a config knows this annotation_type. If so, *family is its family, or LT_FAMILIES if it has none.
 */
bool lt_family_of_type(const char *type, enum lt_family *family);

/* A new array. */
GPtrArray *lt_source_ids(const LtConfig *config);

#endif
